"""Loading networks and tokenizers with transformers, which takes seconds to import and so is imported late."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from whichone.layers.pretrained import Pretrained

T5_FAMILY = ("t5", "mt5")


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


def load_tokenizer(model: Pretrained) -> Tokenizer:
    """The model's tokenizer, set never to cut or pad."""
    try:
        tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
    except Exception:  # No such file, in older models: transformers can build it from their vocabulary.
        with loading(model) as transformers:
            tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def input_embeddings(model: Pretrained) -> Tensor:
    """-> [the tokenizer's vocabulary, width]"""
    weight: Tensor = load_network("AutoModel", model).get_input_embeddings().weight
    return weight


def as_plain_text(tokenizer: Tokenizer) -> Callable[[str], str]:
    """A user's "</s>" is text, not the end of the sequence. The function returned puts a space inside it."""
    special = [token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special]
    pattern = re.compile("|".join(map(re.escape, special)) or "(?!)")
    return lambda text: pattern.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)
