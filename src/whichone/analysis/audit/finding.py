"""What an audit reports."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from whichone.core.schema import Evidence

Severity = Literal["must-fix", "look-at", "advice"]
SEVERITIES: dict[Severity, str] = {"must-fix": "Must fix", "look-at": "Look at", "advice": "Advice"}  # Worst first.


@dataclass(frozen=True)
class Finding:
    """Something to look at again. It is never a verdict.

    `index` is the question's 0-based place in the bank, or None for the whole bank or file. `label` and `id` are the
    question's `label` and `stable_id`. `score` runs from 0 to 1, and higher is more suspect. Every keyed question that
    a model answered has a `suspect-key` finding, `flagged` or not. Where a model took part, `answer` is
    the option that it prefers, with its `confidence` and its best `evidence`. `message` says what is wrong and `remedy`
    what to do. `options` are the letters of the options at fault, and `suggested_key` would mend the key.

    `chance` is the calibrated chance that people would dispute the question; only the default model gives one. `row` is
    the place, from 0, of the question's row or item in the table or list that was read, also if it was skipped.
    """

    check: str
    index: int | None
    source: str
    score: float
    message: str
    flagged: bool = True
    answer: str | None = None
    confidence: float | None = None
    evidence: Evidence | None = None
    severity: Severity = field(default="look-at", kw_only=True)
    label: str | None = field(default=None, kw_only=True)
    id: str | None = field(default=None, kw_only=True)
    remedy: str = field(default="", kw_only=True)
    options: tuple[str, ...] = field(default=(), kw_only=True)
    suggested_key: str | None = field(default=None, kw_only=True)
    chance: float | None = field(default=None, kw_only=True)
    row: int | None = field(default=None, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """The record that `whichone audit --json` prints."""
        return asdict(self) | {"options": list(self.options)}

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> Finding:
        """The finding that `to_dict` made this record from."""
        evidence = record["evidence"] and Evidence(**record["evidence"])
        fields: dict[str, Any] = record | {"evidence": evidence, "options": tuple(record.get("options", ()))}
        return cls(**fields)
