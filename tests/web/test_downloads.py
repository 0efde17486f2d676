"""What the teacher takes away, and what is said before it."""

import io
import json
import re
import zipfile

import docx
import pytest
from tabs import Tab, options, upload

import whichone
from whichone.printing.output_formats import OUTPUT_FORMATS
from whichone.printing.own_document import CannotEdit
from whichone.printing.own_document.copies import Original

EARLIER = "Written for the earlier key"


def lines(content):
    return [paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs]


def test_the_own_document_has_the_edits_and_nothing_else_new(client, word_paper):
    tab = upload(client, "Term 2.docx", word_paper)
    tab.do("reword", "q2", text="What did she have?", options=options("bread", "soup", "rice"), key="A")
    wanted = [line for line in lines(word_paper) if not line.startswith(("Answer:", "Explanation:"))]
    wanted = [line.replace("she eat", "she have").replace("cheese", "rice") for line in wanted]
    assert lines(tab.download("exam")[1]) == wanted
    assert "What did she have?" in tab.preview()["html"]
    tab.do("retitle", text="Final test")
    assert lines(tab.download("exam")[1])[0] == "Final test"


def test_the_pages_name_for_an_added_question_is_no_loss(tab):
    tab.do("add-question", "p2", text="Why?", options=options("x", "y"), key="A")
    assert tab.preview(format="text")["notes"] == []


def test_a_document_that_cannot_be_given_back_is_offered_afresh(client, word_paper, monkeypatch):
    def refuse(*_):
        raise CannotEdit("it would still show a key")

    monkeypatch.setattr(Original, "for_students", refuse)
    tab = upload(client, "Term 2.docx", word_paper)
    for path in ("preview", "download/exam"):
        assert "still show a key. Choose “A fresh layout”" in client.get(f"{tab.url}/{path}").json()["error"]
    assert "Whom did Renée meet?" in tab.preview(layout="fresh")["html"]


def test_an_old_explanation_is_remarked_on_until_it_is_confirmed_or_edited(client):
    question = {"question": "Who?", "options": ["Al", "Bo", "Cy"], "key": "A", "explanation": "It says so."}
    tab = upload(client, "a.jsonl", json.dumps({"passage": "Bo rows.", "questions": [question]}))

    def remarks():
        files = (tab.download("key", format="text"), tab.download("exam", format="csv"))
        return {"the earlier key, “Al”" in tab.look(), *(EARLIER in content.decode() for _, content in files)}

    assert remarks() == {False}
    tab.do("set-key", "q1", key="B")
    assert remarks() == {True}
    tab.do(**tab.button("q1-earlier-holds"))
    assert remarks() == {False}
    tab.do("set-key", "q1", key="C")
    assert remarks() == {True}
    tab.save_editor("q1-edit", notes={"explanation": "It is Cy."})
    assert remarks() == {False}


@pytest.mark.parametrize(
    ("edit", "listed"),
    [
        ({"do": "retitle", "text": "Final"}, "title changed"),
        ({"do": "instruct", "text": "Use a pen."}, "instructions added"),
        ({"do": "rewrite-passage", "id": "p1", "text": "Bo rows.", "notes": {"title": "Boats"}}, "title added"),
    ],
)
def test_the_list_of_changes_has_more_than_questions(client, edit, listed):
    tab = upload(client, "a.csv", "passage,question,A,B,key\nBo rows.,Who?,Al,Bo,B\n")
    tab.do(**edit)
    assert listed in tab.download("changes", format="text")[1].decode()


def test_a_renamed_exam_has_its_new_title_in_canvas_and_json(client, tab):
    tab.do("retitle", text="Final")
    assert tab.bank[0]["printed_layout"]["before"][0]["text"] == "Final"
    for name in ("First", "Second"):  # The second time, the package brings a title of its own.
        tab.do("retitle", text=name)
        package = tab.download("exam", format="qti")[1]
        with zipfile.ZipFile(io.BytesIO(package)) as archive:
            text = "".join(archive.read(member).decode() for member in archive.namelist())
        assert (f'title="{name}"' in text, "First" in text) == (True, name == "First")
        tab = upload(client, "quiz.zip", package)


def test_a_key_for_another_shuffle_than_the_last_exam_says_so(tab, start):
    tab.download("exam", format="text", versions=2, seed=7)
    tab = Tab(start(), tab.id)
    tab.do("set-key", "q1", key="B")
    _, keys = tab.download("key", format="text", versions=2)
    with zipfile.ZipFile(io.BytesIO(keys)) as archive:
        assert (b"shuffle number 7" in archive.read(archive.namelist()[0]), tab.notes) == (True, [])
    tab.download("key", format="text", versions=2, seed=8)
    assert "does not fit the exam that you downloaded" in tab.notes[0]


def test_every_format_is_offered_named_after_the_bank_and_reads_back(tab, tmp_path):
    tab.do("set-key", "q1", key="B")
    offered = re.findall(
        r'<option value="(\w+)"', tab.html.partition('id="export-fields"')[2].partition("</select>")[0]
    )
    assert sorted(offered) == sorted(format.name for format in OUTPUT_FORMATS)
    for format in offered:
        paths = []
        for what in ("exam", "key") if format in ("docx", "pdf", "html", "markdown", "text") else ("exam",):
            name, content = tab.download(what, format=format)
            assert name.startswith("Térm 2-checked.")
            paths.append(tmp_path / name)
            paths[-1].write_bytes(content)
        bank = whichone.read(paths[0], keys=paths[1] if paths[1:] else None)
        assert "".join(question.key for passage in bank for question in passage.questions) == "BACB", format


def test_versions_their_keys_and_the_records(tab):
    tab.do("set-key", "q1", key="B")
    tab.checked()
    for what, zipped, ending in (("exam", "versions", "txt"), ("key", "keys", "key.txt")):
        name, content = tab.download(what, format="text", versions=2)
        assert name == f"Térm 2-checked-{zipped}.zip"
        assert zipfile.ZipFile(io.BytesIO(content)).namelist() == [f"Térm 2-checked-v{n}.{ending}" for n in (1, 2)]
    assert "she met a fisherman" in tab.download("key", format="text")[1].decode()
    name, changes = tab.download("changes", format="text")
    assert (name, "Question 1: key changed" in changes.decode()) == ("Térm 2.changes.txt", True)
    assert tab.download("audit.html")[0] == "Térm 2.audit.html"
