"""Two models as one: a quick one answers, and passes what it is unsure of to a strong one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from whichone.core import banks
from whichone.core.schema import Passage, Question
from whichone.readers.scorer import Calibrated, Scorer, Scores, backends_of

MOST_AT_ONCE = 64  # Enough that those passed on keep the strong model's threads busy.


def in_parts(bank: Sequence[Passage], scored: Iterator[Scores]) -> Iterator[list[tuple[str, Question, Scores]]]:
    """Each question with its passage's text and its scores. Few at first, so that progress is steady."""
    asked = ((passage.text, question) for passage in bank for question in passage.questions)
    answered = ((*each, scores) for each, scores in zip(asked, scored, strict=True))
    done = 0
    while part := list(itertools.islice(answered, min(1 + done // 8, MOST_AT_ONCE))):
        done += len(part)
        yield part


class Cascade(Scorer):
    """A question is passed on if the quick model's confidence is below `sure`.

    That is a fixed number and not a share of the bank, so an answer does not depend on the questions around it.
    """

    quick: Calibrated

    def __init__(self, quick: Calibrated, strong: Calibrated, sure: float) -> None:
        self.quick, self.strong, self.sure = quick, strong, sure
        self.fingerprint = f"{quick.fingerprint} below {sure} {strong.fingerprint}"
        self.backend = backends_of([quick, strong])

    def check(self, bank: Sequence[Passage]) -> None:
        self.quick.scorer.check(bank)
        self.strong.scorer.check(bank)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        for part in in_parts(bank, self.quick.scorer.score(bank, evidence)):
            first = [self.quick.scaled(scores) for *_, scores in part]
            unsure = [max(scores.probabilities()) < self.sure for scores in first]
            passed = banks.grouped((text, question) for text, question, _ in itertools.compress(part, unsure))
            second = self.strong.scorer.score(passed, evidence)
            for scores, ask_again in zip(first, unsure, strict=True):
                if ask_again:
                    again = self.strong.scaled(next(second))
                    yield replace(again, warnings=tuple(dict.fromkeys(scores.warnings + again.warnings)))
                else:
                    yield scores
