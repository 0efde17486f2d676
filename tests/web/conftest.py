import io
import threading
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

import docx
import pytest
import scripted
import uvicorn
from fastapi.testclient import TestClient
from tabs import upload

from whichone import InputError
from whichone.core.progress import Progress
from whichone.web import server
from whichone.web.app import create_app
from whichone.web.model import Model


@pytest.fixture
def serve():
    """Serves a reader on a free loopback port, and gives its address."""
    running = []

    def start(reader):
        socket = server.listen(0)
        instance = uvicorn.Server(uvicorn.Config(create_app(reader), log_level="warning"))
        thread = threading.Thread(target=instance.run, args=([socket],), daemon=True)
        thread.start()
        running.append((instance, thread))
        return f"http://127.0.0.1:{socket.getsockname()[1]}"

    yield start
    for instance, thread in running:
        instance.should_exit = True
        thread.join(10)


@pytest.fixture
def held_reader(serve):
    """A reader that stops at any question called "slow" until the event is set. It counts those questions."""
    release, slow = threading.Event(), []

    def probabilities(_, question):
        if question.text.startswith("slow"):
            slow.append(question)
            release.wait(30)
        return [1 / len(question.options)] * len(question.options)

    yield scripted.reader(probabilities), release, slow
    release.set()


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The folder of a test's saved exams."""
    monkeypatch.setenv("WHICHONE_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / "exams"


@pytest.fixture
def asked():
    """The stem of every question that `reader` is asked."""
    return []


@pytest.fixture
def reader(asked):
    """Sure of the first option that its passage holds."""

    def probabilities(passage, question):
        asked.append(question.text)
        found = next((option for option in question.options if option and option.lower() in passage.lower()), None)
        weights = [999 if option == found else 1 for option in question.options]
        return [weight / sum(weights) for weight in weights]

    return scripted.reader(probabilities)


@pytest.fixture
def failing_once(reader):
    """A model whose first download fails, and the semaphore that lets each try end."""
    tries, go_on = [], threading.Semaphore(0)

    def load():
        tries.append(Progress("Downloading", 3100, unit="MB"))
        tries[-1].advance(620)
        go_on.acquire(timeout=60)
        if len(tries) == 1:
            raise InputError("the hub cannot be reached", "Check the network.")
        return reader

    return Model(load), go_on


@pytest.fixture
def paper():
    """An exam whose first key is wrong, and whose third question repeats an option."""
    return (Path(__file__).parent / "fixtures" / "paper.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def word_paper():
    """A Word exam with a picture and no title. Its first key is wrong, and has an explanation."""
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph(
        "Renée took the night ferry to the island. On deck she met a fisherman, who showed her the stars. "
        "When the ferry docked, she ate bread and walked to the farm of her aunt."
    ).add_run().add_picture(io.BytesIO(files("whichone.cli").joinpath("icons/whichone.png").read_bytes()))
    for question in (
        "1. Whom did Renée meet?|A. a pilot|B. a fisherman|C. a doctor|Answer: A|Explanation: She met him on deck.",
        "2. What did she eat?|A. bread|B. soup|C. cheese|Answer: A",
    ):
        for line in question.split("|"):
            document.add_paragraph(line)
    document.save(stream)
    return stream.getvalue()


@pytest.fixture
def start(reader):
    """Starts a server. All of a test's servers share a data folder."""
    with ExitStack() as servers:
        yield lambda model=reader: servers.enter_context(TestClient(create_app(model), base_url="http://localhost"))


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def tab(client, paper):
    tab = upload(client, "Térm 2.txt", paper)
    tab.checked()
    return tab
