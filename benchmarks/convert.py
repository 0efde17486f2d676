"""Time and peak memory of `whichone convert` on a CSV of 10,000 questions, and on one ten times as large.

    python benchmarks/convert.py

Each passage has 300 words and five questions, and is repeated on every row. Needs Linux or macOS.
"""

from __future__ import annotations

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDS = ("ferry", "island", "the", "a", "of", "engine,", "café", "night", "aunt’s", "stars.", '"north"', "walked")


def write_bank(path: Path, questions: int) -> None:
    chance = random.Random(0)

    def text(words: int) -> str:
        return " ".join(chance.choices(WORDS, k=words))

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Passage", "Question", "A", "B", "C", "D", "Key"])
        for _ in range(questions // 5):
            passage = text(300)
            for _ in range(5):
                writer.writerow([passage, f"{text(10)}?", *(text(6) for _ in range(4)), chance.choice("ABCD")])


def convert(source: Path, target: Path) -> tuple[float, float, float]:
    """The command's seconds, CPU seconds and peak megabytes, with its start-up."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "whichone", "convert", str(source), str(target)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    print("| Questions | CSV (MB) | Seconds | CPU seconds | Peak memory (MB) |\n|---|---|---|---|---|")
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "bank.csv"), Path(folder, "bank.jsonl")
        for questions in (10_000, 100_000):
            write_bank(source, questions)
            seconds, cpu, peak = convert(source, target)
            costs.append(cpu)
            print(f"| {questions:,} | {source.stat().st_size / 1e6:.0f} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |")
    print(f"\nTen times the input took {costs[1] / costs[0]:.1f} times the CPU time.")


if __name__ == "__main__":
    main()
