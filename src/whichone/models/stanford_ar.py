"""The Stanford Attentive Reader (Chen, Bolton and Manning 2016), as Lai et al. 2017 adapted it to RACE."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from whichone.layers.masking import groups, pad
from whichone.layers.recurrent import BiGRU
from whichone.layers.words import Indexed, Texts, WordConfig, WordNetwork


def final_states(texts: Sequence[Tensor]) -> Tensor:
    """Where each direction ends: at the last token going forwards, and at the first going backwards."""
    hidden = texts[0].shape[-1] // 2
    return torch.stack([torch.cat([states[-1, :hidden], states[0, hidden:]]) for states in texts])


class StanfordAR(WordNetwork):
    def __init__(self, config: WordConfig, words: int) -> None:
        super().__init__(config, words)
        self.passage_gru = BiGRU(config.embedding_size, config.hidden)
        self.question_gru = BiGRU(config.embedding_size, config.hidden)
        self.option_gru = BiGRU(config.embedding_size, config.hidden)
        self.w_attend = nn.Linear(2 * config.hidden, 2 * config.hidden, bias=False)
        self.w_score = nn.Linear(2 * config.hidden, 2 * config.hidden, bias=False)

    def passage_for(self, passage: Tensor, questions: Sequence[Tensor]) -> Tensor:
        """The passage's states as each question sees them, [questions, tokens, width]. Here, all see the same."""
        return passage.expand(len(questions), -1, -1)

    def attend(self, passages: Sequence[Indexed]) -> tuple[Tensor, None]:
        whole = Texts.join([Texts(p.sentences.ids, [len(p.sentences.ids)]) for p in passages])
        read = self.read(self.passage_gru, whole)
        asked = self.read(self.question_gru, Texts.join([p.questions for p in passages]))
        options = final_states(self.read(self.option_gru, Texts.join([p.options for p in passages])))

        summaries = []
        for passage, questions in zip(read, groups(asked, (len(p.offered) for p in passages)), strict=True):
            states = self.passage_for(passage, questions)
            attention = torch.einsum("qw,qtw->qt", self.w_attend(final_states(questions)), states).softmax(-1)
            summaries.append(torch.einsum("qt,qtw->qw", attention, states))

        padded, offered = pad(options.split([count for p in passages for count in p.offered]))
        scores = torch.einsum("qw,qow->qo", self.w_score(torch.cat(summaries)), padded)
        return scores.float().masked_fill(~offered, -torch.inf), None
