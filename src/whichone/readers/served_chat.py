"""`chat:MODEL`: a served model's probabilities for the option letters, where its reply gives one as the answer."""

from __future__ import annotations

import contextlib
import itertools
import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.pool import AsyncResult, ThreadPool

from whichone.backends.chat import LONG_REPLY, SHORT_REPLY, ChatServer, Rejected, Reply, ReplyToken
from whichone.core.schema import LETTERS, InputError, Passage, Question, ServerError
from whichone.readers.chat_replies import LETTER, stated_letter, whole_reply, without_thinking
from whichone.readers.load_context import LoadContext
from whichone.readers.scorer import Calibrated, Scorer, Scores

REQUESTS_AT_ONCE = 4
LEAST = 1e-12  # The probability of a letter when the listed tokens leave nothing over.
TEST_QUESTION = "Mina rows to the island.", Question("Who rows to the island?", ["Tom", "Mina"])
ONLY_A_LETTER = "the server gave an answer but no top_logprobs for it, so the 100% is not a confidence"

_AROUND_A_LETTER = " \t\n▁Ġ()[]*{}.:\"'`"  # With the two marks that tokenizers write for a space.


def served_chat(model: str, context: LoadContext) -> Calibrated:
    if not model:
        raise InputError("chat: names no model", "Write it as chat:MODEL, with the server's name for the model.")
    if context.url is None:
        remedy = "Add --url, such as --url http://localhost:8080/v1. In Python, that is load(..., url=...)."
        raise InputError(f"chat:{model} needs the address of its server", remedy)
    return Calibrated(ServedChat(ChatServer(context.url, model)))


def request(passage: str, question: Question, as_json: bool) -> str:
    """The passage comes first, so that a server can reuse its work on it."""
    options = "\n".join(f"{letter}. {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    article = f"Read the article and answer the question.\n\nArticle: {passage}\n\n" if passage.strip() else ""
    asked = question.text if question.text.strip() else "Which option fits best?"
    form = ', as JSON with the one field "answer"' * as_json
    return f"{article}Question: {asked}\nOptions:\n{options}\n\nReply with the letter of the best option only{form}."


class ServedChat(Scorer):
    """A question of ours goes first, so that a wrong address, name or key shows before the user's text is sent."""

    def __init__(self, server: ChatServer) -> None:
        self.server, self._tokens = server, SHORT_REPLY
        first = server.settle_fields(lambda: self._reply(*TEST_QUESTION))
        if first.thinking and not without_thinking(first.text).strip():
            cause = f"{server.model} thinks before it answers, and had not finished after {LONG_REPLY:,} tokens"
            remedy = "Turn its thinking off on the server (llama-server: --reasoning off), or choose another model."
            raise InputError(cause, remedy)
        self.backend = f"chat server at {server.url}" + ", letters only" * (not _has_probabilities(first))
        # llama.cpp takes any name for the one model that it has, so its own name is the one that tells models apart.
        self.fingerprint = (
            f"{self.backend} {server.model} {first.model} {sorted(server.fields)} {self._prompt(*TEST_QUESTION)}"
        )

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        return _in_parallel(self._score, ((p.text, question) for p in bank for question in p.questions))

    def _prompt(self, passage: str, question: Question) -> str:
        return request(passage, question, "response_format" in self.server.fields)

    def _reply(self, passage: str, question: Question) -> Reply:
        """A model that runs out of tokens before its answer is asked again with more, and has more from then on."""
        prompt, letters, tokens = self._prompt(passage, question), LETTERS[: len(question.options)], self._tokens
        reply = self.server.reply(prompt, letters, tokens)
        text = without_thinking(reply.text)
        unfinished = reply.cut_off or (reply.thinking and not text.strip())
        if unfinished and tokens < LONG_REPLY and not stated_letter(text, question.options, cut_off=True):
            with contextlib.suppress(Rejected):  # The model's context has no room for so long a reply.
                reply = self.server.reply(prompt, letters, LONG_REPLY)
                self._tokens = LONG_REPLY
        return reply

    def _score(self, passage: str, question: Question) -> Scores:
        try:
            reply = self._reply(passage, question)
        except InputError as error:
            raise ServerError(error.cause, error.remedy, question.source) from None

        warnings, letters = [], LETTERS[: len(question.options)]
        words = len(self._prompt(passage, question).split())
        if reply.prompt_tokens and reply.prompt_tokens < words:  # Ollama cuts in silence.
            warnings.append(f"the server read {reply.prompt_tokens:,} tokens of {words:,} words: lengthen its context")
        text = "" if reply.refusal else without_thinking(reply.text)
        found = stated_letter(text, question.options, reply.cut_off)
        letter = found[0] if found else None if reply.cut_off else whole_reply(text, question.options)
        if letter is None:
            return Scores([0.0] * len(letters), (*warnings, self._why_unanswered(reply)), answered=False)
        token = token_of(found, reply.tokens) if found else None
        if (logits := _letter_logits(token, letters) if token else None) is None:
            logits = [0.0 if each == letter else -math.inf for each in letters]
            warnings.append(ONLY_A_LETTER)
        return Scores(logits, tuple(warnings))

    def _why_unanswered(self, reply: Reply) -> str:
        if reply.refusal:
            return f"the server refused the question ({self.server.quoted(reply.refusal)})"
        if reply.cut_off or not without_thinking(reply.text).strip():
            return "the reply ended before it gave an answer"
        return f"the reply {self.server.quoted(without_thinking(reply.text))} gives no option as its answer"


def _has_probabilities(reply: Reply) -> bool:
    return any(len(token.top_logprobs or ()) > 1 for token in reply.tokens)


def token_of(letter: re.Match[str], tokens: Sequence[ReplyToken]) -> ReplyToken | None:
    """The token that holds a letter of the reply. It is counted from the end, as the tokens may begin with thoughts."""
    texts = [re.sub("[▁Ġ]", " ", token.token).replace("Ċ", "\n") for token in tokens]
    later = [found[0] for found in LETTER.finditer(letter.string, letter.end())].count(letter[0])
    same = [found for found in LETTER.finditer("".join(texts)) if found[0] == letter[0]]
    if later >= len(same):
        return None
    ends = itertools.accumulate(map(len, texts))
    return next(token for token, end in zip(tokens, ends, strict=True) if end > same[-1 - later].start())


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
