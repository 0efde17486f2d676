import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import whichone

W = nsdecls("w")


@pytest.fixture
def items(three, expand):
    """Each question, with its passage if that is a new one."""
    return [
        (expand(passage) if number != 2 else "", number, text, options.split("|"), key)
        for number, (passage, text, options, key) in enumerate(three, 1)
    ]


def saved(document):
    packed = io.BytesIO()
    document.save(packed)
    return packed.getvalue()


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for cells, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(cells.cells, texts, strict=True):
            cell.text = text
    return table


def add_list(document, list_id, kind, levels="", restart=False):
    numbering = document.part.numbering_part.element
    if levels:
        numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="{kind}">{levels}</w:abstractNum>'))
    override = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>' * restart
    numbering.append(parse_xml(f'<w:num {W} w:numId="{list_id}"><w:abstractNumId w:val="{kind}"/>{override}</w:num>'))


def test_lists_from_styles_and_restarted_lists(items, load, three):
    document = docx.Document()
    add_list(
        document,
        70,
        70,
        '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%1)"/></w:lvl>',
    )
    for passage, number, text, options, _ in items:
        document.add_paragraph(passage)
        document.add_paragraph(text, style="List Number")
        add_list(document, 70 + number, 70, restart=True)
        for option in options:
            properties = document.add_paragraph(option)._p.get_or_add_pPr()
            properties.append(parse_xml(f'<w:numPr {W}><w:numId w:val="{70 + number}"/></w:numPr>'))
    document.add_heading("Answers")
    add_table(document, [["Question", "1", "2", "3"], ["Answer", "B", "A", "C"]])
    result = load("paper.docx", saved(document))
    assert (result.rows, result.notices) == (three, "")


@pytest.mark.parametrize("stress", ["bold", "underline"])
def test_the_one_stressed_option_is_the_key(stress, items, load, three):
    document = docx.Document()
    for passage, number, text, options, key in items:
        document.add_paragraph(passage)
        document.add_paragraph().add_run(f"{number}. {text}").bold = True
        for letter, option in zip("ABC", options, strict=True):
            setattr(document.add_paragraph(f"{letter}. ").add_run(option), stress, letter == key)
    result = load("paper.docx", saved(document))
    assert result.rows == three
    assert "bold" in str(result.summary)


def test_tables_that_only_lay_things_out(items, load, three):
    document = docx.Document()
    for passage, number, text, (a, b, c), key in items:
        if passage:
            add_table(document, [[passage]])
        if number == 1:
            add_table(document, [["1.", text], ["A", a], ["B", b], ["C", c], ["", f"Answer: {key}"]])
        elif number == 2:
            document.add_paragraph(f"2. {text}")
            add_table(document, [[f"A. {a}", f"C. {c}"], [f"B. {b}", ""]])
            document.add_paragraph(f"Answer: {key}")
        else:
            document.add_paragraph(f"3. {text}\nA. {a}\tB. {b}\tC. {c}\nAnswer: {key}")
    result = load("paper.docx", saved(document))
    assert (result.rows, result.notices) == (three, "")


def test_tables_of_questions_under_their_passages(items, load, three):
    document = docx.Document()
    for group in (items[:2], items[2:]):
        document.add_paragraph(group[0][0])
        add_table(
            document,
            [["No.", "Question", "A", "B", "C"], *([str(n), text, *options] for _, n, text, options, _ in group)],
        )
    document.add_paragraph("Key: 1. B 2. A 3. C")
    result = load("paper.docx", saved(document))
    assert result.rows == three
    assert result.questions[2].source == "paper.docx, table 2, row 2"


def test_text_boxes_tracked_changes_blanks_and_powers(load, expand):
    document = docx.Document()
    box = expand("<w:txbxContent><w:p><w:r><w:t><FERRY></w:t></w:r></w:p></w:txbxContent>")
    document.add_paragraph()._p.append(parse_xml(f"<w:r {W}><w:pict>{box}</w:pict></w:r>"))
    stem = document.add_paragraph("1. She ")
    stem._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>lost</w:delText></w:r></w:del>"))
    stem._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>saw</w:t></w:r></w:ins>"))
    stem.add_run(" ")
    stem.add_run("     ").underline = True
    stem.add_run(" stars.")
    document.add_paragraph("A. 10").add_run("2").font.superscript = True
    document.add_paragraph("B. 102")
    assert load("paper.docx", saved(document)).rows == [("<FERRY>", "She saw _____ stars.", "10²|102", None)]


def test_keys_from_a_word_file(load, tmp_path):
    document = docx.Document()
    add_table(document, [["1", "B"], ["2", "A"]])
    document.save(tmp_path / "keys.docx")
    assert load("paper.txt", "1. One?\nA. x\nB. y\n2. Two?\nA. x\nB. y", keys=tmp_path / "keys.docx").keys == "BA"


def named_rows(number, text, options, key):
    return [["Question", text], *([f"Option {x}", o] for x, o in zip("ABC", options, strict=True)), ["Answer", key]]


def judged_rows(number, text, options, key):
    judged = [["Option", o, "correct" if x == key else "incorrect"] for x, o in zip("ABC", options, strict=True)]
    return [
        ["Question", text, ""],
        ["Type", "multiple_choice", ""],
        *judged,
        ["Solution", "See it.", ""],
        ["Marks", "1", "0"],
    ]


