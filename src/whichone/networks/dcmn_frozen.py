"""DCMN as a small head on a frozen encoder that reads each question once, with all its options."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from whichone.networks.configs import FrozenConfig
from whichone.networks.dcmn import DCMNHead
from whichone.networks.inputs import Prompt
from whichone.networks.layers.masking import pad
from whichone.networks.layers.windows import combine_windows

WindowStates = tuple[Prompt, Tensor]  # A prompt and its states [tokens, encoder width].


class FrozenHead(nn.Module):
    """Standardises the encoder's states, projects them to the matching network's width, and matches."""

    mean: Tensor
    deviation: Tensor
    probe: Tensor

    def __init__(self, config: FrozenConfig, encoder_width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("deviation", torch.ones(encoder_width))
        self.register_buffer("probe", torch.zeros(encoder_width))  # See `readers.signature.probe`.
        self.project = nn.Linear(encoder_width, config.width)
        self.dcmn = DCMNHead(config.width, passage_question=False, **config.head())  # In one pass, that pair cancels.

    def forward(self, questions: Sequence[Sequence[WindowStates]]) -> Tensor:
        """Each question's windows -> scores [questions, most options]."""
        scores = []
        for windows in questions:  # One by one: lengths vary so much that padding them costs more than it saves.
            scores.append(combine_windows(torch.stack([self.window(*window) for window in windows])))
        padded, offered = pad(scores)
        return padded.masked_fill(~offered, -torch.inf)

    def window(self, prompt: Prompt, states: Tensor) -> Tensor:
        """[tokens, encoder width] -> [options]"""
        projected = self.project((states.to(self.mean) - self.mean) / self.deviation)

        texts = ([prompt.passage], [prompt.question], prompt.options)
        scores: Tensor = self.dcmn(*(each[None] for text in texts for each in pad([projected[part] for part in text])))
        return scores[0]
