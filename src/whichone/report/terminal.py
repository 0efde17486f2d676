"""Results for a terminal. Users' text is never taken for markup or control codes."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from whichone.analysis.evaluation import Evaluation
from whichone.analysis.statistics import Statistics
from whichone.core.metrics import Accuracy
from whichone.core.schema import LETTERS, Answer, Explanation, Passage

BAR = 10
TOSS_UP = 0.6  # An answer whose runner-up is this likely, as a share of its own probability, is a guess.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str, style: str = "") -> Text:
    return Text(printable(" ".join(text.split())), style)


def runner_up(answer: Answer) -> str | None:
    """The second option's letter, if it is nearly as likely as the answer."""
    if not answer.answered:
        return None
    others = zip(answer.probabilities, LETTERS, strict=False)
    probability, letter = max(pair for pair in others if pair[1] != answer.label)
    return letter if probability >= TOSS_UP * answer.confidence else None


def passage_heading(passage: Passage, width: int) -> RenderableType:
    words = " ".join(passage.text[:400].split())
    opening = textwrap.wrap(words, max(width - 4, 20))[0] if words else "(no passage)"
    return Group(one_line(opening + (" ..." if len(opening) < len(words) else ""), "italic cyan"), "")


def answer_block(number: int, answer: Answer, *more: RenderableType) -> RenderableType:
    """A question, a bar for each option, and the verdict."""
    question = answer.question
    stem = one_line(f"{number}. {question.text.strip() or '(no question)'}", "bold")
    if not answer.answered:
        return Group(stem, Text("   The model gave no answer.", "yellow"), "")
    options = Table.grid(padding=(0, 1))
    for justify in ("right", "left", "right"):
        options.add_column(justify=justify, no_wrap=True)
    options.add_column(overflow="fold")
    for letter, option, probability in zip(LETTERS, question.options, answer.probabilities, strict=False):
        chosen = letter == answer.label
        options.add_row(
            f" {'>' if chosen else ' '} {letter}",
            ("█" * round(probability * BAR)).ljust(BAR, "·"),
            f"{probability:4.0%}",
            one_line(option),
            style="bold" if chosen else "dim",
        )
    verdict = Text(f"   Answer: {answer.label}")
    if answer.correct:
        verdict.append(", as in the key", "green")
    elif answer.correct is not None:
        verdict.append(f", but the key is {question.key}", "red")
    if other := runner_up(answer):
        verdict.append(f" (a toss-up with {other})", "yellow")
    return Group(stem, options, verdict, *more, "")


def explanation_block(number: int, result: Explanation) -> RenderableType:
    """An answer, and its best sentence highlighted between its neighbours."""
    if not result.evidence:
        return answer_block(number, result)
    best = result.evidence[0]
    place = result.sentences.index((best.start, best.end))
    first, last = result.sentences[max(place - 1, 0)][0], result.sentences[place : place + 2][-1][1]
    parts = [
        one_line(result.passage[first : best.start], "dim"),
        one_line(f">> {best.text} <<", "black on yellow"),  # The marks are for output that has no colour.
        one_line(result.passage[best.end : last], "dim"),
    ]
    return answer_block(number, result, Padding.indent(Text(" ").join(part for part in parts if part), 3))


def _table(*headings: str) -> Table:
    """A column of names, then columns of figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def evaluation_table(evaluation: Evaluation) -> RenderableType:
    table = _table("accuracy", "95% interval", "correct")
    rows: Sequence[tuple[str, Accuracy]] = [("all", evaluation), *evaluation.slices.items()]
    for name, row in rows:
        low, high = row.interval
        table.add_row(one_line(name), f"{row.accuracy:.1%}", f"{low:.1%} to {high:.1%}", f"{row.correct}/{row.total}")
    ranks = "  ".join(f"acc@{n} {share:.1%}" for n, share in evaluation.accuracy_at.items())
    calibration = f"calibration error {evaluation.calibration_error:.3f}"
    return Group(
        one_line(evaluation.title, "bold"),
        one_line(f"on {evaluation.backend}", "dim"),
        table,
        Text(ranks),
        Text(calibration),
        "",
    )


def comparison_table(evaluations: Sequence[Evaluation]) -> RenderableType:
    """Each model against the first."""
    first, *others = evaluations
    table = _table("points", "95% interval", "wins", "losses", "p")
    for other in others:
        gap = other.against(first)
        interval = f"{100 * gap.interval[0]:+.1f} to {100 * gap.interval[1]:+.1f}"
        p_value = f"{gap.p_value:.3f}" if gap.p_value >= 0.001 else "<0.001"
        table.add_row(
            one_line(other.title), f"{100 * gap.difference:+.1f}", interval, str(gap.wins), str(gap.losses), p_value
        )
    return Group(one_line(f"Against {first.title}, on the same questions", "bold"), table)


def statistics_table(name: str, rows: Sequence[Statistics]) -> RenderableType:
    lengths = ("words a\npassage", "sentences\na passage", "words a\nquestion", "words an\noption")
    table = _table("passages", "questions", *lengths)
    for row in rows:
        means = (row.words_per_passage, row.sentences_per_passage, row.words_per_question, row.words_per_option)
        table.add_row(
            one_line(row.level), f"{row.passages:,}", f"{row.questions:,}", *(f"{mean:.1f}" for mean in means)
        )
    return Group(one_line(name, "bold"), table, "")
