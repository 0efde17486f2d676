"""DCMN as a small head on a frozen encoder that reads each question once, with all its options."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from whichone.networks.configs import FrozenConfig
from whichone.networks.dcmn import DCMN, Span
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
        self.dcmn = DCMN(config, passage_question=False)  # In one pass that pair is the same for every option.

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

        def span(*parts: slice) -> Span:
            return Span.of([projected[part] for part in parts])

        options = span(*prompt.options)
        scores: Tensor = self.dcmn(span(prompt.passage), span(prompt.question), options, options.mask.any(-1))
        return scores[0]
