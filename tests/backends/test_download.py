"""Downloads, from a stand-in for the hub on this computer."""

import hashlib
import json
import logging
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from whichone import InputError
from whichone.backends import hub, pins
from whichone.core.progress import Progress, reported_to

NAME, REVISION, MAIN = "maker/model", "a" * 40, "b" * 40
SMALL = {"config.json": b'{"model_type": "t5"}', "tokenizer.json": b"{}"}
WEIGHTS = bytes(range(256)) * 12_000


class Hub(BaseHTTPRequestHandler):
    """Serves files by name, and lists nothing."""

    def do_HEAD(self):
        revision, name = self.path.split("/")[-2:]
        found = self.server.files.get(name) if revision in self.server.revisions else None
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.send_response(404 if found is None else 206 if start else 200)
        if found is None:
            cause = "EntryNotFound" if revision in self.server.revisions else "RevisionNotFound"
            self.send_header("X-Error-Code", "" if self.server.is_mirror else cause)
        else:
            self.send_header("ETag", hashlib.sha256(found).hexdigest())
            self.send_header("X-Repo-Commit", MAIN if revision == "main" else revision)
        body = (found or b"")[start:]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return name, body

    def do_GET(self):
        name, body = self.do_HEAD()
        self.server.sent.append((name, len(body)))
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.revisions, server.sent = SMALL | {"model.safetensors": WEIGHTS}, {REVISION, "main"}, []
        server.is_mirror = False
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 500_000)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def pinned(server, monkeypatch):
    sha256 = {name: hashlib.sha256(content).hexdigest() for name, content in server.files.items()}
    monkeypatch.setitem(pins.PINS, NAME, pins.Pin(REVISION, sha256, len(WEIGHTS)))
    return server


def contents(model):
    return {file.name: file.read_bytes() for file in model.folder.iterdir()}


@pytest.mark.parametrize("revisions", [{REVISION}, {"main"}])
def test_a_pinned_model_says_its_size_and_comes_once(pinned, revisions, caplog):
    pinned.revisions = revisions
    caplog.set_level(logging.DEBUG, "whichone")
    assert contents(hub.locate(NAME)) == pinned.files
    assert "(3.1 MB)" in caplog.text
    assert "Downloading: 1/3 MB" in caplog.text
    assert "Downloading: 3/3 MB" in caplog.text
    pinned.revisions = set()
    assert contents(hub.locate(NAME)) == pinned.files


@pytest.mark.filterwarnings("ignore:.*symlinks")
@pytest.mark.parametrize("revisions", [{REVISION}, {"main"}])
def test_a_drive_with_no_links_holds_the_weights_once(pinned, revisions, monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise PermissionError("Operation not permitted")

    pinned.revisions = revisions
    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(os, "link", refuse)
    assert contents(hub.locate(NAME)) == pinned.files
    (hub.locate(NAME).folder / "tokenizer.json").unlink()
    assert contents(hub.locate(NAME)) == pinned.files
    assert [name for name, _ in pinned.sent].count("model.safetensors") == 1
    assert [file.name for file in tmp_path.rglob("*") if file.stat().st_size == len(WEIGHTS)] == ["model.safetensors"]


def test_a_listener_hears_the_size_before_the_first_byte_and_then_each_step(pinned):
    heard = []
    with reported_to(lambda progress: heard.append((progress.label, progress.done, progress.total))):
        hub.locate(NAME)
    assert (heard[0], heard[-2:]) == (("Downloading", 0, 3), [("Downloading", 3, 3), ("Checking", 3, 3)])


@pytest.mark.parametrize("revisions", [{REVISION}, {"main"}])
def test_an_interrupted_download_goes_on_where_it_stopped(pinned, revisions, monkeypatch):
    pinned.revisions = revisions

    def interrupt(progress, steps):
        if steps:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Progress, "advance", interrupt)
        hub.locate(NAME)
    assert hub.cached(NAME) is None
    assert contents(hub.locate(NAME)) == pinned.files
    assert pinned.sent[-1] == ("model.safetensors", len(WEIGHTS) - 1_000_000)


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_other_files_than_the_pinned_are_refused_and_not_kept(pinned, name):
    right = pinned.files[name]
    pinned.files[name] = right[::-1]
    with pytest.raises(InputError, match="SHA-256 differs"):
        hub.locate(NAME)
    pinned.files[name] = right
    assert contents(hub.locate(NAME)) == pinned.files


@pytest.mark.parametrize("is_mirror", [False, True])
def test_a_model_may_lack_the_optional_files(server, is_mirror):
    server.is_mirror = is_mirror
    assert contents(hub.locate(NAME)) == server.files


def test_a_copy_of_the_pinned_weights_under_another_revision_is_used(server, monkeypatch, request):
    folder = hub.locate(NAME).folder
    request.getfixturevalue("pinned").revisions = set()
    assert (hub.locate(NAME).folder, folder.name) == (folder, MAIN)


@pytest.mark.parametrize("pattern", ["model{}.safetensors", "pytorch_model{}.bin"])
def test_a_model_in_shards_is_whole_only_with_them_all(server, pattern):
    first, second = (pattern.format(f"-0000{number}-of-00002") for number in (1, 2))
    index = json.dumps({"weight_map": {"a": first, "b": second}}).encode()
    server.files = SMALL | {f"{pattern.format('')}.index.json": index, first: b"1"}
    with pytest.raises(InputError, match="full set of weight files"):
        hub.locate(NAME)
    assert hub.cached(NAME) is None
    server.files[second] = b"2"
    assert contents(hub.locate(NAME)) == server.files
