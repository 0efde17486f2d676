"""A reader that keeps its answers on disk, so that a benchmark pays for each question once."""

import json
import sqlite3
from dataclasses import replace

from whichone import Reader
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


def remembering(reader, path):
    scorer = Remembering(reader._scorer, path or ":memory:")
    if quick := reader._scorer.quick:  # The audit asks it too.
        scorer.quick = quick._replace(scorer=Remembering(quick.scorer, path or ":memory:"))
    return Reader(reader.name, scorer, reader._temperature)
