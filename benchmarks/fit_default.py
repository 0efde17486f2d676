"""Fit the default model's temperature on open data, and record its encoder's signature.

    python benchmarks/fit_default.py cosmosqa/valid.csv lsat-rc.jsonl [--write]

Those two are all that the model's folder holds. Cosmos QA's "None of the above" is taken out, since few exams have it.
The temperature that is written is Cosmos QA's. With the LSAT in the fit, the model is too timid on school exams.
"""

import argparse
from dataclasses import replace

import numpy as np
from passes import FOLDER, default_with, show_progress

import whichone
from whichone.core import banks, metrics
from whichone.core.schema import LETTERS, MOST_OPTIONS
from whichone.readers import model_folder, signature


def without_none(bank):
    for passage in bank:
        for question in passage.questions:
            kept = [place for place, text in enumerate(question.options) if not text.startswith("None of the above")]
            if question.key_index in kept and len(kept) > 1:
                options, key = [question.options[place] for place in kept], LETTERS[kept.index(question.key_index)]
                yield passage.text, whichone.Question(question.text, options, key)


def open_data(cosmos, lsat):
    return banks.sample(banks.grouped(without_none(whichone.read(cosmos))), 450), banks.sample(whichone.read(lsat), 150)


def temperature_of(answers):
    logits = np.full((len(answers), MOST_OPTIONS), -np.inf)
    for row, answer in zip(logits, answers, strict=True):
        row[: len(answer.probabilities)] = np.log(answer.probabilities)
    return metrics.fit_temperature(logits, np.array([answer.question.key_index for answer in answers]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cosmos")
    parser.add_argument("lsat")
    parser.add_argument("--write", action="store_true", help="change the shipped folder")
    arguments = parser.parse_args()
    show_progress()

    reader = default_with(temperature=1.0)
    cosmos, lsat = map(reader.answer_all, open_data(arguments.cosmos, arguments.lsat))
    for name, answers in (("Cosmos QA", cosmos), ("LSAT", lsat), ("Both", cosmos + lsat)):
        right = np.mean([answer.correct for answer in answers])
        print(f"{name}: {len(answers)} questions, {right:.1%} right, temperature {temperature_of(answers):.2f}")

    if arguments.write:
        saved, quick = model_folder.read(FOLDER), reader._scorer.quick.scorer
        header = saved.header.model_copy(update={"temperature": round(temperature_of(cosmos), 2)})
        weights = {"probe": signature.probe(quick.layout, quick.encoder.encoder)}
        model_folder.write(replace(saved, header=header, weights=weights), (FOLDER / model_folder.CARD).read_text(), {})


if __name__ == "__main__":
    main()
