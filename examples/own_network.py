"""Train a network of your own around DCMN's matching head, make it a reader, and test it against HAF.

python examples/own_network.py examples/quiz.jsonl
"""

import sys
import zlib

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

import whichone
from whichone.nn import DCMNHead

WORDS, WIDTH = 5000, 32


class WordMatcher(nn.Module):
    """The encoder is only a table of word vectors. Put any other in its place."""

    def __init__(self) -> None:
        super().__init__()
        self.vectors = nn.Embedding(WORDS, WIDTH)
        self.head = DCMNHead(WIDTH, passage_question=False)

    def encode(self, texts: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """-> states [1, texts, words, WIDTH], and their mask"""
        numbers = [[1 + zlib.crc32(word.encode()) % (WORDS - 1) for word in text.lower().split()] for text in texts]
        ids = pad_sequence([torch.tensor(each, dtype=torch.int64) for each in numbers], batch_first=True)[None]
        return self.vectors(ids), ids > 0

    def forward(self, passage: str, question: str, options: list[str]) -> torch.Tensor:
        return self.head(*self.encode([passage]), *self.encode([question]), *self.encode(options))[0]


torch.manual_seed(0)
bank, network = whichone.read(sys.argv[1]), WordMatcher()
optimiser = torch.optim.AdamW(network.parameters(), lr=0.01)
for _ in range(20):
    for passage in bank:
        for question in passage.questions:
            scores = network(passage.text, question.text, question.options)
            nn.functional.cross_entropy(scores, torch.tensor(question.key_index)).backward()
        optimiser.step()
        optimiser.zero_grad()

network.eval().requires_grad_(False)
reader = whichone.Reader.from_function(lambda *texts: network(*texts).softmax(-1), "word-matcher")
mine, haf = (whichone.evaluate(each, bank) for each in (reader, whichone.load("haf")))
print(
    f"{mine.correct} of the {mine.total} training questions are right; against HAF, p = {mine.against(haf).p_value:.2f}"
)
