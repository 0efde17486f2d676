"""DCMN's matching network: Zhang et al. 2019, "Dual Co-Matching Network for Multi-choice Reading Comprehension".

It takes the encoded passage, question and options, and gives a score for each option. Equation numbers are the
paper's. Where the paper is silent, docs/dcmn.md says what we chose.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from whichone.networks.configs import MatchingConfig
from whichone.networks.layers.masking import masked_mean, masked_softmax


class Encoded(NamedTuple):
    """A text's `states` [batch, options, tokens, width] and `mask` [batch, options, tokens].

    A text that all options share has 1 in place of `options`.
    """

    states: Tensor
    mask: Tensor

    @staticmethod
    def of(states: Tensor, mask: Tensor) -> Encoded:
        if states.dim() not in (3, 4) or states.shape[:-1] != mask.shape:
            shapes = "states are [batch, tokens, width] or [batch, options, tokens, width], and a mask lacks the width"
            raise ValueError(f"{shapes}; got {[*states.shape]} and {[*mask.shape]}")
        if not states.shape[-2]:  # A maximum needs one token, if only of padding.
            states, mask = nn.functional.pad(states, (0, 0, 0, 1)), nn.functional.pad(mask, (0, 1))
        return Encoded(states, mask.bool()) if states.dim() == 4 else Encoded(states[:, None], mask[:, None].bool())


class Match(nn.Module):
    """Equations 1 and 2: one vector for a pair of texts. Names follow the paper's passage-answer example."""

    def __init__(self, width: int, config: MatchingConfig) -> None:
        super().__init__()
        self.both_ways = config.matching == "bidirectional"
        self.gated = self.both_ways and config.fusion == "gate"
        self.output_width = 2 * width if self.both_ways and not self.gated else width
        self.w = nn.Linear(width, width, bias=False)
        # Either way, scores start near unit size, so the softmax is not saturated.
        if config.start_as_dot_product:
            self.w.weight.data = torch.eye(width) / width**0.5
        else:
            nn.init.normal_(self.w.weight, std=1 / width)
        self.w1 = nn.Linear(width, width, bias=False)
        if self.both_ways:
            self.w2 = nn.Linear(width, width, bias=False)
        if self.gated:
            self.w3 = nn.Linear(width, width, bias=False)
            self.w4 = nn.Linear(width, width)  # Its bias is the paper's b.

    def forward(self, p: Encoded, a: Encoded) -> Tensor:
        """-> [batch, options, output_width]. Give the longer text as `p`: every matrix is applied on `a`'s side."""
        scores, real = self._scores(p, a)

        # A padded row of G is zero, so its row of S is too, and a zero never wins a max over ReLUs. An empty text
        # therefore matches to the zero vector.
        s_p = torch.relu(masked_softmax(scores, real, -1) @ self.w1(a.states))  # Eq. 1: (G H^a) W1 = G (H^a W1)
        m_p = s_p.max(-2).values  # Eq. 2
        if not self.both_ways:
            return m_p

        s_a = torch.relu(self.w2(masked_softmax(scores, real, -2).mT @ p.states))  # Eq. 1, with its own softmax
        m_a = s_a.max(-2).values  # Eq. 2
        if not self.gated:
            return torch.cat([m_p, m_a], -1)

        gate = torch.sigmoid(self.w3(m_p) + self.w4(m_a))  # Eq. 2
        return gate * m_p + (1 - gate) * m_a  # Eq. 2

    def attention(self, p: Encoded, a: Encoded) -> Tensor:
        """Where `a`'s tokens look in `p`, on average -> [batch, options, p's tokens]"""
        return masked_mean(masked_softmax(*self._scores(p, a), -2).mT, a.mask)

    def _scores(self, p: Encoded, a: Encoded) -> tuple[Tensor, Tensor]:
        """-> [batch, options, p's tokens, a's tokens], and its mask"""
        return p.states @ self.w(a.states).mT, p.mask[..., :, None] & a.mask[..., None, :]  # Eq. 1: H^p W H^aT


class DCMNHead(nn.Module):
    """Equation 3: a score for each option from the three matched pairs, which share one `Match`.

    `width` is that of the encoder's states. `matching`, `fusion` and `question_answer` are the paper's ablations. With
    `matching="none"` the score is a linear one of each option's mean state, so those must have seen the passage.

    Where passage and question are encoded once for all options, their pair adds the same number to every score and
    cancels in the softmax. `passage_question=False` leaves it out.
    """

    def __init__(
        self,
        width: int,
        *,
        dropout: float = 0.3,
        matching: Literal["bidirectional", "unidirectional", "none"] = "bidirectional",
        fusion: Literal["gate", "concatenate"] = "gate",
        question_answer: bool = True,
        passage_question: bool = True,
        start_as_dot_product: bool = True,
    ) -> None:
        super().__init__()
        config = MatchingConfig(
            dropout=dropout, matching=matching, fusion=fusion, start_as_dot_product=start_as_dot_product
        )
        self.passage_question, self.question_answer = passage_question, question_answer
        self.match = None if matching == "none" else Match(width, config)
        pairs = 1 + passage_question + question_answer
        self.dropout = nn.Dropout(dropout)
        self.v = nn.Linear(width if self.match is None else pairs * self.match.output_width, 1, bias=False)

    def forward(
        self,
        passage: Tensor,
        passage_mask: Tensor,
        question: Tensor,
        question_mask: Tensor,
        options: Tensor,
        options_mask: Tensor,
        offered: Tensor | None = None,
    ) -> Tensor:
        """-> scores [batch, options], minus infinity where a question has no such option

        `options` is [batch, options, tokens, width]. `passage` and `question` are too, or [batch, tokens, width] if
        the options share them. Each mask is boolean or integer, and has its text's shape without the width. An option
        with no real token is no option, unless `offered` [batch, options] says that it is one.
        """
        if options.dim() != 4:
            raise ValueError(f"options are [batch, options, tokens, width]; got {[*options.shape]}")
        p, q = Encoded.of(passage, passage_mask), Encoded.of(question, question_mask)
        a = Encoded.of(options, options_mask)
        if self.match is None:
            c = masked_mean(*a)
        else:
            pairs = [self.match(p, a)]
            if self.passage_question:
                pairs.insert(0, self.match(p, q).expand_as(pairs[0]))
            if self.question_answer:
                pairs.append(self.match(q, a))
            c = torch.cat(pairs, -1)  # Eq. 3: C = [M^pq; M^pa; M^qa]
        scores: Tensor = self.v(self.dropout(c)).squeeze(-1)  # Eq. 3: V^T C
        return scores.float().masked_fill(~(a.mask.any(-1) if offered is None else offered.bool()), -torch.inf)
