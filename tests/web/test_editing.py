"""Edits that must leave the rest of an exam right: its keys, its layout, and what another tab did."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from tabs import BROKEN, Tab, options, upload, without_keys

import whichone
from whichone.core.layout import Block, Layout, Span
from whichone.formats.summary import Notice, Summary
from whichone.web.exams.rewording import Option, options_over
from whichone.web.exams.uploads import Upload
from whichone.web.styled import styled

CLOZE = "Mina (1) ____ at six. She is never late."
TIMES = "Boats\nDay\tTime\nMonday\tsix"


@pytest.fixture
def laid_out(client, monkeypatch):
    """An exam with directions, styled text, a table, a gap, an essay question and a notice from reading."""
    gap = whichone.Question("Mina _____ at six.", ["rows", "row"], "A", gap="1", label="1", source="line 3")
    unsure = "it has 2 options, and the others have 3"
    layout = Layout(
        "Which is not named?",
        (Span(9, 12, "bold"),),
        {"cough": (Span(3, 5, "underline"),)},
        before=(Block("direction", "Choose one."),),
    )
    second = whichone.Question(layout.text, ["cough", "six"], "A", layout=layout, notices=(unsure,), source="line 9")
    essay = Layout(after=(Block("other question", "Describe a boat.", "4"),))
    third = whichone.Question("Which day?", ["Monday", "Friday"], "A", layout=essay, source="line 12")
    bank = [
        whichone.Passage(CLOZE, [gap], layout=Layout(CLOZE, (Span(5, 13, "gap", "1"),))),
        whichone.Passage(TIMES, [second, third], layout=Layout(TIMES, (Span(6, len(TIMES), "table"),))),
    ]
    summary = Summary("a.txt", warnings=[Notice("line 9", unsure, question=1)])
    monkeypatch.setattr(Upload, "read", lambda _: (bank, summary))
    return upload(client, "a.txt", "")


def order(tab):
    """The questions and the paper's other texts, from top to bottom."""
    found = re.findall(r'<article id="([^"]+)"|aria-label="Edit “(\w+)', tab.html)
    return " ".join(question or text for question, text in found)


def test_the_layout_is_shown_and_outlasts_edits_undo_and_a_restart(laid_out, start):
    tab, shown = laid_out, ("<strong>not</strong>", "cou<u>gh</u>", "<td>Monday", "<mark>(1) ____</mark>", "Gap 1")
    assert [part for part in shown if part not in tab.html] == []
    tab.do("reword", "q2", text="So, which is not named?", options=options("cough", "six")[::-1], key="B")
    tab.do("rewrite-passage", "p2", text=f"The {TIMES}")
    tab = Tab(start(), tab.id)
    assert [part for part in shown if part not in tab.html] == []
    tab.do("reword", "q2", text="Which?", options=options("six", "a cough"), key="B")
    assert ("<strong>not" in tab.html, "a cou<u>gh</u>" in tab.html) == (False, True)
    tab.do("undo")
    assert "<strong>not</strong>" in tab.html


def test_a_notice_from_reading_stays_until_the_wording_is_edited(laid_out):
    laid_out.do("set-key", "q2", key="B")
    assert "It has 2 options" in laid_out.look()
    laid_out.do("reword", "q2", text="Which?", options=options("cough", "six", "ten"), key="B")
    assert "It has 2 options" not in laid_out.look()
    laid_out.do("undo")
    assert "It has 2 options" in laid_out.look()


