"""One training run, from its settings to its model folder."""

from __future__ import annotations

import contextlib
import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from whichone.backends.hardware import Hardware
from whichone.backends.torch.device import denormals_as_zero
from whichone.backends.torch.weights import arrays_of
from whichone.core import metrics
from whichone.core.files import write_text
from whichone.core.schema import InputError
from whichone.networks.configs import TRANSFORMERS_VERSION
from whichone.readers import model_folder
from whichone.readers.loading import find_folder
from whichone.readers.model_folder import Header, Saved
from whichone.readers.table import ARCHITECTURES
from whichone.report import plots
from whichone.training import card, config, data
from whichone.training.config import Settings
from whichone.training.loop import Trainer, keys_of
from whichone.training.run_folder import CHECKPOINT, CURVE, SETTINGS, RunFolder, State
from whichone.training.task import Job, Task
from whichone.training.vectors import check_vectors

log = logging.getLogger(__name__)

CONFIGS = {name: architecture.load("config") for name, architecture in ARCHITECTURES.items() if architecture.task}
FREE_ON_RESUME = {"epochs", "patience", "stuck_steps", "save_seconds", "accumulation", "gradient_checkpointing"}
FREE_WITH_INIT = {
    "dropout",
    "tune_vectors",
    "tune_embeddings",
    "encoder",
    "window",
    "int8",
    "max_length",
    "lora_rank",
    "gradient_checkpointing",
}


@denormals_as_zero()
def run(
    preset: str,
    train: data.Data,
    dev: data.Data | None,
    output: Path,
    changes: Mapping[str, Any],
    init: str | os.PathLike[str] | None,
    resume: bool,
    hardware: Hardware,
) -> None:
    """With the precision left on auto, the loop mixes in bf16 where the device has it and the model gains by it."""
    backend = hardware.for_network("training")
    device = torch.device(backend.device)
    folder = RunFolder(output)
    start = None if init is None else model_folder.read(find_folder(init))
    settings = settings_for(preset, changes, start, folder if folder.check(resume) else None)
    loop = settings.loop
    if start is None and not (output / CHECKPOINT).exists():
        check_vectors(settings.network)  # Before minutes go into reading and counting words.
    train_bank, dev_bank = data.split(train, dev, loop)

    spare_weights = DistributedDataParallelKwargs(find_unused_parameters=True)  # Some encoders have a few.
    # The loop sets the precision. Left to itself, accelerate would lay that of the user's config file over it.
    accelerator = Accelerator(cpu=device.type == "cpu", mixed_precision="no", kwargs_handlers=[spare_weights])
    if accelerator.num_processes > 1:
        device = accelerator.device
        hardware = replace(hardware, device=str(device) if device.type == "cuda" else device.type)
        log.info("Training on %d processes.", accelerator.num_processes)
    accelerator.wait_for_everyone()  # Every process has checked the folder before the first writes to it.
    with folder.held() if accelerator.is_main_process else contextlib.nullcontext():
        questions = data.fingerprint(train_bank, dev_bank)
        state, tensors = folder.load() or (State(questions, vocabulary=start.vocabulary if start else None), {})
        if state.data != questions:
            remedy = "Resume with the same --train and --dev, or start a new run with --init."
            raise InputError("this run was trained on other questions", remedy, str(output))
        if tensors:
            log.info("Resuming at step %s.", f"{state.step:,}")

        torch.manual_seed(loop.seed)
        job = Job(train_bank, dev_bank, settings.model, hardware, accelerator, start, bool(tensors), state.vocabulary)
        task: Task = ARCHITECTURES[settings.model].load("task")(settings.network, job)
        bf16 = backend.precision == "bf16" and (
            hardware.precision == "bf16" or device.type == "cuda" or task.bf16_on_cpu
        )
        trainer = Trainer(task, loop, accelerator, device, state, bf16)
        if tensors:
            try:
                trainer.restore(tensors)
            except (RuntimeError, KeyError) as error:
                raise model_folder.damaged(output / CHECKPOINT, error) from error
        else:
            state.vocabulary = task.vocabulary
            state.notes = [
                *task.notes,
                *(
                    [f"It started from the weights of `{data.describe(init)[0]}`, whose terms apply too."]
                    if init
                    else []
                ),
            ]
        if accelerator.is_main_process:
            write_text(output / SETTINGS, settings.toml())
            trainer.save(folder)  # From here on, --resume needs neither --init nor the word vectors.
        trainer.run(folder)

        temperature = metrics.fit_temperature(trainer.dev_scores().numpy(), keys_of(task.dev).numpy())
        if accelerator.is_main_process:
            header = Header(
                format_version=TRANSFORMERS_VERSION if task.transformers_files else model_folder.PLAIN_VERSION,
                model=settings.model,
                settings=task.config.model_dump(mode="json"),
                temperature=temperature,
            )
            trained_on = card.describe_bank(data.describe(train), train_bank)
            chosen_on = card.describe_bank(data.describe(train if dev is None else dev), dev_bank)
            text = card.model_card(settings, state, trained_on, chosen_on, temperature)
            task.finish()
            model_folder.write(
                Saved(output, header, arrays_of(task.network), task.vocabulary), text, task.transformers_files
            )
            folder.write_metrics(state)
            plots.learning_curve(state.history, output / CURVE)
        best = state.best
        log.info(
            "Kept epoch %g: %.1f%% on dev, temperature %.2f.", best["epoch"], 100 * best["dev_accuracy"], temperature
        )
    accelerator.wait_for_everyone()


def settings_for(preset: str, changes: Mapping[str, Any], start: Saved | None, resumed: RunFolder | None) -> Settings:
    """A model to go on from fixes the network's shape, and a run that is resumed fixes nearly everything."""
    values, own = config.read_preset(preset)
    asked = {
        key: os.fspath(value) if isinstance(value, os.PathLike) else value
        for key, value in (own | dict(changes)).items()
    }
    if resumed is not None:
        fixed = config.read_toml(resumed.path / SETTINGS)
        values = {"model": values["model"]}  # A setting that is newer than the run takes its neutral default.
        free, owner, remedy = FREE_ON_RESUME, "the run", "Resume it unchanged, or give -o a new folder."
    elif start is not None:
        fixed = {"model": start.header.model, **start.header.settings}
        fixed.pop("frozen_epochs", None)  # Its frozen start is over.
        newer = CONFIGS[values["model"]].model_fields.keys() - fixed.keys()  # The model knows nothing of these.
        values = {key: value for key, value in values.items() if key not in newer}
        free, owner, remedy = FREE_WITH_INIT, "the model to go on from", "Leave that as it is, or train without --init."
    else:
        return config.resolve(values | asked, CONFIGS, preset)

    if fixed.get("model") != values["model"]:
        raise InputError(f"{owner} is {fixed.get('model')}, not {values['model']}", "Use its preset.", preset)
    before = config.resolve(values | fixed, CONFIGS, preset).flat()
    settings = config.resolve(values | fixed | asked, CONFIGS, preset)
    for key, value in settings.flat().items():
        if (resumed or key in fixed) and key not in free and value != before[key]:
            raise InputError(f"{owner} has {key} = {before[key]!r}, not {value!r}", remedy, preset)
    return settings
