"""Writing a bank for a platform that it did not come from."""

import io
import os
import random
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from lxml import etree

from whichone.core.layout import Block, Layout, Span
from whichone.core.remarks import with_earlier_key_noted
from whichone.core.schema import LETTERS, Passage, Question
from whichone.formats.platforms.exporting import content_of
from whichone.formats.writing import write_stream
from whichone.printing.output_formats import format_to_write

NAMES = ["out.xml", "out.gift", "out.zip", "out.aiken"]
WORDS = [
    "Zoë",
    "“so”",
    "A.",
    "1.",
    "<b>",
    "&amp;",
    "{=~#}",
    "a::b",
    "\\n",
    "%5%",
    "]]>",
    "-->",
    "//",
    "ANSWER:",
    "_____",
]


def random_bank(seed):
    chance = random.Random(seed)

    def text(fewest=1):
        lines = (" ".join(chance.choices(WORDS, k=chance.randint(1, 4))) for _ in range(chance.randint(fewest, 2)))
        return chance.choice(["\n", "\n\n"]).join(lines)

    def question():
        options = [text(0) for _ in range(chance.randint(2, 6))]
        return Question(text(0), options, chance.choice([None, *LETTERS[: len(options)]]))

    passages = dict.fromkeys(text(0) for _ in range(3))
    return [Passage(passage, [question() for _ in range(chance.randint(1, 3))]) for passage in passages]


def files_in(data):
    package = zipfile.ZipFile(io.BytesIO(data))
    return {name: package.read(name) for name in package.namelist()}


def quiz_in(data):
    return next(file for file in files_in(data).values() if b"<questestinterop" in file)


@pytest.mark.parametrize("name", NAMES)
def test_what_is_written_reads_back_the_same(name, load, save):
    for bank in map(random_bank, range(40)):
        data, omissions = save(bank, name)
        result = load(name, data)
        assert (result.bank, result.summary.skipped, omissions.left_out) == (bank, [], {})


@pytest.mark.parametrize("name", ["out.gift", "out.zip"])
def test_another_platform_gets_names_feedback_and_markup(name, samples, load, save):
    before = load(samples / "export.xml")
    data, _ = save(before.bank, name)
    after = load(name, data)
    assert after.bank == before.bank
    assert [question.label for question in after.questions] == ["Bees 1", "Ferry 1", "Ferry 2", "Lighthouse"]
    again = save(after.bank, "again.xml")[0].decode()
    for kept in ("Well done.", "See the last sentence.", "<strong>cold</strong>", "<u>warm</u>", "example.org/garden"):
        assert kept in again


@pytest.mark.parametrize(
    ("name", "lost", "kept"),
    [
        ("out.gift", ["hints", "marks", "penalties"], ["feedback", "tags", "links", "categories", "question names"]),
        ("out.zip", ["tags", "categories", "partial credit and negative marks"], ["feedback", "marks", "links"]),
        ("out.aiken", ["feedback", "question names", "ids", "links"], []),
        ("out.csv", ["feedback", "tags", "categories"], ["question names", "ids"]),
    ],
)
def test_what_a_format_cannot_hold_is_listed(name, lost, kept, samples, load, save):
    left_out = set(save(load(samples / "export.xml").bank, name)[1].left_out)
    assert left_out >= {*lost, "questions of the type essay", "pictures and recordings"}
    assert left_out.isdisjoint(kept)


@pytest.mark.parametrize("name", NAMES[:3])
def test_an_emphasised_word_stays_so(name, load, save):
    question = Question("Which note is not true?", ["x", "y"], "A", emphasised=("not",))
    (again,) = load(name, save([Passage("", [question])], name)[0]).questions
    assert (again, again.emphasised) == (question, ("not",))


@pytest.mark.parametrize("name", NAMES)
def test_a_question_without_a_key_is_written_with_a_warning(name, save):
    (warning,) = save([Passage("", [Question("Which?", ["x", "y"])])], name)[1].warnings
    assert warning.startswith("1 question without a key") and "imports such a question" in warning


def test_two_right_options_that_stay_are_not_said_to_be_worth_zero(samples, load, save):
    assert save(load(samples / "export.xml").bank, "out.xml")[1].warnings == []


