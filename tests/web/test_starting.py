"""Starting and stopping: the page without its model, a second start, and what a crash or another system leaves."""

import mimetypes
import threading
import time
from pathlib import PurePosixPath, PureWindowsPath

import httpx2
import pytest
import scripted
from tabs import Tab, upload

from whichone.web import server
from whichone.web.exams import verdicts
from whichone.web.exams.exam_file import address_of
from whichone.web.model import Model

ASKED = {"passage": "A boat sank.", "question": "What sank?", "options": ["bus", "boat"]}


def until(condition):
    for _ in range(1000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it did not happen")


def test_all_but_the_model_works_while_it_comes_and_when_it_fails(start, failing_once, paper):
    model, go_on = failing_once
    client = start(model)
    until(lambda: "620.0 MB of 3.1 GB" in client.get("/").text)
    tab = upload(client, "paper.txt", paper)
    tab.do("set-key", "q2", key="B")
    assert ("Repeated options" in tab.look(), "when it is ready" in tab.look(), tab.keys) == (True, True, "ABCB")
    rules, whole = (client.post(f"/api/audit?use_model={use}", content=paper).json()["id"] for use in (False, True))
    until(lambda: client.get(f"/api/audit/{rules}").json()["state"] == "done")

    go_on.release()
    for reply in (client.get("/health"), client.post("/api/answer", json=ASKED)):
        assert (reply.status_code, "Check the network" in reply.json()["error"]) == (503, True)
    until(lambda: "Check the network" in (client.get(f"/api/audit/{whole}").json()["error"] or ""))
    assert ("Try again" in client.get("/page/model").text, "could not be made" in tab.look()) == (True, True)
    assert b"No model was asked" in tab.download("audit.html")[1]

    client.post("/page/model"), go_on.release()
    assert client.get("/health").json()["model"] == "scripted"
    assert "Change the key to B" in tab.checked()


@pytest.mark.parametrize("changed", ["nothing", "code", "model", "runtime"])
def test_a_stored_verdict_is_used_only_while_all_that_decided_it_is_the_same(tab, start, asked, monkeypatch, changed):
    if changed == "code":
        monkeypatch.setattr(verdicts, "_code_digest", lambda: "other")
    elif changed != "nothing":
        monkeypatch.setattr(scripted.Scripted, "fingerprint" if changed == "model" else "backend", "other")
    asked.clear()
    Tab(start(), tab.id).checked()
    assert ("What did she eat?" in asked) == (changed != "nothing")


def test_a_second_start_opens_the_first_page_and_quit_stops_it(reader, monkeypatch):
    opened = []
    monkeypatch.setattr(server.webbrowser, "open", opened.append)
    with server.listen(0) as another_program:
        monkeypatch.setattr(server, "USUAL_PORT", another_program.getsockname()[1])
        first = threading.Thread(target=server.open_page, args=[Model.loaded(reader)], daemon=True)
        first.start()
        until(lambda: opened)
    server.open_page(Model(pytest.fail))
    assert opened == [opened[0]] * 2
    assert httpx2.post(f"{opened[0]}/page/quit", trust_env=False, timeout=30).status_code == 204
    first.join(30)
    assert not first.is_alive()


def test_an_icon_with_a_model_of_its_own_has_a_page_of_its_own(run, monkeypatch):
    settings = []
    monkeypatch.setattr(server, "open_page", lambda _, chosen: settings.append(chosen))
    for model in ("random", "sliding-window", "random"):
        assert run("serve", "--open", "-m", model)[0] == 0
    assert settings[0] == settings[2] != settings[1]


def test_a_mistyped_model_is_refused_before_the_page_opens(run):
    status, _, err = run("serve", "-m", "randon", "--port", "0")
    assert (status, "Did you mean random?" in err) == (2, True)


def test_what_a_killed_upload_left_is_removed(start, tab, data):
    for name in (".whichone-1.tmp", ".whichone-1.tmp-journal"):
        (data / name).write_bytes(b"half of an exam")
    start()
    assert [path.name for path in data.iterdir()] == [f"{tab.id}.sqlite"]


def test_the_systems_table_of_types_is_not_used(tab, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".pdf"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    paths = ("/static/page.js", "/static/style.css", f"{tab.url}/download/exam?format=csv")
    types = [tab.client.get(path).headers["content-type"].partition(";")[0] for path in paths]
    assert types == ["text/javascript", "text/css", "text/csv"]


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\school\home\Ann Lee\a.sqlite"), "file:////school/home/Ann%20Lee/a.sqlite"),
        (PureWindowsPath(r"C:\Users\Zoë\a.sqlite"), "file:///C:/Users/Zo%C3%AB/a.sqlite"),
        (PurePosixPath("/home/a#b?/100%.sqlite"), "file:///home/a%23b%3F/100%25.sqlite"),
    ],
)
def test_the_address_of_a_saved_exam_has_no_host(path, address):
    assert address_of(path) == f"{address}?mode=rw"
