"""DCMN's ablations on a frozen encoder's cached states: dev accuracy over several seeds, and their ensemble.

    python benchmarks/ablations.py RACE.tar.gz:train RACE.tar.gz:dev runs/ablations

Each run has a folder of its own, so after an interruption the same command goes on where it stopped.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from cached import with_cached_states

import whichone
from whichone.training.config import parse_settings, read_preset

FULL = "full"
VARIANTS = {
    FULL: {},
    "unidirectional": {"matching": "unidirectional"},
    "concatenate": {"fusion": "concatenate"},
    "no-question-answer": {"question_answer": False},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train")
    parser.add_argument("dev")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    train, dev, changes = whichone.read(arguments.train), whichone.read(arguments.dev), parse_settings(arguments.set)

    def accuracy(name, seed):
        output, settings = arguments.folder / f"{name}-{seed}", changes | VARIANTS[name] | {"seed": seed}
        if not (output / "config.json").exists():
            whichone.train("dcmn-frozen", train, dev, output=output, resume=output.exists(), **settings)
        return 100 * max(
            json.loads(line)["dev_accuracy"] for line in (output / "metrics.jsonl").read_text().splitlines()
        )

    for name in VARIANTS:
        scores = [accuracy(name, seed) for seed in range(arguments.seeds)]
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(
            f"{name}: mean {np.mean(scores):.1f}, standard deviation {np.std(scores, ddof=1):.1f} ({each})", flush=True
        )

    members = "+".join(str(arguments.folder / f"{FULL}-{seed}") for seed in range(arguments.seeds))
    sample = int((read_preset("dcmn-frozen")[0] | changes)["dev_questions"]) or None
    result = whichone.evaluate(with_cached_states(whichone.load(members)), dev, sample=sample)
    low, high = result.interval
    print(f"The ensemble of the full model's seeds: {result.accuracy:.1%} ({low:.1%} to {high:.1%}) of {result.total}")


if __name__ == "__main__":
    main()
