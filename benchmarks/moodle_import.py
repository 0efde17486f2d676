"""Import our Moodle XML, GIFT and Aiken into a real Moodle, and compare what it stores with the bank.

    python benchmarks/moodle_import.py MOODLE_FOLDER [BANK ...]

The folder is that of an installed Moodle 4 test site, with its config.php, and `php` must be on the PATH. No web server
is needed, and each import is rolled back. Without a BANK, the banks are two samples from the tests and one
made of texts that look like these formats' syntax. The exit status is 1 if anything differs.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import whichone
from whichone import Passage, Question
from whichone.core.shuffling import may_shuffle
from whichone.formats.common.markup import to_text
from whichone.formats.reading import read_with_summary
from whichone.formats.writing import write_stream
from whichone.printing.output_formats import format_to_write

HERE = Path(__file__).parent
SUFFIXES = {"xml": ".xml", "gift": ".gift.txt", "aiken": ".aiken.txt"}  # By Moodle's names for the formats.
SAMPLES = [HERE.parent / "tests/fixtures/banks/good" / name for name in ("reading.moodle.xml", "reading.gift")]
SYNTAX = [
    "<b>",
    "&amp;",
    "{=~#}",
    "a::b",
    "\\n",
    "%5%",
    "]]>",
    "-->",
    "//",
    "ANSWER: B",
    "a -> b",
    "[html]",
    "Zoë",
]
AWKWARD = [
    Passage(
        "Mina rows to the island at six.\n\nShe takes bread and milk.",
        [
            Question("Who rows?", ["Her aunt", "Mina", "The island"], "B"),
            Question("What does she take?", ["Bread", "Milk", "A and B are both true"], "C"),
            Question("What is it like?", ["Cold", "Dark", "All of the above"], "A"),
            Question("This one has no key.", ["Six", "Ten", "Two"]),
            Question("Mina _____ to the island.", ["rows", "runs", "flies"], "A", extra={"explanation": "She rows."}),
        ],
    ),
    Passage("", [Question(f"{text} is {text}", [text, f"the {text}", "the end"], "A") for text in SYNTAX]),
]


def words(text: str) -> list[str]:
    return text.replace("↵", " ").split()


def differences(bank: list[Passage], format: str, stored: list[dict[str, Any]], warnings: str) -> Iterator[str]:
    asked = [(passage, question) for passage in bank for question in passage.questions]
    texts = [words(to_text(each["text"])) for each in stored]
    choices = [(text, each) for text, each in zip(texts, stored, strict=True) if each["type"] == "multichoice"]
    shown = " ".join(word for text in texts for word in text)
    for passage in bank:
        if not all(" ".join(words(part)) in shown for part in passage.text.split("\n")):
            yield f"the passage {passage.text[:40]!r} is not whole"
    for passage, question in asked:
        stem, options = words(question.text), [words(option) for option in question.options]
        while choices and [words(to_text(option)) for option in choices[0][1]["options"]] != options:
            choices.pop(0)  # A file that is written back keeps its questions with several answers.
        if not choices:
            yield f"{question.text[:40]!r} is missing, or has other options"
            return
        text, each = choices.pop(0)
        if stem and text[-len(stem) :] != stem:
            yield f"{question.text[:40]!r} reads {' '.join(text)[-60:]!r}"
        if [index for index, credit in enumerate(each["credits"]) if credit == 1] != (
            [] if question.key is None else [question.key_index]
        ):
            yield f"{question.text[:40]!r} has the credits {each['credits']}, and its key is {question.key}"
        is_free = may_shuffle(question, passage.text)
        if each["shuffles"] and not is_free and "Moodle shuffles options" not in warnings:
            yield f"{question.text[:40]!r} is shuffled, and nothing said so"
        if format == "xml" and not question.original and not question.extra and each["shuffles"] != is_free:
            yield f"{question.text[:40]!r} has the wrong shuffle setting"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("moodle", type=Path)
    parser.add_argument("banks", type=Path, nargs="*")
    arguments = parser.parse_args()
    banks = {path.name: read_with_summary(path)[0] for path in arguments.banks or SAMPLES}
    banks |= {} if arguments.banks else {"awkward": AWKWARD}
    with tempfile.TemporaryDirectory() as folder:
        cases = []
        for name, bank in banks.items():
            for format, suffix in SUFFIXES.items():
                path = Path(folder, name + suffix)
                with path.open("wb") as stream:
                    omissions = write_stream(bank, stream, format_to_write(path), path.name)
                cases.append((path, format, bank, " ".join(omissions.warnings)))
        files = [f"{format}:{path}" for path, format, _, _ in cases]
        command = ["php", HERE / "moodle_import.php", arguments.moodle.resolve(), *files]
        run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"Moodle could not be run: {run.stdout}{run.stderr}")
    site, failed = json.loads(run.stdout), 0
    print(f"Moodle {site['release']}, whichone {whichone.__version__}")
    for (path, format, bank, warnings), result in zip(cases, site["files"], strict=True):
        found = (
            [result["refused"]] if "refused" in result else [*differences(bank, format, result["questions"], warnings)]
        )
        count, failed = sum(len(passage.questions) for passage in bank), failed + bool(found)
        print(f"{path.name}: {count} questions, {'; '.join(found) or 'all the same'}")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
