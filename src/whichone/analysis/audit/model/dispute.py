"""The chance that people would dispute a question, from what the default model makes of it.

It is a logistic regression on the votes of Nangia et al. (2021), which `benchmarks/disputed.py --fit` repeats. These
signs were measured too, and told no more: another order of the options, an added "None of the above", a second
wording of the yes/no question, the answer with no passage, and the words that the key shares with the passage.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from whichone.analysis.audit.exam import Entry

WORTH_A_LOOK = 0.18  # The chance from which a question is flagged.
WORTH_ASKING = 1.5  # Above these log-odds for the key, judging options alone would seldom change the verdict.
SHORT, LONG = 200, 450  # Words: nearly the longest passages that were voted on, and the LSAT's usual length.


class Signs(NamedTuple):
    """`key_odds` are the log-odds of the key in a choice among all options. `lead_alone` is how far its log-odds are
    above its nearest rival's when each is judged alone. `hardness` is from 0 to 1."""

    key_odds: float
    lead_alone: float
    hardness: float


BIAS, WEIGHTS = -1.02, Signs(key_odds=-0.29, lead_alone=-0.32, hardness=-2.2)


def signs(entry: Entry, key_odds: float, supports: tuple[float, float] | None) -> Signs:
    """`supports` are the log-odds of the key and of its rival, each judged alone. Without them, the lead is the usual
    one for such odds. A rival counts for no more than even odds, as the model accepts many a good near miss."""
    lead = 0.9 + 0.6 * key_odds if supports is None else supports[0] - min(supports[1], 0)
    return Signs(key_odds, lead, _hardness(entry))


def _hardness(entry: Entry) -> float:
    """The model errs more on long passages, so its doubts count for less. A cloze gap tests a feel for words, and a
    question with no passage tests knowledge. It was trained for neither, so they count as the hardest."""
    words = len(entry.passage.split())
    if entry.question.gap or not words:
        return 1.0
    return min(max(math.log(words / SHORT) / math.log(LONG / SHORT), 0.0), 1.0)


def chance(of: Signs) -> float:
    return 1 / (1 + math.exp(-BIAS - sum(weight * sign for weight, sign in zip(WEIGHTS, of, strict=True))))
