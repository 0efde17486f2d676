"""How many of the questions that people found faulty the audit flags, and how many of those that they found sound.

    python benchmarks/disputed.py voted/baseline.jsonl
    python benchmarks/disputed.py voted/baseline.jsonl --model chat:qwen3 --url http://localhost:11434/v1
    python benchmarks/disputed.py agieval/lsat-rc.jsonl --questions 80
    python benchmarks/disputed.py voted/baseline.jsonl --fit

A question's further field `votes` counts the people who chose each option and, last, "invalid question". It is faulty
if half of them or fewer chose the key, and sound if nine in ten did. A question with no votes counts as sound.
An interrupted run resumes, and `--cache` keeps the answers for later runs too.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import whichone
from whichone.analysis.audit import asking
from whichone.analysis.audit.checks import CHECKS
from whichone.analysis.audit.exam import entries
from whichone.analysis.audit.model import dispute, doubts
from whichone.analysis.journal import resuming
from whichone.core import banks

FOLDS, RIDGE = 10, 0.5


def verdict(question):
    votes = question.extra.get("votes")
    agreed = votes[question.key_index] / sum(votes) if votes else 1
    return "faulty" if agreed <= 0.5 else "sound" if agreed >= 0.9 else "unclear"


def share(hits):
    return f"{sum(hits)}/{len(hits)} ({np.mean(hits):.1%})"


def auc(scores, verdicts):
    """How often a faulty question ranks above a sound one."""
    gaps = scores[verdicts == "faulty", None] - scores[verdicts == "sound"]
    return np.mean(gaps > 0) + np.mean(gaps == 0) / 2


def report(bank, findings):
    verdicts = np.array([verdict(entry.question) for entry in entries(bank)])
    serious, advised, scores = defaultdict(set), set(), np.zeros(len(verdicts))
    for found in findings:
        if found.check == "suspect-key":
            scores[found.index] = found.score if found.chance is None else found.chance
        if found.flagged and found.severity == "advice":
            advised.add(found.index)
        elif found.flagged:
            serious[found.index].add(found.check)
    print("| People found it | More than advice | By check | Advice alone |\n|---|---|---|---|")
    for name in sorted(set(verdicts)):
        places = np.flatnonzero(verdicts == name)
        checks = Counter(check for place in places for check in serious[place])
        by_check = ", ".join(f"{check} {count}" for check, count in checks.most_common())
        advice = share([place in advised and not serious[place] for place in places])
        print(f"| {name} | {share([bool(serious[place]) for place in places])} | {by_check} | {advice} |")
    if {"faulty", "sound"} <= set(verdicts):
        print(f"AUC, faulty against sound: {auc(scores, verdicts):.3f}")


def fitted(signs, faulty):
    """Newton's method. The bias comes first, and the weight of hardness stays as it is: these passages are short."""
    inputs, fixed = np.c_[np.ones(len(signs)), signs[:, :2]], signs[:, 2] * dispute.WEIGHTS.hardness
    weights, ridge = np.zeros(3), np.diag([0, RIDGE, RIDGE])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights - fixed))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + ridge
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - faulty) + ridge @ weights)
    return np.r_[weights, dispute.WEIGHTS.hardness]


def fit(reader, bank):
    """The weights for `dispute`, and how they do on passages that they were not fitted on."""
    asked = [each for each, _ in asking.judged(entries(bank), reader, [CHECKS["suspect-key"]], None) if each.answer]
    signs = np.array([doubts.signs(each, each.answer)[0] for each in asked])
    verdicts, numbers = np.array([verdict(each.entry.question) for each in asked]), {}
    faulty, chances = verdicts == "faulty", np.zeros(len(asked))
    folds = np.array([numbers.setdefault(each.entry.passage, len(numbers)) % FOLDS for each in asked])
    for fold in range(FOLDS):
        bias, *weights = fitted(signs[folds != fold], faulty[folds != fold])
        chances[folds == fold] = 1 / (1 + np.exp(-bias - signs[folds == fold] @ weights))
    print(f"Bias and weights: {fitted(signs, faulty).round(2)}. Cross-validated AUC: {auc(chances, verdicts):.3f}")
    print("| Flagged from | Faulty | Unclear | Sound |\n|---|---|---|---|")
    for level in sorted({0.12, 0.15, dispute.WORTH_A_LOOK, 0.2, 0.3, 0.5}):
        cells = (share(chances[verdicts == name] >= level) for name in ("faulty", "unclear", "sound"))
        print(f"| {level} | {' | '.join(cells)} |")
    print("\n| Chance | Mean | Faulty |\n|---|---|---|")
    for low, high in ((0, 0.05), (0.05, dispute.WORTH_A_LOOK), (dispute.WORTH_A_LOOK, 0.4), (0.4, 1)):
        within = (low <= chances) & (chances < high)
        print(f"| {low} to {high} | {chances[within].mean():.1%} | {share(faulty[within])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--model", "-m")
    parser.add_argument("--url", help="the server of a chat: model")
    parser.add_argument("--questions", type=int, help="a seeded sample of so many")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the model's answers between runs")
    parser.add_argument("--fit", action="store_true", help="fit and cross-validate the default model's chance")
    arguments = parser.parse_args()
    if arguments.fit and arguments.model:
        parser.error("--fit is for the default model")

    try:
        bank = banks.keyed(whichone.read(arguments.data))
        bank = banks.sample(bank, arguments.questions) if arguments.questions else bank
        with resuming(whichone.load(arguments.model, url=arguments.url), bank, arguments.cache) as reader:
            started = time.process_time()
            if arguments.fit:
                fit(reader, bank)
            else:
                report(bank, whichone.audit(reader, bank))
    except whichone.InputError as error:
        parser.exit(2, f"error: {error}\n")
    print(f"{reader.name}, {banks.count(bank)} questions, {time.process_time() - started:.0f} CPU seconds")


if __name__ == "__main__":
    main()
