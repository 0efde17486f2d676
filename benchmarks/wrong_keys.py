"""How well `suspect-key` finds wrong keys, and how often the options' order changes an answer.

    python benchmarks/wrong_keys.py RACE.tar.gz:dev [--model dcmn-base --questions 500]

Each question is audited once with each of its options as the key. A model does not see keys, so the answers are
shared, and serve every draw of wrong ones.
"""

import argparse
from dataclasses import replace

import numpy as np
from remembered import remembering

import whichone
from whichone.analysis.audit.checks import CHECKS
from whichone.core import banks
from whichone.core.schema import LETTERS
from whichone.readers.option_order import in_order, rearranged

DRAWS, WRONG, TOP = 200, 0.05, 0.1


def under_every_key(reader, passage):
    """For each question, its `suspect-key` finding under each key."""
    keyed = [replace(q, key=letter) for q in passage.questions for letter in LETTERS[: len(q.options)]]
    findings = whichone.audit(reader, [replace(passage, questions=keyed)], skip=set(CHECKS) - {"suspect-key"})
    remaining = iter(sorted(findings, key=lambda finding: finding.index))
    return [[next(remaining) for _ in q.options] for q in passage.questions] if len(findings) == len(keyed) else []


def rank(finding):
    return finding.score if finding.chance is None else finding.chance


def rotated(question):
    """Unlike the reverse, this is an order that the default model does not try by itself."""
    return rearranged(question, lambda group: [*group[1:], group[0]])


def order_changes(reader, passage, question):
    order = rotated(question)
    first, second = reader.answer_all([replace(passage, questions=[question, in_order(question, order)])])
    return first.index != order[second.index]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--model")
    parser.add_argument("--questions", type=int, default=500)
    parser.add_argument("--cache", help="a file that keeps the model's answers between runs")
    arguments = parser.parse_args()

    reader = remembering(whichone.load(arguments.model), arguments.cache)
    right, wrong, changed = [], [], []
    for passage in banks.sample(banks.keyed(whichone.read(arguments.data)), arguments.questions):
        for question, findings in zip(passage.questions, under_every_key(reader, passage), strict=False):
            right.append(findings.pop(question.key_index))
            wrong.append(findings)
            changed.append(order_changes(reader, passage, question))

    count, generator, in_top = len(right), np.random.default_rng(0), []
    for _ in range(DRAWS):
        scores, planted = np.array(list(map(rank, right))), generator.permutation(count)[: round(WRONG * count)]
        scores[planted] = [rank(wrong[place][generator.integers(len(wrong[place]))]) for place in planted]
        in_top.append(np.isin(planted, np.argsort(-scores)[: round(TOP * count)]).mean())
    print(f"{reader.name}, {count} questions, {DRAWS} draws of {WRONG:.0%} wrong keys")
    print(f"Wrong keys in the top tenth: {np.mean(in_top):.1%} (standard deviation {np.std(in_top):.1%})")
    print(f"Wrong keys flagged: {np.mean([each.flagged for findings in wrong for each in findings]):.1%}")
    print(f"Untouched keys flagged: {np.mean([each.flagged for each in right]):.1%}")
    print(f"Answers that change when the options move up one place: {np.mean(changed):.1%}")


if __name__ == "__main__":
    main()
