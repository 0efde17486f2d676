"""The ways to set out the options for a text's gaps."""

import io

import docx
import pytest
from five_questions import add_table

WORDS = [["took", "made", "did", "had"], ["full", "fully", "fill", "filled"], ["on", "at", "by", "to"]]
TEXT = "Mina (1) ____ the night ferry, as the first boat was (2) ____. She stayed (3) ____ deck."
LETTERED = [[*map("{} {}".format, "ABCD", row)] for row in WORDS]
NUMBERED = [[f"{n}.", *row] for n, row in enumerate(LETTERED, 1)]
TABLES = {
    "letters with no stops": NUMBERED,
    "no numbers": LETTERED,
    "small letters": [[cell.lower() for cell in row] for row in NUMBERED],
    "letters in a header": [["", *"ABCD"], *([str(n), *row] for n, row in enumerate(WORDS, 1))],
    "a question in each column": list(zip(*NUMBERED, strict=True)),
    "room for the answers": [[*row, "____"] for row in NUMBERED],
    "an example": [["0", "A went", "B got", "C came", "D ran"], *NUMBERED],
}


def check(result):
    assert [list(each.options) for each in result.questions] == WORDS
    assert [each.gap for each in result.questions] == ["1", "2", "3"]
    assert result.passages == [TEXT] * 3


@pytest.mark.parametrize("name", TABLES)
def test_a_table(load, name):
    document = docx.Document()
    document.add_paragraph(TEXT)
    add_table(document, TABLES[name])
    document.save(packed := io.BytesIO())
    check(load("paper.docx", packed.getvalue()))


@pytest.mark.parametrize(
    "stem",
    ["Choose the word for blank {}.", "Select the most appropriate option to fill in blank number {}."],
)
def test_a_stem_that_only_names_its_gap(load, stem):
    rows = (f"{20 + n}. {stem.format(n)}\nA. {a}\nB. {b}\nC. {c}\nD. {d}" for n, (a, b, c, d) in enumerate(WORDS, 1))
    result = load("paper.txt", "\n".join([TEXT, *rows]))
    check(result)
    assert result.questions[2].text == "She stayed _____ deck."