def test_a_gaps_question_follows_its_sentence(laid_out):
    laid_out.do("rewrite-passage", "p1", text=CLOZE.replace("six", "ten"))
    assert (laid_out.questions[0][0], "Gap 1" in laid_out.look()) == ("Mina _____ at ten.", True)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"do": "remove-question", "id": "q2"}, "q1 Choose q3 Describe"),
        ({"do": "remove-question", "id": "q3"}, "q1 Choose q2 Describe"),
        ({"do": "move-question", "id": "q2", "by": 1}, "q1 Choose q3 q2 Describe"),
        ({"do": "move-question", "id": "q3", "by": -1}, "q1 Choose q3 q2 Describe"),
        ({"do": "move-question", "id": "q2", "by": -1}, "q1 q2 Choose q3 Describe"),
        ({"do": "remove-passage", "id": "p2"}, "q1 Choose Describe"),
        (
            {"do": "add-question", "id": "p2", "text": "?", "options": options("a", "b"), "key": None},
            "q1 Choose q2 q3 q-1 Describe",
        ),
        ({"do": "rewrite-block", "id": "q2", "side": "before", "place": 0, "text": "Pick."}, "q1 Pick q2 q3 Describe"),
        ({"do": "rewrite-block", "id": "q3", "side": "after", "place": 0, "text": ""}, "q1 Choose q2 q3"),
    ],
)
def test_directions_and_other_questions_keep_their_place(laid_out, edit, expected):
    laid_out.do(**edit)
    assert order(laid_out) == expected
    laid_out.do("undo")
    assert order(laid_out) == "q1 Choose q2 q3 Describe"


@given(st.text("a<&\t\n ", max_size=12), st.data())
def test_styled_text_keeps_every_character_as_text(text, data):
    places, kinds = st.integers(0, len(text)), st.sampled_from(["bold", "gap", "table", "text", "picture"])
    drawn = data.draw(st.lists(st.tuples(places, places, kinds), max_size=4))
    html = str(styled(text, [Span(min(a, b), max(a, b), kind, '"<') for a, b, kind in drawn]))
    assert Markup(re.sub("<[^>]*>", "", html)).unescape() == text
    assert html.count("<table>") == html.count("</table>")


def test_a_proposed_key_follows_the_models_answer(client, paper):
    tab = upload(client, "paper.txt", without_keys(paper))
    tab.checked(), tab.press("propose")
    seen = Tab(client, tab.id)
    tab.do("rewrite-passage", "p1", text="Renée met a doctor, and ate cheese.")
    assert tab.checked().count("C is proposed") == 3
    assert (seen.press("confirm").status_code, tab.keys) == (409, "----")
    tab.press("confirm")
    assert tab.keys == "CCCB"


def test_nothing_is_proposed_while_the_model_reads_an_edit(start, held_reader):
    tab = upload(start(held_reader[0]), "a.csv", "passage,question,A,B\nx,Who?,x,y\n")
    tab.checked(), tab.press("propose")
    assert "1 key unconfirmed" in tab.look()
    tab.do("reword", "q1", text="slow", options=options("x", "y"), key=None)
    assert "nconfirmed" not in tab.look()
    held_reader[1].set()


@pytest.mark.parametrize(("written", "key", "finding"), [("C", "C", None), ("E", "-", "No key")])
def test_a_key_that_named_no_option_is_read_again_when_merged_options_are_split(client, written, key, finding):
    tab = upload(client, "a.csv", f"question,A,B,key\nWho?,Al,Bo C. Cy,{written}\nWhy?,x,y,A\n")
    assert "The key is no option" in tab.look()
    tab.do("reword", "q1", text="Who?", options=[*options("Al", "Bo"), {"text": "Cy"}], key=None)
    assert (tab.keys[0], "no option" in tab.look(), "No key" in tab.look()) == (key, False, bool(finding))


def put_back(tab):
    start = tab.button("exam-skipped-0-add")
    tab.save_editor("exam-skipped-0-add", options=["Worms", "Fish", "Mice"])
    return start


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "passage,question,A,B,C,key\nOne.,Who?,x,y,z,B\nTwo.,What do owls hunt?,Worms,,,C\nTwo.,So?,x,y,z,A"),
        ("a.txt", f"{BROKEN}\nAnswer key\n1. B  2. A  3. C  4. A"),
    ],
    ids=["sheet", "paper"],
)
def test_a_skipped_first_question_goes_under_its_own_passage_with_its_key(client, name, text):
    tab = upload(client, name, text)
    assert put_back(tab)["options"] == ["Worms", "", ""]
    first = tab.bank[1]["questions"][0]
    assert (first["question"], first["key"], "left out when" in tab.look()) == ("What do owls hunt?", "C", False)


