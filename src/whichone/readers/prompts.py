"""The single-pass layout: a passage, a question and all its options as one sequence of tokens."""

from __future__ import annotations

from dataclasses import dataclass

from tokenizers import Tokenizer

from whichone.core.schema import LETTERS, Passage, Question
from whichone.networks.configs import WINDOW
from whichone.networks.inputs import Prompt, Tail
from whichone.networks.pretrained import Pretrained
from whichone.readers.tokens import Tokenise, Tokens, check_length, unread, windows

MOST_QUESTION_TOKENS = 1024  # For a question with all its options.
BEFORE_QUESTION, BEFORE_OPTIONS, CLOSING = "Question:", "Options:", "Answer:"
STAND_IN = "Which of the following is true according to the passage?"


@dataclass(frozen=True)
class Wording:
    """The words before the passage, and the pattern of an option's letter. Saved models depend on them."""

    opening: str
    letter: str


BRACKETED = Wording("Read the article and answer the question. Article:", "({})")  # Flan-T5 replies "(B)".


@dataclass(frozen=True)
class LaidOut:
    """A question as one prompt for each window of its passage. Most passages fit one window."""

    prompts: tuple[Prompt, ...]
    warnings: tuple[str, ...]


class SinglePass:
    """Turns a passage's questions into prompts. Nothing is cut: a long passage gives several prompts a question."""

    def __init__(
        self,
        model: Pretrained | Tokenizer,
        window: int = WINDOW,
        longest: int | None = None,
        wording: Wording = BRACKETED,
    ) -> None:
        self.tokenise = Tokenise(model)
        self.tokenizer = self.tokenise.tokenizer
        self.window, self.wording = window, wording
        self.longest = longest or (model.longest_input if isinstance(model, Pretrained) else None)

        opening = self.tokenizer.encode(wording.opening)  # With the model's own start and end tokens around it.
        end = len(opening.ids) - opening.special_tokens_mask[::-1].index(0)
        self._opening = opening.ids[:end]
        self._closing = self.tokenise(CLOSING).ids + opening.ids[end:]
        stand_in = " ".join([BEFORE_QUESTION, STAND_IN, BEFORE_OPTIONS, *map(wording.letter.format, "ABCD")])
        self._stand_in = (*self.tokenise(stand_in).ids, *self._closing)

    def __call__(self, passage: Passage) -> list[LaidOut]:
        text = self.tokenise.passage(passage)
        return [self._lay_out(text, question) for question in passage.questions]

    def tail(self, question: Question) -> Tail:
        return self._asking(question)[0]

    def _asking(self, question: Question) -> tuple[Tail, list[tuple[int, int]], Tokens, list[Tokens]]:
        """What follows the passage, where the stem and each option lie in it, and those parts' own tokens."""
        stem = self.tokenise(question.text)
        lettered = zip(map(self.wording.letter.format, LETTERS), question.options, strict=False)
        options = [self.tokenise(f"{letter} {text}") for letter, text in lettered]

        tail = self.tokenise(BEFORE_QUESTION).ids
        spans = [(len(tail), len(tail) + len(stem.ids))]
        tail += stem.ids + self.tokenise(BEFORE_OPTIONS).ids
        for option in options:
            spans.append((len(tail), len(tail) + len(option.ids)))
            tail += option.ids
        return (*tail, *self._closing), spans, stem, options

    def _lay_out(self, passage: Tokens, question: Question) -> LaidOut:
        tail, spans, stem, options = self._asking(question)
        limit, size = MOST_QUESTION_TOKENS, self.window
        if self.longest is not None:  # Keep at least a quarter of the encoder's positions for the passage.
            limit = min(limit, self.longest * 3 // 4 - len(self._opening))
            size = min(size, self.longest - len(self._opening) - len(tail))
        check_length(question, len(tail), limit)

        prompts = []
        for window in windows(len(passage.ids), size):
            head = self._opening + passage.ids[window]
            asked, *offered = (slice(len(head) + start, len(head) + stop) for start, stop in spans)
            text = slice(len(self._opening), len(head))
            ids = (*head, *tail)
            prompts.append(Prompt(ids, text, asked, tuple(offered), window.start, self._stand_in))

        return LaidOut(tuple(prompts), unread(passage, stem, options))
