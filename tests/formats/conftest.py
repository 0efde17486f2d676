"""Most samples hold the same three questions on two passages, written <FERRY> and <BEES> for short."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from whichone.formats.reading import read_with_summary
from whichone.formats.summary import Summary

PASSAGES = {
    "<FERRY>": "Mina took the night ferry to the island because the morning boat was full. She had planned to sleep "
    "but the engine was so loud that she spent the crossing on deck. There she met an old fisherman who showed her "
    "how to find north from the stars.",
    "<BEES>": "Last spring the school put two beehives on its roof. Some parents worried about stings yet nobody was "
    "stung all year. The pupils collected twelve jars of honey and sold them at the autumn fair. With the money they "
    "bought seeds for the garden.",
}


def _expand(text):
    for name, passage in PASSAGES.items():
        text = text.replace(name, passage)
    return text


def _shorten(text):
    text = " ".join(text.split())
    for name, passage in PASSAGES.items():
        text = text.replace(passage, name)
    return text


@dataclass
class Result:
    bank: list
    summary: Summary

    @property
    def questions(self):
        return [question for passage in self.bank for question in passage.questions]

    @property
    def rows(self):
        return [
            (_shorten(passage.text), _shorten(question.text), "|".join(map(_shorten, question.options)), question.key)
            for passage in self.bank
            for question in passage.questions
        ]

    @property
    def keys(self):
        return "".join(question.key or "-" for question in self.questions)

    @property
    def passages(self):
        return [row[0] for row in self.rows]

    @property
    def notices(self):
        return "\n".join(map(str, self.summary.skipped + self.summary.warnings))


@pytest.fixture
def three():
    return [
        ("<FERRY>", "Why did she take the ferry?", "It was cheap.|The boat was full.|She liked stars.", "B"),
        ("<FERRY>", "She stayed on deck because _____.", "it was loud|she felt sick|it was locked", "A"),
        ("<BEES>", "What did they buy?", "Hives|Jars|Seeds", "C"),
    ]


@pytest.fixture
def expand():
    return _expand


@pytest.fixture
def load():
    """Read text or bytes as a file of that name, or read a path."""

    def load(name, content=None, **options):
        data = _expand(content).encode() if isinstance(content, str) else content
        return Result(*read_with_summary(name, content=data, **options))

    return load


@pytest.fixture
def banks():
    return Path(__file__).parents[1] / "fixtures" / "banks"


@pytest.fixture
def public_data():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder
