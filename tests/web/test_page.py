"""The page in a real browser."""

import json
import re
import shutil

import docx
import pytest
from playwright.sync_api import expect, sync_playwright
from tabs import BROKEN, without_keys

import whichone

SCRIPT = "<script>document.title = 'run'</script><img src=x onerror=\"document.title = 'run'\">'"
UNCLEAR_KEYS = "question,option1,option2,option3,answer\nWhich?,x,y,z,1\nAnd now?,u,v,w,2\n"
PASTE = """(box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
COVERED = """() => {
    const focused = document.activeElement, toolbar = document.getElementById("toolbar");
    const top = focused.getBoundingClientRect().top, isWhole = focused.offsetHeight < 200;
    const isCovered = isWhole && !toolbar.contains(focused) && top < toolbar.getBoundingClientRect().bottom;
    return isCovered && focused.outerHTML.slice(0, 80);
}"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, serve, reader):
    """Opens the page. Afterwards: it raised no error, ran nothing of the user's, and asked no other server."""
    tabs, errors, requests, served = browser.new_context(viewport={"width": 1366, "height": 650}), [], [], []
    tabs.on("weberror", lambda error: errors.append(error.error))
    tabs.on("request", lambda request: requests.append(request.url))

    def go(model=reader, view=""):
        served.append(serve(model))
        page = tabs.new_page()
        page.goto(f"{served[0]}/{view}")
        return page

    yield go
    assert (errors, [page.title() for page in tabs.pages if not page.title().endswith("whichone")]) == ([], [])
    assert all(url.startswith(served[0]) for url in requests)
    tabs.close()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def choose(page, label, name, text):
    content = text if isinstance(text, bytes) else text.encode()
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def upload(page, name, text):
    choose(page, "Exam or question bank", name, text)
    button(page, "Open and check").click()


def checked(page, tally):
    expect(page.locator("#tally")).to_have_text(tally)
    expect(page.locator("#model-state")).to_contain_text("The check is complete")


def export(page, **choices):
    button(page, "Print or export").click()
    for name, value in choices.items():
        page.locator(f"#export [name={name}]").select_option(value)
    expect(button(page, "Download the exam")).to_be_enabled()


def saved(page, name, folder):
    with page.expect_download() as download:
        button(page, name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def tab_to(page, name):
    target = button(page, name).first.element_handle()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {name}")


def test_the_whole_loop(visit, paper, tmp_path):
    page = visit()
    exam, _, key = paper.partition("Answer key")
    choose(page, "Answer key", "key.txt", key)
    upload(page, "Term 2.txt", exam)
    checked(page, "2 of 4 questions to look at again.")

    page.get_by_role("button", name="To look at").click()
    expect(page.get_by_role("article")).to_have_count(2)
    button(page, "Change the key to B").click()
    button(page.get_by_role("group", name="Repeated options"), "Edit the question").click()
    expect(page.get_by_role("form", name="Edit Question 3")).to_contain_text("Options A and B are the same")
    button(page, "Remove option A").click()
    button(page, "Add an option").click()
    page.keyboard.insert_text("jars")
    button(page, "Save").click()
    checked(page, "0 of 4 questions to look at again.")
    expect(page.get_by_role("article")).to_have_count(2)  # What is mended stays in view.

    button(page, "Undo").click()
    checked(page, "1 of 4 questions to look at again.")
    page.reload()
    button(page, "Redo").click()
    checked(page, "0 of 4 questions to look at again.")

    button(page, "Print or export").click()
    files = [saved(page, name, tmp_path) for name in ("Download the exam", "Download the answer key")]
    assert [file.name for file in files] == ["Term 2-checked.docx", "Term 2-checked.key.docx"]
    questions = [question for passage in whichone.read(files[0], keys=files[1]) for question in passage.questions]
    assert ([each.key for each in questions], questions[2].options) == (list("BABB"), ("books", "seeds", "jars"))

    page.keyboard.press("Escape")
    page.get_by_role("link", name="Your exams").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#exam-list")).to_be_empty()


def test_by_keyboard_on_a_phone(visit, paper):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 640})
    upload(page, "paper.txt", paper)
    checked(page, "2 of 4 questions to look at again.")
    tab_to(page, "Change the key to B")
    page.keyboard.press("Enter")
    expect(button(page, "Make B the key of Question 1")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("article", name="Question 1")).to_be_focused()

    tab_to(page, "Edit Question 2")
    page.keyboard.press("Enter")
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(SCRIPT)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.keyboard.press("Control+Enter")
    expect(page.locator("#q2 .stem")).to_have_text(SCRIPT)
    expect(button(page, "Edit Question 2")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.locator("#q2 .stem")).to_have_text("What did she eat?")

    tab_to(page, "Move Question 2 down")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Passage 2").get_by_role("article")).to_have_count(3)
    expect(button(page, "Move Question 2 down")).to_be_focused()
    assert not re.findall(
        r"- (?:button|textbox|searchbox|combobox|link)\b(?! \")", page.locator("body").aria_snapshot()
    )


def test_typing_outlasts_its_tab_and_never_overwrites_another_tab_in_silence(visit, paper):
    page = visit()
    upload(page, "paper.txt", paper)
    button(page, "Edit Question 2").click()
    page.get_by_role("textbox", name="Question").fill("What was her breakfast?")
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Make C the key of Question 2").click()
    expect(other.locator("#said")).to_contain_text("Made C")
    button(other, "Edit Question 4").click()
    other.get_by_role("textbox", name="Question").fill("Where are the hives?")

    page.reload()
    expect(page.get_by_role("textbox", name="Question")).to_have_value("What was her breakfast?")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("another tab")
    expect(button(page, "Make C the key of Question 2")).to_have_attribute("aria-pressed", "true")
    button(page, "Save mine").click()
    expect(page.locator("#q2 .stem")).to_have_text("What was her breakfast?")
    expect(page.locator("#q2 .key")).to_contain_text("cheese")  # The key was not touched here, so theirs stays.

    other.close()
    page.reload()
    expect(page.get_by_role("textbox", name="Question")).to_have_value("Where are the hives?")


def test_the_editor_warns_of_shifted_letters_and_takes_pasted_options(visit):
    page = visit()
    question = {"question": "Who?", "options": ["Al", "Bo", "Cy", "Both B and C"], "key": "D", "explanation": "Two."}
    upload(page, "a.jsonl", json.dumps({"passage": "Bo and Cy row.", "questions": [question]}))
    button(page, "Edit Question 1").click()
    expect(page.locator(".refers")).to_be_empty()
    button(page, "Remove option A").click()
    expect(page.locator(".refers")).to_contain_text("The letters have changed")
    page.get_by_role("textbox", name="Explanation").fill("Both row.")
    button(page, "Save").click()
    expect(page.locator("#q1 .note")).to_have_text("Explanation: Both row.")

    button(page, "Add a question to Passage 1").click()
    page.get_by_role("textbox", name="Option A").evaluate(PASTE, "A. More hives\nB) Less honey")
    assert [box.input_value() for box in page.locator(".editor li textarea").all()[:2]] == ["More hives", "Less honey"]
    button(page, "Save").click()
    expect(page.get_by_role("article", name="Question 2").get_by_role("listitem")).to_have_count(2)


def test_a_refusal_is_on_screen_and_its_remedy_does_not_stick(visit):
    page = visit()
    upload(page, "bank.csv", UNCLEAR_KEYS)
    expect(page.get_by_role("alert")).to_contain_text("“Keys are: numbers from 1”")
    for needed in (page.get_by_role("alert"), page.get_by_label("Keys are"), button(page, "Open and check")):
        expect(needed).to_be_in_viewport(ratio=1)
    page.get_by_label("Keys are").select_option("1-based")
    button(page, "Open and check").click()
    expect(button(page, "Make A the key of Question 1")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("link", name="Your exams").click()
    upload(page, "next.csv", UNCLEAR_KEYS)
    expect(page.get_by_role("alert")).to_contain_text("next.csv")
    expect(page.get_by_role("link", name="bank", exact=True)).to_be_visible()
    page.get_by_label("Keys are").select_option("1-based")
    choose(page, "Exam or question bank", "third.csv", UNCLEAR_KEYS)
    expect(page.get_by_label("Keys are")).to_have_value("")
    upload(page, "Unit 4 answers.txt", "1. B  2. A")
    expect(page.get_by_role("alert")).to_contain_text("If this is the answer key")


def test_an_exam_and_its_key_are_dropped_together(visit, paper):
    page = visit(view="#ask")
    exam, _, key = paper.partition("Answer key")
    page.evaluate(DROP, {"Term 2 answers.txt": key, "Term 2.txt": exam})
    checked(page, "2 of 4 questions to look at again.")


def test_the_model_is_stopped_and_a_failed_download_leaves_the_page_alone(visit, held_reader, data):
    page = visit(held_reader[0])
    upload(page, "a.jsonl", json.dumps({"passage": "", "questions": [{"question": "slow", "options": ["a", "b"]}]}))
    expect(page.get_by_role("progressbar", name="The model has read 0 of 1")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator("#model-state")).to_contain_text("It has not checked 1 question")
    export(page)
    shutil.rmtree(data)
    button(page, "Download the exam").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("deleted")
    held_reader[1].set()


def test_one_question(visit):
    page = visit(whichone.load("sliding-window"), "#ask")
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator("#answer .bar")).to_have_count(4)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    page.get_by_label("Passage").focus()
    for text in (f"A boat 🪁 sank. The kite is red {SCRIPT}", "What is red?", "A. the boat\nB. the kite"):
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    expect(page.locator("#answer .bar")).to_have_count(0)  # The old answer went with its question.
    page.keyboard.press("Enter")
    expect(page.locator("#answer mark")).to_contain_text("The kite is red <script>")
    expect(page.locator("#answer .options [dir]")).to_have_text(["the boat", "the kite"])

    page.get_by_label("Passage").fill("")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#answer")).to_contain_text(re.compile("no passage.*toss-up", re.S))
    page.get_by_label("Options").fill("")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("at most 8")


def double_click(page, control):
    """As a hand does it: the second click lands on whatever is under the pointer 180 ms later."""
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(180)


def revision(page):
    """The number of steps that the server has taken, once it has answered all that the page sent."""
    page.reload()
    return int(page.locator("#exam").get_attribute("data-revision"))


def test_a_double_click_acts_once(visit, paper):
    page, downloads = visit(), []
    page.on("download", lambda download: downloads.append(download))
    upload(page, "paper.txt", without_keys(paper))
    checked(page, "4 of 4 questions to look at again.")
    double_click(page, button(page, "Take the model’s answers as proposed keys"))
    expect(page.locator("#unconfirmed")).to_have_text("4 keys unconfirmed.")
    double_click(page, button(page, "Remove Question 1"))
    expect(page.get_by_role("article")).to_have_count(3)
    double_click(page, button(page, "Remove Passage 1 and its questions"))
    expect(page.locator("#said")).to_have_text("Removed passage 1 and its 1 question.")
    export(page, format="text")
    double_click(page, button(page, "Download the exam"))
    expect(page.locator("#export-said")).to_contain_text("Downloaded")
    assert (revision(page), len(downloads)) == (3, 1)


def test_a_skipped_question_takes_its_place_and_its_late_key_and_proposals_follow_edits(visit):
    page = visit()
    upload(page, "a.txt", BROKEN)
    button(page, "Take the model’s answers as proposed keys").click()
    expect(button(page.locator("#q1"), "Accept B")).to_be_visible()
    button(page, "Edit Passage 1").click()
    page.get_by_role("textbox", name="Passage").fill("Ann rows to the island at six.")
    button(page, "Save").click()
    expect(button(page.locator("#q1"), "Accept C")).to_be_visible()
    checked(page, re.compile("3 of 3"))
    button(page, "Accept all proposed keys").click()
    expect(button(page, "Make C the key of Question 1")).to_have_attribute("aria-pressed", "true")

    button(page, "Undo").click()
    page.locator("#late-keys").set_input_files({"name": "key.txt", "mimeType": "text/plain", "buffer": b"1-4 CACA"})
    expect(page.locator("#said")).to_contain_text("gets its key when you add it")
    button(page, "Add it as a question").click()
    for letter, text in (("B", "Fish"), ("C", "Mice")):
        page.get_by_role("textbox", name=f"Option {letter}").fill(text)
    button(page, "Save").click()
    first = page.get_by_role("region", name="Passage 2").get_by_role("article").first
    expect(button(first, "Make C the key of Question 3")).to_have_attribute("aria-pressed", "true")


