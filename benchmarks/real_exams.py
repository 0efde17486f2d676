"""How many real exam papers, and how many of their questions, whichone reads right.

    python benchmarks/real_exams.py FOLDER [--details] [NAME ...]

`real_exams.csv` lists the papers' sources. They are other people's, so they and their truth are not in this project.
FOLDER has each paper, with its truth beside it as NAME.truth.json:

    {"lacks": [words of explanations and page furniture], "questions": [{
        "label": "7", "stem": [words], "stem_length": 52, "options": [...], "key": "B", "passage": [words]}]}

Texts are compared by their letters and digits alone. A question is right if all of these hold:

- Its options are those of the truth. One that ends in "…" gives only the option's start.
- Its key is the truth's: a letter, null for none, or a list of those where the paper allows several readings.
- Its stem has the `stem` words and is not much longer than `stem_length`, which is null if no stem is printed.
- Its passage or stem has the `passage` words, and none of another passage's. Where the paper gives it no passage, it
  has none longer than a direction. Where the paper leaves that open, `may_hold` lists the words that it may have.
- None of the `lacks` words is in its passage, stem or options.

An `optional` question has no list of options in text: they are pictures, formulas, marks inside a passage or a
shared bank of words. So is one with several right answers. It may be read or left out, and is not counted. A paper is
wholly right if every other question is right and nothing else was read as a question. So that one long paper does not
decide the share of questions, that share is of each paper's first 60.
"""

from __future__ import annotations

import argparse
import json
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whichone import InputError, Question
from whichone.formats.reading import read_with_summary
from whichone.formats.summary import Notice

COUNTED_OF_A_PAPER = 60
SPARE_LETTERS = 60  # A stem may also have a number, its marks or a short direction.
LONGEST_DIRECTION = 200

Truth = dict[str, Any]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@dataclass
class Read:
    """A question as it was read, with its texts ready to compare."""

    question: Question
    passage: str
    stem: str
    options: list[str]
    has_notice: bool


@dataclass
class Result:
    """What is wrong with one question. `place` is None for something that is no question of the paper."""

    place: int | None
    label: str | None
    faults: list[str]
    has_notice: bool


def is_option(wanted: str, read: str) -> bool:
    return read.startswith(letters(wanted)) if wanted.endswith("…") else read == letters(wanted)


def likeness(truth: Truth, read: Read) -> float:
    """How sure it is that these are the same question. It is 0 if they are not."""
    text = read.stem + "".join(read.options)
    options = [words for option in truth["options"] if (words := letters(option))]
    shared = sum(option in read.options or (len(option) > 3 and option in text) for option in options)
    stem = any(letters(words) in text for words in truth["stem"])
    label = truth["label"] is not None and (read.question.label or "").lstrip("0") == truth["label"]
    score = stem + 2 * shared / max(len(options), 1) + (0.5 if options else 1) * label
    return score if score >= 1 else 0


