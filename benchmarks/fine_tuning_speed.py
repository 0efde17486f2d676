"""Fine-tuning speed, beside transformers' own Trainer with AutoModelForMultipleChoice.

    python benchmarks/fine_tuning_speed.py RACE.tar.gz:train

Both train the preset's encoder for one epoch on the same questions, with its batch size, and take turns. The peer
is set up as transformers' guide to multiple choice has it: fp32, random batches padded to their longest, and passages
cut to fit, where ours reads a long passage in several windows. Only the steps are timed, in CPU seconds.

A sample has few batches to sort its questions into, so a full run of ours pads less than this one.
"""

import argparse
import tempfile
import time

import torch
import transformers
from accelerate import Accelerator
from machine import describe_machine

import whichone
from whichone.backends.hardware import Hardware
from whichone.backends.hub import locate
from whichone.backends.torch.device import denormals_as_zero, has_bf16
from whichone.core import banks
from whichone.training import config
from whichone.training.loop import Trainer
from whichone.training.run import settings_for
from whichone.training.run_folder import State
from whichone.training.task import Job
from whichone.training.tuned_task import tuned_task


def ours(settings, bank, bf16):
    accelerator = Accelerator(cpu=True)
    job = Job(bank, [], settings.model, Hardware("cpu"), accelerator, None, False, None)
    task = tuned_task(settings.network, job)
    trainer = Trainer(task, settings.loop, accelerator, torch.device("cpu"), State(""), bf16)
    started = time.process_time()
    for batch in trainer.epochs[0]:
        trainer.step(batch)
    return time.process_time() - started


def peer(settings, bank, bf16):
    folder = locate(settings.network.encoder).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForMultipleChoice.from_pretrained(folder, ignore_mismatched_sizes=True)

    def row(passage, question):
        endings = [f"{question.text} {option}" for option in question.options]
        cut = {"truncation": "only_first", "max_length": settings.network.max_length}
        return {**tokenizer([passage.text] * len(endings), endings, **cut), "label": question.key_index}

    with tempfile.TemporaryDirectory() as output:
        arguments = transformers.TrainingArguments(
            output,
            per_device_train_batch_size=settings.loop.batch_size // settings.loop.accumulation,
            gradient_accumulation_steps=settings.loop.accumulation,
            num_train_epochs=1,
            bf16=bf16,
            use_cpu=True,
            save_strategy="no",
            report_to=[],
            disable_tqdm=True,
        )
        rows = [row(passage, question) for passage in bank for question in passage.questions]
        trainer = transformers.Trainer(model, arguments, transformers.DataCollatorForMultipleChoice(tokenizer), rows)
        trainer.remove_callback(transformers.PrinterCallback)
        started = time.process_time()
        trainer.train()
    return time.process_time() - started


@denormals_as_zero()
def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--preset", default="dcmn-mini")
    parser.add_argument("--questions", type=int, default=128)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()

    settings = settings_for(arguments.preset, config.parse_settings(arguments.set), None, None)
    whole = banks.keyed(whichone.read(arguments.data))
    single = [whichone.Passage(passage.text, passage.questions[:1]) for passage in whole]
    bank = banks.sample(single, arguments.questions)
    ways = [("The stock Trainer", peer, False), ("Ours in fp32", ours, False)]
    if has_bf16("cpu"):
        ways += [("Ours in bf16", ours, True), ("The stock Trainer with bf16=True", peer, True)]

    print(f"{describe_machine()}; {arguments.preset}; {len(bank)} questions")
    speeds = []
    for name, train, bf16 in ways:
        speeds.append(len(bank) / train(settings, bank, bf16))
        print(
            f"{name}: {speeds[-1]:.2f} questions a CPU second; {speeds[-1] / speeds[0]:.1f} times the first", flush=True
        )


if __name__ == "__main__":
    main()
