"""The default model beside transformers' multiple-choice BERT-base, taking turns on the same RACE dev questions.

    python benchmarks/speed.py RACE.tar.gz:dev

It also measures the demo's time from a cold start, peak memory, and how time grows with a passage's length. Run it
on an idle machine. The peer's head is untrained, which does not change what it costs.
"""

import argparse
import tempfile

from machine import ROOT, command, describe_machine, seconds

import whichone
from whichone import banks

PEER = "google-bert/bert-base-uncased"
TURNS = 3
QUIZ = ROOT / "examples" / "quiz.jsonl"


def load_peer():
    """Each option is one sequence with the passage, cut to BERT's 512 tokens; a question's options are one batch."""
    import torch
    from transformers import AutoModelForMultipleChoice, AutoTokenizer, logging

    logging.set_verbosity_error()
    tokenizer, model = AutoTokenizer.from_pretrained(PEER), AutoModelForMultipleChoice.from_pretrained(PEER).eval()

    @torch.inference_mode()
    def answer_all(bank):
        for passage in bank:
            for question in passage.questions:
                endings = [f"{question.text} {option}" for option in question.options]
                batch = tokenizer(
                    [passage.text] * len(endings), endings, truncation=True, padding=True, return_tensors="pt"
                )
                model(**{name: tensor[None] for name, tensor in batch.items()})

    return answer_all


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--questions", type=int, default=60)
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as cache:  # First, while this process is small: a child starts at its size.
        for label, *asked in (
            ("The demo, with an empty cache", "answer", str(QUIZ)),
            ("40 questions, with any export", "evaluate", arguments.data, "--sample", "40"),
            ("The demo, after that", "answer", str(QUIZ)),
        ):
            taken, gigabytes = command(cache, *asked, "--precision", arguments.precision)
            print(f"{label}: {taken:.1f} s, {gigabytes:.2f} GB", flush=True)

    whole = whichone.read(arguments.data)
    bank = banks.sample(whole, arguments.questions)
    reader, peer = whichone.load(precision=arguments.precision), load_peer()
    next(reader.answer_each(whole))  # A large job: this loads what one would use.
    peer(banks.first(bank, 1))
    parts = [bank[start::TURNS] for start in range(TURNS)]
    turns = [(seconds(reader.answer_all, part), seconds(peer, part)) for part in parts]
    ours, theirs = (banks.count(bank) / sum(column) for column in zip(*turns, strict=True))
    engine = reader._scorer.encode
    print(f"{describe_machine()}; {banks.count(bank)} questions on {len(bank)} passages")
    print(f"{reader.name} ({engine.runtime}, {engine.plan.precision}): {ours:.2f} questions a second")
    print(f"{PEER} (torch, fp32): {theirs:.2f} questions a second")
    print(f"Ratio: {ours / theirs:.2f}", flush=True)

    words, question = " ".join(passage.text for passage in whole[:100]).split(), bank[0].questions[0]
    for length in (875, 1750, 3500, 7000):
        taken = seconds(reader.answer, " ".join(words[:length]), question.text, question.options)
        print(f"One question on {length:,} words: {taken:.1f} s, {1000 * taken / length:.2f} ms a word")


if __name__ == "__main__":
    main()
