"""The saved models that answer without torch: a DCMN head, or T5's own decoder, on a frozen encoder."""

from __future__ import annotations

import numpy as np

from whichone.backends.dcmn_head import DCMNHead
from whichone.backends.encoder import Pass
from whichone.core.schema import LETTERS, MOST_OPTIONS
from whichone.networks.configs import FirstStepConfig, FrozenConfig
from whichone.networks.inputs import Prompt, Shortcuts
from whichone.readers.model_folder import Saved
from whichone.readers.prompts import BRIEF, SinglePass
from whichone.readers.review import Reviewer
from whichone.readers.scorer import Calibrated, Scorer
from whichone.readers.single_pass import Signature, SinglePassScorer
from whichone.readers.workshop import Workshop

RUN_OFF_SHARE = 0.6


def dcmn_frozen(saved: Saved, config: FrozenConfig, workshop: Workshop) -> Scorer:
    with saved.using_weights():
        head = DCMNHead(config, saved.weights)
    model = workshop.pretrained(config.encoder)
    encoder = workshop.frozen(model, config.layers, config.shortcuts(model), made_for_int8=config.int8)
    layout, signature = SinglePass(model, config.window), Signature(config.encoder, saved.weights["probe"])
    return SinglePassScorer(
        layout, encoder, lambda prompt, done: head(prompt, done.states), saved.fingerprint, signature
    )


def first_step(saved: Saved, config: FirstStepConfig, workshop: Workshop) -> Scorer:
    with saved.using_weights():
        signature = Signature(config.encoder, saved.weights["probe"])
    model = workshop.pretrained(config.encoder)
    signature.check_width(model.width, model.name)
    layout = SinglePass(model, config.window, wording=BRIEF)
    letters = [layout.tokenise(letter).ids[-1] for letter in LETTERS[:MOST_OPTIONS]]
    shortcuts = Shortcuts(config.shared_layers, config.skipped_layers)
    smaller = Shortcuts(config.careful_shared_layers, config.careful_skipped_layers)
    encoder = workshop.frozen(model, (), shortcuts, letters, made_for_int8=True, careful=smaller)
    quick = SinglePassScorer(layout, encoder, _offered_letters, saved.fingerprint, signature)
    if not config.reread_below:
        return quick
    reviewer = Reviewer(config.reread_below, RUN_OFF_SHARE * config.run_off)
    name = f"{saved.fingerprint} {reviewer}"
    careful = SinglePassScorer(layout.with_care(reviewer), encoder, _offered_letters, name, signature)
    careful.quick = Calibrated(quick)
    return careful


def _offered_letters(prompt: Prompt, done: Pass) -> np.ndarray:
    return np.asarray(done.letter_logits)[: len(prompt.options)]
