"""For benchmarks that ask the default model the same questions again and again: keep its passes on disk."""

import hashlib
import logging
import pickle
from dataclasses import replace

import numpy as np

from whichone.backends.encoder import Pass
from whichone.backends.hardware import Hardware
from whichone.core.files import atomic, cache_dir
from whichone.networks.configs import FirstStepConfig
from whichone.readers import frozen_models, model_folder, table
from whichone.readers.reader import Reader
from whichone.readers.workshop import Workshop

FOLDER = table.SHIPPED / table.DEFAULT_MODEL
ONCE = {"reread_below": 0.01}  # No question is less sure than this.
STEPS = {
    "Every question in full": ONCE | {"careful_shared_layers": 0, "careful_skipped_layers": 1},
    "With the shortcuts": ONCE,
    "With the options reversed when unsure": {"run_off": False},
    "With a run-off when still unsure": {},
    "Hurried": {"reread_below": 0},
}


def _name(prompt):
    reviewer = prompt.review and prompt.review.func
    return hashlib.sha256(f"{replace(prompt, review=None)} {reviewer}".encode()).hexdigest()


class KeptPasses:
    """Stands in for an encoder. It keeps the letters' logits and the sum of the heads' attention, and no states."""

    def __init__(self, encoder):
        self.encoder = encoder
        self.folder = cache_dir() / "passes" / encoder.fingerprint
        self.folder.mkdir(parents=True, exist_ok=True)

    def __getattr__(self, name):
        return getattr(self.encoder, name)

    def each(self, prompts, attention=False):
        files = [(prompt, self.folder / _name(prompt)) for prompt in prompts]
        missing = {file: prompt for prompt, file in files if not file.exists()}
        fresh = self.encoder.each(missing.values(), True)
        for _, file in files:
            if file in missing and not file.exists():
                done = next(fresh)
                with atomic(file) as temporary:
                    temporary.write_bytes(pickle.dumps((done.attention.sum(1, keepdims=True), done.letter_logits)))
            yield Pass(np.empty(0), *pickle.loads(file.read_bytes()))


class Keeping(Workshop):
    def frozen(self, *arguments, **named):
        return KeptPasses(super().frozen(*arguments, **named))


def default_with(temperature=None, keep=True, **settings):
    """The default model with some settings changed and, with `keep`, its passes kept."""
    saved = model_folder.read(FOLDER)
    config = FirstStepConfig(**saved.header.settings | settings)
    scorer = frozen_models.first_step(saved, config, (Keeping if keep else Workshop)(Hardware()))
    scorer.unchecked = None  # A kept pass has no states to check.
    return Reader(table.DEFAULT_MODEL, scorer, temperature or saved.header.temperature)


def show_progress():
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whichone").setLevel(logging.INFO)
