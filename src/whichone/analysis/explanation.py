"""Answers with the sentences that show them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from whichone import text
from whichone.models.evidence import overlap
from whichone.reader import Reader
from whichone.schema import Answer, Passage


@dataclass(frozen=True)
class Evidence:
    """A sentence: `text` is `passage[start:end]`. An option's scores sum to 1 over the passage's sentences."""

    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Explanation(Answer):
    """An answer with `weights` [options, sentences] over `sentences`, which are (start, end) in `passage`."""

    passage: str = field(repr=False)
    sentences: list[tuple[int, int]] = field(repr=False)
    weights: list[list[float]] = field(repr=False)

    @property
    def evidence(self) -> list[Evidence]:
        """Every sentence as evidence for the chosen answer, best first."""
        weighed = zip(self.sentences, self.weights[self.index], strict=True)
        found = [Evidence(start, end, self.passage[start:end], weight) for (start, end), weight in weighed]
        return sorted(found, key=lambda evidence: -evidence.score)

    def to_dict(self) -> dict[str, Any]:
        """The record that `whichone explain --json` prints."""
        evidence = [asdict(each) for each in self.evidence]
        return {**super().to_dict(), "evidence": evidence, "sentences": self.sentences, "weights": self.weights}


def explain(reader: Reader, bank: Iterable[Passage]) -> list[Explanation]:
    """Answer every question, and weigh the passage's sentences for each option."""
    return list(explain_each(reader, bank))


def explain_each(reader: Reader, bank: Iterable[Passage]) -> Iterator[Explanation]:
    for passage, answer, scores in reader._read(bank, evidence=True):
        spans = text.sentence_spans(passage.text)
        weights = scores.evidence or overlap(passage.text, spans, answer.question).tolist()
        yield Explanation(
            answer.question,
            answer.probabilities,
            answer.warnings,
            passage=passage.text,
            sentences=spans,
            weights=weights,
        )
