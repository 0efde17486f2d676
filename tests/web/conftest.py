import threading

import pytest
import scripted
import uvicorn

from whichone.web import server
from whichone.web.app import create_app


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
