import csv
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from whichone import write
from whichone.core.schema import LETTERS, Answer, InputError, Original, Passage, Question
from whichone.formats import bank_lines, omissions, read, write_answers
from whichone.formats.family import OutputFormat
from whichone.formats.writing import write_stream

AWKWARD = [
    "",
    " ",
    "=1+1",
    "'=x",
    "-5",
    "@a",
    "007",
    "None",
    "SAME",
    "[empty]",
    "A. x",
    "1. Why?",
    "*x",
    "%50%",
    "[html]",
    "a::b",
    "{=~#}",
    "\\n",
    "<b>",
    "&amp;",
    "]]>",
    "-->",
    "// x",
    "a|b\n|--|--|\n1|2",
    "\n\n",
    "\r\n",
    "\t",
    '"',
    ",",
    "_x000D_",
    "<r>x</r>",
    "Choose the best answer.",
    "\xa0",
    "\u2028",
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=3).map("".join)
EXTRA = st.dictionaries(
    st.sampled_from(["topic", "answer", "n"]), TEXT | st.integers() | st.lists(TEXT, max_size=2), max_size=2
)
FORMULA = Question("=1+1", ["+A1", "@SUM(A1)", "-1+2", "-5"], "A", source="bank.csv, row 2")


@st.composite
def questions(draw):
    options = draw(st.lists(TEXT, min_size=2, max_size=5))
    key = draw(st.none() | st.sampled_from(LETTERS[: len(options)]))
    written = None if key else draw(st.none() | TEXT)
    return Question(draw(TEXT), options, key, id=draw(st.none() | TEXT), key_as_written=written, extra=draw(EXTRA))


PASSAGES = st.builds(
    Passage, TEXT, st.lists(questions(), max_size=3), id=st.none() | TEXT, level=st.none() | TEXT, extra=EXTRA
)
BANKS = st.lists(PASSAGES, min_size=1, max_size=3).filter(lambda bank: any(passage.questions for passage in bank))


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".gift", ".xml"])
@settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(bank=BANKS)
def test_what_is_written_reads_back_the_same(suffix, tmp_path, bank):
    write(bank, tmp_path / f"bank{suffix}")
    assert read(tmp_path / f"bank{suffix}") == bank


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".gift", ".xml"])
def test_every_awkward_text_reads_back(suffix, tmp_path):
    bank = [Passage(text, [Question(text, [text, text, text], "B")], id=text) for text in AWKWARD for _ in range(2)]
    write(bank, tmp_path / f"bank{suffix}")
    assert read(tmp_path / f"bank{suffix}") == bank


def test_a_version_1_bank_still_opens(banks):
    first = Question("Who rows?", ["Mina", "Her aunt"], "A", id="q1", extra={"skill": "detail"})
    second = Question("When?", ["At six", "At ten"], key_as_written="A, B")
    bank = read(banks / "version-1.jsonl")
    assert bank == [Passage("Mina rows at six.", [first, second], id="p1", level="middle", extra={"topic": "boats"})]
    assert [question.source for question in bank[0].questions] == ["term.xlsx, row 2", "term.xlsx, row 3"]
    assert read(banks / "version-1.csv") == read(banks / "version-1.gift") == bank


def test_a_newer_bank_is_refused(load):
    with pytest.raises(InputError, match=r"version 3.*Upgrade"):
        load("bank.jsonl", '{"format_version": 3, "anything": []}')


def test_a_record_is_one_line_for_any_tool():
    (line,) = bank_lines([Passage("a\u2028b\x85c\n", [FORMULA])])
    assert line.splitlines() == [line]
    assert json.loads(line)["format_version"] == 1


def test_rows_added_by_hand_to_our_sheet(tmp_path):
    write([Passage("Text.", [Question("One?", ["x", "y"], "A")])], tmp_path / "bank.csv")
    with (tmp_path / "bank.csv").open("a") as file:
        file.write(",,Two?,x,y,b,\n,New text.,Three?,x,y,A,\n")
    assert [(p.text, [q.key for q in p.questions]) for p in read(tmp_path / "bank.csv")] == [
        ("Text.", ["A", "B"]),
        ("New text.", ["A"]),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda path: write([Passage("", [FORMULA])], path),
        lambda path: write_answers([Answer(FORMULA, [0.7, 0.1, 0.1, 0.1])], path),
    ],
)
def test_a_formula_stays_text(save, tmp_path):
    save(tmp_path / "out.xlsx")
    cells = {cell.value: cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]}
    assert [cells[text] for text in (FORMULA.text, *FORMULA.options)] == ["s"] * 5
    save(tmp_path / "out.csv")
    assert '''"'=1+1","'+A1","'@SUM(A1)","'-1+2","-5"''' in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")


