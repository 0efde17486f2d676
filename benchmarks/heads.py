"""Models on frozen encoders, compared on the same states.

    python benchmarks/heads.py RACE.tar.gz:dev dcmn-base runs/pooled prompted:google/flan-t5-base

This is `whichone evaluate --sample N` with several models, except that each prompt is encoded once for all of them.
"""

import argparse
import logging

import rich
from cached import with_cached_states

import whichone
from whichone.core import banks
from whichone.report import terminal
from whichone.training.option_counts import with_any_option_count


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--questions", type=int, default=1500)
    parser.add_argument("--varied", action="store_true", help="deal the options again, two to eight a question")
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whichone").setLevel(logging.INFO)

    bank, results = whichone.read(arguments.data), []
    if arguments.varied:
        dealt = (
            (passage.text, q)
            for passage in with_any_option_count(banks.sample(bank, arguments.questions))
            for q in passage.questions
        )
        bank = [
            whichone.Passage(text, [q], level="5-8 options" if len(q.options) > 4 else "2-4 options")
            for text, q in dealt
        ]
    for model in arguments.models:
        reader = with_cached_states(whichone.load(model, precision=arguments.precision))
        results.append(whichone.evaluate(reader, bank, sample=arguments.questions))
        rich.print(terminal.evaluation_table(results[-1]))
    if len(results) > 1:
        rich.print(terminal.comparison_table(results))


if __name__ == "__main__":
    main()
