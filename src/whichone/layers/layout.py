"""The single-pass layout: a passage, a question and all its options as one sequence of tokens."""

from __future__ import annotations

import bisect
import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from whichone.layers.encoder import load_tokenizer
from whichone.layers.pretrained import Pretrained
from whichone.schema import LETTERS, InputError, Passage, Question

# Trained heads depend on these words. Another wording is another layout, with another name.
OPENING = "Read the article and answer the question. Article:"
BEFORE_QUESTION, BEFORE_OPTIONS, CLOSING = "Question:", "Options:", "Answer:"

WINDOW = 768  # Passage tokens in one pass. Attention's cost grows with the square of this.
MOST_QUESTION_TOKENS = 1024  # For a question with all its options; the longest in the LSAT takes about 400.
MOST_PASSAGE_TOKENS = 40_000


@dataclass(frozen=True)
class Prompt:
    """What the encoder reads in one pass, and where the parts lie in it. An option includes its letter.

    `skipped` is the number of the passage's tokens that come before this window.
    """

    ids: tuple[int, ...]
    passage: slice
    question: slice
    options: tuple[slice, ...]
    skipped: int = 0


@dataclass(frozen=True)
class LaidOut:
    """A question as one prompt for each window of its passage. Most passages fit one window."""

    prompts: tuple[Prompt, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Tokens:
    ids: list[int]
    unknown: str  # The characters for which the vocabulary has no token.


def windows(length: int, size: int) -> list[slice]:
    """The fewest equal windows of at most `size` that cover `length` tokens and overlap by an eighth of `size`."""
    if length <= size:
        return [slice(0, length)]
    overlap = size // 8
    count = math.ceil((length - overlap) / (size - overlap))
    starts = [(length - overlap) * number // count for number in range(count + 1)]
    return [slice(starts[number], starts[number + 1] + overlap) for number in range(count)]


class SinglePass:
    """Turns a passage's questions into prompts. Nothing is cut: a long passage gives several prompts a question."""

    def __init__(self, model: Pretrained, window: int = WINDOW) -> None:
        self.tokenizer = load_tokenizer(model)
        self.window = window
        self.longest = model.longest_input
        special = [token.content for token in self.tokenizer.get_added_tokens_decoder().values() if token.special]
        self._special = re.compile("|".join(map(re.escape, special)) or "(?!)")
        self._unknown = {self.tokenizer.token_to_id(name) for name in ("<unk>", "[UNK]")}

        opening = self.tokenizer.encode(OPENING)  # With the model's own start and end tokens around it.
        end = len(opening.ids) - opening.special_tokens_mask[::-1].index(0)
        self._opening = opening.ids[:end]
        self._closing = self._tokens(CLOSING).ids + opening.ids[end:]

    def __call__(self, passage: Passage) -> list[LaidOut]:
        text = self._tokens(passage.text)
        if len(text.ids) > MOST_PASSAGE_TOKENS and passage.questions:
            cause = f"the passage is {len(text.ids):,} tokens long, and the limit is {MOST_PASSAGE_TOKENS:,}"
            raise InputError(cause, "Split it, and give each question its part.", passage.questions[0].source)
        return [self._lay_out(text, question) for question in passage.questions]

    def _lay_out(self, passage: _Tokens, question: Question) -> LaidOut:
        stem = self._tokens(question.text)
        options = [self._tokens(f"({letter}) {text}") for letter, text in zip(LETTERS, question.options, strict=False)]

        tail = self._tokens(BEFORE_QUESTION).ids
        spans = [(len(tail), len(tail) + len(stem.ids))]
        tail += stem.ids + self._tokens(BEFORE_OPTIONS).ids
        for option in options:
            spans.append((len(tail), len(tail) + len(option.ids)))
            tail += option.ids
        tail += self._closing

        limit, size = MOST_QUESTION_TOKENS, self.window
        if self.longest is not None:  # Keep at least a quarter of the encoder's positions for the passage.
            limit = min(limit, self.longest * 3 // 4 - len(self._opening))
            size = min(size, self.longest - len(self._opening) - len(tail))
        if len(tail) > limit:
            cause = f"the question and its options are {len(tail):,} tokens long, and the limit is {limit:,}"
            raise InputError(cause, "Shorten them, or move the long text into the passage.", question.source)

        prompts = []
        for window in windows(len(passage.ids), size):
            head = self._opening + passage.ids[window]
            asked, *offered = (slice(len(head) + start, len(head) + stop) for start, stop in spans)
            text = slice(len(self._opening), len(head))
            prompts.append(Prompt((*head, *tail), text, asked, tuple(offered), window.start))

        parts = {"the passage": passage, "the question": stem}
        parts |= {f"option {letter}": option for letter, option in zip(LETTERS, options, strict=False)}
        return LaidOut(tuple(prompts), tuple(_unread(name, part) for name, part in parts.items() if part.unknown))

    def sentence_of_each_token(self, passage: str, sentences: Sequence[tuple[int, int]]) -> list[int]:
        """The tokenizer sees the text with other spacing, so places are matched by counting all but white space."""
        text = self._spaced(passage)
        seen = [0, *itertools.accumulate(character != " " for character in text)]
        ends = list(itertools.accumulate(len("".join(passage[start:end].split())) for start, end in sentences))
        offsets = self.tokenizer.encode(text, add_special_tokens=False).offsets
        return [min(bisect.bisect_right(ends, seen[start]), len(ends) - 1) for start, _ in offsets]

    def _spaced(self, text: str) -> str:
        # A user's "</s>" is text, not the end of the sequence: a space inside it keeps it so.
        text = self._special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", " ".join(text.split()))
        return text and " " + text  # Byte-level vocabularies mark the start of a word with it; the others ignore it.

    def _tokens(self, text: str) -> _Tokens:
        text = self._spaced(text)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        unknown = "".join(text[start:end].strip() for token, (start, end) in pieces if token in self._unknown)
        return _Tokens(encoding.ids, unknown)


def _unread(name: str, part: _Tokens) -> str:
    kinds = list(dict.fromkeys(part.unknown))
    shown = " ".join(kinds[:8]) + (" ..." if len(kinds) > 8 else "")
    count = len(part.unknown)
    return f"{count:,} character{'s' * (count > 1)} in {name} could not be read by this model: {shown}"
