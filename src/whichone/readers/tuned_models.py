"""Answering with DCMN on an encoder that was fine-tuned with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from whichone.backends.torch.networks import score_windows
from whichone.backends.torch.weights import fill
from whichone.core.schema import Passage
from whichone.networks.dcmn_tuned import TunedConfig, TunedDCMN
from whichone.networks.pretrained import Pretrained
from whichone.readers.load_context import LoadContext
from whichone.readers.model_folder import ENCODER, Saved
from whichone.readers.scorer import Scorer, Scores
from whichone.readers.tuned_layouts import TunedLayout
from whichone.readers.windows import combine_windows


class TunedScorer(Scorer):
    def __init__(self, saved: Saved, config: TunedConfig, context: LoadContext) -> None:
        self.runs_on = context.hardware.for_network(saved.header.model)
        self.fingerprint, self.backend = f"{saved.fingerprint} {self.runs_on.precision}", str(self.runs_on)
        model = Pretrained(config.encoder, saved.folder / ENCODER)
        self.layout = TunedLayout(model, config.layout, config.max_length)
        self.network = TunedDCMN(config, model, pretrained=False)
        with saved.using_weights():
            fill(self.network, saved.weights)
        self.network.eval().to(self.runs_on.device)

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            self.layout(passage)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        questions, ahead = itertools.tee(question for passage in bank for question in self.layout(passage))
        logits = score_windows(self.network, (window for each in ahead for window in each.windows), self.runs_on)
        for question in questions:
            yield Scores(combine_windows(np.array([next(logits) for _ in question.windows])), question.warnings)