def test_options_are_split_and_inserted_and_nothing_empty_is_saved(visit):
    page = visit()
    upload(page, "a.csv", "passage,question,A,B,key\nIt is Cy.,Who?,Al,Bo C. Cy,C\nIt is Cy.,Why?,x,y,A\n,So?,x,,A")
    expect(page.locator("#general")).to_contain_text("Must fix")
    expect(page.locator("#show-must-fix .count")).to_have_text("2")  # The first question, and the skipped one.
    button(page.get_by_role("group", name="The key is no option"), "Edit the question").click()
    button(page, "Split option B").click()
    button(page, "Save").click()
    expect(page.locator("#q1 .key")).to_contain_text("Cy")
    expect(page.locator("#q1")).not_to_contain_text("no option")
    button(page, "Edit Question 1").click()
    button(page, "Insert an option above B").click()
    page.keyboard.insert_text("Di")
    button(page, "Save").click()
    expect(page.locator("#q1 .choices [dir]")).to_have_text(["Al", "Di", "Bo", "Cy"])
    expect(page.locator("#q1 .key")).to_contain_text("Cy")

    for opener in ("Add a question to Passage 1", "Add a passage after Passage 1"):
        button(page, opener).press("Enter")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("empty")
    assert revision(page) == 2


def test_undo_takes_back_only_this_tabs_edit(visit, paper):
    page = visit()
    upload(page, "paper.txt", paper)
    button(page, "Make B the key of Question 1").click()
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Make C the key of Question 2").click()
    expect(page.locator("#q2 .key")).to_contain_text("cheese")
    button(page, "Undo").click()
    expect(page.locator("#q1 .key")).to_contain_text("a pilot")
    expect(page.locator("#q2 .key")).to_contain_text("cheese")
    expect(button(page, "Undo")).to_have_attribute("aria-disabled", "true")


def test_the_toolbar_never_covers_the_focus_on_a_phone(visit, paper):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 480})
    upload(page, "paper.txt", paper)
    button(page, "Edit Question 2").click()
    button(page, "Add a passage after Passage 1").focus()
    covered = []
    for _ in range(32):
        page.keyboard.press("Shift+Tab")
        covered.append(page.evaluate(COVERED))
    assert list(filter(None, covered)) == []


def test_the_own_document_is_previewed_and_downloaded_and_the_choices_are_remembered(visit, word_paper, tmp_path):
    page = visit()
    upload(page, "Term 2.docx", word_paper)
    button(page, "Make B the key of Question 1").click()
    button(page.get_by_role("group", name="written for the earlier key, “a pilot”"), "Edit the explanation").click()
    expect(page.get_by_role("textbox", name="Explanation")).to_be_focused()
    page.keyboard.press("Escape")
    export(page)
    preview = page.frame_locator("#preview iframe").locator("body")
    expect(preview).to_contain_text("Whom did Renée meet?")
    expect(preview).not_to_contain_text(re.compile("Answer:|Explanation"))
    expect(page.locator("[name=paper]")).to_be_hidden()
    students, teachers = (saved(page, f"Download {what}", tmp_path) for what in ("the exam", "it with its answers"))
    assert [len(docx.Document(file).inline_shapes) for file in (students, teachers)] == [1, 1]
    assert [whichone.read(file)[0].questions[0].key for file in (students, teachers)] == [None, "B"]

    page.get_by_label("Layout").select_option("fresh")
    expect(page.locator("#export-notes")).to_contain_text(re.compile("picture.*questions 1, 2", re.I))
    page.locator("[name=versions]").select_option("2")
    page.get_by_label("Shuffle number").fill("41")
    assert saved(page, "Download the exam", tmp_path).name == "Term 2-checked-versions.zip"
    page.get_by_label("Shuffle number").fill("")  # It is required, but not once it is hidden.
    page.locator("[name=versions]").select_option("1")
    assert not docx.Document(saved(page, "Download the exam", tmp_path)).inline_shapes
    page.reload()
    export(page, versions="2")
    expect(page.get_by_label("Shuffle number")).to_have_value("41")
    expect(page.get_by_label("Layout")).to_have_value("fresh")


def test_the_page_works_while_the_model_comes_and_after_it_fails(visit, failing_once, paper):
    model, go_on = failing_once
    page = visit(model)
    expect(page.get_by_role("progressbar", name="620.0 MB of 3.1 GB")).to_be_visible()
    upload(page, "paper.txt", paper)
    expect(page.locator("#first")).to_contain_text("Repeated options")
    go_on.release(2)
    button(page, "Try again").click()
    checked(page, "2 of 4 questions to look at again.")
    expect(page.locator("#model")).to_be_hidden()
