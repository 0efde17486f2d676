"""The page in a real browser."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import whichone

SCRIPT = "<script>document.title = 'run'</script><img src=x onerror=\"document.title = 'run'\">"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Opens the page. Afterwards: it raised no error, ran nothing of the user's, and asked no other server."""
    page, errors, requests, served = browser.new_page(), [], [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def go(reader=None):
        served.append(serve(reader or whichone.load("sliding-window")))
        page.goto(served[0])
        return page

    yield go
    assert (errors, page.title()) == ([], "whichone")
    assert all(url.startswith(served[0]) for url in requests)
    page.close()


def upload(page, name, text):
    page.get_by_role("link", name="Audit a bank").click()
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    page.get_by_role("button", name="Audit").click()


def test_it_opens_with_an_answered_example_that_fits_a_phone(visit):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator("#answer .bar")).to_have_count(4)
    expect(page.locator("#answer mark")).to_contain_text("otters")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_question_typed_by_keyboard_stays_text(visit):
    page = visit()
    page.get_by_label("Passage").focus()
    for text in (f"A boat 🪁 sank. The kite is red {SCRIPT}", "What is red?", "the boat\nthe kite"):
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#answer mark")).to_contain_text("The kite is red <script>")
    expect(page.locator("#answer .passage")).to_contain_text(SCRIPT)
    expect(page.locator("#answer img")).to_have_count(0)

    page.get_by_label("Options").fill("only one")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("1 option")


def test_an_audit_from_upload_to_download(visit):
    page = visit()
    bank = {"passage": SCRIPT, "questions": [{"question": SCRIPT, "options": ["same", "same"], "key": "A"}]}
    upload(page, "bank.jsonl", json.dumps(bank))
    expect(page.locator("#status")).to_have_text("1 of 1 question to look at again.")
    expect(page.locator("#read")).to_contain_text("Read bank.jsonl: 1 passage")
    expect(page.locator(".finding h3").first).to_have_text(SCRIPT)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    assert "Options A and B are the same" in download.value.path().read_text()


def test_an_unclear_file_can_be_settled_in_the_page(visit):
    page = visit()
    upload(page, "bank.csv", "question,option1,option2,option3,answer\nWhich?,x,y,z,1\nAnd now?,u,v,w,2\n")
    expect(page.get_by_role("alert")).to_contain_text("--key-style")
    page.get_by_label("Keys are").select_option("1-based")
    page.get_by_role("button", name="Audit").click()
    expect(page.locator("#read")).to_contain_text("numbers from 1")


def test_an_audit_can_be_cancelled(visit, held_reader):
    page = visit(held_reader[0])
    upload(page, "bank.jsonl", json.dumps({"passage": "", "questions": [{"question": "slow", "options": ["a", "b"]}]}))
    expect(page.locator("#status")).to_contain_text("Checking: 0%")
    with page.expect_response(lambda reply: reply.request.method == "DELETE" and reply.status == 204):
        page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("Cancelled.")
