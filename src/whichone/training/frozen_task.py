"""Training DCMN's head on a frozen encoder's cached states."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import torch

from whichone.backends.encoder import FrozenEncoder
from whichone.backends.hub import locate
from whichone.backends.torch.weights import fill
from whichone.core.schema import Passage, Question
from whichone.networks.configs import FrozenConfig
from whichone.networks.dcmn_frozen import FrozenHead, WindowStates
from whichone.networks.inputs import Prompt
from whichone.readers.prompts import SinglePass
from whichone.readers.signature import Signature, probe
from whichone.training.state_cache import StateCache
from whichone.training.task import Example, Job, Task

PROMPTS_FOR_STATISTICS = 500


def frozen_task(config: FrozenConfig, job: Job) -> Task:
    model = locate(config.encoder, "--set encoder=FOLDER")
    encoder = FrozenEncoder(model, job.hardware.for_frozen(model, config.int8), config.layers, config.shortcuts(model))
    layout = SinglePass(model, config.window)
    config = config.model_copy(update={"encoder": model.name, "layers": encoder.layers})
    train, dev = _laid_out(job.train, layout), _laid_out(job.dev, layout)
    prompts = [prompt for _, windows in train + dev for prompt in windows]

    head = FrozenHead(config, len(job.start.weights["mean"]) if job.start else encoder.width)
    if job.start is not None:
        fill(head, job.start.weights)
        # Before an hour goes into the wrong encoder's states.
        Signature(job.start.header.settings["encoder"], job.start.weights["probe"]).check(layout, encoder)

    cache = StateCache(encoder)
    cache.fill(prompts[job.accelerator.process_index :: job.accelerator.num_processes])
    job.accelerator.wait_for_everyone()

    if job.start is None and not job.resuming:
        head.probe = torch.from_numpy(probe(layout, encoder))
        _fit_statistics(head, cache, [windows[0] for _, windows in train])

    def load(windows: Sequence[Prompt]) -> list[WindowStates]:
        return [(prompt, cache.load(prompt)) for prompt in windows]

    train_examples, dev_examples = (
        [Example([q], partial(load, windows)) for q, windows in part] for part in (train, dev)
    )
    note = f"The encoder, {model.short_name}, is frozen and is not in this folder. Its own terms apply."
    return Task(head, config, train_examples, dev_examples, notes=[note])


def _laid_out(bank: Sequence[Passage], layout: SinglePass) -> list[tuple[Question, Sequence[Prompt]]]:
    pairs = (zip(passage.questions, layout(passage), strict=True) for passage in bank)
    return [(question, laid_out.prompts) for pair in pairs for question, laid_out in pair]


def _fit_statistics(head: FrozenHead, cache: StateCache, prompts: Sequence[Prompt]) -> None:
    """T5's dimensions differ in scale almost tenfold, so each is standardised, by prompts from all over the bank."""
    count, sums = 0, torch.zeros(2, len(head.mean), dtype=torch.float64)
    for prompt in prompts[:: max(len(prompts) // PROMPTS_FOR_STATISTICS, 1)]:
        states = cache.load(prompt).double()
        count += len(states)
        sums += torch.stack([states.sum(0), states.square().sum(0)])
    mean, square = sums / count
    head.mean, head.deviation = mean.float(), (square - mean**2).clamp(min=1e-10).sqrt().float()
