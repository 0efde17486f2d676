"""A DCMN head on a frozen encoder, which answers without torch."""

from __future__ import annotations

from whichone.backends.numpy_dcmn import NumpyDCMN
from whichone.networks.configs import FrozenConfig
from whichone.readers.load_context import LoadContext
from whichone.readers.model_folder import Saved
from whichone.readers.prompts import SinglePass
from whichone.readers.scorer import Scorer
from whichone.readers.signature import Signature
from whichone.readers.single_pass import SinglePassScorer


def load(saved: Saved, config: FrozenConfig, context: LoadContext) -> Scorer:
    with saved.using_weights():
        head = NumpyDCMN(config, saved.weights)
    model = context.pretrained(config.encoder)
    encoder = context.frozen_encoder(model, config.layers, config.shortcuts(model), made_for_int8=config.int8)
    layout, signature = SinglePass(model, config.window), Signature(config.encoder, saved.weights["probe"])
    return SinglePassScorer(
        layout, encoder, lambda prompt, done: head(prompt, done.states), saved.fingerprint, signature
    )