def test_every_line_of_aiken_is_one_that_moodle_takes(save):
    question = r"(?![A-Z][).][ \t]|ANSWER:)..+\n(?:[A-Z]\) [^ \n].*\n){2,}ANSWER: .\n\n"
    for bank in map(random_bank, range(40)):
        assert re.fullmatch(f"(?:{question})+", save(bank, "out.aiken")[0].decode())


def test_a_package_is_laid_out_as_canvas_exports_one(samples, load, save):
    bank = load(samples / "export.xml").bank
    data, _ = save(bank, "Term 2.zip")
    files = files_in(data)
    manifest, quiz = ElementTree.fromstring(files.pop("imsmanifest.xml")), ElementTree.fromstring(quiz_in(data))
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(files)
    assert manifest.find(".//{*}resource").get("type") == "imsqti_xmlv1p2"
    assert quiz[0].get("title") == "Term 2"
    items = quiz.findall(".//{*}item")
    fields = [{label.text: entry.text for label, entry in item.iterfind(".//{*}qtimetadatafield")} for item in items]
    assert [each["question_type"] for each in fields[:2]] == ["text_only_question", "multiple_choice_question"]
    assert fields[1]["parent_stimulus_item_ident"] == items[0].get("ident")
    assert len({item.get("ident") for item in items}) == len(items) == 7
    assert save(bank, "Term 2.zip")[0] == data


@pytest.mark.skipif("QTI_DTD" not in os.environ, reason="QTI_DTD does not name a copy of IMS's ims_qtiasiv1p2p1.dtd")
def test_a_package_keeps_to_the_published_schema(samples, load, save):
    schema = etree.DTD(os.environ["QTI_DTD"])
    for bank in [*map(random_bank, range(40)), *(load(samples / name).bank for name in ("export.xml", "typed.gift"))]:
        quiz = re.sub(rb' xmlns="[^"]*"', b"", quiz_in(save(bank, "out.zip")[0]), count=1)  # A DTD has no namespaces.
        schema.assertValid(etree.fromstring(quiz))


@pytest.mark.parametrize("name", NAMES[:3])
def test_further_fields_become_feedback_and_marks(name, save):
    extra = {"feedback": "See line 2.", "option_feedback": ["Well done.", ""], "points": 3}
    data, _ = save([Passage("", [Question("Which?", ["x", "y"], "A", extra=extra)])], name)
    shown = re.sub("whichone question .*", "", (quiz_in(data) if name == "out.zip" else data).decode())
    assert "See line 2." in shown and "Well done." in shown
    assert (">3<" in shown) == (name != "out.gift")


FREE = Question("Who rows?", ["Her aunt", "Her son", "Her friend"], "B", label="1")
BOUND = Question("What does she take?", ["Bread", "Milk", "A and B are both true"], "C", label="2")


def shuffle_flags(data, name):
    if name.endswith(".zip"):
        return [flag == b"Yes" for flag in re.findall(rb'<render_choice shuffle="(\w+)"', quiz_in(data))]
    return [flag == b"true" for flag in re.findall(rb"<shuffleanswers>(\w+)<", data)]


@pytest.mark.parametrize("name", ["out.xml", "out.zip"])
def test_only_options_that_are_free_to_move_are_shuffled(name, save):
    explained = replace(FREE, extra={"explanation": "B is right, as the first line shows."})
    data, omissions = save([Passage("Her son rows.", [FREE, BOUND, explained])], name)
    assert shuffle_flags(data, name) == [True, False, False]
    assert omissions.warnings == []


@pytest.mark.parametrize(("questions", "flag"), [([FREE], b"true"), ([FREE, BOUND], b"false")])
def test_classic_quizzes_shuffles_only_if_every_question_allows_it(questions, flag, save):
    files = files_in(save([Passage("", questions)], "out.zip")[0])
    assert b"<shuffle_answers>" + flag in next(file for name, file in files.items() if "meta" in name)


@pytest.mark.parametrize("name", ["out.gift.txt", "out.aiken.txt"])
def test_a_format_without_the_setting_names_the_questions_at_risk(name, load, save):
    data, omissions = save([Passage("", [FREE, BOUND])], name)
    [warning] = omissions.warnings
    assert 'in question 2: turn off "Shuffle within questions"' in warning
    assert "Moodle shuffles" in save(load(name, data).bank, name)[1].warnings[0]
    assert save([Passage("", [FREE])], name)[1].warnings == []


