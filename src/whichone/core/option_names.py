"""What a message calls one of the user's options: a flag at the command line, and a field's label in the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Namer = Callable[[str, str], str]  # From a flag's name without its dashes, and a value that may be empty.


def as_flag(name: str, value: str) -> str:
    return f"--{name} {value}".rstrip()


_namer: ContextVar[Namer] = ContextVar("option_namer", default=as_flag)


def option(name: str, value: str = "") -> str:
    """`option("key-style", "letter")` is "--key-style letter", unless it is called within `options_named_by`."""
    return _namer.get()(name, value)


@contextmanager
def options_named_by(namer: Namer) -> Iterator[None]:
    """Within this block, in this thread, messages name options in the words of `namer`."""
    token = _namer.set(namer)
    try:
        yield
    finally:
        _namer.reset(token)
