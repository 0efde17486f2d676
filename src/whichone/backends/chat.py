"""A model behind an OpenAI-compatible server: a prompt in, the reply's tokens and their rivals out."""

from __future__ import annotations

import ipaddress
import logging
import os
import re
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx2
import tenacity
from pydantic import BaseModel, Field, ValidationError

from whichone.core.schema import InputError

log = logging.getLogger(__name__)

KEY = "WHICHONE_API_KEY"  # Not OPENAI_API_KEY, which would send a key that is meant for one server to any other.
TOP_LOGPROBS = 20  # The most that OpenAI's protocol allows.
SHORT_REPLY, LONG_REPLY = 32, 4096  # Tokens: for a letter in a few words, and for reasoning that ends in one.
CONNECT_SECONDS, REPLY_SECONDS, TRIES = 5.0, 300.0, 4
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
EXAMPLE = "such as http://localhost:8080/v1"

# The fields of a request that we can do without, each with the words by which a server's refusal names it. OpenAI's
# reasoning models refuse `max_tokens`, and most of them `temperature` and `logprobs`; its other models refuse
# `reasoning_effort`. Ollama reads only `max_tokens`, and its thinking models need `reasoning_effort: "none"`.
OPTIONAL_FIELDS = {
    "max_tokens": "max_tokens",
    "temperature": "temperature",
    "logprobs": "logprobs",
    "reasoning_effort": "reasoning|thinking",
    "response_format": "response_format|json_schema|structured output|grammar",
}


class Candidate(BaseModel):
    """A probability of 0 has no logarithm in JSON: llama.cpp writes null or a huge negative number, and vLLM -9999."""

    token: str
    logprob: float | None = Field(le=1e-3)


