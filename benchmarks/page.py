"""What the web page costs on a large bank: CPU seconds of the server for each thing that a teacher does.

    python benchmarks/page.py BANK [--questions 2000] [--model MODEL] [--no-downloads]

BANK is a file whose passages have several questions. The model is stopped, so that it reads only the edits.
"""

from __future__ import annotations

import argparse
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from fastapi.testclient import TestClient

import whichone
from whichone.analysis.audit import beyond
from whichone.core import banks
from whichone.web.app import create_app


def cpu_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


class Page:
    def __init__(self, client, file):
        self.client, self.revision = client, 0
        self.url = "/page/exams/" + client.post("/page/exams", files={"file": file}).raise_for_status().json()["id"]
        client.post(f"{self.url}/model/stop")
        self.show()

    def show(self, **wanted):
        if html := self.client.get(self.url, params=wanted).raise_for_status().text:
            self.stamp, self.waiting = re.search(r'data-stamp="(.*?)".*?data-waiting="(\d+)"', html).groups()

    def send(self, **edit):
        self.client.post(f"{self.url}/edit", json=edit | {"revision": self.revision}).raise_for_status()
        self.revision += 1
        self.show()

    def move(self, id):
        """This runs the rules again. The model has nothing new to read unless the question changes its passage."""
        self.send(do="move-question", id=id, by=1)

    def set_key(self, id, question):
        self.send(do="set-key", id=id, key="B" if question.key == "A" else "A")

    def reword(self, id, question):
        options = [{"text": text} for text in question.options]
        self.send(do="reword", id=id, text=f"In the text, {question.text}", options=options, key=question.key)
        while self.waiting != "0":
            time.sleep(0.7)  # As the page does.
            self.show(stamp=self.stamp)

    def download(self, format):
        self.client.get(f"{self.url}/download/exam", params={"format": format}).raise_for_status()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bank")
    parser.add_argument("--questions", type=int, default=2000)
    parser.add_argument("--model")
    parser.add_argument("--no-downloads", action="store_true")
    given = parser.parse_args()
    asked = [(passage.text, each) for passage in whichone.read(given.bank) for each in passage.questions]
    asked, reader = asked[: given.questions], whichone.load(given.model, threads=1)
    beyond(reader)  # As `whichone serve` does when it starts.

    with tempfile.TemporaryDirectory() as folder:
        os.environ["WHICHONE_DATA"] = folder
        whichone.write(banks.grouped(asked), path := Path(folder, "bank.jsonl"))
        with TestClient(create_app(reader), base_url="http://localhost") as client:
            started = time.process_time()
            page = Page(client, (path.name, path.read_bytes()))
            firsts = [n for n in range(1, len(asked) - 1) if asked[n - 1][0] != asked[n][0] == asked[n + 1][0]]
            chosen = {f"q{n + 1}": asked[n][1] for n in firsts[:: max(len(firsts) // 10, 1)][:10]}
            rows = {
                "Open the file and show what the rules found": [time.process_time() - started],
                "Show another page": [cpu_seconds(lambda id: page.show(at=id), id) for id in chosen],
                "Move a question, run the rules and show it": [cpu_seconds(page.move, id) for id in chosen],
                "Change a key, run the rules and show it": [cpu_seconds(page.set_key, *it) for it in chosen.items()],
                "Reword a question, until the model has read it": [
                    cpu_seconds(page.reword, *each) for each in chosen.items()
                ],
            }
            for format in () if given.no_downloads else ("docx", "pdf"):
                rows[f"Download as {format}"] = [cpu_seconds(page.download, format)]
    print(f"{len(asked):,} questions, {reader.name} ({reader.backend})\n\n| Task | CPU seconds |\n|---|---|")
    for task, costs in rows.items():
        print(f"| {task} | {statistics.median(costs):.2f} |")


if __name__ == "__main__":
    main()
