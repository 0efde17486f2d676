"""Whether memory stays level: as a bank grows, and while twenty clients ask a server at once. Linux only.

    python benchmarks/memory.py bank      # a tiny random encoder, on 1,000 and 10,000 questions
    python benchmarks/memory.py clients   # the default model

The tiny encoder is the tests' own, so this needs whichone[dev].
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from machine import ROOT, command

import whichone

CLIENTS, ROUNDS = 20, 5


def growing_bank():
    with tempfile.TemporaryDirectory() as folder:
        make = (  # In a process of its own: a child starts at the size of its parent.
            "import sys, pathlib, tiny, whichone; folder = pathlib.Path(sys.argv[1]);"
            "whichone.train('dcmn-frozen', tiny.bank(), output=folder / 'model', encoder=tiny.t5(folder / 't5'))"
        )
        subprocess.run([sys.executable, "-c", make, folder], cwd=ROOT / "tests" / "support", check=True)
        passage = whichone.read(ROOT / "examples" / "quiz.jsonl")[0]
        for count in (100, 1_000, 10_000):  # The first also exports the encoder, which takes more than answering.
            bank = [
                replace(passage, text=f"{number} {passage.text[:200]}", questions=passage.questions[:2])
                for number in range(count // 2)
            ]
            whichone.write(bank, f"{folder}/bank.jsonl")
            _, gigabytes = command(folder, "answer", f"{folder}/bank.jsonl", "-m", f"{folder}/model", "--json")
            print(f"{count:,} questions: {1000 * gigabytes:.0f} MB at most", flush=True)


def many_clients():
    asked = [
        {"passage": passage.text, "question": question.text, "options": question.options}
        for passage in whichone.read(ROOT / "examples" / "quiz.jsonl")
        for question in passage.questions
    ]
    serve = [sys.executable, "-m", "whichone", "serve", "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))

            def ask(number):
                body, headers = json.dumps(asked[number % len(asked)]).encode(), {"Content-Type": "application/json"}
                with urllib.request.urlopen(urllib.request.Request(f"{address}/api/explain", body, headers)) as reply:
                    return json.load(reply)

            def megabytes():
                return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) * 1024 / 1e6

            alone = [ask(number) for number in range(len(asked))]
            print(f"One client: {megabytes():.0f} MB")
            for _ in range(ROUNDS):
                with ThreadPoolExecutor(CLIENTS) as pool:
                    same = sum(reply == alone[n % len(asked)] for n, reply in enumerate(pool.map(ask, range(CLIENTS))))
                print(f"{CLIENTS} clients: {same} got the same answer; {megabytes():.0f} MB", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["bank", "clients"])
    growing_bank() if parser.parse_args().what == "bank" else many_clients()
