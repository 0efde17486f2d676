"""Saved exams, through the routes that the page uses."""

import io
import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
import scripted
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tabs import Tab, options, upload, without_keys

import whichone
from whichone.formats.summary import Summary
from whichone.readers.scorer import Scores
from whichone.web.attachments import stem
from whichone.web.exams import exam_file, view
from whichone.web.exams.uploads import Upload
from whichone.web.model import Model

FIXTURES = Path(__file__).parent / "fixtures"


def test_every_question_is_shown_with_its_findings(tab):
    text = tab.look()
    assert tab.shown() == ["q1", "q2", "q3", "q4"]
    assert tab.shown(show="flagged") == ["q1", "q3"]
    for words in ("2 of 4 questions", "Change the key to B", "Options A and B are the same", "Passage 2"):
        assert words in text
    assert "Not checked. This model" in tab.client.get(f"{tab.url}/coverage").text
    assert re.search("<h1[^>]*>Term 2 reading test</h1>", tab.html)
    assert "<blockquote" in tab.html and "she met a fisherman" in tab.html


def test_the_list_leads_with_the_worst_and_advice_is_not_counted(start):
    def probabilities(_, question):
        shares = {"Bo": 0.99, "Al": 0.01, "there": 0.9999, "here": 0.0001, "x": 0.99, "y": 0.01}
        return [shares.get(option, 0.5) for option in question.options]

    rows = ["Which is not named?,x,y,A", "Who?,Al,Bo,A", "Where?,here,there,A", "When?,now,now,A"]
    text = "passage,question,A,B,key\n" + "\n".join(f"It is so.,{row}" for row in rows)
    tab = upload(start(scripted.reader(probabilities)), "a.csv", text)
    assert "3 of 4 questions to look at again." in tab.checked()
    assert re.findall(r'id="rank-(q\d)"', tab.html) == ["q4", "q3", "q2"]
    assert re.search(r'<details id="q1-advice"[^>]*>.*?A negative.*?</details>', tab.html, re.S)
    assert tab.shown(show="flagged") == ["q2", "q3", "q4"]


def test_questions_with_the_same_fault_share_a_line_of_the_list(client):
    rows = "".join(f",What does the passage say of {name}?,{name} rows,{name} swims,A\n" for name in ("Al", "Bo", "Cy"))
    tab = upload(client, "a.csv", f"passage,question,A,B,key\n{rows}")
    assert ("The same goes for 2 other questions." in tab.look(), tab.html.count('id="rank-')) == (True, 1)


def test_a_question_that_the_model_refused_gets_no_proposal_and_is_asked_again(start, paper, monkeypatch):
    def refuse(_, bank, evidence=False):
        return (Scores([0, 0, 0], answered=False) for passage in bank for _ in passage.questions)

    with monkeypatch.context() as patch:
        patch.setattr(scripted.Scripted, "score", refuse)
        tab = upload(start(), "paper.txt", without_keys(paper))
        text = tab.checked()
        assert ("gave no answer to 4 questions" in text, "check is complete" in text) == (True, False)
        assert ("model’s answer" in text, tab.post("propose").json()["said"]) == (False, "Nothing was changed.")
    assert "check is complete" in Tab(start(), tab.id).checked()  # A refusal is not stored.
    tab.press("model-switch")
    assert "Take the model’s answers" in tab.checked()


def test_only_what_changed_goes_to_the_model_again(tab, asked):
    asked.clear()
    tab.do("set-key", "q1", key="B")
    assert ("1 of 4 questions" in tab.checked(), set(asked)) == (True, {"Whom did Renée meet?"})
    asked.clear()
    tab.do("rewrite-passage", "p2", text="The pupils bought books. The bees live on its roof.")
    tab.checked()
    assert set(asked) == {"What did the pupils buy?", "Where do the bees live?"}
    asked.clear()
    tab.do("undo"), tab.do("undo")
    assert ("2 of 4 questions" in tab.checked(), asked) == (True, [])


