"""What a platform knows about a question or a description, in terms that fit every platform."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from whichone.core.layout import Span
from whichone.core.schema import LETTERS
from whichone.formats.common import markup

# The ways in which a text can be marked up. AUTO is Moodle's default: plain text that may have HTML in it.
HTML, MARKDOWN, PLAIN, AUTO = "html", "markdown", "plain", "moodle"

CATEGORIES = "categories"
FEEDBACK = "feedback"
FORMATTING = "bold, underlining and other formatting"
LINKS = "links"
MARKS = "marks"
MEDIA = "pictures and recordings"
PARTIAL_CREDIT = "partial credit and negative marks"
SHUFFLING = "shuffling of options"
TAGS = "tags"
IN_BOTH_MOODLE_FORMATS = frozenset({CATEGORIES, FEEDBACK, FORMATTING, LINKS, PARTIAL_CREDIT, TAGS})

FULL_CREDIT = 100.0
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no way to hold these.
_MARKUP_SIGNS = {
    FORMATTING: re.compile(
        r"<(?:b|strong|i|em|u|s|del|ins|mark|code|font|table|h[1-6])[\s>]"
        r"|<[^<>]*\bstyle=[^<>]*(?:font-weight|font-style|text-decoration|color)",
        re.I,
    ),
    LINKS: re.compile(r"<a\s[^<>]*href", re.I),
}
_TAGS = {"bold": "strong", "italic": "em", "underline": "u"}
_EMPHASIS = re.compile(
    r"<(b|strong|i|em|u|mark|span(?=[^<>]*(?:bold|italic|underline)))(?:\s[^<>]*)?>(.{1,500}?)</\1>", re.I | re.S
)


def _as_html(source: str, format: str) -> str | None:
    """None for a text that is shown as it stands."""
    if format == MARKDOWN:
        from markdown_it import MarkdownIt

        return str(MarkdownIt().render(source))
    if format == AUTO and markup.has_html(source):
        return source.replace("\n", "<br>")
    return source if format == HTML else None


@dataclass(frozen=True)
class Text:
    """A text as the platform stores it, and the plain text that a student sees."""

    source: str = ""
    format: str = HTML
    plain: str = ""

    @classmethod
    def parse(cls, source: str, format: str = HTML) -> Text:
        source = source.strip(" \t\r\n")
        html = _as_html(source, format)
        return cls(source, format, source.strip() if html is None else markup.to_text(html))

    @classmethod
    def showing(cls, plain: str, spans: Sequence[Span] = ()) -> Text:
        """A text that shows `plain`, with the bold, italics and underlining among `spans`."""
        if spans := [span for span in spans if span.kind in _TAGS]:
            pieces = []
            for start, end in pairwise(sorted({0, len(plain), *(at for s in spans for at in (s.start, s.end))})):
                piece = markup.from_text(f"x{plain[start:end]}x")[1:-1]
                for tag in sorted({_TAGS[span.kind] for span in spans if span.start <= start < span.end}):
                    piece = f"<{tag}>{piece}</{tag}>"
                pieces.append(piece)
            if (styled := cls.parse("".join(pieces))).plain == plain:
                return styled
        return cls(markup.from_text(plain) or "<span></span>", HTML, plain)  # Moodle drops an empty option.

    @property
    def html(self) -> str:
        html = _as_html(self.source, self.format)
        return markup.from_text(self.plain) if html is None else html.strip("\n")

    @property
    def has_media(self) -> bool:
        return markup.has_media(self.html)

    def emphasised(self) -> list[str]:
        return [part for match in _EMPHASIS.finditer(self.html) if (part := markup.to_text(match[2]))]

    def features(self) -> list[str]:
        html = self.html
        features = [name for name, sign in _MARKUP_SIGNS.items() if sign.search(html)]
        return [*features, MEDIA] if markup.has_media(html) else features


@dataclass(frozen=True)
class Option:
    """`credit` is the share of the question's marks that the option earns, from -100 to 100."""

    text: Text
    credit: float = 0.0
    feedback: Text = Text()


@dataclass(frozen=True)
class Content:
    text: Text = Text()
    options: Sequence[Option] = ()
    name: str = ""
    feedback: Text = Text()
    category: str = ""
    id_number: str = ""
    tags: Sequence[str] = ()
    marks: float = 1.0
    shuffles: bool = False  # Whether each student sees the options in another order.

    @property
    def marked(self) -> list[int]:
        return best([option.credit for option in self.options])

    def texts(self) -> list[Text]:
        """What a student sees before answering."""
        return [self.text, *(option.text for option in self.options)]

    def feedbacks(self) -> list[Text]:
        every = (self.feedback, *(option.feedback for option in self.options))
        return [text for text in every if text.plain or (text.source and text.has_media)]

    def features(self) -> Iterator[str]:
        """What this holds that a question in a bank does not, apart from its name and category."""
        for text in self.texts() + self.feedbacks():
            yield from text.features()
        partial = any(option.credit not in (0, FULL_CREDIT) for option in self.options)
        held = {FEEDBACK: self.feedbacks(), TAGS: self.tags, MARKS: self.marks != 1, PARTIAL_CREDIT: partial}
        yield from (name for name, value in held.items() if value)

    def to_json(self) -> dict[str, Any]:
        options = [[vars(option.text), option.credit, vars(option.feedback)] for option in self.options]
        return vars(self) | {"text": vars(self.text), "options": options, "feedback": vars(self.feedback)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Content:
        options = [Option(Text(**text), credit, Text(**feedback)) for text, credit, feedback in data["options"]]
        return cls(**{**data, "text": Text(**data["text"]), "options": options, "feedback": Text(**data["feedback"])})


def best(credits: Sequence[float]) -> list[int]:
    """The options that earn the most, if any earns something."""
    most = max(credits, default=0)
    return [index for index, credit in enumerate(credits[: len(LETTERS)]) if credit == most > 0]


def number(text: object, default: float = 0.0) -> float:
    """A mark or a credit, which some files write with a decimal comma."""
    digits = str(text).strip().replace(",", ".")
    return (
        float(digits)
        if re.fullmatch(r"[-+]?(?:[0-9]{1,15}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?", digits)
        else default
    )
