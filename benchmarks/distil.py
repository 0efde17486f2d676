"""Can DCMN's matching network take the place of the default model's decoder, or of its top layers too?

    python benchmarks/distil.py cosmosqa/valid.csv lsat-rc.jsonl RACE.tar.gz:dev

A head learns the default model's probabilities on open data, from the states of its hurried reading. No key is used.
"""

import argparse
import random

import numpy as np
import torch
from fit_default import open_data
from passes import default_with, show_progress

import whichone
from whichone.backends.encoder import FrozenEncoder
from whichone.core import banks
from whichone.networks.configs import FrozenConfig
from whichone.networks.dcmn_frozen import FrozenHead

LAYERS, EPOCHS, BATCH = (20, 22, 24), 4, 16


def encoded(bank, layout, encoder):
    """For each layer, each question's windows with their states."""
    asked = [question.prompts for passage in bank for question in layout(passage)]
    passes = encoder.each(prompt for prompts in asked for prompt in prompts)
    states = [[(p, torch.from_numpy(next(passes).states).half().chunk(len(LAYERS), 1)) for p in own] for own in asked]
    return [[[(p, parts[place]) for p, parts in own] for own in states] for place in range(len(LAYERS))]


def distilled(questions, wanted):
    torch.manual_seed(0)
    tokens = torch.cat([windows[0][1] for windows in questions[::4]]).float()
    head = FrozenHead(FrozenConfig(), tokens.shape[1])
    head.mean, head.deviation = tokens.mean(0), tokens.std(0).clamp(min=1e-5)
    optimiser, chance = torch.optim.AdamW(head.parameters(), 5e-4), random.Random(0)
    for _ in range(EPOCHS):
        for step, number in enumerate(chance.sample(range(len(questions)), len(questions)), 1):
            torch.nn.functional.cross_entropy(head([questions[number]])[0], torch.tensor(wanted[number])).backward()
            if step % BATCH == 0:
                optimiser.step()
                optimiser.zero_grad()
    return head.eval().requires_grad_(False)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("cosmos", "lsat", "dev"):
        parser.add_argument(name)
    parser.add_argument("--questions", type=int, default=400)
    arguments = parser.parse_args()
    show_progress()

    train = [passage for part in open_data(arguments.cosmos, arguments.lsat) for passage in part]
    dev = banks.sample(whichone.read(arguments.dev), arguments.questions)
    wanted = [answer.probabilities for answer in default_with().answer_all(train)]
    quick = default_with(reread_below=0)
    layout, own = quick._scorer.layout, quick._scorer.encoder.encoder
    encoder = FrozenEncoder(own.model, own.backend, LAYERS, own.shortcuts)
    keys = [question.key_index for passage in dev for question in passage.questions]
    for layer, taught, asked in zip(LAYERS, *(encoded(bank, layout, encoder) for bank in (train, dev)), strict=True):
        right = distilled(taught, wanted)(asked).argmax(1).numpy() == keys
        print(f"A head on layer {layer}: {right.mean():.1%} of {len(keys)}", flush=True)
    print(f"The decoder: {np.mean([answer.correct for answer in quick.answer_all(dev)]):.1%}")


if __name__ == "__main__":
    main()
