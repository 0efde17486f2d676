"""Several models as one: the mean of their calibrated probabilities."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from whichone.core.schema import Passage
from whichone.readers.scorer import Calibrated, Scorer, Scores, backends_of
from whichone.readers.single_pass import SinglePassScorer, score_together


class Ensemble(Scorer):
    """Members on the same frozen encoder run it once."""

    def __init__(self, members: Sequence[Calibrated]) -> None:
        self.fingerprint = " + ".join(member.fingerprint for member in members)
        self.backend = backends_of(members)
        groups: dict[Hashable, list[Calibrated]] = {}
        for member in members:
            scorer = member.scorer
            key = scorer.pass_key if isinstance(scorer, SinglePassScorer) else id(scorer)
            groups.setdefault(key, []).append(member)
        self.members = [member for group in groups.values() for member in group]
        self.groups = [[member.scorer for member in group] for group in groups.values()]

    def check(self, bank: Sequence[Passage]) -> None:
        for member in self.members:
            member.scorer.check(bank)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        for by_group in zip(*(_score_group(group, bank, evidence) for group in self.groups), strict=True):
            votes = list(map(Calibrated.scaled, self.members, itertools.chain(*by_group)))
            logits = np.array([vote.logits for vote in votes])
            summed = np.logaddexp.reduce(logits - np.logaddexp.reduce(logits, 1, keepdims=True))
            weights = [vote.evidence for vote in votes if vote.evidence is not None]
            warnings = tuple(dict.fromkeys(warning for vote in votes for warning in vote.warnings))
            answered = any(vote.answered for vote in votes)
            yield Scores(summed.tolist(), warnings, np.mean(weights, 0).tolist() if weights else None, answered)


def _score_group(group: Sequence[Scorer], bank: Sequence[Passage], evidence: bool) -> Iterator[Sequence[Scores]]:
    if sharing := [member for member in group if isinstance(member, SinglePassScorer)]:
        return score_together(sharing, bank, evidence)
    return zip(*(member.score(bank, evidence) for member in group), strict=True)
