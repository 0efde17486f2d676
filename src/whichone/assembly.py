"""Joining a saved model, its encoder and a runtime into something that answers."""

from __future__ import annotations

from pathlib import Path

from pydantic import ValidationError
from torch import nn

from whichone import checkpoint
from whichone.checkpoint import Saved
from whichone.layers.encoder import Decoder
from whichone.layers.layout import SinglePass
from whichone.layers.pretrained import locate
from whichone.layers.words import Vocabulary
from whichone.models.dcmn_frozen import FrozenConfig, FrozenHead, FrozenScorer
from whichone.models.prompted import Prompted
from whichone.models.scorer import Scorer
from whichone.models.word_scorer import WORD_MODELS, WordScorer
from whichone.runtime.engine import Engine
from whichone.runtime.hardware import Plan
from whichone.schema import InputError


def prompted(name: str, plan: Plan) -> Scorer:
    model = locate(name, "-m prompted:FOLDER")
    if not model.config.get("is_encoder_decoder"):
        remedy = "Choose an instruction-tuned one, such as google/flan-t5-base."
        raise InputError("is not an encoder-decoder model", remedy, name)
    return Prompted(Decoder(model).to(plan.device), SinglePass(model), Engine(model, (), plan), name)


def trained(saved: Saved, folder: Path, plan: Plan, encoder: str | None = None) -> Scorer:
    try:
        if saved.header.model == "dcmn-frozen":
            return _frozen(saved, folder, plan, encoder)
        if saved.header.model in WORD_MODELS:
            return _words(saved, folder, plan)
    except ValidationError as error:
        raise checkpoint.damaged(folder / checkpoint.CONFIG, error) from error
    raise InputError(f"holds an unknown kind of model, {saved.header.model!r}", "Upgrade whichone.", str(folder))


def _frozen(saved: Saved, folder: Path, plan: Plan, encoder: str | None) -> Scorer:
    config = FrozenConfig.model_validate(saved.header.settings)
    model = locate(encoder or config.encoder)
    engine = Engine(model, config.layers, plan)
    head = FrozenHead(config, len(saved.weights.get("mean", ())) or engine.width)
    fill(head, saved, folder)
    return FrozenScorer(head.to(plan.device), SinglePass(model, config.window), engine, saved.fingerprint)


def _words(saved: Saved, folder: Path, plan: Plan) -> Scorer:
    kind, make = WORD_MODELS[saved.header.model]
    config = kind.model_validate(saved.header.settings)
    if not isinstance(saved.vocabulary, list):
        raise checkpoint.damaged(folder / checkpoint.VOCABULARY, ValueError("it should be a list of words"))
    network = make(config, len(saved.vocabulary))
    fill(network, saved, folder)
    return WordScorer(network.to(plan.device), Vocabulary(saved.vocabulary, config.lowercase), saved.fingerprint)


def fill(network: nn.Module, saved: Saved, folder: Path) -> None:
    """Put the saved weights into a network."""
    try:
        network.load_state_dict(saved.weights)
    except RuntimeError as error:
        raise checkpoint.damaged(folder / checkpoint.WEIGHTS, error) from error
