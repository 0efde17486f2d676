"""Models beside transformers' multiple-choice BERT-base, taking turns on the same RACE dev questions.

    python benchmarks/speed.py RACE.tar.gz:dev [--also dcmn-base dcmn-large] [--steps] [--alone] [--starts]

Run it on an idle machine. Each flag adds to the comparison of the default model with the peer.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from machine import ROOT, command, describe_machine, forgo_amx, seconds
from passes import STEPS, default_with

import whichone
from whichone.core import banks

TURNS = 6
QUIZ = ROOT / "examples" / "quiz.jsonl"


def one_question_each(bank):
    return [banks.first([passage], 1)[0] for passage in bank]


def starts(data):
    with tempfile.TemporaryDirectory() as cache:
        longest = str(Path(cache) / "longest.jsonl")
        passages = sorted(whichone.read(data), key=lambda passage: len(passage.text))[-16:]
        whichone.write(one_question_each(passages), longest)
        for model in ("flan-large", "dcmn-base"):
            demo = cache, "answer", str(QUIZ), "-m", model
            print(f"{model}, the demo, preparing the model: {{:.1f}} s, {{:.2f}} GB".format(*command(*demo)))
            median = sorted(command(*demo) for _ in range(3))[1]
            print(f"{model}, the demo from start to end: {{:.1f}} s, {{:.2f}} GB".format(*median))
            _, gigabytes = command(cache, "evaluate", data, "--sample", "40", "-m", model)
            print(f"{model}, 40 questions: {gigabytes:.2f} GB", flush=True)
            for threads in "24":
                _, gigabytes = command(cache, "answer", longest, "-m", model, "--threads", threads)
                print(f"{model}, the 16 longest passages on {threads} threads: {gigabytes:.2f} GB", flush=True)


def in_turns(rivals, bank):
    taken = dict.fromkeys(rivals, 0.0)
    for start in range(TURNS):
        for name, answer_all in rivals.items():
            taken[name] += seconds(answer_all, bank[start::TURNS])
    print(f"{describe_machine()}; {banks.count(bank)} questions on {len(bank)} passages")
    for name, total in taken.items():
        rate, ratio = banks.count(bank) / total, taken["peer"] / total
        print(f"  {name}: {rate:.2f} questions a second, {ratio:.2f} times the peer", flush=True)


def one_at_a_time(reader, bank, whole):
    times = [seconds(reader.answer, p.text, p.questions[0].text, p.questions[0].options) for p in bank]
    print(f"One question on a new passage: median {statistics.median(times):.2f} s")
    words, question = " ".join(passage.text for passage in whole[:100]).split(), bank[0].questions[0]
    for length in (875, 1750, 3500):
        taken = seconds(reader.answer, " ".join(words[-length:]), question.text, question.options)
        print(f"One question on {length:,} words: {taken:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--questions", type=int, default=150)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--also", nargs="+", default=[], metavar="MODEL")
    parser.add_argument("--steps", action="store_true", help="the steps towards the default, and the peer in int8")
    parser.add_argument("--alone", action="store_true", help="one question a passage, and long passages")
    parser.add_argument("--starts", action="store_true", help="whole commands' time and peak memory")
    parser.add_argument("--no-amx", action="store_true", help="on Linux, take turns without the processor's AMX")
    arguments = parser.parse_args()
    if arguments.no_amx:
        forgo_amx()
    if arguments.starts:
        starts(arguments.data)  # First, while this process is small: a child starts at its size.

    from peer import Peer

    whole = whichone.read(arguments.data)
    bank = banks.sample(whole, arguments.questions)
    default, *others = (whichone.load(model, precision=arguments.precision) for model in [None, *arguments.also])
    print(f"{default.name}: {default.backend}")
    with tempfile.TemporaryDirectory() as folder:
        peer = Peer()
        rivals = {"peer": peer.stock} | {reader.name: reader.answer_all for reader in (default, *others)}
        if arguments.steps:
            rivals["peer on our runtime, in int8"] = peer.on_our_runtime(Path(folder))
            rivals |= {name: default_with(keep=False, **own).answer_all for name, own in STEPS.items() if own}
        for answer_all in rivals.values():  # On other passages: a reader keeps what it read of its last one.
            answer_all(banks.first(whole, 2))
        in_turns(rivals, bank)
    if arguments.alone:
        in_turns({"peer": peer.stock, default.name: default.answer_all}, one_question_each(bank))
        one_at_a_time(default, bank, whole)


if __name__ == "__main__":
    main()
