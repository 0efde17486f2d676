"""The exams in exams/, whose faults are known."""

import random
from dataclasses import replace
from pathlib import Path

from whichone import Passage, Question
from whichone.core.shuffling import reordered, speaks_of_the_rest

FOLDER = Path(__file__).parent / "exams"


def read(part):
    """A bank whose questions have their fault, or "sound", in `extra["planted"]`.

    Every sound question is there twice more: with a wrong key, and with no right option.
    """
    chance, bank = random.Random(0), []
    for block in (FOLDER / f"{part}.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        _title, *lines = block.strip().splitlines()
        text = "\n\n".join(line for line in lines if " | " not in line)
        questions = [each for line in lines if " | " in line for each in _questions(*line.split(" | "), chance=chance)]
        bank.append(Passage(text, questions))
    return bank


def _questions(planted, stem, *options, chance):
    order = sorted(range(4), key=lambda place: (speaks_of_the_rest(options[place]), chance.random()))
    question = reordered(Question(stem, options[:4], "A", extra={"planted": planted}), order)
    yield question
    if planted == "sound":
        wrong = chance.choice([letter for letter in "ABCD" if letter != question.key])
        yield replace(question, key=wrong, extra={"planted": "suspect-key"})
        without = [options[4] if option == options[0] else option for option in question.options]
        yield replace(question, options=without, extra={"planted": "no-right-option"})
