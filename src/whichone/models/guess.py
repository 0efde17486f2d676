"""The `random` baseline."""

from __future__ import annotations

import random

from whichone.models.scorer import Scorer, Scores
from whichone.schema import Passage

NUDGE = 1e-3  # Enough to choose an option, and too little to claim any confidence in it.


class Guess(Scorer):
    """The draw is seeded by the text, so the same question always gets the same guess."""

    @property
    def fingerprint(self) -> str:
        return "random"

    def score(self, passage: Passage) -> list[Scores]:
        return [
            Scores([NUDGE * random.Random(f"{passage.text}\n{q.text}\n{option}").random() for option in q.options])
            for q in passage.questions
        ]
