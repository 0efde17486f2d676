"""What the teacher gave the page, and what is read from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from whichone.core.option_names import options_named_by
from whichone.core.schema import Passage
from whichone.formats.reading import read_with_summary
from whichone.formats.summary import Summary
from whichone.web.reading_options import field_label


@dataclass(frozen=True)
class Upload:
    """A file's name and bytes, its separate key if it has one, and the reading options that the teacher chose."""

    name: str
    content: bytes
    key_name: str | None = None
    key_content: bytes | None = None
    options: Mapping[str, str] = field(default_factory=dict)

    def read(self) -> tuple[list[Passage], Summary]:
        with options_named_by(field_label):
            return read_with_summary(
                self.name, content=self.content, keys=self.key_name, keys_content=self.key_content, **self.options
            )
