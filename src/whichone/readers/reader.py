"""Text in, `Answer` out."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence

from whichone.core import banks, text
from whichone.core.progress import Progress
from whichone.core.schema import MOST_OPTIONS, Answer, Explanation, InputError, Passage, Question
from whichone.readers.evidence import overlap
from whichone.readers.function import FunctionScorer, ScoreOptions
from whichone.readers.scorer import Scorer, Scores

# Checked before anything is tokenised, so that a refusal is quick. Models may add limits of their own.
MOST_PASSAGE_CHARACTERS = 120_000
MOST_QUESTION_CHARACTERS = 20_000


class Reader:
    """A model that answers questions. Get one from `whichone.load`, `whichone.train` or `Reader.from_function`."""

    resumable = True  # Whether `fingerprint` is sure to change with the answers, so that saved ones may be used again.

    def __init__(self, name: str, scorer: Scorer, temperature: float = 1.0) -> None:
        self.name = name
        self._scorer = scorer
        self._temperature = temperature

    @classmethod
    def from_function(cls, function: ScoreOptions, name: str | None = None, *, version: str | None = None) -> Reader:
        """A reader from `function(passage, question, options)`, which returns a score of 0 or more for each option.

        The scores are divided by their sum; if all are 0, the options are as likely as each other. Nothing shows when a
        function or its weights change, so `evaluate` saves and resumes its answers only if you give a `version`.
        """
        if not callable(function):
            remedy = "Give a function of (passage, question, options)."
            raise InputError(f"a {type(function).__name__} cannot be called", remedy)
        name = name or str(getattr(function, "__name__", type(function).__name__)).strip("<>")
        reader = cls(name, FunctionScorer(function, name, version))
        reader.resumable = version is not None
        return reader

    def __repr__(self) -> str:
        return f"<whichone.Reader {self.name}>"

    def answer(self, passage: str, question: str, options: Sequence[str]) -> Answer:
        """Answer one question with two to eight options. The passage or the question may be empty."""
        return self.answer_all([Passage(passage, [Question(question, options)])])[0]

    def answer_all(self, bank: Iterable[Passage]) -> list[Answer]:
        """Answer every question of a bank, in order."""
        return list(self.answer_each(bank))

    def answer_each(self, bank: Iterable[Passage], *, progress: bool = True) -> Iterator[Answer]:
        """Yield the answers as they are ready. The whole bank is checked against the limits before the first.

        With `progress=False` nothing is logged, for a caller that counts its own work.
        """
        return (answer for _, answer, _ in self._read(bank, evidence=False, progress=progress))

    def explain_each(self, bank: Iterable[Passage], *, progress: bool = True) -> Iterator[Explanation]:
        """`answer_each`, with the passage's sentences weighed for each option."""
        return (_explained(*read) for read in self._read(bank, evidence=True, progress=progress))

    def check(self, bank: Iterable[Passage]) -> None:
        """Raise the `InputError` that answering this bank would, without answering it."""
        passages = banks.as_bank(bank)
        check_limits(passages)
        self._scorer.check(passages)

    def _read(
        self, bank: Iterable[Passage], evidence: bool, progress: bool
    ) -> Iterator[tuple[Passage, Answer, Scores]]:
        passages = [passage for passage in banks.as_bank(bank) if passage.questions]
        check_limits(passages)
        self._scorer.check(passages)
        scored = self._scorer.score(passages, evidence)

        def results() -> Iterator[tuple[Passage, Answer, Scores]]:
            counter = Progress(f"Answering with {self.name}", banks.count(passages))
            asked = ((passage, question) for passage in passages for question in passage.questions)
            for (passage, question), scores in zip(asked, scored, strict=True):
                if progress:
                    counter.advance()
                probabilities = scores.probabilities(self._temperature)
                yield passage, Answer(question, probabilities, scores.warnings, answered=scores.answered), scores

        return results()

    @functools.cached_property
    def hurried(self) -> Reader:
        """A quicker form of this model, which reads no question twice. Most models have none, and are their own."""
        return self if self._scorer.quick is None else Reader(self.name, *self._scorer.quick)

    @property
    def backend(self) -> str:
        """What the model runs on, such as "ONNX Runtime, int8, 2 threads". It is chosen once, when the model loads."""
        return self._scorer.backend

    @property
    def fingerprint(self) -> str:
        """Changes with anything that changes the answers, so that saved ones can be told from another model's."""
        return hashlib.sha256(f"{self._scorer.fingerprint} {self._temperature}".encode()).hexdigest()[:16]


def check_reader(reader: object) -> None:
    """Refuse the two things that are most often given in a reader's place."""
    if isinstance(reader, str | os.PathLike):
        raise InputError(f"{os.fspath(reader)!r} is not a Reader", "Get one with whichone.load(name).")
    if callable(reader) and not isinstance(reader, Reader):
        raise InputError("a function is not a Reader", "Make one with whichone.Reader.from_function(function).")


def _explained(passage: Passage, answer: Answer, scores: Scores) -> Explanation:
    spans = text.sentence_spans(passage.text)
    weights = scores.evidence or overlap(passage.text, spans, answer.question).tolist()
    return Explanation(
        answer.question,
        answer.probabilities,
        answer.warnings,
        answered=answer.answered,
        passage=passage.text,
        sentences=spans,
        weights=weights,
    )


def check_limits(bank: Sequence[Passage]) -> None:
    """Refuse a bank that holds anything that no model can take."""
    for passage in bank:
        if passage.questions:
            _check_passage(passage)


def _check_passage(passage: Passage) -> None:
    place = passage.questions[0].source
    if len(passage.text) > MOST_PASSAGE_CHARACTERS:
        cause = f"the passage has {len(passage.text):,} characters, and the limit is {MOST_PASSAGE_CHARACTERS:,}"
        raise InputError(f"{cause} (about 20,000 words)", "Split it, and give each question its part.", place)
    _check_text(passage.text, place)
    for question in passage.questions:
        if len(question.options) > MOST_OPTIONS:
            cause = f"the question has {len(question.options)} options, and the limit is {MOST_OPTIONS}"
            raise InputError(cause, "Remove some, or split the question.", question.source)
        asked = "".join([question.text, *question.options])
        if len(asked) > MOST_QUESTION_CHARACTERS:
            cause = f"the question and its options have {len(asked):,} characters"
            remedy = "Shorten them, or move the long text into the passage."
            raise InputError(f"{cause}, and the limit is {MOST_QUESTION_CHARACTERS:,}", remedy, question.source)
        _check_text(asked, question.source)


def _check_text(text: str, place: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        cause = f"the text holds half of a character (U+{ord(text[error.start]):04X})"
        raise InputError(cause, "Remove it, or save the file again as UTF-8.", place) from error
