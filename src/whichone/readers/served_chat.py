"""`chat:MODEL`: a served model's probabilities for the option letters, where its reply names one."""

from __future__ import annotations

import itertools
import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.pool import AsyncResult, ThreadPool

from whichone.backends.chat import ChatServer, Reply, ReplyToken
from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.readers.load_context import LoadContext
from whichone.readers.scorer import Calibrated, Scorer, Scores

REQUESTS_AT_ONCE = 4
LEAST = 1e-12  # The probability of a letter when the listed tokens leave nothing over.
TRIAL = "Mina rows to the island.", Question("Who rows to the island?", ["Tom", "Mina"])
ONLY_A_LETTER = "the server gave a letter but no top_logprobs, so the 100% is not a confidence"

# A capital that stands alone. "A" before a word is the article, unless the sentence is "A is right".
_LETTER = re.compile(r"(?<![\w'’])(?!A +(?!is\b|because\b)\w)[A-H](?![\w'’-])")
_AROUND_A_LETTER = " \t\n▁Ġ()[]*.:\"'`"  # With the two marks that tokenizers write for a space.


def served_chat(model: str, context: LoadContext) -> Calibrated:
    if not model:
        raise InputError("chat: names no model", "Write it as chat:MODEL, with the server's name for the model.")
    if context.url is None:
        remedy = "Add --url, such as --url http://localhost:8080/v1. In Python, that is load(..., url=...)."
        raise InputError(f"chat:{model} needs the address of its server", remedy)
    return Calibrated(ServedChat(ChatServer(context.url, model)))


def request(passage: str, question: Question) -> str:
    """The passage comes first, so that a server can reuse its work on it."""
    options = "\n".join(f"{letter}. {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    article = f"Read the article and answer the question.\n\nArticle: {passage}\n\n" if passage.strip() else ""
    asked = question.text if question.text.strip() else "Which option fits best?"
    return f"{article}Question: {asked}\nOptions:\n{options}\n\nReply with the letter of the best option only."


class ServedChat(Scorer):
    """A question of ours goes first, so that a wrong address, name or key shows before the user's text is sent."""

    def __init__(self, server: ChatServer) -> None:
        self.server = server
        trial = server.reply(request(*TRIAL))
        self._refuse_thinking(trial)
        self.backend = f"chat server at {server.url}" + ", letters only" * (not _has_probabilities(trial))
        # llama.cpp takes any name for the one model that it has, so its own name is the one that tells models apart.
        self.fingerprint = f"{self.backend} {server.model} {trial.model} {request(*TRIAL)}"

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        return _in_parallel(self._score, ((p.text, question) for p in bank for question in p.questions))

    def _score(self, passage: str, question: Question) -> Scores:
        prompt, letters = request(passage, question), LETTERS[: len(question.options)]
        try:
            reply = self.server.reply(prompt)
            self._refuse_thinking(reply)
        except InputError as error:
            raise InputError(error.cause, error.remedy, question.source) from None

        warnings = []
        if reply.prompt_tokens and reply.prompt_tokens < (words := len(prompt.split())):  # Ollama cuts in silence.
            warnings.append(f"the server read {reply.prompt_tokens:,} tokens of {words:,} words: lengthen its context")
        token = _token_with_the_letter(reply.tokens, letters)
        logits = _letter_logits(token, letters) if token else None
        if logits is None and (found := _first_letter(reply.text, letters)):
            logits = [0.0 if letter == found[0] else -math.inf for letter in letters]
            warnings.append(ONLY_A_LETTER)
        if logits is None:
            logits = _letter_logits(reply.tokens[0], letters) if reply.tokens else None
            outcome = "its first token's rivals were scored" if logits else "all options count as equal"
            warnings.append(f"the reply {self.server.quoted(reply.text)} names no option, so {outcome}")
        return Scores(logits or [0.0] * len(letters), tuple(warnings))

    def _refuse_thinking(self, reply: Reply) -> None:
        if reply.thinking:
            remedy = "Turn its thinking off on the server (llama-server: --reasoning off), or choose another model."
            raise InputError(f"{self.server.model} thinks before it answers, and only a letter is awaited", remedy)


def _has_probabilities(reply: Reply) -> bool:
    return any(len(token.top_logprobs or ()) > 1 for token in reply.tokens)


def _first_letter(text: str, letters: Sequence[str]) -> re.Match[str] | None:
    return next((found for found in _LETTER.finditer(text) if found[0] in letters), None)


def _token_with_the_letter(tokens: Sequence[ReplyToken], letters: Sequence[str]) -> ReplyToken | None:
    texts = [re.sub("[▁Ġ]", " ", token.token) for token in tokens]
    if found := _first_letter("".join(texts), letters):
        ends = itertools.accumulate(map(len, texts))
        return next(token for token, end in zip(tokens, ends, strict=True) if end > found.start())
    return None


def _letter_logits(token: ReplyToken, letters: Sequence[str]) -> list[float] | None:
    """A letter has the probability of all its spellings: "B", " B", "(B". None if the token's rivals say nothing."""
    rivals = [(each.token, math.exp(each.logprob)) for each in token.top_logprobs or () if each.logprob is not None]
    spelt = [[share for text, share in rivals if text.strip(_AROUND_A_LETTER) == letter] for letter in letters]
    if len(token.top_logprobs or ()) < 2 or not any(spelt):
        return None
    # A letter that is not listed is less likely than any token that is, and than all that they leave over.
    shares = [share for _, share in rivals]
    unlisted = min(*shares, 1 - sum(shares)) / len(letters)
    return [math.log(max(sum(own) if own else unlisted, LEAST)) for own in spelt]


def _in_parallel(score: Callable[[str, Question], Scores], asked: Iterable[tuple[str, Question]]) -> Iterator[Scores]:
    """In order, and only a few ahead of the caller, so that one who stops asking sends little more."""
    waiting: deque[AsyncResult[Scores]] = deque()
    with ThreadPool(REQUESTS_AT_ONCE) as pool:  # An executor's threads would hold up Ctrl+C until the server replied.
        for arguments in asked:
            waiting.append(pool.apply_async(score, arguments))
            if len(waiting) == 2 * REQUESTS_AT_ONCE:
                yield waiting.popleft().get()
        while waiting:
            yield waiting.popleft().get()
