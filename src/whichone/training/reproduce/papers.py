"""The papers' tables: each row's published figures, and how we make its model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whichone.analysis.controls import ABSENT, OWN, SHUFFLED
from whichone.core.schema import InputError
from whichone.training.reproduce.corpora import COIN, RACE, STORY_CLOZE, Corpus

THE_PAPER_S, OURS = "paper", "ours"


@dataclass(frozen=True)
class Recipe:
    """A model to train. `core_seconds` is what a question costs one CPU core in one epoch: docs/training.md."""

    name: str
    preset: str
    core_seconds: float
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    corpus: Corpus = RACE


@dataclass(frozen=True)
class Row:
    """`published` is in percent: middle, high and all, or all alone. Several `recipes` are an ensemble.

    A row with neither `recipes` nor an `untrained` reader is one that the paper quotes from others. `flat` names the
    attentions that are made uniform for scoring, by setting their matrices to zero.
    """

    name: str
    published: tuple[float, ...]
    recipes: tuple[Recipe, ...] = ()
    untrained: str = ""
    passages: str = OWN
    flat: tuple[str, ...] = ()

    @property
    def runnable(self) -> bool:
        return bool(self.recipes or self.untrained)


@dataclass(frozen=True)
class Table:
    """With a `baseline`, the figures are changes from that row, in points.

    With a `reference`, each trained row is also tested against that one, once both are done.
    """

    title: str
    corpus: Corpus
    split: str
    rows: Sequence[Row]
    note: str = ""
    baseline: Row | None = None
    reference: Row | None = None

    def recipes(self, row: Row) -> tuple[Recipe, ...]:
        return row.recipes + (self.baseline.recipes if self.baseline else ())


@dataclass(frozen=True)
class Paper:
    name: str
    title: str
    quick_questions: Mapping[str, int]  # How many of each split a quick run takes.
    tables: Sequence[Table]
    recipe: str = THE_PAPER_S

    def choose(self, names: Sequence[str]) -> list[tuple[Table, Row]]:
        """The named rows or, with no names, all that we can run."""
        rows = {row.name: (table, row) for table in self.tables for row in table.rows if row.runnable}
        for name in names:
            if name not in rows:
                raise InputError(f"{self.name} has no row to run called {name!r}", f"Choose from: {', '.join(rows)}.")
        return [pair for name, pair in rows.items() if name in names or not names]


def _trained(
    name: str, published: tuple[float, ...], preset: str, cost: float, corpus: Corpus = RACE, **changes: Any
) -> Row:
    return Row(name, published, (Recipe(name, preset, cost, changes, corpus),))


WORDS, MINILM, BERT_BASE, BERT_LARGE, ON_STORY_CLOZE, ON_COIN = 0.008, 1.15, 23.0, 71.0, 3.4, 30.0
_100D: dict[str, Any] = {"vectors": "glove.6B.100d", "embedding_size": 100, "lowercase": True}
_300D: dict[str, Any] = {"vectors": "glove.840B.300d", "embedding_size": 300}
_DCMN_MINI = _trained("dcmn-mini", (), "dcmn-mini", MINILM)
_MINILM = _trained("minilm", (), "dcmn-mini", MINILM, matching="none")
_DCMN_BASE = _trained("dcmn-bert-base", (72.3, 64.2, 66.5), "dcmn", BERT_BASE)
_DCMN_LARGE = _trained("dcmn-bert-large", (77.6, 70.1, 72.3), "dcmn-bert-large", BERT_LARGE)
_FURTHER_SEEDS = [
    Recipe(f"dcmn-bert-large-seed-{seed}", "dcmn-bert-large", BERT_LARGE, {"seed": seed}) for seed in (1, 2)
]


def _haf_paper(recipe: str, haf: str, stanford_ar: str, gated_attention: str, note: str) -> Paper:
    """The HAF paper's tables, with each network trained by the preset that is named for it."""
    full = _trained("haf-300d", (45.0, 46.4, 46.0), haf, WORDS)
    on_dev = Row("full-model", (45.3, 47.9, 47.2), full.recipes)
    scores = [
        Row("random", (24.6, 25.0, 24.9), untrained="random"),
        Row("sliding-window", (37.3, 30.4, 32.2), untrained="sliding-window"),
        _trained("ga-100d", (43.7, 44.2, 44.1), gated_attention, WORDS, **_100D),
        _trained("ga-300d", (42.4, 44.5, 43.9), gated_attention, WORDS, **_300D),
        _trained("stanford-ar-100d", (44.2, 43.0, 43.3), stanford_ar, WORDS, **_100D),
        _trained("stanford-ar-300d", (44.9, 43.7, 44.1), stanford_ar, WORDS, **_300D),
        _trained("haf-100d", (46.2, 44.1, 44.7), haf, WORDS, **_100D),
        full,
    ]
    ablations = [
        on_dev,
        _trained("no-sentence-context", (45.5, 47.6, 46.9), haf, WORDS, sentence_context=False),
        _trained("no-o2p-attention", (43.7, 47.2, 46.2), haf, WORDS, option_to_passage=False),
        _trained("no-correlations", (44.5, 47.4, 46.5), haf, WORDS, option_correlations=False),
    ]
    controls = [
        Row("shuffled-passages", (), full.recipes, passages=SHUFFLED),
        Row("no-passages", (), full.recipes, passages=ABSENT),
        Row("flat-q2p", (), full.recipes, flat=("w_qp",)),
        Row("flat-o2p", (), full.recipes, flat=("w_op",)),
        Row("flat-correlations", (), full.recipes, flat=("w_oo",)),
    ]
    on_same_questions = "full-model is haf-300d. Each model's weights were chosen on these same questions."
    made_flat = "The flat rows make one attention of the trained model uniform."
    tables = [
        Table("Table 3: RACE test", RACE, "test", scores, note, reference=full),
        Table("Table 4: ablations, RACE dev", RACE, "dev", ablations, on_same_questions, reference=on_dev),
        Table("Not in the paper: what haf-300d uses, RACE test", RACE, "test", controls, made_flat, reference=full),
    ]
    title = "Zhu, Wei, Qin and Liu 2018, Hierarchical Attention Flow for Multiple-Choice Reading Comprehension"
    return Paper("haf", title, {"train": 200, "dev": 100, "test": 100}, tables, recipe)


