"""Loading networks and tokenizers with transformers, which takes seconds to import and so is imported late."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from whichone.core.schema import InputError
from whichone.networks.inputs import Prompt
from whichone.networks.layers.masking import pad
from whichone.networks.pretrained import Pretrained


@contextmanager
def loading(model: Pretrained) -> Iterator[Any]:
    """Yield transformers with its load reports silenced, and turn its many errors into one."""
    import transformers
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield transformers
    except InputError:
        raise
    except Exception as error:
        raise model.damaged(error) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def load_network(auto_class: str, model: Pretrained, dtype: torch.dtype = torch.float32) -> Any:
    with loading(model) as transformers:
        network, report = getattr(transformers, auto_class).from_pretrained(
            model.folder, dtype=dtype, output_loading_info=True
        )
        # transformers fills missing weights with noise. Only the pooler, which we never run, may be absent.
        if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
            raise ValueError(f"its weights lack {missing[0]}")
    return network.eval().requires_grad_(False)


def built_tokenizer(model: Pretrained) -> Tokenizer:
    """For an older model, which has a vocabulary and no tokenizer.json."""
    with loading(model) as transformers:
        tokenizer: Tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder).backend_tokenizer
    return tokenizer


def input_embeddings(model: Pretrained) -> Tensor:
    """-> [the tokenizer's vocabulary, width]"""
    weight: Tensor = load_network("AutoModel", model).get_input_embeddings().weight
    return weight


class StockEncoder(nn.Module):
    """Any frozen encoder but T5, as transformers runs it. It gives the chosen `layers` (from 1) side by side."""

    def __init__(self, model: Pretrained, layers: Sequence[int]) -> None:
        super().__init__()
        self.layers, self.padding = tuple(layers), model.config.get("pad_token_id") or 0
        network = load_network("AutoModel", model)
        self.stack = network.get_encoder() if network.config.is_encoder_decoder else network

    def forward(self, prompts: Sequence[Prompt], watch: bool) -> list[tuple[Tensor, None]]:
        """As `T5Encoder`, but its attention is never watched."""
        ids, mask = pad([torch.tensor(prompt.ids, device=self.stack.device) for prompt in prompts])
        done = self.stack(ids.masked_fill(~mask, self.padding), attention_mask=mask.long(), output_hidden_states=True)
        states = torch.cat([done.hidden_states[layer] for layer in self.layers], -1).float()
        return [(own[: len(prompt.ids)], None) for own, prompt in zip(states, prompts, strict=True)]


@torch.no_grad()
def decode(network: Any, states: Tensor, mask: Tensor, written: Sequence[int]) -> Tensor:
    """An encoder-decoder model's logits before and after each of `written`: [batch, len(written) + 1, vocabulary]."""
    from transformers.modeling_outputs import BaseModelOutput

    start = network.generation_config.decoder_start_token_id or 0
    ids = torch.tensor([[start, *written]] * len(states), device=states.device)
    encoded = BaseModelOutput(last_hidden_state=states)
    done = network(encoder_outputs=encoded, attention_mask=mask.long(), decoder_input_ids=ids, use_cache=False)
    logits: Tensor = done.logits.float()
    return logits