def test_options_questions_and_passages_are_added_moved_and_removed(tab):
    tab.do("reword", "q3", text="What was bought?", options=options("books", "books", "seeds")[1:], key="B")
    tab.do("remove-question", "q1")
    passage = tab.do("add-passage", "p1", text="Owls hunt at night.")["at"]
    added = tab.do("add-question", passage, text="When?", options=options("at night", "at noon"), key="A")["at"]
    assert "New question 1" in tab.look() and tab.shown(show="changed") == [added, "q3"]
    assert tab.do("move-question", "q3", by=-1)["said"] == "Moved question 3 to passage 2."
    tab.do("move-question", "q3", by=-1)
    tab.do("remove-passage", "p2")
    assert [[each["question"] for each in passage["questions"]] for passage in tab.bank] == [
        ["What did she eat?"],
        ["What was bought?", "When?"],
    ]
    assert tab.questions[1] == ("What was bought?", ["books", "seeds"], "B")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"do": "set-key", "id": "q1", "key": "D"}, "not one of the options"),
        ({"do": "reword", "id": "q1", "text": "", "options": options("one"), "key": None}, "1 option"),
        ({"do": "move-question", "id": "q1", "by": -1}, "already the first"),
        ({"do": "retitle", "text": " "}, "empty"),
        ({"do": "add-question", "id": "p1", "text": " ", "options": options("", "\n"), "key": "A"}, "are empty"),
        ({"do": "reword", "id": "q1", "text": "", "options": options("", ""), "key": None}, "are empty"),
        ({"do": "add-passage", "id": "p1", "text": " \n"}, "is empty"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(tab, edit, message):
    reply = tab.post("edit", **edit)
    tab.look()
    assert (reply.status_code, message in reply.json()["error"], tab.revision) == (422, True, 0)


def test_saving_without_a_change_is_no_step(client):
    tab = upload(
        client, "a.jsonl", json.dumps({"passage": "a\r\nb ", "questions": [{"question": "?", "options": ["x", "y"]}]})
    )
    said = tab.do("rewrite-passage", "p1", text=tab.bank[0]["passage"].replace("\r", ""))["said"]
    assert (said, tab.revision) == ("Nothing was changed.", 0)


def test_an_option_keeps_its_feedback(client):
    question = {"question": "?", "options": ["x", "y", "z"], "key": "A", "option_feedback": ["X", "Y", "Z"]}
    tab = upload(client, "a.jsonl", json.dumps({"passage": "", "questions": [question]}))
    tab.do("reword", "q1", text="?", options=[*options("x", "y", "zed")[::2], {"text": "new"}], key="A")
    assert tab.bank[0]["questions"][0]["option_feedback"] == ["X", "Z", ""]


def test_a_title_and_an_explanation_are_shown_and_edited(client):
    question = {"question": "?", "options": ["x", "y"], "key": "A", "explanation": "It says x."}
    tab = upload(client, "a.jsonl", json.dumps({"passage": "y", "title": "Owls", "questions": [question]}))
    assert all(words in tab.look() for words in ("Passage 1: Owls", "Explanation: It says x."))
    tab.do("reword", "q1", text="?", options=options("x", "y"), key="B", notes={"explanation": "It says y."})
    tab.do("rewrite-passage", "p1", text="y", notes={"title": ""})
    key = tab.download("key", format="text")[1].decode()
    assert ("It says y." in key, "Owls" in key, "title" in tab.bank[0]) == (True, False, False)
    assert "As it was in your file ? A. x B. y Key: A" in tab.look()


def test_bold_words_are_kept_until_they_are_edited_away(start, monkeypatch):
    asked = whichone.Question("Which is not <named>?", ["x", "y"], "A", emphasised=("not",))
    monkeypatch.setattr(Upload, "read", lambda _: ([whichone.Passage("x", [asked])], Summary("a.docx")))
    tab = Tab(start(), upload(start(), "a.docx", "").id)
    assert "Which is <strong>not</strong> &lt;named&gt;?" in tab.html
    tab.do("reword", "q1", text="Which is named?", options=options("x", "y"), key="A")
    tab.do("reword", "q1", text="Which is not named?", options=options("x", "y"), key="A")
    assert "<strong>not</strong>" not in tab.html


def test_a_question_keeps_its_name_and_says_the_number_that_it_will_print_as(tab):
    assert "prints as" not in tab.look()
    tab.do("remove-question", "q3")
    assert re.findall(r"Question (\d) line \d+, prints as (\d)", tab.look()) == [("4", "3")]
    assert "3. Where do the bees live?" in tab.download("exam", format="text")[1].decode()


def test_a_platforms_bank_goes_back_with_all_that_the_page_does_not_show(client, start):
    gift = "::Owl:: When? {=at night#Well done ~at noon#Too early}\n\n::Essay:: Describe an owl. {}\n"
    tab = upload(client, "birds.gift", gift)
    assert '<option value="gift" selected' in tab.html
    tab.do("set-key", "q1", key="B")
    name, content = Tab(start(), tab.id).download("exam", format="gift")
    assert name == "birds-checked.gift.txt"
    assert all(words in content.decode() for words in ("::Owl::", "=at noon", "Too early", "Describe an owl"))


_QUESTION, _PASSAGE = st.sampled_from(["q1", "q2", "q3", "q4"]), st.sampled_from(["p1", "p2"])
_EDITS = st.one_of(
    st.fixed_dictionaries({"do": st.just("set-key"), "id": _QUESTION, "key": st.sampled_from("ABC")}),
    st.fixed_dictionaries({"do": st.just("move-question"), "id": _QUESTION, "by": st.sampled_from([-1, 1])}),
    st.fixed_dictionaries({"do": st.just("remove-question"), "id": _QUESTION}),
    st.fixed_dictionaries({"do": st.just("remove-passage"), "id": _PASSAGE}),
    st.fixed_dictionaries(
        {
            "do": st.sampled_from(["add-passage", "rewrite-passage"]),
            "id": _PASSAGE,
            "text": st.sampled_from(["", "Owls\n\nhunt."]),
        }
    ),
)


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_EDITS, min_size=3, max_size=6))
def test_any_edits_are_undone_and_redone_one_by_one(client, paper, edits):
    tab = upload(client, "paper.txt", paper)
    banks = [tab.bank]
    for edit in edits:
        assert tab.post("edit", **edit).status_code in (200, 409, 422)
        tab.look()
        banks[tab.revision :] = [tab.bank]
    for way, expected in (("undo", banks[-2::-1]), ("redo", banks[1:])):
        assert [tab.do(way) and tab.bank for _ in banks[1:]] == expected[: len(banks) - 1]
        assert tab.post(f"history/{way}").status_code == 409