HAF = _haf_paper(
    THE_PAPER_S,
    *("haf-paper", "stanford-ar", "gated-attention"),
    "The recipe is the paper's, but the two neural baselines have Adam and a running mean in place of plain SGD.",
)
HAF_BY_OUR_RECIPE = _haf_paper(
    OURS,
    *("haf-thaw", "stanford-ar-thaw", "gated-attention-thaw"),
    "The networks are the papers', and the recipe is ours.",
)

DCMN = Paper(
    "dcmn",
    "Zhang et al. 2019, Dual Co-Matching Network for Multi-choice Reading Comprehension",
    {"train": 50, "dev": 25, "test": 50},
    [
        Table(
            "Table 2: RACE test",
            RACE,
            "test",
            [
                Row("DFN", (51.5, 45.7, 47.4)),
                HAF.tables[0].rows[-1],
                Row("MRU", (57.7, 47.4, 50.4)),
                Row("HCM", (55.8, 48.2, 50.4)),
                Row("MMN", (61.1, 52.2, 54.7)),
                Row("GPT", (62.9, 57.4, 59.0)),
                Row("RSM", (69.2, 61.5, 63.8)),
                _trained("bert-base", (71.1, 62.3, 65.0), "dcmn", BERT_BASE, matching="none"),
                _trained("bert-large", (76.6, 70.1, 72.0), "dcmn-bert-large", BERT_LARGE, matching="none"),
                Row("OCN ensemble", (78.4, 71.5, 73.5)),
                _DCMN_BASE,
                _DCMN_LARGE,
                Row("dcmn-ensemble", (79.5, 71.8, 74.1), (*_DCMN_LARGE.recipes, *_FURTHER_SEEDS)),
                Row("Crowd workers", (85.1, 69.4, 73.3)),
                Row("Ceiling", (95.4, 94.2, 94.5)),
            ],
            "The paper does not name its ensemble's members. Ours are three seeds of dcmn-bert-large.",
        ),
        Table(
            "Section 3.3: ablations, RACE test, in points",
            RACE,
            "test",
            [
                _trained("unidirectional", (-1.5,), "dcmn", BERT_BASE, matching="unidirectional"),
                _trained("concatenate", (-0.5,), "dcmn", BERT_BASE, fusion="concatenate"),
                _trained("no-question-answer", (-0.4,), "dcmn", BERT_BASE, question_answer=False),
            ],
            "The paper does not name the encoder. Ours are changes from dcmn-bert-base, on the same questions.",
            baseline=_DCMN_BASE,
        ),
        Table(
            "Not in the paper: the same network on MiniLM, RACE test",
            RACE,
            "test",
            [
                _DCMN_MINI,
                _MINILM,
                Row("dcmn-mini-shuffled", (), _DCMN_MINI.recipes, passages=SHUFFLED),
                Row("minilm-shuffled", (), _MINILM.recipes, passages=SHUFFLED),
            ],
            "minilm has no matching network. The shuffled rows give each question another's passage.",
            reference=_DCMN_MINI,
        ),
        Table(
            "Table 3: Story Cloze test",
            STORY_CLOZE,
            "test",
            [
                Row("OFT", (86.5,)),
                Row("RSM", (88.3,)),
                _trained("cloze-bert", (90.2,), "dcmn-bert-large", ON_STORY_CLOZE, STORY_CLOZE, matching="none"),
                _trained("cloze-dcmn", (91.4,), "dcmn-bert-large", ON_STORY_CLOZE, STORY_CLOZE),
            ],
            "Ours train on nine tenths of the validation set, and are chosen on the rest.",
        ),
        Table(
            "Table 3: COIN task 1, test",
            COIN,
            "test",
            [
                Row("Multi-Finetune BERT", (84.2,)),
                Row("BERTFT", (73.1,)),
                Row("Knowledge Graph Fusion BERT", (80.7,)),
                _trained("coin-dcmn", (86.8,), "dcmn-bert-large", ON_COIN, COIN),
                Row("BERT+XLNet", (90.5,)),
                Row("Multi-Finetune XLNet", (90.6,)),
            ],
        ),
        Table(
            "Table 3: COIN task 1, dev",
            COIN,
            "dev",
            [_trained("coin-dcmn-xlnet", (91.1,), "dcmn-xlnet", ON_COIN, COIN)],
        ),
    ],
)

PAPERS = {(paper.name, paper.recipe): paper for paper in (HAF, HAF_BY_OUR_RECIPE, DCMN)}


def find(name: str, recipe: str) -> Paper:
    if not (recipes := [its for paper, its in PAPERS if paper == name]):
        raise InputError(f"there is no paper called {name!r}", "Choose haf or dcmn.")
    if recipe not in recipes:
        raise InputError(f"{name} has no recipe called {recipe!r}", f"Choose {' or '.join(recipes)}.")
    return PAPERS[name, recipe]