def moodle_rows(number, text, options, key):
    graded = [[f"{x}.", o, "No." * (x != key), "100" if x == key else "0"] for x, o in zip("ABC", options, strict=True)]
    settings = [["Default mark:", "", "", "1"], ["Shuffle the choices?", "", "", "Yes"]]
    below = [["", "General feedback:", "See it.", ""], ["", "Tags:", "", ""]]
    return [[text, "", "", "MC"], *settings, ["#", "Answers", "Feedback", "Grade"], *graded, *below]


def coded_rows(number, text, options, key):
    lettered = [[f"{x}.", o] for x, o in zip("abc", options, strict=True)]
    return [[f"QN={number}", text], *lettered, ["d.", ""], ["ANSWER:", key], ["MARK:", "1"], ["MIX CHOICES:", "Yes"]]


def ticked_rows(number, text, options, key):
    return [[f"{number}", text, ""], *([x, o, "X" * (x == key)] for x, o in zip("ABC", options, strict=True))]


def bare_rows(number, text, options, key):
    return [[f"{number}. {text}"], *([option] for option in options), [f"Answer: {key}"]]


def number_in_its_own_row(number, text, options, key):
    return [[f"Question {number}"], [text], *([option] for option in options), [f"Correct answer: {key}"]]


def one_cell_of_options(number, text, options, key):
    return [["No.", str(number)], ["Stem", text], ["Options", "\n".join(options)], ["Key", options["ABC".index(key)]]]


@pytest.mark.parametrize(
    "rows",
    [
        named_rows,
        judged_rows,
        moodle_rows,
        coded_rows,
        ticked_rows,
        bare_rows,
        one_cell_of_options,
        number_in_its_own_row,
    ],
)
@pytest.mark.parametrize("above", ["", "Question {}"])
def test_one_table_a_question(rows, above, items, load, three):
    document = docx.Document()
    for passage, number, *question in items:
        document.add_paragraph(passage)
        document.add_paragraph(above.format(number))
        add_table(document, rows(number, *question))
    result = load("paper.docx", saved(document))
    assert (result.rows, result.notices) == (three, "")
    assert not above or [question.label for question in result.questions] == ["1", "2", "3"]


def test_one_long_table_with_the_passages_in_it(items, load, three):
    document = docx.Document()
    add_table(document, [row for text, *rest in items for row in [["Passage", text]] * bool(text) + named_rows(*rest)])
    assert load("paper.docx", saved(document)).rows == three


def test_a_table_in_a_passage_is_no_question(load, expand):
    document = docx.Document()
    document.add_paragraph(expand("<FERRY>"))
    add_table(document, [["When do we sail?"], ["Mondays"], ["Fridays"]])
    add_table(document, [["Ticket prices", ""], ["1", "Adults"], ["2", "Children"]])
    document.add_paragraph("1. Why?\nA. x\nB. y")
    assert [row[1] for row in load("paper.docx", saved(document)).rows] == ["Why?"]


def test_emphasis_in_a_stem_is_noted(load):
    document = docx.Document()
    stem = document.add_paragraph("1. Which is ")
    stem.add_run("not").italic = True
    stem.add_run(" true?\nA. x\n")
    stem.add_run("B. y").bold = True
    [question] = load("paper.docx", saved(document)).questions
    assert (question.emphasised, question.key) == (("not",), "B")


def test_headers_and_footers_are_listed_as_left_out(load, expand):
    document = docx.Document()
    for text in ("Unit 4 Test", expand("<FERRY>"), "1. Why?", "A. x", "B. y"):
        document.add_paragraph(text)
    section = document.sections[0]
    section.different_first_page_header_footer = True
    section.header.paragraphs[0].text = section.first_page_header.paragraphs[0].text = "Riverside School, Year 8"
    section.footer.paragraphs[0].text = "Unit 4 Test\tPage 1 of 2"
    section.first_page_footer.add_table(1, 1, 1000).cell(0, 0).text = "Do not copy\t3"
    result = load("paper.docx", saved(document))
    assert (result.rows, result.notices, result.summary.title) == (
        [("<FERRY>", "Why?", "x|y", None)],
        "",
        "Unit 4 Test",
    )
    assert sorted((notice.place, notice.text) for notice in result.summary.left_out) == [
        ("paper.docx, page footer", "Do not copy"),
        ("paper.docx, page header", "Riverside School, Year 8"),
        ("paper.docx, paragraph 1", "Unit 4 Test"),
    ]


def test_a_table_s_section_rows_are_kept_as_directions(tmp_path):
    document, sections = docx.Document(), ["Section A: Choose the word that fits.", "Section B: Choose the opposite."]
    rows = [["Question", "A", "B", "Answer"], [sections[0], "", "", ""], ["She ___ home.", "go", "goes", "B"]]
    add_table(document, [*rows, [sections[1], "", "", ""], ["hot", "cold", "warm", "A"]])
    document.save(tmp_path / "table.docx")
    questions = [question for passage in whichone.read(tmp_path / "table.docx") for question in passage.questions]
    assert [[block.text for block in question.layout.before] for question in questions] == [[each] for each in sections]


def test_the_right_answer_s_column_in_an_unknown_language_with_a_table_pasted_into_it(load):
    rows = [["Kysymys", "Oikea vastaus", "Muu vastaus", "Muu vastaus"]]
    rows += [[f"Who rows the boat on day {day}?", f"Mina {day}", f"Omar {day}", f"Li {day}"] for day in range(4)]
    add_table(document := docx.Document(), rows)
    cell = document.tables[0].cell(2, 1)
    cell.text = ""
    cell.add_table(1, 1).cell(0, 0).text = "Mina 1"
    questions = load("paper.docx", saved(document)).questions
    assert [question.options[ord(question.key) - 65] for question in questions] == [f"Mina {day}" for day in range(4)]
