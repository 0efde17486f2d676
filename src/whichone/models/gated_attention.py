"""The Gated-Attention Reader (Dhingra et al. 2017) with one hop, as Lai et al. 2017 adapted it to RACE."""

from __future__ import annotations

from collections.abc import Sequence

from torch import Tensor

from whichone.layers.masking import masked_softmax, pad_joined
from whichone.models.stanford_ar import StanfordAR


class GatedAttention(StanfordAR):
    """Stanford AR, after each passage state is gated by the question words that it attends to."""

    def passage_for(self, passage: Tensor, questions: Tensor, lengths: Sequence[int]) -> Tensor:
        words, mask = pad_joined(questions, lengths)
        attention = masked_softmax(passage @ words.mT, mask[:, None, :], -1)  # [questions, tokens, question words]
        return passage * (attention @ words)
