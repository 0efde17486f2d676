"""Files to banks and back. `registry.py` lists the formats; `docs/formats.md` describes them."""

from whichone.formats.answers import ANSWER_SUFFIXES, write_answers
from whichone.formats.bank import bank_lines
from whichone.formats.reading import read

__all__ = ["ANSWER_SUFFIXES", "bank_lines", "read", "write_answers"]
