"""A word model's training speed in CPU seconds, beside the same code without each of its savings.

    python benchmarks/training_speed.py RACE.tar.gz:dev --preset haf

They take turns on the same batches, with the preset's sizes and a table of its full vocabulary_size.
"""

import argparse
import time
from dataclasses import replace

import torch
from accelerate import Accelerator
from machine import describe_machine

import whichone
from whichone.backends.torch.device import denormals_as_zero
from whichone.core import banks
from whichone.networks.layers.recurrent import BiGRU
from whichone.networks.vocabulary import RESERVED, Vocabulary
from whichone.readers.table import ARCHITECTURES
from whichone.training import config
from whichone.training.loop import Trainer, batches
from whichone.training.run import CONFIGS
from whichone.training.run_folder import State
from whichone.training.task import Task
from whichone.training.word_task import score_words, word_examples

OURS, STOCK_GRU, PLAIN = "As shipped", "With PyTorch's own GRU", "Passage read for every question, dense updates"


def trainer(settings, examples, way):
    torch.manual_seed(0)
    network = ARCHITECTURES[settings.model].load("network")(
        RESERVED + settings.network.vocabulary_size, **settings.network.model_dump()
    )
    network.embedding.sparse = way != PLAIN
    for module in network.modules():
        if way == STOCK_GRU and isinstance(module, BiGRU):
            module.forward = module.plain
    for example in examples:
        example.load()
    task = Task(network, settings.network, examples, [], score_words)
    return Trainer(task, settings.loop, Accelerator(cpu=True), torch.device("cpu"), State(""), bf16=False)


@denormals_as_zero()
def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--preset", default="haf")
    parser.add_argument("--steps", type=int, default=20)
    arguments = parser.parse_args()

    settings = config.resolve(config.read_preset(arguments.preset)[0], CONFIGS, arguments.preset)
    whole = banks.keyed(whichone.read(arguments.data))
    vocabulary = Vocabulary.most_frequent(whole, settings.network.vocabulary_size, settings.network.lowercase)
    bank = banks.sample(whole, 2 * settings.loop.batch_size * (arguments.steps + 1))
    single = [replace(passage, questions=[question]) for passage in bank for question in passage.questions]
    shared, apart = word_examples(bank, vocabulary), word_examples(single, vocabulary)
    trainers = {way: trainer(settings, apart if way == PLAIN else shared, way) for way in (OURS, STOCK_GRU, PLAIN)}

    spent, counts = dict.fromkeys(trainers, 0.0), []
    for step, batch in enumerate(batches(shared, settings.loop.batch_size)[: arguments.steps + 1]):
        counts.append(sum(len(example.questions) for example in batch))
        for way, each in trainers.items():
            started = time.process_time()
            each.step(apart[sum(counts[:-1]) : sum(counts)] if way == PLAIN else batch)
            spent[way] += (time.process_time() - started) * (step > 0)  # The first step warms up.
    questions = sum(counts[1:])
    print(f"{describe_machine()}; {arguments.preset}; {questions} questions")
    for way, took in spent.items():
        print(f"{way}: {questions / took:.1f} questions a CPU second; {took / spent[OURS]:.2f} times the time")


if __name__ == "__main__":
    main()