def test_a_dismissed_finding_stays_away_until_it_says_something_new(tab):
    tab.do(**tab.button(r"q3-\w+-switch"))
    tab.do("reword", "q3", text="What did they buy?", options=options("books", "books", "seeds"), key="C")
    assert "Dismissed: Repeated options" in tab.checked()
    assert b"Repeated options</strong>" not in tab.download("audit.html")[1]
    tab.do("reword", "q3", text="What did they buy?", options=options("books", "seeds", "seeds"), key="C")
    assert "Options B and C are the same" in tab.look()


def test_the_models_answers_are_unconfirmed_until_accepted(client, paper):
    tab = upload(client, "paper.txt", without_keys(paper))
    assert "No key in 4 questions" in tab.checked()
    tab.post("propose")
    assert ("4 keys unconfirmed" in tab.look(), tab.keys) == (True, "----")
    assert tab.notes == ["The file lacks 4 proposed keys that you have not accepted."]
    assert "Unconfirmed. The model proposes: a fisherman" in tab.download("key", format="text")[1].decode()
    tab.do(**tab.button(r"q1-\w+-accept"))
    assert tab.keys == "B---"
    tab.press("confirm")
    assert (tab.keys, "nconfirmed" in tab.look()) == ("BACB", False)


def test_no_key_is_proposed_over_one_that_the_teacher_wrote(client):
    tab = upload(client, "a.csv", 'passage,question,A,B,key\nIt is y.,Which?,x,y,"A, B"\nIt is y.,What?,x,y,\n')
    assert "No key in 1 question" in tab.checked()
    tab.post("propose"), tab.look(), tab.press("confirm")
    assert (tab.keys[-1], 'written as "A, B"' in tab.look()) == ("B", True)


def test_a_separate_key_comes_with_the_exam_or_after_it(client, paper):
    assert upload(client, "paper.txt", without_keys(paper), keys="1. B\n2. A\n3. C\n4. B").keys == "BACB"
    tab = upload(client, "paper.txt", without_keys(paper))
    tab.do("reword", "q3", text="What?", options=options("books", "books", "seeds")[1:], key=None)
    tab.do("reword", "q4", text="Where?", options=options("here", "there"), key=None)
    said = tab.add_keys("1-4 BACB")
    assert (tab.keys, "none for question 4" in said) == ("BAB-", True)


