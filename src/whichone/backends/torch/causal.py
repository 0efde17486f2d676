"""A causal language model with a chat template."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from whichone.backends.backend import Backend
from whichone.backends.tokenizer import as_plain_text, common_start
from whichone.core.schema import InputError
from whichone.networks.pretrained import Pretrained
from whichone.networks.stock import load_network, loading


class Chat:
    def __init__(self, model: Pretrained, backend: Backend) -> None:
        with loading(model) as transformers:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder)
        if not self.tokenizer.chat_template:
            remedy = "Choose an instruction-tuned one, such as google/flan-t5-base."
            raise InputError("is not an encoder-decoder model, and has no chat template", remedy, model.name)
        self._plain = as_plain_text(self.tokenizer.backend_tokenizer)
        dtype = torch.bfloat16 if backend.precision == "bf16" else torch.float32
        self.network = load_network("AutoModelForCausalLM", model, dtype).to(backend.device)

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def conversation(self, request: str, reply: str) -> list[int]:
        """The user's request, and the start of the model's reply."""
        turns = [{"role": "user", "content": self._plain(request)}]
        text = self.tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self.tokens(text + reply)

    @torch.inference_mode()
    def next_token(self, prompts: Sequence[Sequence[int]]) -> Iterator[np.ndarray]:
        """Each prompt's logits for its next token. What all the prompts begin with is read once."""

        def run(ids: Sequence[int], **memory: object) -> Any:
            return self.network(
                torch.tensor([ids], device=self.network.device), use_cache=True, logits_to_keep=1, **memory
            )

        shared = common_start([prompt[:-1] for prompt in prompts])
        name = "cache" if "cache" in inspect.signature(self.network.forward).parameters else "past_key_values"
        memory = run(shared)[name] if shared else None
        for prompt in prompts:
            yield run(prompt[len(shared) :], **{name: copy.deepcopy(memory)}).logits[0, -1].float().cpu().numpy()
