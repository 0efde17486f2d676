"""CPU seconds that `whichone.read` takes for the same 20,000 questions in each kind of file.

    python benchmarks/reading.py [FOLDER]

Each passage has 300 words in three paragraphs, and five questions. The PDF has the first 200
pages of the exam. The files are kept if a folder is given.
"""

from __future__ import annotations

import csv
import json
import random
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import docx
import pikepdf

import whichone

QUESTIONS = 20_000
PAGES, LINES_A_PAGE = 200, 50
WORDS = ("ferry", "island", "the", "a", "of", "engine,", "café", "night", "aunt’s", "stars.", '"north"', "walked")


def records() -> Iterator[dict[str, str]]:
    chance = random.Random(0)

    def text(words: int) -> str:
        return " ".join(chance.choices(WORDS, k=words)).capitalize()

    for _ in range(QUESTIONS // 5):
        passage = "\n".join(f"{text(99)} home." for _ in range(3))
        for _ in range(5):
            options = {letter: text(6) for letter in "ABCD"}
            yield {"passage": passage, "question": f"{text(10)}?", **options, "key": chance.choice("ABCD")}


def exam_lines() -> Iterator[str]:
    for index, record in enumerate(records()):
        if index % 5 == 0:
            yield from (f"Passage {index // 5 % 900 + 1}", *record["passage"].split("\n"), "")
        yield f"{index % 9000 + 1}. {record['question']}"
        yield from (f"{letter}. {record[letter]}" for letter in "ABCD")
        yield from (f"Answer: {record['key']}", "")


def write_pdf(path: Path) -> None:
    document, lines = pikepdf.new(), (part for line in exam_lines() for part in textwrap.wrap(line, 95) or [""])
    name = pikepdf.Name
    font = pikepdf.Dictionary(
        Type=name.Font, Subtype=name.Type1, BaseFont=name.Helvetica, Encoding=name.WinAnsiEncoding
    )
    for _ in range(PAGES):
        page = document.add_blank_page(page_size=(595, 842))
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        drawn = " ".join(f"<{line.encode('cp1252').hex()}> '" for line in islice(lines, LINES_A_PAGE))
        page.Contents = document.make_stream(f"BT /F 10 Tf 13 TL 60 760 Td {drawn} ET".encode())
    document.save(path)


def write_files(folder: Path) -> None:
    with (folder / "bank.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(records())))
        writer.writeheader()
        writer.writerows(records())
    (folder / "bank.jsonl").write_text("\n".join(map(json.dumps, records())), encoding="utf-8")
    (folder / "exam.txt").write_text("\n".join(exam_lines()), encoding="utf-8")
    write_pdf(folder / "exam.pdf")
    document = docx.Document()
    end = document.add_paragraph()  # Adding at a document's end takes longer the longer it is; inserting does not.
    for line in exam_lines():
        end.insert_paragraph_before(line)
    document.save(str(folder / "exam.docx"))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(sys.argv[1] if len(sys.argv) > 1 else temporary)
        folder.mkdir(exist_ok=True)
        if not (folder / "exam.docx").exists():
            write_files(folder)
        print("| File | Questions read | CPU seconds |\n|---|---|---|")
        for name in ("bank.csv", "bank.jsonl", "exam.txt", "exam.docx", "exam.pdf"):
            start = time.process_time()
            questions = sum(len(passage.questions) for passage in whichone.read(folder / name))
            print(f"| {name} | {questions:,} | {time.process_time() - start:.1f} |", flush=True)


if __name__ == "__main__":
    main()