def paired(truths: list[Truth], reads: list[Read]) -> dict[int, int]:
    """For each true question's place, that of its reading: the best pairing that keeps both orders."""
    band = abs(len(truths) - len(reads)) + COUNTED_OF_A_PAPER
    best = [[0.0] * (len(reads) + 1) for _ in range(len(truths) + 1)]
    for i, truth in enumerate(truths):
        for j, read in enumerate(reads):
            score = likeness(truth, read) if abs(i - j) <= band else 0
            best[i + 1][j + 1] = max(best[i][j + 1], best[i + 1][j], best[i][j] + score)
    pairs, i, j = {}, len(truths), len(reads)
    while i and j:
        if best[i][j] == best[i - 1][j]:
            i -= 1
        elif best[i][j] == best[i][j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs[i] = j
    return pairs


def faults_of(truth: Truth, read: Read, lacks: list[str], all_passages: set[str]) -> list[str]:
    question, faults = read.question, []
    if len(read.options) != len(truth["options"]) or not all(map(is_option, truth["options"], read.options)):
        faults.append(f"options {list(question.options)}, not {truth['options']}")
    if question.key not in (truth["key"] if isinstance(truth["key"], list) else [truth["key"]]):
        faults.append(f"key {question.key}, not {truth['key']}")
    # A long stem is a short passage with its question, and may be read as the two.
    is_long = (truth["stem_length"] or 0) > 2 * SPARE_LETTERS
    stem = read.passage + read.stem if is_long else read.stem
    faults += [f"stem lacks {words!r}" for words in truth["stem"] if letters(words) not in stem]
    if truth["stem_length"] is not None and len(read.stem) > truth["stem_length"] + SPARE_LETTERS:
        faults.append(f"stem is too long: {question.text[:80]!r}")
    faults += [
        f"passage lacks {words!r}" for words in truth["passage"] if letters(words) not in read.passage + read.stem
    ]
    foreign = all_passages - {*truth["passage"], *truth.get("may_hold", ())}
    faults += [f"has another passage's {words!r}" for words in sorted(foreign) if letters(words) in read.passage][:1]
    stands_alone = not truth["passage"] and not truth.get("may_hold")
    if stands_alone and len(read.passage) > LONGEST_DIRECTION + (truth["stem_length"] or 0):
        faults.append(f"has a passage: {read.passage[:60]!r}")
    everything = read.passage + read.stem + "".join(read.options)
    return faults + [f"holds {words!r}" for words in lacks if letters(words) in everything][:1]


def is_about(notice: Notice, truth: Truth) -> bool:
    words = [letters(text) for text in (*truth["stem"], "".join(truth["options"][:1]))]
    return (truth["label"] is not None and notice.label == truth["label"]) or any(
        len(text) > 5 and text in letters(notice.text + notice.reason) for text in words
    )


def results_of(path: Path, paper: Truth) -> list[Result]:
    truths = paper["questions"]
    counted = [(place, truth) for place, truth in enumerate(truths) if not truth.get("optional")]
    try:
        bank, summary = read_with_summary(path)
    except InputError as error:
        return [Result(n, truth["label"], [f"refused: {error.cause}"], True) for n, (_, truth) in enumerate(counted)]
    noticed = {notice.question for notice in summary.warnings}
    asked = [(letters(passage.text), passage.questions) for passage in bank]
    reads = [
        Read(question, text, letters(question.text), [*map(letters, question.options)], index in noticed)
        for index, (text, question) in enumerate((text, q) for text, questions in asked for q in questions)
    ]
    pairs = paired(truths, reads)
    all_passages = {words for truth in truths for words in truth["passage"] if len(letters(words)) > 20}
    results = []
    for number, (place, truth) in enumerate(counted):
        if place in pairs:
            read = reads[pairs[place]]
            faults, has_notice = faults_of(truth, read, paper["lacks"], all_passages), read.has_notice
        else:
            faults = [f"missing: {truth['stem'] or truth['options']}"]
            has_notice = any(is_about(notice, truth) for notice in (*summary.skipped, *summary.warnings))
        results.append(Result(number, truth["label"], faults, has_notice))
    for index in sorted(set(range(len(reads))) - set(pairs.values())):
        question = reads[index].question
        fault = f"no question of the paper: {question.text[:60]!r} {list(question.options)}"
        results.append(Result(None, question.label, [fault], reads[index].has_notice))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="score only the papers whose names start so")
    parser.add_argument("--details", action="store_true", help="list each misread question")
    arguments = parser.parse_intermixed_args()
    papers = whole = right = questions = misread = silent = 0
    for file in sorted(arguments.folder.glob("*.truth.json")):
        name = file.name.removesuffix(".truth.json")
        if not name.startswith(tuple(arguments.names) or ""):
            continue
        started = time.process_time()
        results = results_of(file.with_name(name), json.loads(file.read_text(encoding="utf-8")))
        counted = [result for result in results if result.place is not None and result.place < COUNTED_OF_A_PAPER]
        wrong = [result for result in results if result.faults]
        unnoticed, fine = sum(not result.has_notice for result in wrong), sum(not r.faults for r in counted)
        papers, whole, right, questions = papers + 1, whole + (not wrong), right + fine, questions + len(counted)
        misread, silent = misread + len(wrong), silent + unnoticed
        verdict = f"{len(wrong)} misread, {unnoticed} with no notice" if wrong else "wholly right"
        print(f"{name:32} {fine:3} of {len(counted):2}  {verdict:34} {time.process_time() - started:5.1f} s")
        for result in wrong if arguments.details else ():
            print(f"    {result.label}{'' if result.has_notice else ' (no notice)'}: {'; '.join(result.faults)[:400]}")
    if not papers:
        parser.error(f"{arguments.folder} has no such NAME.truth.json")
    print(f"\nPapers wholly right: {whole} of {papers} ({whole / papers:.0%})")
    print(f"Questions right: {right} of {questions} ({right / questions:.1%})")
    print(f"Misread questions with no notice: {silent} of {misread}")


if __name__ == "__main__":
    main()
