"""The Gated-Attention Reader (Dhingra et al. 2017) with one hop, as Lai et al. 2017 adapted it to RACE."""

from __future__ import annotations

from torch import Tensor

from whichone.networks.layers.masking import masked_softmax
from whichone.networks.stanford_ar import StanfordAR


class GatedAttention(StanfordAR):
    """Stanford AR, after each passage state is gated by the question words that it attends to."""

    def summarise(self, passage: Tensor, mask: Tensor, query: Tensor, words: Tensor, words_mask: Tensor) -> Tensor:
        gate = masked_softmax(passage @ words.mT, words_mask[:, None], -1) @ words
        return super().summarise(passage * gate, mask, query, words, words_mask)
