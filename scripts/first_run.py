"""A teacher's first hour, on whichever system this runs: answer, check, convert and print an exam, and use the page.

    python scripts/first_run.py [--model MODEL] [--folder FOLDER] [--icon]

Run it with the Python that whichone is installed in. It needs nothing else, so it tests the light install as it is.
With --icon it makes, starts and removes the real desktop icon, so give that only on a machine that is for tests.
"""

import argparse
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2

QUIZ = Path(__file__).resolve().parents[1] / "examples" / "quiz.jsonl"
KEYS = list("BDACCA")
WHICHONE = [sys.executable, "-m", "whichone"]
FORMATS = ["csv", "xlsx", "xml", "gift", "zip", "docx", "pdf", "html", "md", "txt"]


def run(*arguments, status=0):
    # Not pipes: Wine's own background programs would inherit them, and keep them open.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        done = subprocess.run([*WHICHONE, *map(str, arguments)], stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        stdout.seek(0)
        stderr.seek(0)
        out, err = (file.read().decode(errors="replace") for file in (stdout, stderr))
    assert done.returncode == status and "Traceback" not in err, f"{arguments} ended with {done.returncode}:\n{err}"
    return out, err


def wait_for(find, what, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"{what} did not come within {seconds} s"
        time.sleep(0.5)
    return found


def answers(folder, model):
    records = [json.loads(line) for line in run("answer", QUIZ, "--json", "-m", model)[0].splitlines()]
    assert [record["answer"] for record in records] == KEYS, records


def reports(folder, model):
    for command, name in (("explain", "why.html"), ("audit", "report.html"), ("audit", "report.xlsx")):
        run(command, QUIZ, "-m", model, "-o", folder / name)
    assert "sea otter" in (folder / "why.html").read_text(encoding="utf-8")


def every_format(folder, model):
    def questions(file):
        passages = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        return [(each["question"], each["options"]) for passage in passages for each in passage["questions"]]

    for suffix in FORMATS:
        run("convert", QUIZ, folder / f"exam.{suffix}")
        run("convert", folder / f"exam.{suffix}", folder / f"{suffix}.jsonl")
        assert questions(folder / f"{suffix}.jsonl") == questions(QUIZ), suffix


def a_file_that_is_open(folder, model):
    """Windows does not let a file be replaced while Word, or this script, has it open."""
    run("convert", QUIZ, file := folder / "open.docx")
    with file.open("rb") as opened:
        before = opened.read()
        message = run("convert", QUIZ, file, status=2)[1]
    assert "close" in message.lower() and file.read_bytes() == before, message


@contextlib.contextmanager
def serving(folder, model):
    log = folder / "serve.log"
    with log.open("wb") as stream:
        command = [*WHICHONE, "serve", "--port", "0", "-m", model]
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream)
    try:
        address = wait_for(lambda: re.search(rb"http://[\d.]+:\d+", log.read_bytes()), "the page's address", 120)
        with httpx2.Client(base_url=address[0].decode(), timeout=600, trust_env=False) as client:
            yield client
            client.post("/page/quit").raise_for_status()
        assert server.wait(60) == 0 and b"Traceback" not in log.read_bytes(), log.read_bytes().decode(errors="replace")
    finally:
        server.kill()


def the_page(folder, model):
    run("convert", QUIZ, paper := folder / "paper.docx")
    with serving(folder, model) as client:
        (script, *_) = re.findall(r'src="(/static/[^"]+\.js)"', client.get("/").text)
        assert "javascript" in client.get(script).headers["content-type"]
        sent = client.post("/page/exams", files={"file": ("Prüfung 3.docx", paper.read_bytes())}).raise_for_status()
        exam = f"/page/exams/{sent.json()['id']}"
        assert client.get("/health").json()["model"] == model
        wait_for(lambda: 'data-waiting="0"' in client.get(exam).text, "the end of the checks")
        assert client.get(f"{exam}/download/exam", params={"format": "pdf"}).content.startswith(b"%PDF")
    with serving(folder, model) as client:
        assert "Prüfung 3" in client.get("/page/exams").text
        assert "sea otter" in client.get(exam).text
        client.delete(exam).raise_for_status()
        assert "Prüfung 3" not in client.get("/page/exams").text


def the_icon(folder, model):
    icon = re.search(r"Made (.*)\.\s*$", run("shortcut", "-m", model)[1], re.MULTILINE)[1]
    try:
        if sys.platform == "win32":
            os.startfile(icon)
        else:
            subprocess.run(["open", icon] if sys.platform == "darwin" else ["gio", "launch", icon], check=True)
        (note,) = wait_for(lambda: list((folder / "exams").glob("*.address")), "the page's address", 120)
        with httpx2.Client(base_url=note.read_text(), timeout=600, trust_env=False) as client:
            assert client.get("/health").json()["model"] == model
            client.post("/page/quit").raise_for_status()
    finally:
        run("shortcut", "--remove")
    assert not Path(icon).exists()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="flan-large")
    parser.add_argument("--folder", help="where to work, such as a network folder; a temporary one if not given")
    parser.add_argument("--icon", action="store_true")
    arguments = parser.parse_args()
    steps = [answers, reports, every_format, the_page]
    steps += [a_file_that_is_open] * (sys.platform == "win32") + [the_icon] * arguments.icon

    failed = 0
    with tempfile.TemporaryDirectory(prefix="Übung 一 ", dir=arguments.folder, ignore_cleanup_errors=True) as name:
        os.environ["WHICHONE_DATA"] = str(Path(name, "exams"))
        os.environ["BROWSER"] = "cmd /c rem %s" if sys.platform == "win32" else "true"  # No window is opened.
        for step in steps:
            try:
                step(Path(name), arguments.model)
                print(f"ok: {step.__name__}", flush=True)
            except Exception as error:
                failed += 1
                print(f"FAILED: {step.__name__}: {error!a}".replace(r"\n", "\n"), flush=True)
    print(f"{len(steps) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
