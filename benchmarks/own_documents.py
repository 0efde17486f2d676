"""Edit real Word exams in place, and check the results by reading them back and by rendering them.

    python benchmarks/own_documents.py FOLDER [OUT]

FOLDER holds the exams of `real_exams.py`. The files and their pages are kept in OUT, to be looked at. Needs
LibreOffice (`soffice`) and Poppler (`pdftotext`, `pdftoppm`).
"""

from __future__ import annotations

import logging
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import whichone
from whichone import InputError, Passage, Question
from whichone.core.schema import LETTERS
from whichone.formats.paper import FOR_TEACHERS
from whichone.formats.papers import read_paper
from whichone.printing.handout import Handout, files
from whichone.printing.numbering import questions_of
from whichone.printing.own_document.editing import squashed

CHECKS = {
    "same": "With answers and no edit: every page is the same, dot for dot",
    "student": "Student's copy: the pages lose the letters that reading calls answers, and no others",
    "keyless": "Student's copy of a paper that has no answers: every page is the same, dot for dot",
    "edited": "A stem, an option and a key corrected: it reads back so, and the pages differ by those letters alone",
    "arranged": "A question added, one moved and one removed: it reads back so",
    "shuffled": "A shuffled version reads back with the same right answers, and its pages have the same letters",
}


def with_questions(bank: list[Passage], place: int, questions: list[Question]) -> list[Passage]:
    return [replace(each, questions=questions) if at == place else each for at, each in enumerate(bank)]


def edits(bank: list[Passage]) -> dict[str, list[Passage]]:
    """The edits go into the longest set of questions that have stems."""
    place = max(range(len(bank)), key=lambda at: sum(not each.gap for each in bank[at].questions))
    first, second, third, *rest = bank[place].questions
    key = third.key and LETTERS[(LETTERS.index(third.key) + 1) % len(third.options)]
    corrected = [
        replace(first, text=f"Zz {first.text}"),
        replace(second, options=[f"{second.options[0]} zz", *second.options[1:]]),
        replace(third, key=key, extra={**third.extra, "corrected": True}),
    ]
    added = Question("Which of these was added?", ["This one", "That one", "The next", "The last"], "B")
    return {
        "edited": with_questions(bank, place, [*corrected, *rest]),
        "arranged": with_questions(bank, place, [third, added, first, *rest]),
    }


def rows(bank: list[Passage]) -> list[tuple[str, ...]]:
    return [tuple(map(squashed, ["" if each.gap else each.text, *each.options])) for each in questions_of(bank)]


def answers(bank: list[Passage]) -> list[str | None]:
    return [None if each.key_index is None else squashed(each.options[each.key_index]) for each in questions_of(bank)]


def letters(pdf: Path) -> Counter[str]:
    """Digits are left out, since page numbers change with the length."""
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, check=True).stdout.decode()
    return Counter(filter(str.isalpha, text))


def dots(pdf: Path) -> bytes:
    return subprocess.run(["pdftoppm", "-r", "60", pdf], capture_output=True, check=True).stdout


def check(exam: Path, out: Path) -> dict[str, bool]:
    out.mkdir(parents=True, exist_ok=True)
    content, bank = exam.read_bytes(), whichone.read(exam)
    (out / "original.docx").write_bytes(content)
    edited, own, again = edits(bank), Handout(source=(exam.name, content)), {}
    for name, wanted, handout in (
        ("same", bank, replace(own, with_answers=True)),
        ("student", bank, own),
        ("edited", edited["edited"], replace(own, with_answers=True, explained=range(9_999))),
        ("arranged", edited["arranged"], own),
        ("shuffled", bank, replace(own, versions=1)),
    ):
        try:
            made, *key = files(wanted, f"{name}.docx", handout)
        except InputError as error:
            print(f"  {name}: refused: {error}")
            continue
        (out / f"{name}.docx").write_bytes(made.content)
        (out / "key.docx").write_bytes(key[0].content if key else b"")
        again[name] = whichone.read(out / f"{name}.docx", keys=out / "key.docx" if key and name == "shuffled" else None)
    (out / "key.docx").unlink()
    profile = f"-env:UserInstallation={(out.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", out, *out.glob("*.docx")]
    subprocess.run(command, capture_output=True, check=True)
    shown = {pdf.stem: letters(pdf) for pdf in out.glob("*.pdf")}
    paper, before = read_paper(exam.name, content), shown["original"]
    secret = Counter("".join(paper.text_of(part) for part in paper.parts if part.role in FOR_TEACHERS))
    margins = 0.02 * before.total()  # A header is drawn once less when a page goes.
    tests = {
        "same": lambda: dots(out / "same.pdf") == dots(out / "original.pdf"),
        "student": lambda: (
            (before - secret - shown["student"]).total() <= margins * (secret.total() > 500)
            and not shown["student"] - before
        ),
        "edited": lambda: (
            (rows(again["edited"]), answers(again["edited"])) == (rows(edited["edited"]), answers(edited["edited"]))
            and (shown["edited"] - before).total() <= 5
            and (before - shown["edited"]).total() <= 1
        ),
        "arranged": lambda: rows(again["arranged"]) == rows(edited["arranged"]),
        "shuffled": lambda: (
            answers(again["shuffled"]) == answers(bank) and shown["shuffled"] == shown["student"] + Counter("Version")
        ),
    }
    results = {name: name in again and test() for name, test in tests.items()}
    if not secret and not any(answers(bank)):
        results["keyless"] = "student" in again and dots(out / "student.pdf") == dots(out / "original.pdf")
    return results


def main() -> None:
    logging.disable(logging.WARNING)
    out, passed = Path(sys.argv[2] if len(sys.argv) > 2 else tempfile.mkdtemp()).resolve(), Counter[str]()
    tried = Counter[str]()
    exams = sorted(Path(sys.argv[1]).glob("*.docx"))
    for exam in exams:
        results = check(exam, out / exam.stem)
        tried.update(list(results))
        passed.update(name for name in results if results[name])
        print(exam.name, "fails:", ", ".join(name for name in results if not results[name]) or "nothing", flush=True)
    print("\n| Check | Exams |\n|---|---|")
    print(*(f"| {words} | {passed[name]} of {tried[name]} |" for name, words in CHECKS.items()), sep="\n")


if __name__ == "__main__":
    main()
