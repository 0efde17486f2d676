"""Every kind of reader, in one place. Code is named here and imported only when it is used."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

SHIPPED = Path(__file__).parents[1] / "shipped"
PRESETS = Path(__file__).parents[1] / "training" / "presets"
SERVED = "chat:"
DEFAULT_MODEL, FAST_MODEL, LARGE_MODEL = "flan-large", "dcmn-base", "dcmn-large"


@dataclass(frozen=True)
class Architecture:
    """What a model folder can hold, as MODULE:NAME within whichone.

    `scorer` takes the `Saved` folder, its `config` and a `LoadContext`, and gives a `Scorer`, or a `Calibrated` one
    if it applies the folder's temperature itself. An architecture that can be trained has a `task`.
    """

    config: str
    scorer: str
    task: str = ""
    network: str = ""
    needs_torch: bool = True

    def load(self, part: Literal["config", "scorer", "task", "network"]) -> Any:
        return resolve_name(f"whichone.{getattr(self, part)}")


def _on_words(network: str, config: str = "WordConfig", needs_torch: bool = True) -> Architecture:
    scorer, task = "readers.word_models:WordScorer", "training.word_task:word_task"
    return Architecture(f"networks.configs:{config}", scorer, task, network, needs_torch)


ARCHITECTURES = {
    "t5-first-step": Architecture("readers.flan:FlanConfig", "readers.flan:load", needs_torch=False),
    "dcmn-frozen": Architecture(
        "networks.configs:FrozenConfig",
        "readers.frozen_dcmn:load",
        "training.frozen_task:frozen_task",
        needs_torch=False,
    ),
    "dcmn": Architecture(
        "networks.configs:TunedConfig", "readers.tuned_models:TunedScorer", "training.tuned_task:tuned_task"
    ),
    "haf": _on_words("networks.haf:HAF", "HAFConfig", needs_torch=False),
    "stanford-ar": _on_words("networks.stanford_ar:StanfordAR"),
    "gated-attention": _on_words("networks.gated_attention:GatedAttention"),
}


@dataclass(frozen=True)
class Named:
    """A reader with no folder. `make` is MODULE:NAME. It takes what follows the name's colon, and a `LoadContext`."""

    make: str
    argument: str = ""
    needs_torch: bool = False


NAMED = {
    "dcmn-cascade": Named("readers.loading:cascade"),
    "sliding-window": Named("readers.sliding_window:sliding_window"),
    "random": Named("readers.guess:guess"),
    "prompted:": Named("readers.prompted:prompted", "HUB_NAME_OR_FOLDER", needs_torch=True),
    SERVED: Named("readers.served_chat:served_chat", "MODEL"),
}


def shipped() -> list[str]:
    """Each folder in `SHIPPED` is a model of that name. The default comes first."""
    return sorted((folder.name for folder in SHIPPED.glob("*/")), key=lambda name: (name != DEFAULT_MODEL, name))


def presets() -> list[str]:
    """What `whichone train` can make."""
    return sorted(file.stem for file in PRESETS.glob("*.toml"))


def choices() -> str:
    return ", ".join([*shipped(), *(name + named.argument for name, named in NAMED.items())])
