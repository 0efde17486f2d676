"""Print a bank in each kind of file, and count the questions that read back the same.

    python benchmarks/printing.py RACE.tar.gz:dev 2000

The second argument is the size of the sample. White space that paper cannot show is not compared. Needs Linux or
macOS.
"""

from __future__ import annotations

import logging
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import whichone
from whichone.core import banks
from whichone.printing.document import tidied
from whichone.printing.writers import WRITERS


def rows(bank: list[whichone.Passage]) -> list[tuple[object, ...]]:
    """The options' order is left out, since printing mixes a file whose keys are nearly all A."""
    return [
        (tidied(passage.text), tidied(q.text), sorted((tidied(o), n == q.key_index) for n, o in enumerate(q.options)))
        for passage in bank
        for q in passage.questions
    ]


def measure(bank: list[whichone.Passage], suffix: str) -> str:
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        exam, start = Path(folder, f"exam{suffix}"), time.process_time()
        whichone.write(bank, exam)
        written = time.process_time()
        again = whichone.read(exam, keys=exam.with_suffix(f".key{suffix}"))
        seconds = f"{written - start:.1f} | {time.process_time() - written:.1f}"
    same = sum(old == new for old, new in zip(rows(bank), rows(again), strict=True))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return f"| `{suffix}` | {same:,} of {banks.count(bank):,} | {seconds} | {megabytes:,.0f} |"


def main() -> None:
    bank = banks.sample(whichone.read(sys.argv[1]), int(sys.argv[2]))
    print("| File | Read back the same | Writing (CPU s) | Reading (CPU s) | Peak memory (MB) |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for kind in WRITERS.values():
            print(fresh.submit(measure, bank, kind.suffixes[0]).result(), flush=True)


if __name__ == "__main__":
    main()
