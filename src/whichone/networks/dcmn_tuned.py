"""DCMN as published, as a transformers model: the encoder is fine-tuned together with the matching network."""

from __future__ import annotations

import inspect
import os
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoModelForTextEncoding, PreTrainedModel
from transformers.modeling_outputs import MultipleChoiceModelOutput

from whichone.core.schema import InputError
from whichone.networks.configs import CONFIG_KEY, TRANSFORMERS_VERSION, TunedConfig
from whichone.networks.dcmn import DCMNHead, Encoded
from whichone.networks.dcmn_batches import LENGTH_STEP, rounded_up
from whichone.networks.layers.ragged import beside, take
from whichone.networks.layers.windows import combine_windows
from whichone.networks.pretrained import longest_input

SHORT_STEP = 8  # `LENGTH_STEP`, for questions and options.


class DCMNForMultipleChoice(PreTrainedModel):  # type: ignore[misc]
    """Make one with `from_encoder`, or open one with `from_pretrained`. `DCMNCollator` makes its batches.

    Like `BertForMultipleChoice`, it has its encoder's config and keeps the encoder under that model's own prefix, so
    `AutoModel.from_pretrained` opens the encoder from the same folder. `config.whichone` holds DCMN's settings.
    """

    config_class = AutoConfig
    supports_gradient_checkpointing = True
    _supports_sdpa = _supports_flash_attn = _supports_flex_attn = True  # The encoder's class decides.

    def __init__(self, config: Any, pretrained: Any = None) -> None:
        if not hasattr(config, CONFIG_KEY):
            remedy = "Start from an encoder with DCMNForMultipleChoice.from_encoder(NAME)."
            raise InputError("holds no DCMN", remedy, config.name_or_path)
        network = _auto_class(config).from_config(config) if pretrained is None else pretrained
        super().__init__(config)
        self.base_model_prefix = network.base_model_prefix
        if _auto_class(config) is not AutoModel or config.is_encoder_decoder:
            network = nn.ModuleDict({"encoder": network.get_encoder()})
        elif hasattr(network, "pooler"):
            network.pooler = None
        self.add_module(self.base_model_prefix, network)
        takes_segments = "token_type_ids" in inspect.signature(self.stack.forward).parameters
        self.segments = takes_segments and getattr(config, "type_vocab_size", 2) > 1

        settings = self.settings
        # Only where each option has its own sequence does the passage-question pair differ between options.
        self.dcmn = DCMNHead(config.hidden_size, passage_question=settings.layout == "per-option", **settings.head())
        self.post_init()

    @classmethod
    def from_encoder(cls, name: str | os.PathLike[str], **settings: Any) -> DCMNForMultipleChoice:
        """A pretrained encoder, by its hub name or folder, under a new matching network.

        `settings` are those of docs/training.md, such as `matching="none"` or `dropout=0.1`.
        """
        config = AutoConfig.from_pretrained(name)
        defaults = {"encoder": os.fspath(name), "max_length": min(longest_input(config.to_dict()) or 512, 512)}
        chosen = TunedConfig.model_validate(defaults | {"start_as_dot_product": True} | settings)
        chosen.check_reads_passage()
        return cls.with_settings(name, chosen)

    @classmethod
    def with_settings(cls, name: str | os.PathLike[str], chosen: TunedConfig) -> DCMNForMultipleChoice:
        """`from_encoder` with no defaults and no refusal, for a run whose settings are stored."""
        config = AutoConfig.from_pretrained(name)
        configure(config, chosen)
        network, report = _auto_class(config).from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True
        )
        # transformers fills missing weights with noise. Only the pooler, which we never run, may be absent.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise InputError(f"its weights lack {missing[0]}", "Check that the model is whole.", os.fspath(name))
        model: DCMNForMultipleChoice = cls(network.config, network).train()
        model.stack.get_input_embeddings().requires_grad_(chosen.tune_embeddings)
        return model

    @property
    def settings(self) -> TunedConfig:
        return TunedConfig.model_validate(getattr(self.config, CONFIG_KEY)["settings"])

    @property
    def stack(self) -> Any:
        """The encoder. Of an encoder-decoder model, no more is kept."""
        network = getattr(self, self.base_model_prefix)
        return network["encoder"] if isinstance(network, nn.ModuleDict) else network

    def init_weights(self) -> None:
        """The encoder and the matching network have each set their own."""

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:
        """As for any transformers model, but a missing weight is an error, and is not filled with noise."""
        wants_report = kwargs.pop("output_loading_info", False)
        model, report = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"its weights lack {missing[0]}", "Copy it again, or train it again.", os.fspath(name))
        return (model, report) if wants_report else model

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        passage: Tensor,
        question: Tensor,
        options: Tensor,
        summaries: Tensor,
        labels: Tensor | None = None,
        output_attentions: bool = False,
    ) -> Any:
        """-> `logits` [questions, options], minus infinity where there is no such option, and with `labels`, `loss`.

        `dcmn_batches.padded` describes the inputs, which may stay on the CPU. Three of them are named as a row's
        columns are, because `Trainer` drops every column that `forward` does not name.

        With `output_attentions`, `attentions[0]` is each option's attention over the passage in Eq. 1, as
        [all the questions' windows, options, tokens]. Only bidirectional matching has it.
        """
        states, starts = self._encode(input_ids, attention_mask, token_type_ids)
        offered = options.cpu().numpy()[..., 0] >= 0  # [questions, windows, options]
        asked, window = np.nonzero(offered[..., 0])

        def part(spans: Tensor, step: int) -> tuple[Tensor, Tensor]:
            sequence, start, stop = np.moveaxis(spans.cpu().numpy()[asked, window], -1, 0)
            longest = rounded_up(max((stop - start).max(), 1), step)
            return take(states, starts[asked[:, None], sequence] + start, stop - start, longest)

        if self.dcmn.match is None:
            texts = part(summaries, 1) * 3
        else:
            texts = (*part(passage, LENGTH_STEP), *part(question, SHORT_STEP), *part(options, SHORT_STEP))
        scores = self.dcmn(*texts, beside(offered[asked, window], states))
        by_window = scores.new_full(offered.shape, -torch.inf).flatten(0, 1)
        by_window = by_window.index_copy(0, beside(asked * offered.shape[1] + window, states), scores)
        logits = combine_windows(by_window.view(offered.shape))
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels.to(logits.device))
        attentions = None
        if output_attentions and self.dcmn.match is not None and self.dcmn.match.both_ways:
            attentions = (self.dcmn.match.attention(Encoded.of(*texts[:2]), Encoded.of(*texts[4:])),)
        return MultipleChoiceModelOutput(loss=loss, logits=logits, attentions=attentions)

    def _encode(self, ids: Tensor, mask: Tensor, segments: Tensor) -> tuple[Tensor, np.ndarray]:
        """-> every sequence's states end to end [rows, width], and where each starts [questions, sequences]

        Sequences of about one length are run together. Padding is always on the right. XLNet's tokenizer pads on the
        left only so that the class token is found last; its positions are relative, so the side changes nothing.
        """
        inputs = {"input_ids": ids, "attention_mask": mask} | ({"token_type_ids": segments} if self.segments else {})
        arrays = {name: tensor.cpu().numpy().reshape(-1, ids.shape[-1]) for name, tensor in inputs.items()}
        lengths = arrays["attention_mask"].sum(-1)
        left, starts, rows = lengths > 0, np.zeros_like(lengths), list[Tensor]()
        while left.any():
            width = min(rounded_up(lengths[left].max(), LENGTH_STEP), ids.shape[-1])
            group = left & (4 * lengths >= 3 * lengths[left].max() - 2 * LENGTH_STEP)
            left &= ~group
            starts[group] = sum(map(len, rows)) + width * np.arange(group.sum())
            batch = {name: beside(array[group, :width], self.dcmn.v.weight) for name, array in arrays.items()}
            rows.append(self.stack(**batch).last_hidden_state.flatten(0, 1))
        return torch.cat(rows), starts.reshape(ids.shape[:2])


def configure(config: Any, settings: TunedConfig) -> None:
    """Make an encoder's config that of a DCMN. What is added is a model folder's header."""
    header = {"format_version": TRANSFORMERS_VERSION, "model": "dcmn", "settings": settings.model_dump(mode="json")}
    setattr(config, CONFIG_KEY, header)
    config.architectures = [DCMNForMultipleChoice.__name__]
    for name in ("attention_probs_dropout_prob", "attention_dropout"):
        if not settings.attention_dropout and hasattr(config, name):
            setattr(config, name, 0.0)


def _auto_class(config: Any) -> Any:
    return AutoModelForTextEncoding if config.model_type in ("t5", "mt5") else AutoModel
