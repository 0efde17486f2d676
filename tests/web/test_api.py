import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx2
import pytest
import tiny

import whichone
from whichone.analysis.audit.asking import AT_ONCE
from whichone.web import audits, guard, questions, server

ASKED = {"passage": "A boat sank. The kite is red.", "question": "What is red?", "options": ["bus", "kite"]}
SLOW_BANK = json.dumps(
    {"passage": "", "questions": [{"question": f"slow {n}", "options": ["a", "b"]} for n in range(9)]}
)


def connect(address):
    return httpx2.Client(base_url=address, trust_env=False, timeout=60)


@pytest.fixture
def client(serve):
    with connect(serve(whichone.load("sliding-window"))) as client:
        yield client


def until(client, job, state):
    for _ in range(600):
        if (status := client.get(f"/api/audit/{job['id']}").json())["state"] == state:
            return status
        time.sleep(0.05)
    pytest.fail(f"the audit is still {status['state']}")


def test_answer_explain_and_health(client):
    assert client.get("/health").json()["model"] == "sliding-window"
    assert client.post("/api/answer", json=ASKED).json()["answer"] == "B"
    assert client.post("/api/explain", json=ASKED).json()["evidence"][0]["text"] == "The kite is red."
    assert "/api/audit" in client.get("/openapi.json").json()["paths"]


def test_an_uploaded_bank_gets_the_library_s_findings(client, tmp_path):
    whichone.write([*tiny.bank(), tiny.bank()[0]], tmp_path / "bank.xlsx")
    reply = client.post("/api/audit?name=bank.xlsx", content=(tmp_path / "bank.xlsx").read_bytes())
    assert (reply.status_code, "14 questions" in reply.json()["read"]) == (202, True)
    done = until(client, reply.json(), "done")
    expected = whichone.audit(whichone.load("sliding-window"), whichone.read(tmp_path / "bank.xlsx"))
    assert [(found["check"], found["index"], found["score"]) for found in done["findings"]] == [
        (found.check, found.index, found.score) for found in expected
    ]
    assert "Repeated questions" in client.get(f"/api/audit/{done['id']}/report.html").text
    sheet = client.get(f"/api/audit/{done['id']}/report.xlsx")
    assert (sheet.content[:2], 'filename="bank.audit.xlsx"' in sheet.headers["content-disposition"]) == (b"PK", True)
    assert client.delete(f"/api/audit/{done['id']}").status_code == 204
    assert client.get(f"/api/audit/{done['id']}").status_code == 404


def test_what_reading_skipped_is_a_finding(client):
    job = client.post("/api/audit?name=bank.csv&use_model=false", content="question,A,B,key\nFine?,x,y,A\nAlone?,x,,A")
    assert [found["check"] for found in until(client, job.json(), "done")["findings"]] == ["skipped"]


@pytest.mark.parametrize("route", ["/api/audit", "/page/exams"])
def test_an_upload_that_is_broken_off_prints_nothing(client, route, capfd):
    with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
        kind = "Content-Type: multipart/form-data; boundary=x"
        connection.sendall(
            f"POST {route} HTTP/1.1\r\nHost: localhost\r\n{kind}\r\nContent-Length: 99\r\n\r\n--x".encode()
        )
        client.get("/health")
    assert [client.get("/health").status_code for _ in range(3)] == [200] * 3
    assert "Traceback" not in capfd.readouterr().err


def test_a_name_is_never_a_path_on_the_server(client, bank_file):
    assert client.post("/api/audit", params={"name": str(bank_file)}, content=b"").status_code == 422


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (json.dumps(ASKED | {"options": ["one"]}), "1 option"),
        (json.dumps(ASKED | {"options": []}), "at most 8"),
        (json.dumps(ASKED | {"options": "ab"}), "options"),
        (json.dumps(ASKED | {"passage": "a " * 70_000}), "limit"),
        (json.dumps(ASKED | {"question": "\ud83d"}), "half of a character"),
        ("{", "JSON"),
    ],
    ids=range(6),
)
def test_bad_input_gets_a_reason(client, body, message):
    reply = client.post("/api/answer", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, message in reply.json()["error"]) == (422, True)


