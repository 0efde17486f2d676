"""A model's name in, a `Reader` out. What a model needs is imported only when it is loaded."""

from __future__ import annotations

import difflib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from whichone.core.extras import require_torch
from whichone.core.schema import InputError
from whichone.readers import table
from whichone.readers.reader import Reader
from whichone.readers.scorer import Calibrated
from whichone.readers.table import ARCHITECTURES, DEFAULT_MODEL, FAST_MODEL, LARGE_MODEL, NAMED, SERVED, SHIPPED

if TYPE_CHECKING:
    from whichone.readers.load_context import LoadContext

log = logging.getLogger(__name__)

CASCADE_SURE = 0.6  # Passes on a third of RACE dev, for a little over half of the large model's time.

Model = str | os.PathLike[str]


def load(
    model: Model | None = None,
    *,
    device: str = "auto",
    runtime: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    encoder: Model | None = None,
    url: str | None = None,
) -> Reader:
    """Load a model: a name such as "dcmn-base", "prompted:HUB_NAME_OR_FOLDER", or a folder that `train` wrote.

    Several joined by "+" are an ensemble. With no name it is the default, flan-large. "chat:MODEL" reads through the
    OpenAI-compatible server at `url`, with the key in WHICHONE_API_KEY if it needs one.

    `device` is auto, cpu, cuda, cuda:N or mps; `runtime` is auto, onnx or torch; `precision` is auto, fp32, bf16 or
    int8. Left on auto, they follow the hardware, and `reader.backend` says what was chosen. `threads` sets the number
    of CPU threads; in PyTorch, that holds for the whole process. `encoder` names a folder with a copy of the model's
    encoder, for a computer that cannot reach the model hub. With no model named, the one that fits it is loaded.
    """
    name, calibrated = assemble(
        model, device=device, runtime=runtime, precision=precision, threads=threads, encoder=encoder, url=url
    )
    return Reader(name, *calibrated)


def assemble(
    model: Model | None,
    *,
    device: str,
    runtime: str,
    precision: str,
    threads: int | None,
    encoder: Model | None = None,
    url: str | None = None,
) -> tuple[str, Calibrated]:
    """The name and the parts of the reader that `load` gives."""
    from whichone.backends.hardware import Hardware
    from whichone.readers.load_context import LoadContext

    if url is not None and not is_served(model):
        raise InputError("--url is for a chat model, and none is named", f"Add -m {SERVED}MODEL, or leave out --url.")
    hardware = Hardware(device, runtime, precision, threads)
    context = LoadContext(hardware, None if encoder is None else os.fspath(encoder), url)
    if model is None:
        return _default(context)
    sources = [_named(part) or find_folder(part) for part in _members(model)]  # Every mistake before any download.
    members = [_make(source, context) for source in sources]
    if len(members) == 1:
        return os.fspath(model), members[0]
    from whichone.readers.ensemble import Ensemble

    return os.fspath(model), Calibrated(Ensemble(members))


def is_served(model: Model | None) -> bool:
    """Whether a model, or a member of an ensemble, needs a `url`."""
    return model is not None and any(isinstance(part, str) and part.startswith(SERVED) for part in _members(model))


def _default(context: LoadContext) -> tuple[str, Calibrated]:
    from whichone.backends import hub
    from whichone.readers.model_folder import read

    fast = read(SHIPPED / FAST_MODEL)
    if context.encoder_folder is not None:
        fits_fast = context.pretrained("").width == len(fast.weights["probe"])
        name = FAST_MODEL if fits_fast else DEFAULT_MODEL
        return name, _make(SHIPPED / name, context)
    try:
        return DEFAULT_MODEL, _make(SHIPPED / DEFAULT_MODEL, context)
    except hub.NotDownloaded as error:
        if not hub.cached(fast.header.settings["encoder"]):
            raise
        log.warning(
            "%s %s. Answering with %s, which is here already. It is less accurate, and for non-commercial research "
            "only. Run this again with a network to get %s.",
            *(error.place, error.cause, FAST_MODEL, DEFAULT_MODEL),
        )
        return FAST_MODEL, _make(SHIPPED / FAST_MODEL, context)


def cascade(_: str, context: LoadContext) -> Calibrated:
    from whichone.readers.cascade import Cascade

    if context.encoder_folder is not None:
        remedy = "Leave out --encoder. With no network, copy both into the hub's cache: docs/install.md says how."
        raise InputError("dcmn-cascade has two encoders, so one folder cannot stand in for them", remedy)
    quick, strong = (_make(find_folder(name), context) for name in (FAST_MODEL, LARGE_MODEL))
    return Calibrated(Cascade(quick, strong, CASCADE_SURE))


@dataclass(frozen=True)
class _Call:
    """A key of `NAMED`, and what follows it."""

    name: str
    argument: str


def _named(model: Model) -> _Call | None:
    name, colon, argument = model.partition(":") if isinstance(model, str) else ("", "", "")
    return _Call(name + colon, argument) if name + colon in NAMED else None


def _members(model: Model) -> list[Model]:
    """A folder may have a plus in its name."""
    call = _named(model)
    if not isinstance(model, str) or os.path.isdir(call.argument if call else model):  # noqa: PTH112
        return [model]
    return [part.strip() for part in model.split("+")]


def _make(source: _Call | Path, context: LoadContext) -> Calibrated:
    if isinstance(source, _Call):
        if NAMED[source.name].needs_torch:
            require_torch(source.name + source.argument)
        made: Calibrated = resolve_name(f"whichone.{NAMED[source.name].make}")(source.argument, context)
        return made
    from whichone.readers.model_folder import read

    saved = read(source)
    if not (architecture := ARCHITECTURES.get(saved.header.model)):
        raise InputError(f"holds an unknown kind of model, {saved.header.model!r}", "Upgrade whichone.", str(source))
    if architecture.needs_torch:
        require_torch(f"a {saved.header.model} model")
    scorer = architecture.load("scorer")(saved, saved.settings(architecture.load("config")), context)
    return scorer if isinstance(scorer, Calibrated) else Calibrated(scorer, saved.header.temperature)


def find_folder(model: Model) -> Path:
    """A shipped model's folder, or the user's own."""
    if isinstance(model, str) and model in table.shipped() and not _is_users_own(model):
        return SHIPPED / model
    name = os.fspath(model)
    if name and os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112  (these two never raise)
        return Path(folder)
    if _named(model):
        raise InputError(f"{name} has no weights of its own to go on from", "Name a trained model.")
    if name in table.presets():
        remedy = (
            f"Train one with `whichone train {name} --train DATA -o FOLDER`, and then name FOLDER. "
            "docs/training.md says what that needs."
        )
        raise InputError(f"whichone ships no trained {name} model", remedy)
    remedy = f"Choose {table.choices()}, or a folder that `whichone train` wrote."
    if close := difflib.get_close_matches(name, [*table.shipped(), *NAMED], 1):
        remedy = f"Did you mean {close[0]}? {remedy}"
    raise InputError(f"there is no model or folder called {name!r}", remedy)


def _is_users_own(name: str) -> bool:
    """`train haf -o haf` and then `-m haf` must not start to mean another model once that name is shipped.

    The names of the first release have always won over a folder; ./NAME is the folder.
    """
    from whichone.readers.model_folder import is_model

    return name not in (FAST_MODEL, LARGE_MODEL) and is_model(Path(name))
