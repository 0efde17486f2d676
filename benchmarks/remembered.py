"""A reader that keeps its answers on disk, so that a benchmark pays for each question once."""

import json
import sqlite3
from dataclasses import replace

from whichone import Reader
from whichone.readers.cascade import Cascade
from whichone.readers.run_off import RunOff
from whichone.readers.scorer import Scorer, Scores


class Remembering(Scorer):
    """Keeps logits, so a new temperature costs nothing. It gives no evidence of its own."""

    def __init__(self, scorer, path):
        self.scorer, self.fingerprint = scorer, scorer.fingerprint
        self.store = sqlite3.connect(path, isolation_level=None, timeout=60)
        self.store.execute("create table if not exists logits (asked text primary key, logits text)")

    def _name(self, passage, question):
        return json.dumps([self.fingerprint, passage.text, question.text, question.options])

    def _kept(self, passage, question):
        row = self.store.execute(
            "select logits from logits where asked = ?", [self._name(passage, question)]
        ).fetchone()
        return row and json.loads(row[0])

    def score(self, bank, evidence=False):
        for passage in bank:
            new = {self._name(passage, each): each for each in passage.questions if not self._kept(passage, each)}
            if new:
                scored = self.scorer.score([replace(passage, questions=new.values())])
                for name, scores in zip(new, scored, strict=True):
                    self.store.execute("replace into logits values (?, ?)", [name, json.dumps(scores.logits)])
            yield from (Scores(self._kept(passage, question)) for question in passage.questions)


def _kept(scorer, path):
    """Each stage of a model that reads more than once is kept apart, as the audit also asks the first alone."""
    if isinstance(scorer, RunOff):
        return RunOff(_kept(scorer.first, path), _kept(scorer.judge, path), scorer.sure)
    if isinstance(scorer, Cascade):
        stages = (stage._replace(scorer=_kept(stage.scorer, path)) for stage in (scorer.quick, scorer.strong))
        return Cascade(*stages, scorer.sure, scorer.kept)
    return Remembering(scorer, path)


def remembering(reader, path):
    return Reader(reader.name, _kept(reader._scorer, path or ":memory:"), reader._temperature)