def test_answers(tmp_path):
    answers = [
        Answer(Question("One?", ["x", "y"], "A"), [0.25, 0.75], ("cut",)),
        Answer(Question("Two?", ["x", "y", "z"]), [0.5, 0.25, 0.25]),
    ]
    write_answers(answers, tmp_path / "out.jsonl")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == [
        answer.to_dict() for answer in answers
    ]
    write_answers(answers, tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [[row[name] for name in ("answer", "matches_key", "probability_C", "warnings")] for row in rows] == [
        ["B", "no", "", "cut"],
        ["A", "", "0.25", ""],
    ]


@pytest.mark.parametrize("name", ["out.odt", "out", "", "file/out.csv"])
def test_a_bad_path_is_refused(name, tmp_path, run, bank_file):
    (tmp_path / "file").touch()
    assert run("answer", bank_file, "-m", "random", "--json", "-o", tmp_path / name)[:2] == (2, "")
    with pytest.raises(InputError):
        write([Passage("", [FORMULA])], tmp_path / name)


def test_a_passage_too_long_for_excel_is_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write([Passage("x" * 40_000, [FORMULA])], tmp_path / "bank.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".gift", ".xml"])
def test_a_corrected_key_replaces_an_unusable_one(suffix, load, tmp_path):
    (question,) = load("bank.csv", "question,a,b,key\nWhy?,x,y,A or B").questions
    write([Passage("", [replace(question, key="B")])], tmp_path / f"bank{suffix}")
    (again,) = read(tmp_path / f"bank{suffix}")[0].questions
    assert (question.key_as_written, again.key, again.key_as_written) == ("A or B", "B", None)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_ids_and_labels_outlast_an_edit_and_a_file(suffix, load, tmp_path):
    questions = load("paper.txt", "21. Why?\nA. x\nB. y\n22. Why?\nA. x\nB. y\n23. Who?\nA. x\nB. y").questions
    names = [(question.stable_id, question.label) for question in questions]
    assert [label for _, label in names] == ["21", "22", "23"]
    assert len(dict(names)) == 3
    write([Passage("", [*questions[:2], replace(questions[2], text="When?")])], tmp_path / f"bank{suffix}")
    assert [(q.stable_id, q.label) for q in read(tmp_path / f"bank{suffix}")[0].questions] == names
    record = Answer(questions[0], [0.5, 0.5]).to_dict()
    assert (record["id"], record["label"]) == names[0]


def test_a_spreadsheets_further_columns_come_back_as_columns(load, tmp_path):
    sheet = "Topic,Question,A,B,Key,Unused,Note,Note,\n,One?,x,y,A,,007,=1+1,\nBoats,Two?,x,y,B,,,,late"
    bank = load("bank.csv", sheet).bank
    write(bank, tmp_path / "out.xlsx")
    rows = [row[7:] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values]
    assert rows == [
        ("Topic", "Unused", "Note", "Note (column 8)", "column 9"),
        (None, None, "007", "=1+1", None),
        ("Boats", None, None, None, "late"),
    ]
    assert read(tmp_path / "out.xlsx") == bank


def test_what_a_format_has_no_place_for_is_listed():
    original = Original("moodle", {}, ("feedback", "tags"))
    bank = [Passage("Text.", [replace(FORMULA, id="q1", extra={"topic": "x"}, original=original)], level="high")]
    plain = OutputFormat("plain", (".plain",), lambda *_: None, lacks={omissions.LEVELS, omissions.FURTHER_FIELDS})
    left_out = write_stream(bank, io.BytesIO(), plain, "out.plain")
    assert list(left_out.left_out) == ["levels", "feedback", "tags", 'the field "topic"']
    assert left_out.notices()[1] == "out.plain: left out: feedback (1 place: bank.csv, row 2)"
    assert not write_stream(bank, io.BytesIO(), replace(plain, restores={"moodle"}, lacks=()), "out.plain").notices()


def test_emphasis_is_kept_in_a_bank_and_listed_as_lost_from_a_sheet(load, tmp_path, caplog):
    bank = load("quiz.md", "1. Which is **not** true?\nA. x\nB. y").bank
    write(bank, tmp_path / "bank.jsonl")
    assert read(tmp_path / "bank.jsonl")[0].questions[0].emphasised == ("not",)
    write(bank, tmp_path / "bank.csv")
    assert "bank.csv: left out: bold, italics and underlining (1 place: quiz.md, line 1)" in caplog.text


def test_fields_that_were_no_columns_share_one_column(load, tmp_path):
    question = '{"question": "Who?", "options": ["x", "y"], "key": "A", "topic": "People", "printed_label": "7"}'
    write(load("bank.jsonl", f'{{"passage": "", "questions": [{question}]}}').bank, tmp_path / "bank.csv")
    header = (tmp_path / "bank.csv").read_text(encoding="utf-8").splitlines()[0]
    assert header.endswith('"source","question_fields","printed_label"')


def test_an_older_banks_own_fields_with_our_names_are_kept(load):
    question = '{"question": "Who?", "options": ["x", "y"], "key": "A", "emphasised": "no", "stable_id": 3}'
    result = load("bank.jsonl", f'{{"passage": "", "questions": [{question}]}}')
    assert result.questions[0].extra == {"original_emphasised": "no", "original_stable_id": 3}
