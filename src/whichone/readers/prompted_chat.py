"""A causal instruction-tuned model's own scores for the option letters. It has no weights of ours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from whichone.backends.backend import Backend
from whichone.backends.tokenizer import common_start
from whichone.backends.torch.causal import Chat
from whichone.core.schema import LETTERS, MOST_OPTIONS, InputError, Passage, Question
from whichone.networks.pretrained import Pretrained
from whichone.readers.scorer import Scorer, Scores

REPLY = "Answer:"  # The reply is begun for the model, so that its next word is the letter.


def request(passage: str, question: Question) -> str:
    """The passage comes first, so that all its questions begin alike."""
    options = "\n".join(f"({letter}) {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    asked = f"Question: {question.text}\nOptions:\n{options}"
    return f"Read the article and answer the question.\n\nArticle: {passage}\n\n{asked}"


class PromptedChat(Scorer):
    def __init__(self, model: Pretrained, backend: Backend) -> None:
        self.model, self.chat = model, Chat(model, backend)
        self.fingerprint, self.backend = f"chat {model.fingerprint} {backend.precision}", str(backend)
        replies = [self.chat.tokens(f"{REPLY} ({letter}") for letter in LETTERS[:MOST_OPTIONS]]
        before = common_start(replies)
        self.opening = before[len(self.chat.tokens(REPLY)) :]
        self.letters = [reply[len(before)] for reply in replies if len(reply) > len(before)]
        if len(set(self.letters)) < MOST_OPTIONS:
            raise InputError("its vocabulary cannot tell the option letters apart", "Choose another model.", model.name)

    def _prompt(self, passage: Passage, question: Question) -> list[int]:
        ids = self.chat.conversation(request(passage.text, question), REPLY) + self.opening
        if (limit := self.model.longest_input) is not None and len(ids) > limit:
            cause = f"with its passage it is {len(ids):,} tokens long, and {self.model.name} reads {limit:,}"
            raise InputError(cause, "Split the passage, or choose a model with a longer context.", question.source)
        return ids

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            for question in passage.questions:
                self._prompt(passage, question)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        for passage in bank:
            prompts = [self._prompt(passage, question) for question in passage.questions]
            for question, logits in zip(passage.questions, self.chat.next_token(prompts), strict=True):
                yield Scores(logits[self.letters[: len(question.options)]].tolist())