def test_what_reading_skipped_is_a_finding_everywhere_and_can_be_put_back(client):
    rows = ["question,A,B,C,key", "Fine?,x,y,z,A", "Alone?,only,,,A", "Gap?,x,,z,A", ",u,v,w,B", "Last?,p,q,r,C"]
    tab = upload(client, "bank.csv", "\n".join(rows))
    assert "2 of 4 questions to look at again, and 1 item left out" in tab.checked()
    assert re.findall(r"(To look at|Must fix) (\d)", tab.look()) == [("To look at", "3"), ("Must fix", "3")]
    sheet = openpyxl.load_workbook(io.BytesIO(tab.download("audit.xlsx")[1])).worksheets[0]
    assert {"skipped", "empty-option", "empty-question"} <= {row[0] for row in sheet.values}

    start = tab.button("exam-skipped-0-add")
    assert (start["id"], start["text"], start["options"]) == ("q1", "Alone?", ["only", ""])
    tab.do("add-question", "q1", text="Alone?", options=options("only", "two"), key="A", settles=start["settles"])
    assert (tab.questions[1][0], "item left out" in tab.look()) == ("Alone?", False)


def test_a_skipped_question_is_put_back_under_its_own_number(client):
    tab = upload(client, "a.txt", "21. Who?\nA. Tom\nB. Ann\n\n22. When?\nA. Now\n\n23. Why?\nA. Rain\nB. Snow\n")
    assert "Kept as text" in tab.look()
    label = tab.button("exam-skipped-0-add")["label"]
    tab.save_editor("exam-skipped-0-add", options=["Now", "Soon"])
    tab.do("add-question", "q1", text="When?", options=options("Now", "Soon"), key="A", label=label)
    assert "New question 1" in tab.look()  # The number was taken.
    tab.do("undo")
    assert ("Question 22" in tab.look(), "prints as" in tab.look()) == (True, False)
    printed = tab.download("exam", format="text")[1].decode()
    assert re.findall(r"\d+\. Wh\w+", printed) == ["21. Who", "22. When", "23. Why"]


def test_essay_questions_are_no_faults_to_fix_and_are_dismissed_together(client, paper):
    essays = "5. Describe the ferry in your own words.\n\n6. Would you keep bees? Say why.\n\nAnswer key"
    tab = upload(client, "a.txt", paper.replace("Answer key", essays))
    assert all(words in tab.checked() for words in ("again. The exam also has 2 items kept as text.", "Must fix 1"))
    assert tab.do(**tab.button("dismiss-kept"))["said"] == "Dismissed 2 findings."
    assert ("kept as text" in tab.look(), b"6. Would you" in tab.download("exam", format="text")[1]) == (False, True)


def test_a_toss_up_is_not_offered_as_a_key_or_printed_as_support(client):
    text = "Mina rows to the island at six every day.\n\n1. Who rows?\nA. Tom\nB. Mina\n\n2. Why?\nA. Work\nB. Fun\n"
    tab = upload(client, "a.txt", text)
    assert tab.checked().count("Use the model’s answer") == 1
    tab.post("propose")
    assert tab.look().count("It is a toss-up between A and B") == 1
    tab.press("confirm")
    tab.checked()
    assert (tab.keys, tab.download("key", format="text")[1].count(b"Supporting sentence")) == ("BA", 1)


def test_the_teacher_s_own_instructions_are_printed(client, start, paper, tmp_path):
    own, standard = "Answer all the questions in pencil.", b"choose the best answer"
    kept = upload(client, "a.txt", f"Unit 4 Test\n\n{own}\n\nPassage 1" + paper.partition("Passage 1")[2])
    assert (own.encode() in kept.download("exam", format="text")[1], "was left out" in kept.look()) == (True, False)
    tab = upload(client, "a.csv", f"Unit 4 Test\n{own}\npassage,question,A,B,key\nBo rows.,Who?,Al,Bo,B\n")
    assert standard in tab.download("exam", format="text")[1]
    tab.do(**tab.button(r"left-out-\d-add"))
    assert "In the instructions" in tab.look()
    tab = Tab(start(), tab.id)
    (tmp_path / "exam.txt").write_bytes(printed := tab.download("exam", format="text")[1])
    assert (own.encode() in printed, standard in printed) == (True, False)
    assert [passage.text for passage in whichone.read(tmp_path / "exam.txt")] == [p["passage"] for p in tab.bank]
    assert "the limit is 5,000" in tab.post("edit", do="instruct", text="x" * 5001).json()["error"]


