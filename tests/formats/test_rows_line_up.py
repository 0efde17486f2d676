"""Each question and notice knows the row or item that it was read from."""

import io
import json
import pickle

import pandas as pd
import pytest

import whichone
from whichone.formats.tables.workbook import write_rows

HEADER = ["passage", "question", "A", "B", "key", "kind", "year"]
ROWS = [
    ["Mina rows at six.", "Who rows?", "Mina", "Tom", "A", "detail", 2019],
    ["Mina rows at six.", "When?", "At six", None, "A", "detail", 2020],
    [None] * 7,
    ["Tom swims at ten.", "Who swims?", "Mina", "Tom", "E", "gist", 2021],
    ["Tom swims at ten.", "At what time?", "Six", "Ten", "B", "gist", 2022],
]
ITEMS = [
    {"passage": row[0], "question": row[1], "options": list(filter(None, row[2:4])), "answer": row[4], "year": row[6]}
    if row[0]
    else {}
    for row in ROWS
]


def csv_text():
    return "\n".join(",".join(str(cell or "") for cell in row) for row in [HEADER, *ROWS])


def sheet():
    stream = io.BytesIO()
    write_rows([["Unit 3"], [], HEADER, *([cell or "" for cell in row] for row in ROWS)], stream)
    return io.BytesIO(stream.getvalue())


def rows_of(bank):
    return [question.row for passage in bank for question in passage.questions]


@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.DataFrame(ROWS, columns=HEADER, index=[9, 7, 5, 3, 1]),
        lambda: pd.DataFrame(ITEMS),
        lambda: ITEMS,
        lambda: iter(ITEMS),
        lambda: {"title": "Unit 3", "questions": ITEMS},
        lambda: io.StringIO(json.dumps(ITEMS, indent=2)),
        lambda: io.StringIO("\n\n".join(map(json.dumps, ITEMS))),
        lambda: io.StringIO(csv_text()),
        lambda: io.StringIO("Unit 3\n\n" + csv_text().replace("\n", "\n\n")),
        sheet,
    ],
)
def test_a_skipped_row_does_not_shift_the_others(make):
    bank = whichone.read(make())
    assert rows_of(bank) == [0, 3, 4]
    assert bank.summary.skipped[0].row == 1
    assert [notice.row for notice in bank.summary.warnings if "key" in notice.reason] == [3]


def test_a_csv_file_s_rows_are_those_of_pandas():
    text = csv_text().replace("\n", "\n\n")
    frame, bank = pd.read_csv(io.StringIO(text)), whichone.read(io.StringIO(text))
    assert list(frame.question.iloc[rows_of(bank)]) == [q.text for passage in bank for q in passage.questions]


def test_a_frame_s_rows_count_from_its_top_wherever_the_header_is():
    assert rows_of(whichone.read(pd.DataFrame([["Unit 3", *[None] * 6], HEADER, *ROWS]))) == [2, 5, 6]


def test_the_questions_of_one_item_or_one_wide_row_share_its_row():
    asked = [{"question": f"Why {n}?", "options": ["x", "y"], "answer": "A"} for n in range(2)]
    assert rows_of(whichone.read([{"text": f"Text {n} is short.", "questions": asked} for n in "ab"])) == [0, 0, 1, 1]
    wide = "Passage,Q1,A,B,Key,Q2,A,B,Key\nOne.,Who?,x,y,A,Why?,x,y,B\nTwo.,How?,x,y,A,When?,x,y,B"
    assert rows_of(whichone.read(io.StringIO(wide))) == [0, 0, 1, 1]


def test_further_columns_keep_their_values_and_their_columns(tmp_path):
    bank = whichone.read(pd.DataFrame([ROWS[0], ROWS[4]], columns=HEADER))
    assert bank[1].questions[0].extra == {"kind": "gist", "year": 2022}
    whichone.write(bank, tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv").year) == [2019, 2022]


def test_what_read_returns_is_a_list_that_remembers_its_summary():
    bank = whichone.read(ITEMS)
    assert bank == list(bank)
    assert repr(bank) == repr(list(bank))
    assert pickle.loads(pickle.dumps(bank)).summary == bank.summary