@pytest.mark.parametrize("route", ["/api/audit", "/api/answer"])
def test_a_large_body_is_refused(client, monkeypatch, route):
    monkeypatch.setattr(guard, "MOST_BYTES", 1000)
    for content in (b"x" * 1001, iter([b"x" * 600] * 2)):  # With its length declared, and without.
        assert client.post(route, content=content).status_code == 413


@pytest.mark.parametrize(
    "headers",
    [{"Host": "quiz.example"}, {"Host": "localhost.example"}, {"Origin": "https://quiz.example"}, {"Origin": "null"}],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.post("/api/answer", json=ASKED, headers=headers).status_code == 403
    assert (
        client.post("/api/answer", json=ASKED, headers={"Origin": str(client.base_url).rstrip("/")}).status_code == 200
    )


def test_audits_queue_and_can_be_cancelled_and_hold_up_no_question(serve, held_reader):
    reader, release, slow = held_reader
    with connect(serve(reader)) as client:
        replies = [client.post("/api/audit", content=SLOW_BANK) for _ in range(audits.MOST_WAITING + 1)]
        assert [reply.status_code for reply in replies] == [202] * audits.MOST_WAITING + [429]
        first, *middle, last, _ = (reply.json() for reply in replies)
        until(client, first, "running")
        assert client.post("/api/answer", json=ASKED).status_code == 200
        assert client.get(f"/api/audit/{first['id']}/report.html").status_code == 409
        for job in (first, *middle):
            client.delete(f"/api/audit/{job['id']}")
        release.set()
        until(client, last, "done")
    assert len(slow) == AT_ONCE + 9


def test_too_many_waiting_questions_are_refused(serve, held_reader, monkeypatch):
    monkeypatch.setattr(questions, "MOST_WAITING", 2)
    reader, release, _ = held_reader
    with connect(serve(reader)) as client, ThreadPoolExecutor(3) as pool:
        replies = as_completed(
            [pool.submit(client.post, "/api/answer", json=ASKED | {"question": "slow"}) for _ in range(3)]
        )
        assert next(replies).result().status_code == 429
        release.set()
        assert [reply.result().status_code for reply in replies] == [200, 200]


def test_finished_audits_are_forgotten(client, monkeypatch):
    monkeypatch.setattr(audits, "MOST_FINISHED", 1)
    jobs = [until(client, client.post("/api/audit", content=SLOW_BANK).json(), "done") for _ in range(3)]
    assert [client.get(f"/api/audit/{job['id']}").status_code for job in jobs[::2]] == [404, 200]


def test_twenty_clients_get_the_answers_of_one(serve, trained):
    asked = [
        {"passage": p.text, "question": q.text, "options": q.options} for p in tiny.bank()[:3] for q in p.questions
    ]
    with connect(serve(whichone.load(trained("dcmn-frozen"), runtime="onnx"))) as client:

        def answers(_):
            return [client.post("/api/explain", json=each).raise_for_status().json() for each in asked]

        with ThreadPoolExecutor(20) as pool:
            assert list(pool.map(answers, range(20))) == [answers(0)] * 20


def test_the_command_serves_and_a_taken_port_is_bad_input(run):
    command = [sys.executable, "-m", "whichone", "serve", "-m", "random", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[2].rstrip(".")
            assert process.stderr.readline().startswith("Model: random (")
            assert address.startswith(f"http://{server.HOST}:")
            assert connect(address).get("/health").json()["status"] == "ok"
            status, _, err = run("serve", "--port", address.rpartition(":")[2])
            assert (status, "--port" in err) == (2, True)
        finally:
            process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.stderr.read()


def test_the_whole_page_runs_without_the_heavy_libraries(paper):
    code = """
import sys, whichone, whichone.cli.serve, whichone.web.server
from fastapi.testclient import TestClient
with TestClient(whichone.web.server.create_app(whichone.load("random")), base_url="http://localhost") as client:
    assert "Model: random (Python)" in client.get("/").text
    exam = "/page/exams/" + client.post("/page/exams", files={"file": ("a.txt", sys.argv[1])}).json()["id"]
    for path in ("", "/download/exam", "/download/audit.html", "/download/audit.xlsx"):
        client.get(exam + path).raise_for_status()
assert not {"torch", "transformers", "scipy", "matplotlib", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code, paper], check=True)
