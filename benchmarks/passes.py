"""For benchmarks that ask the default model the same questions again and again: keep its passes on disk."""

import hashlib
import logging
import pickle

import numpy as np

from whichone.backends.encoder import Pass
from whichone.backends.hardware import Hardware
from whichone.core.files import atomic, cache_dir
from whichone.networks.configs import FirstStepConfig
from whichone.readers import frozen_models, model_folder, table
from whichone.readers.reader import Reader
from whichone.readers.workshop import Workshop

FOLDER = table.SHIPPED / table.DEFAULT_MODEL
STEPS = {
    "Every question in full": {"shared_layers": 0, "skipped_layers": 1, "reread_below": 0},
    "With the shortcuts": {"reread_below": 0},
    "With a second reading when unsure": {"run_off": False},
    "With a run-off when still unsure": {},
}


class KeptPasses:
    """Stands in for an encoder. It keeps the letters' logits and the sum of the heads' attention, and no states."""

    def __init__(self, encoder):
        self.encoder = encoder
        self.folder = cache_dir() / "passes" / encoder.fingerprint
        self.folder.mkdir(parents=True, exist_ok=True)

    def __getattr__(self, name):
        return getattr(self.encoder, name)

    def each(self, prompts, attention=False):
        files = [(prompt, self.folder / hashlib.sha256(repr(prompt).encode()).hexdigest()) for prompt in prompts]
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
    (scorer.quick.scorer if scorer.quick else scorer).unchecked = None  # Its signature is for the shipped shortcuts.
    return Reader(table.DEFAULT_MODEL, scorer, temperature or saved.header.temperature)


def show_progress():
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whichone").setLevel(logging.INFO)