def test_two_tabs_may_edit_different_things_but_not_the_same(tab, start):
    for other in (Tab(tab.client, tab.id), Tab(start(), tab.id)):  # The second is on a server of its own.
        tab.look(), other.look()
        tab.do("set-key", "q1", key="B")
        for stale in (other.post("edit", do="set-key", id="q1", key="C"), other.post("history/undo")):
            assert (stale.status_code, "another tab" in stale.json()["error"]) == (409, True)
        assert other.post("edit", do="remove-passage", id="p1").status_code == 409
        other.do("set-key", "q2", key="C")
        assert tab.keys == "BCCB"
        other.do("undo"), other.do("undo")


def test_work_findings_and_undo_outlast_the_server_and_the_readers(tab, start, paper, asked, monkeypatch):
    tab.do("retitle", text="Final")
    tab.do("set-key", "q2", key="B")
    before = tab.checked()
    asked.clear()
    monkeypatch.delattr(Upload, "read")
    later = Tab(start(), tab.id)
    assert (later.look(), asked) == (before, [])
    later.do("undo")
    assert (later.keys, later.download("upload")) == ("AACB", ("Térm 2.txt", paper.encode()))
    assert "Final" in later.client.get("/page/exams").text


def stored(version, client, data):
    data.mkdir(parents=True)
    with closing(sqlite3.connect(data / "old.sqlite")) as database:
        database.executescript((FIXTURES / f"exam-format-{version}.sql").read_text(encoding="utf-8"))
    return Tab(client, "old")


def test_an_exam_stored_in_format_1_opens_whole(client, data):
    tab = stored(1, client, data)
    text = tab.checked()
    assert all(words in text for words in ("Birds", "Dismissed: Repeated options", "1 key unconfirmed", "left out"))
    assert tab.questions == [("When?", ["at noon", "at night"], "B"), ("Who?", ["Owls", "Owls"], None)]
    tab.do("redo")
    assert tab.keys == "B"
    assert tab.download("upload")[1].startswith(b"passage,question")
    said = [tab.do("undo")["said"] for _ in range(5)]
    assert (said[-1], tab.keys, "birds" in tab.look()) == ("Undone: Changed the title.", "A-", True)


def test_an_exam_stored_in_format_2_opens_whole(client, data):
    tab = stored(2, client, data)
    text = tab.checked()
    shown = ("fill the gap", "Gap 1", "1 key unconfirmed", "They sleep in a barn.", "Describe an owl.", "Use a pen.")
    assert ([words for words in shown if words not in text], "earlier key" in text, tab.keys) == ([], False, "-B")
    assert all(part in tab.html for part in ("<strong>not</strong>", 'value="7"', 'value="letter" selected'))
    assert (tab.do("redo")["said"], tab.keys) == ("Removed question 1.", "B")
    assert [tab.do("undo") and tab.keys for _ in range(4)] == ["-B", "-B", "-B", "-A"]


def test_a_deleted_exam_leaves_nothing(tab, data):
    assert tab.client.delete(tab.url).status_code == 204
    assert list(data.iterdir()) == []
    assert tab.post("edit", do="set-key", id="q1", key="B").status_code == 404


def test_a_damaged_or_newer_exam_is_named_and_hides_no_other(tab, data, start):
    (data / "damaged.sqlite").write_bytes(b"not a database" * 20)
    newer = sqlite3.connect(shutil.copy(data / f"{tab.id}.sqlite", data / "newer.sqlite"))
    newer.execute(f"PRAGMA user_version = {exam_file.VERSION + 1}")
    newer.close()
    listed = tab.client.get("/page/exams").text
    assert all(words in listed for words in ("Térm 2.txt", "damaged.sqlite: the saved exam", "Upgrade whichone"))
    assert tab.client.get("/page/exams/newer").status_code == 422