def test_shuffling_that_the_author_turned_off_stays_off(load, save):
    data, _ = save([Passage("", [FREE, replace(FREE, text="Who swims?")])], "out.xml")
    bank = load("in.xml", data.replace(b">true</shuffle", b">false</shuffle", 1)).bank
    package, omissions = save(bank, "out.zip")
    assert shuffle_flags(package, "out.zip") == [False, True]
    assert "shuffling of options" not in omissions.left_out


def test_an_edit_that_binds_the_options_turns_shuffling_off(load, save):
    [passage] = load("in.xml", save([Passage("", [FREE])], "out.xml")[0]).bank
    edited = replace(passage.questions[0], options=["Her aunt", "Her son", "All of the above"])
    data, omissions = save([replace(passage, questions=[edited])], "out.xml")
    assert (shuffle_flags(data, "out.xml"), omissions.warnings) == ([False], [])
    as_set_in_moodle = data.replace(b">false</shuffle", b">true</shuffle")
    again, omissions = save(load("in.xml", as_set_in_moodle).bank, "out.xml")
    assert again == as_set_in_moodle
    assert "Moodle shuffles" in omissions.warnings[0]


def test_a_question_without_a_key_tests_for_an_empty_option_as_canvas_does(load, save):
    data, _ = save([Passage("", [replace(FREE, key=None)])], "out.zip")
    [scoring] = ElementTree.fromstring(quiz_in(data)).iterfind(".//{*}respcondition[{*}setvar]")
    assert scoring.findtext("{*}conditionvar/{*}varequal") == ""
    assert load("out.zip", data).keys == "-"


def test_html_under_a_suffix_that_moodle_does_not_know_gets_a_warning(load, save):
    bank = load("in.gift", "::Q::[html]<table><tr><td>Six</td></tr></table>When? {=Six ~Ten}").bank
    assert "add .txt to its name" in save(bank, "out.gift")[1].warnings[0]
    assert save(bank, "out.gift.txt")[1].warnings == []


@pytest.mark.parametrize("name", ["out.gift.txt", "out.xml", "out.zip"])
def test_a_new_key_under_the_old_general_feedback_gets_a_warning(name, load, save):
    [passage] = load("in.gift", "::Q::Who rows? {=Mina ~Tom ####Mina rows.}").bank
    corrected = replace(passage, questions=[replace(passage.questions[0], key="B")])
    assert save([passage], name)[1].warnings == []
    assert "the key has changed" in save([corrected], name)[1].warnings[0]
    noted = replace(FREE, extra=with_earlier_key_noted({"feedback": "Her aunt rows."}, "Her aunt", "Her son"))
    assert "the key has changed" in save([Passage("", [noted])], name)[1].warnings[0]


@pytest.mark.parametrize(("title", "wanted"), [("Unit 3 & 4", "Unit 3 & 4"), ("", "old name")])
def test_a_quiz_has_the_exam_s_title(title, wanted):
    stream = io.BytesIO()
    write_stream([Passage("", [FREE])], stream, format_to_write("quiz.zip"), "old name.zip", title)
    assert ElementTree.fromstring(quiz_in(stream.getvalue()))[0].get("title") == wanted


@pytest.mark.parametrize("name", ["out.xml", "out.gift", "out.zip"])
def test_a_paper_s_underlining_is_exported_unless_it_shows_the_key(name, load, save):
    sounds = {"tea": (Span(1, 3, "underline"),), "deaf": (Span(1, 3, "underline"), Span(0, 4, "bold"))}
    layout = Layout("Which is odd?", (Span(9, 12, "italic"),), sounds, (Block("direction", "Listen first."),))
    question = Question("Which is odd?", ["tea", "deaf"], "B", layout=layout)
    text = "Mina rows <it> home."
    bank = [Passage(text, [question], layout=Layout(text, (Span(10, 14, "underline"), Span(0, 20, "line number"))))]
    data, omissions = save(bank, name)
    (passage,) = load(name, data).bank
    asked = content_of(passage.questions[0])
    assert content_of(passage).text.source == "Mina rows <u>&lt;it&gt;</u> home."
    assert [text.source for text in asked.texts()] == ["Which is <em>odd</em>?", "t<u>ea</u>", "d<u>ea</u>f"]
    assert set(omissions.left_out) == {"line numbers", "the paper's headings, directions and questions of other types"}
