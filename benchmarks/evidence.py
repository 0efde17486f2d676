"""The default model's evidence on ExpMRC: a few ways compared on one half of the passages, and reported on the other.

    python benchmarks/evidence.py expmrc-race-dev.json

The score is ExpMRC's: bag-of-words F1 between the best sentence for the model's own answer and the better of two
references, without punctuation and articles, averaged over all questions.
"""

import argparse
from collections import Counter
from unittest import mock

import numpy as np
from passes import default_with, show_progress

import whichone
from whichone.core import banks, text
from whichone.readers import evidence

WAYS = {
    "Shared words, weighted by rarity": {"OVERLAP_SHARE": 1},
    "Attention alone": {"OVERLAP_SHARE": 0},
    "Attention and shared words, with no contrast between the options": {"CONTRAST": 0},
    "Attention of the top third of the layers, and shared words": {"TOP_LAYERS": 1 / 3},
    "Attention and shared words": {"TOP_LAYERS": evidence.TOP_LAYERS},
}


def bag(words):
    return Counter(word for word in text.words(words.lower()) if word.isalnum() and word not in ("a", "an", "the"))


def f1(found, question):
    wanted = [bag(reference) for reference in question.extra["evidence"]]
    return max(2 * (bag(found) & each).total() / max(bag(found).total() + each.total(), 1) for each in wanted)


def scored(reader, bank):
    return 100 * np.mean([f1(each.evidence[0].text, each.question) for each in reader.explain_each(bank)])


def best_there_is(bank):
    sentences = [[passage.text[start:end] for start, end in text.sentence_spans(passage.text)] for passage in bank]
    asked = [(own, question) for own, passage in zip(sentences, bank, strict=True) for question in passage.questions]
    return 100 * np.mean([max(f1(sentence, question) for sentence in own) for own, question in asked])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    bank, reader = whichone.read(parser.parse_args().data), default_with()
    show_progress()
    bank = banks.sample(bank, banks.count(bank))
    halves = bank[::2], bank[1::2]
    print(f"F1 on {banks.count(halves[0])} questions to choose on, and on {banks.count(halves[1])} others")
    for name, constants in WAYS.items():
        with mock.patch.multiple(evidence, **constants):
            print(f"{name:66}", *(f"{scored(reader, half):.1f}" for half in halves), flush=True)
    print(f"{'dcmn-base':66}", *(f"{scored(whichone.load('dcmn-base'), half):.1f}" for half in halves))
    print(f"{'The best sentence there is':66}", *(f"{best_there_is(half):.1f}" for half in halves))


if __name__ == "__main__":
    main()
