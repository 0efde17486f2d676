import html
import io

import docx
import pytest
from pdfminer.high_level import extract_text

import whichone
from whichone import Passage, Question

FERRY = (
    "“Zoë’s late,” said Łukasz. She took the night ferry because the morning boat was full.\n\n"
    "The engine was loud,\n    and the deck was cold."
)
BEES = "The school put two hives on its roof. The pupils sold the honey and bought seeds."


@pytest.fixture(params=["docx", "pdf", "html", "md", "txt"])
def suffix(request):
    return request.param


@pytest.fixture
def bank():
    ferry = [
        Question("Why did Zoë sail at night?", ["It was cheap.", "The boat was full.", "She liked stars."], "B"),
        Question("The trip was not _____.", ["loud", "cold", "dark", "quiet"], "D", emphasised=("not",)),
    ]
    bees = [
        Question("What did they buy?", ["Hives", "Jars", "Seeds"], "C", extra={"explanation": "See the last word."}),
        Question("What is on the roof?", ["Bees", "Hives", "Both A and B", "Jars", "Cats", "None of the above"], "C"),
    ]
    alone = [Question("2 + 2 = ?", ["3", "4"], "B")]
    return [Passage(FERRY, ferry), Passage(BEES, bees, extra={"title": "Bees"}), Passage("", alone)]


@pytest.fixture
def read_back():
    """Read an exam with the key beside it."""
    return lambda path: whichone.read(path, keys=path.with_suffix(f".key{path.suffix}"))


@pytest.fixture
def folder(tmp_path, monkeypatch, bank):
    """The working folder, with the bank in it as bank.jsonl."""
    monkeypatch.chdir(tmp_path)
    whichone.write(bank, "bank.jsonl")
    return tmp_path


@pytest.fixture
def shown():
    """The text of a file in memory."""

    def shown(file):
        if file.name.endswith(".docx"):
            body = docx.Document(io.BytesIO(file.content)).element.body
            return "\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))
        if file.name.endswith(".pdf"):
            return extract_text(io.BytesIO(file.content))
        return html.unescape(file.content.decode())

    return shown