def test_the_model_stops_and_goes_on_and_reads_edits_meanwhile(start, held_reader, paper):
    model, release, _ = held_reader
    tab = upload(start(model), "paper.txt", paper.replace("Whom", "slow"))
    assert "The model has read 0 of 4" in tab.look() and "Repeated options" in tab.look()
    tab.post("model/stop")
    release.set()
    tab.do("set-key", "q4", key="A")
    assert "It has not checked 2 questions" in tab.checked()
    assert "It has not checked 2 questions" in Tab(start(model), tab.id).checked()
    tab.post("model/start")
    assert "The check is complete" in tab.checked()


def test_the_model_turns_first_to_the_questions_on_show(start, held_reader, monkeypatch):
    model, release, slow = held_reader
    monkeypatch.setattr(view, "QUESTIONS_A_PAGE", 1)
    tab = upload(start(model), "a.csv", "passage,question,A,B\n" + "".join(f"Text {n},slow {n},x,y\n" for n in "1234"))
    while not slow:
        time.sleep(0.01)
    tab.look(start=3)
    release.set()
    tab.checked(start=3)
    assert "".join(dict.fromkeys(question.text[5] for question in slow)) == "1423"


def test_the_page_says_where_the_text_goes(start, reader):
    assert "stays on this computer" in start().get("/").text
    page = start(Model(lambda: reader, url="http://localhost:1/v1")).get("/").text
    assert ("stays on this computer" in page, "is sent to" in page, "localhost:1" in page) == (False, True, True)


def test_a_failing_model_is_reported_and_the_exam_still_works(start, paper):
    tab = upload(start(scripted.reader(lambda *_: 1 / 0)), "paper.txt", paper)
    assert ("The model failed: division by zero" in tab.checked(), tab.keys) == (True, "AACB")


def test_repeated_questions_follow_the_edits(tab):
    again = {"text": "What did she eat?", "options": options("bread", "soup", "cheese"), "key": "A"}
    added = tab.do("add-question", "p1", **again)["at"]
    assert tab.look().count("It repeats Question 2.") == 2  # In the list at the top, and on its card.
    tab.do("move-question", added, by=-1)
    assert "It repeats New question 1." in tab.look()
    tab.do("reword", "q2", text="Where did she go?", options=options("a farm", "a shop"), key="A")
    assert "Repeated questions" not in tab.look()
    tab.do("undo")
    assert "It repeats New question 1." in tab.look()


def test_a_large_bank_comes_a_page_at_a_time(tab, monkeypatch):
    monkeypatch.setattr(view, "QUESTIONS_A_PAGE", 3)
    assert (tab.shown(), tab.shown(start=3), tab.shown(at="q4")) == (["q1", "q2", "q3"], ["q4"], ["q4"])
    assert (tab.shown(find="2"), tab.shown(find="BEEHIVES"), tab.shown(find="soup")) == (["q2"], ["q3", "q4"], ["q2"])
    assert tab.shown(show="must-fix", keep="q1") == ["q1", "q3"]
    stamp = re.search(r'data-stamp="([^"]+)"', tab.html)[1]
    assert tab.client.get(tab.url, params={"stamp": stamp}).status_code == 204


def test_reading_options_are_named_as_in_the_page_and_a_file_can_be_read_again(client, data):
    unclear = "question,option1,option2,option3,answer\nWhich?,x,y,z,1\nAnd now?,u,v,w,2\n"
    error = client.post("/page/exams", files={"file": ("bank.csv", unclear)}).json()["error"]
    assert ("“Keys are: numbers from 1”" in error, "--" in error, data.exists()) == (True, False, False)
    tab = upload(client, "bank.csv", unclear, key_style="0-based")
    again = Tab(client, client.post(f"{tab.url}/again", data={"key_style": "1-based"}).json()["id"])
    assert (tab.keys, again.keys) == ("BC", "AB")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Unit 3.2.docx", "Unit 3.2"),
        ("Unit 3.2", "Unit 3.2"),
        ("a/b.gift.txt", "b"),
        ('C:\\x\\"q".csv.gz', "_q_"),
        (".csv", "exam"),
    ],
)
def test_a_banks_name(name, expected):
    assert stem(name) == expected
