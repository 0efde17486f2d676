"""Fine-tuning an encoder together with DCMN's matching network."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from torch import Tensor, nn

from whichone.backends.hub import locate
from whichone.core.schema import InputError, Passage
from whichone.networks.configs import TunedConfig
from whichone.networks.dcmn_tuned import DCMNForMultipleChoice
from whichone.networks.inputs import Window
from whichone.networks.layers.dropout import Dropout
from whichone.networks.stock import loading
from whichone.readers.model_folder import CONFIG
from whichone.readers.tuned_layouts import TunedLayout
from whichone.readers.tuned_models import current_name, open_tuned
from whichone.training.task import Example, Job, Task


def tuned_task(config: TunedConfig, job: Job) -> Task:
    if job.start is not None:
        model, network = open_tuned(job.start, config)
    else:
        model = locate(config.encoder, "--set encoder=FOLDER")
        if not job.resuming:
            config.check_reads_passage()
        with loading(model):
            network = DCMNForMultipleChoice.with_settings(model.folder, config)
    layout = TunedLayout.of(model, config)
    _prepare(network, config, model.name)

    def examples(bank: Sequence[Passage]) -> list[Example]:
        """What is too long is refused now, and not hours from now."""
        asked = (pair for passage in bank for pair in zip(passage.questions, layout(passage), strict=True))
        return [Example([question], laid_out.windows, laid_out.longest) for question, laid_out in asked]

    def score(network: nn.Module, questions: Sequence[Sequence[Window]]) -> Tensor:
        logits: Tensor = network(**layout.padded(questions)).logits
        return logits

    named = [model.folder / name for name in ("tokenizer_config.json", "special_tokens_map.json")]
    files = {file.name: file.read_text(encoding="utf-8") for file in named if file.exists()}
    files["tokenizer.json"] = layout.tokenise.tokenizer.to_str()
    files[CONFIG] = json.dumps(network.config.to_diff_dict())
    return Task(
        network,
        config,
        examples(job.train),
        sorted(examples(job.dev), key=lambda example: example.length),
        score,
        notes=[f"The weights include a fine-tuned copy of {model.short_name}, whose terms apply too."],
        transformers_files=files,
        finish=partial(_merge_lora, network.stack),
        bf16_on_cpu=True,
        current_name=partial(current_name, network),
    )


def _prepare(network: DCMNForMultipleChoice, config: TunedConfig, name: str) -> None:
    stack = network.stack
    stack.get_input_embeddings().requires_grad_(config.tune_embeddings)
    for place, module in list(stack.named_modules()):
        if type(module) is nn.Dropout:
            stack.set_submodule(place, Dropout(module.p))
    if config.gradient_checkpointing:
        enable = getattr(stack, "activation_checkpointing_enable", None)  # Its name in later transformers.
        try:
            (enable or stack.gradient_checkpointing_enable)({"use_reentrant": False})
        except ValueError as error:
            raise InputError("has no gradient checkpointing", "Set gradient_checkpointing=false.", name) from error
    if config.lora_rank:
        _add_lora(stack, config.lora_rank)


def _add_lora(stack: Any, rank: int) -> None:
    """Freeze the encoder, and learn a low-rank change to each of its linear layers."""
    try:
        from peft import LoraConfig, inject_adapter_in_model
    except ImportError as error:
        raise InputError("lora_rank needs the peft library", "Install it: pip install peft") from error
    linear = [name for name, module in stack.named_modules() if isinstance(module, nn.Linear)]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=linear), stack)


def _merge_lora(stack: Any) -> None:
    """Fold the changes into the layers, so that the saved model needs no peft."""
    for name, module in list(stack.named_modules()):
        if hasattr(module, "base_layer"):
            module.merge()
            stack.set_submodule(name, module.base_layer)
