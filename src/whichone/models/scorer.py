"""What a `Reader` needs from a model, and the part that all models on a frozen encoder share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from whichone.schema import Passage

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Scores:
    """One question's logits, in the options' order, and anything that the model left unread."""

    logits: list[float]
    warnings: tuple[str, ...] = ()


class Scorer(ABC):
    """A model that is ready to answer."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes with anything that changes the scores, so that saved ones are never taken for another model's."""

    def prepare(self, bank: Sequence[Passage]) -> None:  # noqa: B027
        """See the whole job before it starts: refuse what is past the model's limits, and get ready for its size."""

    @abstractmethod
    def score(self, passage: Passage) -> list[Scores]:
        """Score each of the passage's questions."""

    def score_all(self, bank: Sequence[Passage]) -> Iterator[Scores]:
        """Score every question, in order. A model may work ahead of what has been taken."""
        for passage in bank:
            yield from self.score(passage)


class Encode(Protocol):
    """A frozen encoder, on whichever runtime."""

    name: str

    @property
    def fingerprint(self) -> str: ...

    def expect(self, passes: int) -> None:
        """Be told how many calls are coming."""

    def __call__(self, ids: Sequence[int]) -> Tensor:
        """-> [tokens, layers * width]"""

    def each(self, prompts: Iterable[Sequence[int]]) -> Iterator[Tensor]:
        """The same for many prompts, in order, and faster."""
