"""Answering with DCMN on an encoder that was fine-tuned with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from whichone.backends.torch.device import answering
from whichone.backends.torch.networks import score_windows
from whichone.backends.torch.weights import fill
from whichone.core import text
from whichone.core.schema import InputError, Passage
from whichone.networks.configs import TRANSFORMERS_VERSION, TunedConfig
from whichone.networks.dcmn_tuned import DCMNForMultipleChoice, configure
from whichone.networks.pretrained import Pretrained
from whichone.networks.stock import loading
from whichone.readers.load_context import LoadContext
from whichone.readers.model_folder import Saved
from whichone.readers.scorer import Scorer, Scores
from whichone.readers.tuned_layouts import TunedLayout
from whichone.readers.windows import combine_windows, window_weights


def open_tuned(saved: Saved, config: TunedConfig) -> tuple[Pretrained, DCMNForMultipleChoice]:
    """The folder that has the tokenizer, and the network with the settings in `config`."""
    is_current = saved.header.format_version == TRANSFORMERS_VERSION
    model = Pretrained(config.encoder, saved.folder if is_current else saved.folder / "encoder")
    if not (model.folder / "tokenizer.json").exists():
        remedy = "Save the model's tokenizer there too: tokenizer.save_pretrained(FOLDER)."
        raise InputError("has no tokenizer.json", remedy, str(model.folder))
    with loading(model) as transformers:
        own = transformers.AutoConfig.from_pretrained(model.folder, dtype="float32")
        configure(own, config)
        if is_current:
            return model, DCMNForMultipleChoice.from_pretrained(model.folder, config=own, dtype="float32")
        network = DCMNForMultipleChoice(own)
    with saved.using_weights():
        fill(network, {current_name(network, name): weight for name, weight in saved.weights.items()})
    return model, network


def current_name(network: DCMNForMultipleChoice, name: str) -> str:
    """Model folders before version 3, and checkpoints of version 1, call the encoder `encoder.stack`."""
    path = next(path for path, module in network.named_modules() if module is network.stack)
    return name.replace("encoder.stack.", f"{path}.", 1)


class TunedScorer(Scorer):
    def __init__(self, saved: Saved, config: TunedConfig, context: LoadContext) -> None:
        self.runs_on = context.hardware.for_network(saved.header.model)
        self.fingerprint, self.backend = f"{saved.fingerprint} {self.runs_on.precision}", str(self.runs_on)
        model, self.network = open_tuned(saved, config)
        self.layout = TunedLayout.of(model, config)
        self.network.eval().to(self.runs_on.device)

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            self.layout(passage)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        if evidence and self.network.settings.matching == "bidirectional":
            yield from (scores for passage in bank for scores in self._explained(passage))
            return
        laid_out = ((each.windows(), each.warnings) for passage in bank for each in self.layout(passage))
        questions, ahead = itertools.tee(laid_out)
        logits = score_windows(
            lambda batch: self.network(**self.layout.padded(batch)).logits,
            (window for windows, _ in ahead for window in windows),
            self.runs_on,
        )
        for windows, warnings in questions:
            yield Scores(combine_windows(np.array([next(logits) for _ in windows])), warnings)

    def _explained(self, passage: Passage) -> Iterator[Scores]:
        """A sentence weighs as much as the option attends to its tokens. Each window is run by itself."""
        spans = text.sentence_spans(passage.text)
        owners = np.array(self.layout.tokenise.sentence_of_each_token(passage.text, spans) if spans else [], int)
        for question in self.layout(passage):
            logits, looked = [], []
            for window, skipped in zip(question.windows(), question.skipped, strict=True):
                with answering(self.runs_on):
                    output = self.network(**self.layout.padded([[window]]), output_attentions=True)
                _, span = window.passage[0]
                own = owners[skipped : skipped + span.stop - span.start]
                attention = output.attentions[0][0, :, : len(own)].float().cpu().numpy()
                logits.append(output.logits[0].cpu().numpy())
                looked.append([np.bincount(own, row, len(spans)) for row in attention])
            weights = np.tensordot(window_weights(np.array(logits)), looked, 1).tolist() if spans else None
            yield Scores(combine_windows(np.array(logits)), question.warnings, weights)
