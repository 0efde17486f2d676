"""What a full run of a fine-tuning preset would cost, from some real steps of it.

    python benchmarks/fine_tuning_cost.py dcmn RACE.tar.gz:train --set accumulation=4

The steps' time is scaled by tokens, not by questions, since a few questions are seldom of average length. Checks on
dev and checkpoints are not counted.
"""

import argparse
import resource
import tempfile
from pathlib import Path

import torch
from accelerate import Accelerator
from machine import describe_machine, gigabytes, seconds

import whichone
from whichone.backends.hardware import Hardware
from whichone.backends.hub import locate
from whichone.backends.tokenizer import load_tokenizer
from whichone.core import banks
from whichone.networks.stock import loading
from whichone.training import config
from whichone.training.loop import Trainer
from whichone.training.run import CONFIGS
from whichone.training.run_folder import State
from whichone.training.task import Job
from whichone.training.tuned_task import tuned_task

QUESTIONS_FOR_LENGTH = 4000


def write_random_xlnet(folder):
    """XLNet-large's shape, which is the default config's, with random weights and BERT's tokenizer."""
    bert = locate("google-bert/bert-base-uncased", "")
    with loading(bert) as transformers:
        transformers.XLNetModel(transformers.XLNetConfig()).save_pretrained(folder)
    load_tokenizer(bert).save(str(Path(folder) / "tokenizer.json"))


def tokens(examples):
    return sum(len(sequence.ids) for example in examples for window in example.load() for sequence in window.inputs)


def measure(settings, bank, steps):
    accelerator, device = Accelerator(cpu=True), torch.device("cpu")
    hardware = Hardware("cpu", "torch", "fp32")
    job = Job(banks.sample(bank, QUESTIONS_FOR_LENGTH), [], settings.model, hardware, accelerator, None, False, None)
    trainer = Trainer(tuned_task(settings.network, job), settings.loop, accelerator, device, State(""), bf16=False)
    warm_up, *timed = trainer.epochs[0][: steps + 1]
    trainer.step(warm_up[:1])
    took, read = sum(seconds(trainer.step, batch) for batch in timed), sum(map(tokens, timed))

    mean = tokens(trainer.task.train) / len(trainer.task.train)
    hours = took / read * mean * banks.count(bank) / 3600
    print(describe_machine())
    print(f"{len(timed)} steps of {settings.loop.batch_size} questions: {read:,} tokens in {took:.0f} s")
    print(f"Peak memory: {gigabytes(resource.getrusage(resource.RUSAGE_SELF)):.1f} GB")
    print(f"An epoch, {banks.count(bank):,} questions of {mean:,.0f} tokens on average: {hours:,.0f} hours")
    print(f"A full run, {settings.loop.epochs} epochs: {hours * settings.loop.epochs / 24:,.0f} days")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("preset")
    parser.add_argument("data")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--random-xlnet", action="store_true", help=write_random_xlnet.__doc__)
    arguments = parser.parse_args()

    values = config.read_preset(arguments.preset)[0] | config.parse_settings(arguments.set)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.random_xlnet:
            write_random_xlnet(folder)
            values["encoder"] = folder
        settings = config.resolve(values, CONFIGS, arguments.preset)
        measure(settings, banks.keyed(whichone.read(arguments.data)), arguments.steps)


if __name__ == "__main__":
    main()