class ReplyToken(BaseModel):
    token: str
    top_logprobs: list[Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[ReplyToken] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: str | None = None  # llama.cpp's name for it.
    reasoning: str | None = None  # Ollama's and vLLM's.


class _Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Usage | None = None


@dataclass(frozen=True)
class Reply:
    """`tokens` is empty if the server gives no probabilities. `model` is the server's own name for what answered.

    `refusal` is what the server said in place of a reply. `cut_off` says that the reply ran out of tokens.
    """

    text: str
    tokens: list[ReplyToken]
    thinking: bool
    prompt_tokens: int | None
    model: str
    refusal: str = ""
    cut_off: bool = False


class Rejected(InputError):
    """The server will not take this request as it is. `said` is its reason."""

    said = ""


class ChatServer:
    """It may be called from several threads."""

    def __init__(self, url: str, model: str) -> None:
        self.url, self.model = base_url(url), model
        self.fields = set(OPTIONAL_FIELDS)  # Those that this server takes.
        self._key = os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{KEY} holds a space or a character that no key has", "Set it to the key alone.")
        address = urlsplit(self.url)
        local = is_this_computer(address.hostname or "")
        if not local:
            plain = ", unencrypted" * (address.scheme == "http")
            log.warning("Passages, questions and options will leave this computer, for %s%s.", address.hostname, plain)
        # Text goes only where the user was told: no redirect is followed, and no proxy comes before a local server.
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx2.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
            follow_redirects=False,
            trust_env=not local,
        )
        weakref.finalize(self, self._client.close)

    def _post(self, request: dict[str, object]) -> str:
        return self._client.post(f"{self.url}/chat/completions", json=request).raise_for_status().text

    def settle_fields(self, ask: Callable[[], Reply]) -> Reply:
        """Call `ask` until the server takes it, and from then on leave out each field that the server refused."""
        while True:
            try:
                return ask()
            except Rejected as error:
                named = {field for field in self.fields if re.search(OPTIONAL_FIELDS[field], error.said, re.I)}
                # "logprobs are not supported with reasoning models" is about the first, so one goes at a time. Where
                # the server names none, the fields that came latest to the protocol go.
                suspects = named or self.fields & {"reasoning_effort", "response_format"}
                if not suspects:
                    raise
                self.fields.remove(next(field for field in OPTIONAL_FIELDS if field in suspects))

    def _request(self, prompt: str, letters: Sequence[str], tokens: int) -> dict[str, object]:
        schema = {
            "type": "object",
            "properties": {"answer": {"type": "string", "enum": list(letters)}},
            "required": ["answer"],
            "additionalProperties": False,
        }
        optional = {
            "temperature": 0,
            "logprobs": True,
            "reasoning_effort": "none",
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "choice", "strict": True, "schema": schema},
            },
        }
        return {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens" if "max_tokens" in self.fields else "max_completion_tokens": tokens,
            **{field: value for field, value in optional.items() if field in self.fields},
            **({"top_logprobs": TOP_LOGPROBS} if "logprobs" in self.fields else {}),
        }

    def reply(self, prompt: str, letters: Sequence[str], tokens: int = SHORT_REPLY) -> Reply:
        """Where the server can, it holds the reply to `{"answer": LETTER}`."""
        request = self._request(prompt, letters, tokens)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            wait=_pause,
            stop=tenacity.stop_after_attempt(TRIES),
            reraise=True,
        )
        try:
            body = retrying(self._post, request)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            failure = self._failure(error)
            if isinstance(failure, Rejected) and "content_filter" in failure.said:  # As Azure refuses a passage.
                return Reply("", [], False, None, self.model, "content_filter")
            raise failure from None  # The error's own text may quote the key.
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            cause = f"{self.url} sent something that is not a chat completion ({self.quoted(body)})"
            raise InputError(cause, f"Check that --url is an OpenAI-compatible server's, {EXAMPLE}.") from None
        choice = completion.choices[0]
        message, logprobs = choice.message, choice.logprobs
        text = message.content or ""
        return Reply(
            text,
            (logprobs and logprobs.content) or [],
            bool(message.reasoning_content or message.reasoning) or text.count("<think>") > text.count("</think>"),
            completion.usage.prompt_tokens if completion.usage else None,
            completion.model or self.model,
            message.refusal or ("content_filter" if choice.finish_reason == "content_filter" else ""),
            choice.finish_reason == "length",
        )

    def quoted(self, text: str, length: int = 200) -> str:
        """The start of something that the server said, safe to print."""
        words = " ".join((text.replace(self._key, "[key]") if self._key else text).split())
        return f'"{words[:length]}{"..." * (len(words) > length)}"'

    def _failure(self, error: Exception) -> InputError:
        if isinstance(error, httpx2.ReadTimeout):
            cause = f"{self.url} did not reply in {REPLY_SECONDS:g} seconds"
            return InputError(cause, "Check the server, or serve a smaller model.")
        if not isinstance(error, httpx2.HTTPStatusError):
            cause = f"{self.url} cannot be reached ({self.quoted(str(error))})"
            return InputError(cause, "Check that the server is running, and that --url is its address.")
        status = error.response.status_code
        # Servers quote parts of a wrong key, so their words are left out. OpenAI refuses logprobs with a 403 too.
        if status == 401 or (status == 403 and "logprobs" not in error.response.text):
            wrong = f"refused the key in {KEY}" if self._key else "wants a key"
            return InputError(f"{self.url} {wrong} (HTTP {status})", f"Set {KEY} to a key for that server.")
        if status < 400:
            cause = f"{self.url} redirects to {self.quoted(error.response.headers.get('location', ''))}"
            return InputError(cause, "If you trust that address, give it as --url.")
        if status == 404:
            remedy = f"Check that the server has a model called {self.model}, and that --url is its base, {EXAMPLE}."
        elif _may_pass(error):
            remedy = f"It was asked {TRIES} times. Try again later; the same command goes on where it stopped."
        else:
            remedy = "Check that the model's context holds the passage with its question."
        cause = f"{self.url} answered HTTP {status}, {self.quoted(error.response.text)}"
        if status not in (400, 403, 413, 422):
            return InputError(cause, remedy)
        rejected = Rejected(cause, remedy)
        rejected.said = self.quoted(error.response.text, 2000)
        return rejected


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx2.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return isinstance(error, httpx2.TransportError)


def _pause(state: tenacity.RetryCallState) -> float:
    """As long as the server asks for, or else twice as long each time."""
    error = state.outcome.exception() if state.outcome else None
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx2.HTTPStatusError) else ""
    return min(float(asked) if asked.isdecimal() else FIRST_PAUSE * 2.0 ** (state.attempt_number - 1), LONGEST_PAUSE)


def base_url(url: str) -> str:
    """What comes before /chat/completions. A bare host gets /v1. A URL that is refused is not repeated."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not re.fullmatch(r"[!-~]+", url.strip()):
        raise InputError("--url is not a web address", f"Give one that begins with http:// or https://, {EXAMPLE}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("--url has a password, a query or a fragment", f"Leave that out, and put any key in {KEY}.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


def is_this_computer(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
