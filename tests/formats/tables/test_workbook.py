import datetime
import io
import zipfile

import pytest
import xlsxwriter

from whichone.core.schema import InputError

HEADER = ["Question", "A", "B", "C", "Key"]


@pytest.fixture
def rows(three, expand):
    return [[expand(passage), text, *options.split("|"), key] for passage, text, options, key in three]


def workbook(sheets, finish=lambda book: None):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        finish(book)
    return packed.getvalue()


def test_a_sheet_for_each_passage(load, three, rows):
    sheets = {
        "Read me": [["Fill in one row for each question."]],
        "Ferry": [rows[0][:1], [], HEADER, rows[0][1:], rows[1][1:]],
        "Bees": [["Passage:", rows[2][0]], HEADER, rows[2][1:]],
        "Grammar": [HEADER, ["Which?", "a", "an", "the", "C"]],
        "Old": [HEADER, ["Old?", "x", "y", "z", "C"]],
    }
    result = load("bank.xlsx", workbook(sheets, lambda book: book.worksheets()[-1].hide()))
    assert result.rows == [*three, ("", "Which?", "a|an|the", "C")]
    assert result.questions[2].source == "bank.xlsx, sheet Bees, row 3"
    assert {notice.place for notice in result.summary.skipped} == {"bank.xlsx, sheet Read me", "bank.xlsx, sheet Old"}


def test_passages_and_keys_on_sheets_of_their_own(load, three, rows):
    sheets = {
        "Questions": [
            ["No", "Passage", *HEADER[:-1]],
            *([n + 1, 1 + n // 2, *row[1:-1]] for n, row in enumerate(rows)),
        ],
        "Passages": [["ID", "Title", "Text"], [1, "Ferry", rows[0][0]], [2, "Bees", rows[2][0]]],
        "Answers": [["Question", "Answer"], [1, "B"], [2, "A"], [3, "C"]],
    }
    result = load("bank.xlsx", workbook(sheets))
    assert (result.rows, result.notices) == (three, "")


def test_a_passage_on_the_sheet_before(load, three, rows):
    assert load("bank.xlsx", workbook({"Text": [rows[0][:1]], "Quiz": [HEADER, rows[0][1:]]})).rows == three[:1]


def test_a_merged_passage_reaches_only_its_own_rows(load, rows):
    def merge(book):
        book.worksheets()[0].merge_range(1, 0, 2, 0, rows[0][0])

    data = workbook({"Quiz": [["Passage", *HEADER], *(["", *row[1:]] for row in rows)]}, merge)
    assert load("bank.xlsx", data).passages == ["<FERRY>", "<FERRY>", ""]


def test_a_paper_typed_down_one_column(load):
    data = workbook({"Quiz": [["1. Which?"], ["A. x"], ["B. y"], ["Answer: B"]]})
    assert load("bank.xlsx", data).rows == [("", "Which?", "x|y", "B")]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (1, "General", "1"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (0.5, "0%", "50%"),
        (2.5, "0.00", "2.50"),
        (1200, '"$"#,##0.00_);[Red]("$"#,##0.00)', "$1,200.00"),
        (5, "[$£-809]#,##0", "£5"),
        (1.5, "# ?/?", "1 1/2"),
        (True, "General", "TRUE"),
        (datetime.date(2020, 3, 5), "d mmmm", "5 March"),
        (datetime.time(18, 30), "h:mm AM/PM", "6:30 PM"),
    ],
)
def test_a_number_reads_as_the_cell_shows_it(value, code, text, load):
    def put(book):
        book.worksheets()[0].write(1, 1, value, book.add_format({"num_format": code}))

    data = workbook({"Quiz": [HEADER, ["Which?", "", "None", "NA", "B"]]}, put)
    assert load("bank.xlsx", data).questions[0].options == (text, "None", "NA")


def test_a_stray_far_cell_is_refused(load):
    data = workbook({"Quiz": [HEADER]}, lambda book: book.worksheets()[0].write(1_000_000, 16_000, "x"))
    with pytest.raises(InputError, match="stray cells"):
        load("bank.xlsx", data)


def ods_cell(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def ods_row(cells, first=""):
    return f"<table:table-row>{first}{''.join(map(ods_cell, cells))}</table:table-row>"


def ods_file(body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        ods.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        ods.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Quiz">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return packed.getvalue()


def test_ods(load, three, rows):
    assert load("upload", ods_file("".join(map(ods_row, [["Passage", *HEADER], *rows])))).rows == three


def test_a_merged_passage_in_ods_reaches_only_its_own_rows(load, rows):
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = [
        '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>',
        ods_row(["Passage", *HEADER], margin),
        ods_row(rows[0][1:], margin + ods_cell(rows[0][0], 'table:number-rows-spanned="2"')),
        ods_row(rows[1][1:], margin + "<table:covered-table-cell/>"),
        ods_row(rows[2][1:], margin + "<table:table-cell/>"),
    ]
    assert load("bank.ods", ods_file("".join(body))).passages == ["<FERRY>", "<FERRY>", ""]


def test_xls(load, banks):
    assert load("upload", (banks / "old-excel.xls").read_bytes()).rows == load(banks / "expected.jsonl").rows


@pytest.mark.parametrize("nested", [True, False])
def test_parquet(nested, load, three, rows):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    records = [
        {"article": passage, "question": text, "answer": "ABC".index(key)}
        | ({"options": options} if nested else dict(zip("ABC", options, strict=True)))
        for passage, text, *options, key in rows
    ]
    packed = io.BytesIO()
    parquet.write_table(arrow.Table.from_pylist(records), packed)
    assert load("upload", packed.getvalue()).rows == three


@pytest.mark.parametrize("start", [b"PAR1", b"ARROW1\0\0", b"\xff\xff\xff\xff"])
def test_a_damaged_parquet_or_arrow_file_is_refused(start, load):
    with pytest.raises(InputError, match="cannot be opened as"):
        load("upload", start + b"\x10\0\0\0 cut short")


def test_the_styles_of_all_sheets_are_loaded_once(load, monkeypatch):
    import openpyxl

    opened, load_workbook = [], openpyxl.load_workbook
    monkeypatch.setattr(openpyxl, "load_workbook", lambda *a, **k: opened.append(1) or load_workbook(*a, **k))
    sheets = {name: [HEADER[:-1], *([f"Who is {name}{n}?", "x", "y", "z"] for n in range(4))] for name in "PQR"}
    assert len(load("bank.xlsx", workbook(sheets)).questions) == 12
    assert len(opened) == 1