def test_a_question_that_was_kept_as_text_takes_the_texts_place(client):
    tab = upload(client, "a.txt", BROKEN.replace("3. What", "Choose the best answer.\n\n3. What"))
    assert order(tab) == "q1 q2 Choose What q3"
    put_back(tab)
    assert order(tab) == "q1 q2 Choose q-1 q3"


def test_a_skipped_only_question_waits_for_its_passage(client):
    rows = "passage,question,A,B,key\nOne.,Who?,x,y,B\nTwo.,What?,Worms,,B\nThree.,So?,x,y,A"
    tab = upload(client, "a.csv", rows)
    assert ("Add it as a question" in tab.look(), "first add its passage" in tab.look()) == (False, True)
    tab.save_editor("exam-skipped-1-add")
    put_back(tab)
    assert [(each["passage"], len(each["questions"])) for each in tab.bank] == [("One.", 1), ("Two.", 1), ("Three.", 1)]


def test_a_late_key_file_names_an_added_question_that_it_has_no_key_for(client, paper):
    tab = upload(client, "paper.txt", without_keys(paper))
    tab.do("add-question", "p2", text="Why?", options=options("x", "y"), key=None)
    assert "no key to new question 1, which you added" in tab.add_keys("1-4 BACB")


def test_undo_and_redo_leave_another_tabs_edits_alone(tab):
    one, other = (Tab(tab.client, tab.id, name) for name in ("one", "other"))
    one.do("set-key", "q1", key="B")
    other.look()
    assert other.post("history/undo").status_code == 409
    other.do("set-key", "q2", key="C")
    one.look()
    assert (one.do("undo")["said"], tab.keys) == ("Undone: Made B the key of question 1.", "ACCB")
    other.do("set-key", "q4", key="A")
    one.do("redo"), other.look()
    other.do("set-key", "q1", key="C")
    one.look()
    assert ("another tab" in one.post("history/undo").json()["error"], tab.keys) == (True, "CCCA")
    other.do("undo"), one.do("undo")
    assert tab.keys == "ACCA"
    Tab(tab.client, tab.id, "the next day").do("undo")
    assert tab.keys == "ACCB"


def test_save_mine_keeps_what_was_not_typed_over(client):
    question = {"question": "Who?", "options": ["Al", "Bo", "Cy"], "key": "A", "explanation": "Al."}
    tab = upload(client, "a.jsonl", json.dumps({"passage": "Old.", "title": "Old", "questions": [question]}))
    theirs = [{"text": "Di"}, *options("Al", "Bob", "Cy")]
    tab.do("reword", "q1", text="Who?", options=theirs, key="C", notes={"explanation": "Bob."})
    tab.do("rewrite-passage", "p1", text="New.", notes={"title": "Old"})
    mine = {"text": "Who rows?", "options": options("Al", "Bo", "Cyd"), "key": "A", "notes": {"explanation": "Al."}}
    tab.do("reword", "q1", begun_at=0, **mine)
    tab.do("rewrite-passage", "p1", begun_at=0, text="Old.", notes={"title": "Mine"})
    (passage,) = tab.bank
    assert tab.questions == [("Who rows?", ["Di", "Al", "Bob", "Cyd"], "C")]
    assert (passage["passage"], passage["title"], passage["questions"][0]["explanation"]) == ("New.", "Mine", "Bob.")


@pytest.mark.parametrize(
    ("mine", "key", "theirs", "their_key", "expected"),
    [
        ("a0 b1 c2", "A", "c b a", "C", ("c b a", "C")),
        ("a0 b1 c2", "B", "b c", "B", ("b c", "A")),
        ("a0 c2", "A", "a b z", "C", ("a z", "B")),
        ("a0 x1 c2", "A", "a c", "A", ("a x c", "A")),
    ],
)
def test_two_edits_of_the_options_are_joined(mine, key, theirs, their_key, expected):
    typed = [Option(text=each[0], was=int(each[1])) for each in mine.split()]
    before, now = whichone.Question("", list("abc"), "A"), whichone.Question("", theirs.split(), their_key)
    joined, key = options_over(typed, key, before, now)
    assert (" ".join(option.text for option in joined), key) == expected
