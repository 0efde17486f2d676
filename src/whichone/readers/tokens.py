"""Text to a pretrained model's tokens, whole: too long a text is refused or windowed, and never cut."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from whichone.backends.tokenizer import as_plain_text, load_tokenizer
from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.networks.pretrained import Pretrained

MOST_PASSAGE_TOKENS = 40_000


@dataclass(frozen=True)
class Tokens:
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


class Tokenise:
    """Each part of a prompt is tokenised alone, so its span in the whole is exact."""

    def __init__(self, model: Pretrained | Tokenizer) -> None:
        self.tokenizer = load_tokenizer(model) if isinstance(model, Pretrained) else _uncut(model)
        self._plain = as_plain_text(self.tokenizer)
        self._unknown = {self.tokenizer.token_to_id(name) for name in ("<unk>", "[UNK]")}

    def passage(self, passage: Passage) -> Tokens:
        text = self(passage.text)
        if len(text.ids) > MOST_PASSAGE_TOKENS and passage.questions:
            cause = f"the passage is {len(text.ids):,} tokens long, and the limit is {MOST_PASSAGE_TOKENS:,}"
            raise InputError(cause, "Split it, and give each question its part.", passage.questions[0].source)
        return text

    def sentence_of_each_token(self, passage: str, sentences: Sequence[tuple[int, int]]) -> list[int]:
        """The tokenizer sees the text with other spacing, so places are matched by counting all but white space."""
        text = self._spaced(passage)
        seen = [0, *itertools.accumulate(character != " " for character in text)]
        ends = list(itertools.accumulate(len("".join(passage[start:end].split())) for start, end in sentences))
        offsets = self.tokenizer.encode(text, add_special_tokens=False).offsets
        return [min(bisect.bisect_right(ends, seen[start]), len(ends) - 1) for start, _ in offsets]

    def are_words(self, ids: Sequence[int]) -> list[bool]:
        """Whether each token holds a letter or a digit."""
        return [any(map(str.isalnum, self.tokenizer.id_to_token(token) or "")) for token in ids]

    def _spaced(self, text: str) -> str:
        text = self._plain(" ".join(text.split()))
        return text and " " + text  # Byte-level vocabularies mark the start of a word with it; the others ignore it.

    def __call__(self, text: str) -> Tokens:
        text = self._spaced(text)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        unknown = "".join(text[start:end].strip() for token, (start, end) in pieces if token in self._unknown)
        return Tokens(encoding.ids, unknown)


def _uncut(tokenizer: Tokenizer) -> Tokenizer:
    """A copy that never cuts or pads. The caller's own tokenizer keeps its settings."""
    copy = Tokenizer.from_str(tokenizer.to_str())
    copy.no_truncation()
    copy.no_padding()
    return copy


def check_length(question: Question, tokens: int, limit: int) -> None:
    if tokens > limit:
        cause = f"the question and its options are {tokens:,} tokens long, and the limit is {limit:,}"
        raise InputError(cause, "Shorten them, or move the long text into the passage.", question.source)


def unread(passage: Tokens, question: Tokens, options: Sequence[Tokens]) -> tuple[str, ...]:
    """A warning for each part that holds characters for which the model has no token."""
    parts = {"the passage": passage, "the question": question}
    parts |= {f"option {letter}": option for letter, option in zip(LETTERS, options, strict=False)}
    warnings = []
    for name, part in parts.items():
        if count := len(part.unknown):
            distinct = list(dict.fromkeys(part.unknown))
            shown = " ".join(distinct[:8]) + " ..." * (len(distinct) > 8)
            warnings.append(
                f"{count:,} character{'s' * (count > 1)} in {name} could not be read by this model: {shown}"
            )
    return tuple(warnings)
