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
    from whichone.backends.hardware import Hardware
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
    encoder, for a computer that cannot reach the model hub.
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
    from whichone.readers.load_context import LoadContext

    sources, hardware = _checked(model, device, runtime, precision, threads, encoder, url)
    context = LoadContext(hardware, None if encoder is None else os.fspath(encoder), url)
    if model is None:
        return DEFAULT_MODEL, _default(context)
    for source in sources:
        if isinstance(source, Path) and str(source) in table.shipped():
            log.info("%s is your model in the folder of that name, and not the shipped one.", source)
    made = [_make(source, context) for source in sources]
    if len(made) == 1:
        return os.fspath(model), made[0]
    from whichone.readers.ensemble import Ensemble

    return os.fspath(model), Calibrated(Ensemble(made))


def check(
    model: Model | None = None,
    *,
    device: str = "auto",
    runtime: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    encoder: Model | None = None,
    url: str | None = None,
) -> None:
    """Refuse a mistyped name, flag or folder, as `load` would. It is quick, and downloads nothing."""
    _checked(model, device, runtime, precision, threads, encoder, url)


def _checked(
    model: Model | None,
    device: str,
    runtime: str,
    precision: str,
    threads: int | None,
    encoder: Model | None,
    url: str | None,
) -> tuple[list[_Call | Path], Hardware]:
    """Each member's source, and the hardware. Every mistake is found here, before any download."""
    from whichone.backends.hardware import Hardware
    from whichone.backends.hub import in_folder

    if url is not None and not is_served(model):
        raise InputError("--url is for a chat model, and none is named", f"Add -m {SERVED}MODEL, or leave out --url.")
    hardware = Hardware(device, runtime, precision, threads)
    sources = [] if model is None else [_named(part) or find_folder(part) for part in members(model)]
    if encoder is not None:
        in_folder(os.fspath(encoder))
    return sources, hardware


def is_served(model: Model | None) -> bool:
    """Whether a model, or a member of an ensemble, needs a `url`."""
    return model is not None and any(isinstance(part, str) and part.startswith(SERVED) for part in members(model))


def _default(context: LoadContext) -> Calibrated:
    """The default or an error, and never another model: the others are less accurate, and not for commercial use."""
    from whichone.backends.hub import NotDownloaded
    from whichone.readers.signature import WrongEncoder

    try:
        return _make(SHIPPED / DEFAULT_MODEL, context)
    except (NotDownloaded, WrongEncoder) as error:
        if at_hand := _at_hand(context):
            remedy = (
                f"{error.remedy} Or choose a model that is here already, with -m: {', '.join(at_hand)}. That is less "
                f"accurate than {DEFAULT_MODEL}, and for non-commercial research only."
            )
            raise type(error)(error.cause, remedy, error.place) from error
        raise


def _at_hand(context: LoadContext) -> list[str]:
    """The other shipped models that need no download: all their files are here, or they fit the encoder's folder."""
    from whichone.backends.hub import cached
    from whichone.readers.model_folder import read

    def is_here(folder: Path) -> bool:
        saved = read(folder)
        if "encoder" not in saved.header.settings:
            return True
        if context.encoder_folder is not None:
            return context.pretrained(context.encoder_folder).width == len(saved.weights["probe"])
        return cached(saved.header.settings["encoder"]) is not None

    return [name for name in table.shipped() if name != DEFAULT_MODEL and is_here(SHIPPED / name)]


def cascade(_: str, context: LoadContext) -> Calibrated:
    from whichone.readers.cascade import Cascade

    if context.encoder_folder is not None:
        remedy = "Leave out --encoder. With no network, copy both into the hub's cache: docs/install.md says how."
        raise InputError("dcmn-cascade has two encoders, so one folder cannot stand in for them", remedy)
    quick, strong = (_make(SHIPPED / name, context) for name in (FAST_MODEL, LARGE_MODEL))
    return Calibrated(Cascade(quick, strong, CASCADE_SURE))


@dataclass(frozen=True)
class _Call:
    """A key of `NAMED`, and what follows it."""

    name: str
    argument: str


def _named(model: Model) -> _Call | None:
    name, colon, argument = model.partition(":") if isinstance(model, str) else ("", "", "")
    return _Call(name + colon, argument) if name + colon in NAMED else None


def members(model: Model) -> list[Model]:
    """The models that are joined by plus signs. A folder may have a plus in its name."""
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
    """A shipped model's folder, or the user's own. After `train haf -o haf`, the name haf means the user's."""
    from whichone.readers.model_folder import is_model

    if isinstance(model, str) and model in table.shipped() and not is_model(Path(model)):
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
