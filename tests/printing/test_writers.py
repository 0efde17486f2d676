"""Each kind of file, as a program other than whichone sees it."""

import io
import re
import zipfile
from dataclasses import replace

import docx
import pytest
from markdown_it import MarkdownIt
from pdfminer.high_level import extract_text

import whichone
from whichone import InputError, Passage, Question
from whichone.core.styles import stem_spans
from whichone.printing.document import Block
from whichone.printing.handout import Handout, files
from whichone.printing.writers import pdf

MARKUP = "*a* _b_ <i>c</i> &amp; [d](e) `f` #strong[g] $h$ \\ -- 'i'"


def exam(bank, suffix, **handout):
    return next(files(bank, f"exam.{suffix}", Handout(**handout)))


def one(text):
    return [Passage(text, [Question("Who?", ["x", "y"])])]


def all_of(content):
    """Every byte of a file, but for the time in a Word file."""
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+Z", b"", b"".join(map(package.read, package.namelist())))


@pytest.mark.parametrize("versions", [None, 1])
def test_the_students_copy_is_the_same_whatever_the_keys(bank, suffix, versions):
    remarks = {"explanation": "A is correct.", "option_feedback": ["Right!"], "solution": "A"}
    other = [replace(each, questions=[replace(q, key="A", extra=remarks) for q in each.questions]) for each in bank]
    plain = exam(bank, suffix, versions=versions)
    told = exam(other, suffix, versions=versions, evidence={0: "The boat was full."}, notes={1: "Unconfirmed"})
    assert all_of(plain.content) == all_of(told.content)


def test_word_keeps_a_question_with_its_options(bank):
    opened = docx.Document(io.BytesIO(exam(bank, "docx", title="Unit 3", paper="letter").content))
    texts = [paragraph.text for paragraph in opened.paragraphs]
    first = texts.index("1.\tWhy did Zoë sail at night?")
    kept = [bool(paragraph.paragraph_format.keep_with_next) for paragraph in opened.paragraphs[first : first + 4]]
    assert (texts[0], texts[1][:6], kept) == ("Unit 3", "Name: ", [True, True, True, False])
    assert opened.sections[0].page_width.inches == pytest.approx(8.5, abs=0.01)


def test_no_page_of_a_pdf_parts_a_question_from_its_options():
    asked = [Question(f"stem{n}.", [f"option{n}." for _ in range(2 + n % 5)]) for n in range(30)]
    pages = extract_text(io.BytesIO(exam([Passage("", asked)], "pdf").content)).split("\f")[:-1]
    assert len(pages) > 2
    for page in pages:
        assert set(re.findall(r"stem(\d+)", page)) == set(re.findall(r"option(\d+)", page)) != set()


def test_a_question_longer_than_a_page_is_not_cut():
    bank = [Passage("", [Question("\n".join(f"line {n}" for n in range(70)), ["x", "y"])])]
    pages = extract_text(io.BytesIO(exam(bank, "pdf").content)).split("\f")
    assert ("line 0" in pages[0], "line 69" in pages[1]) == (True, True)


@pytest.fixture
def no_system_fonts(monkeypatch):
    import typst

    bundled = typst.Fonts(include_system_fonts=False, font_paths=[str(pdf.FONTS)])
    monkeypatch.setattr(pdf, "_fonts", lambda: bundled)


def test_names_and_curly_quotes_are_drawn_on_any_machine(no_system_fonts, tmp_path):
    spelt = ["“Zoë O’Brien”", "Łukasz", "Nguyễn", "Дмитрий", "Νίκος", "李明", "王玥", "さくら", "김민준"]
    shaped = ["محمد علي", "שרה לוי", "प्रिया शर्मा", "অমিত", "கொற்றவை", "สมชาย"]
    bank = one(", ".join(spelt) + "\n" + ", ".join(shaped))
    file = exam(bank, "pdf", title="旅行 שרה")
    assert file.warnings == []
    drawn = " ".join(extract_text(io.BytesIO(file.content)).split())
    assert [name for name in spelt if name not in drawn] == []
    assert whichone.read(io.BytesIO(file.content)) == bank


def test_a_character_that_no_font_has_is_named(no_system_fonts):
    file = exam(one("Ada ᠠ"), "pdf")
    assert "□ is printed for ᠠ (U+1820) in passage 1" in file.warnings[0]
    assert whichone.read(io.BytesIO(file.content)) == one("Ada □")


def test_a_control_character_is_named(suffix):
    file = exam(one("a\x00b\ud800"), suffix)
    assert "U+0000, U+D800 in passage 1" in file.warnings[0]
    assert whichone.read(io.BytesIO(file.content)) == one("a□b□")


def test_text_is_never_markup():
    shown = MARKUP.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert MARKUP in extract_text(io.BytesIO(exam(one(MARKUP), "pdf").content))
    assert f"<p>{shown}</p>" in MarkdownIt().render(exam(one(MARKUP), "md").content.decode())
    assert exam(one(MARKUP), "html", title=MARKUP).content.decode().replace("&#x27;", "'").count(shown) == 3


@pytest.mark.parametrize(
    ("text", "bold", "pieces"),
    [
        ("Why is a knot not it?", ["not"], [["Why is a knot ", "*not*", " it?"]]),
        ("not this, not that", ["not", "not"], [["*not*", " this, ", "*not*", " that"]]),
        ("It means “very\nloud”.", ["“very\nloud”"], [["It means “", "*very*"], ["*loud*", "”."]]),
        ("Edited since", ["not", "?"], [["Edited since"]]),
    ],
)
def test_emphasis_is_on_whole_words(text, bold, pieces):
    block = Block("question", text, spans=tuple(stem_spans(Question(text, ["x", "y"], emphasised=tuple(bold)))))
    assert [[f"*{text}*" if styles else text for text, styles in line] for line in block.pieces()] == pieces


def test_what_paper_has_no_place_for_is_listed():
    bank = [Passage("", [Question("Who?", ["x", "y"], "A", id="q1", extra={"topic": "a", "explanation": "b"})])]
    assert re.findall(r"left out: (.*?) \(", "\n".join(exam(bank, "txt").warnings)) == ["ids", 'the field "topic"']


@pytest.mark.parametrize(
    ("text", "copies", "cause"),
    [("", 10_000, "10,000 questions"), ("word " * 999, 401, "PDF is")],
    ids=["many", "long"],
)
def test_too_large_a_bank_is_refused_at_once(text, copies, cause):
    with pytest.raises(InputError, match=cause):
        exam(one(text) * copies, "pdf")
