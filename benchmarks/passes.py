"""For benchmarks that ask the default model the same questions again and again: keep its passes on disk."""

import contextlib
import hashlib
import logging
import pickle
from dataclasses import replace

import numpy as np

from whichone.backends.hardware import Hardware
from whichone.backends.passes import Pass, reviewed
from whichone.core.files import atomic, cache_dir
from whichone.readers import flan, model_folder, table
from whichone.readers.flan import FlanConfig
from whichone.readers.load_context import LoadContext
from whichone.readers.reader import Reader

FOLDER = table.SHIPPED / table.DEFAULT_MODEL
ONCE = {"reread_below": 0.01}  # No question is less sure than this.
STEPS = {
    "Every question in full": ONCE | {"careful_shared_layers": 0, "careful_skipped_layers": 1},
    "With the shortcuts": ONCE,
    "With the options reversed when unsure": {"run_off": False},
    "With a run-off when still unsure": {},
    "Hurried": {"reread_below": 0},
}


class KeptPasses:
    """Stands in for an encoder. It keeps the letters' logits and the sum of the heads' attention, and no states.

    The replies to a review are kept too, and serve any other review that asks no more.
    """

    def __init__(self, encoder):
        self.encoder = encoder
        self.folder = cache_dir() / "passes" / encoder.fingerprint
        self.folder.mkdir(parents=True, exist_ok=True)

    def __getattr__(self, name):
        return getattr(self.encoder, name)

    def each(self, prompts, attention=False):
        names = ((prompt, repr(replace(prompt, review=None)).encode()) for prompt in prompts)
        files = [(prompt, self.folder / hashlib.sha256(name).hexdigest()) for prompt, name in names]
        missing = [(prompt, {}) if _kept(prompt, file) is None else None for prompt, file in files]
        fresh = self.encoder.each((_recording(*each) for each in missing if each), True)
        for (prompt, file), new in zip(files, missing, strict=True):
            if new:
                done = next(fresh)
                with atomic(file) as temporary:
                    temporary.write_bytes(pickle.dumps((done.attention.sum(1, keepdims=True), new[1])))
            yield _kept(prompt, file)


def _recording(prompt, replies):
    def review(first):
        replies[None], reply = first, None
        asking = prompt.review and prompt.review(first)
        with contextlib.suppress(StopIteration):
            while asking:
                tail = asking.send(reply)
                reply = replies[tail] = yield tail
        return first

    return replace(prompt, review=review)


def _kept(prompt, file):
    with contextlib.suppress(FileNotFoundError, KeyError):
        looked, replies = pickle.loads(file.read_bytes())
        return Pass(np.empty(0), looked, *reviewed([prompt], [replies[None]], lambda tails: [replies[tails[0]]]))


class Keeping(LoadContext):
    def frozen_encoder(self, *arguments, **named):
        return KeptPasses(super().frozen_encoder(*arguments, **named))


def default_with(temperature=None, keep=True, **settings):
    """The default model with some settings changed and, with `keep`, its passes kept."""
    saved = model_folder.read(FOLDER)
    config = FlanConfig(**saved.header.settings | settings)
    scorer = flan.load(saved, config, (Keeping if keep else LoadContext)(Hardware())).scorer
    scorer.signature.checked = True  # A kept pass has no states to check.
    return Reader(table.DEFAULT_MODEL, scorer, temperature or saved.header.temperature)


def show_progress():
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whichone").setLevel(logging.INFO)
