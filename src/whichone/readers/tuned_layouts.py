"""The three ways in which a fine-tuned encoder can read a question, in one shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tokenizers import Encoding, Tokenizer

from whichone.core.schema import InputError, Passage, Question
from whichone.networks.configs import TunedConfig
from whichone.networks.dcmn_batches import padded
from whichone.networks.inputs import Input, Prompt, Window
from whichone.networks.pretrained import Pretrained
from whichone.readers.prompts import SinglePass
from whichone.readers.tokens import Tokenise, Tokens, check_length, unread, windows


@dataclass(frozen=True)
class WindowedQuestion:
    """`windows` builds the sequences when they are needed: those of all RACE would fill gigabytes."""

    windows: Callable[[], list[Window]]
    longest: int  # The tokens in its longest sequence.
    warnings: tuple[str, ...]
    skipped: list[int]  # For each window, the passage's tokens that come before it.


class _Template:
    """A tokenizer's own special tokens and segments around one text or two, learnt from an example."""

    def __init__(self, example: Encoding) -> None:
        self.slots: list[tuple[int | None, int]] = []  # A special token, or None for a text; and its segment.
        previous = None
        for token, segment, text in zip(example.ids, example.type_ids, example.sequence_ids, strict=True):
            if text is None or text != previous:
                self.slots.append((token if text is None else None, segment))
            previous = text
        self.overhead = sum(token is not None for token, _ in self.slots)

    def fill(self, *texts: Sequence[int]) -> tuple[Input, list[slice]]:
        made, spans = Input([], []), list[slice]()
        for token, segment in self.slots:
            ids = texts[len(spans)] if token is None else [token]
            if token is None:
                spans.append(slice(len(made.ids), len(made.ids) + len(ids)))
            made.ids.extend(ids)
            made.segments.extend([segment] * len(ids))
        return made, spans

    def class_token(self, made: Input) -> slice:
        """First in BERT and its kin; last in XLNet, and in T5, where the end token stands in for it."""
        return slice(0, 1) if self.slots[0][0] is not None else slice(len(made.ids) - 1, len(made.ids))


class TunedLayout:
    """No sequence is longer than `longest`. Every option of a question sees the same windows of the passage."""

    def __init__(self, model: Pretrained | Tokenizer, layout: str, longest: int, padding: int = 0) -> None:
        self.layout, self.longest, self.padding = layout, longest, padding
        self.tokenise = Tokenise(model)
        self.one = _Template(self.tokenise.tokenizer.encode("a"))
        self.two = _Template(self.tokenise.tokenizer.encode("a", "b"))
        self.single_pass = SinglePass(model, longest, longest) if layout == "single-pass" else None

    @staticmethod
    def of(model: Pretrained, config: TunedConfig) -> TunedLayout:
        if model.longest_input is not None and config.max_length > model.longest_input:
            cause = f"reads at most {model.longest_input} tokens"
            raise InputError(cause, "Set max_length to that or less.", model.name)
        return TunedLayout(model, config.layout, config.max_length, model.config.get("pad_token_id") or 0)

    def padded(self, questions: Sequence[Sequence[Window]]) -> dict[str, Any]:
        """Each question's windows -> the arguments of `DCMNForMultipleChoice`."""
        return padded(questions, self.padding, self.longest)

    def __call__(self, passage: Passage) -> list[WindowedQuestion]:
        if self.single_pass is not None:
            return [
                WindowedQuestion(
                    partial(_single, asked.prompts),
                    len(asked.prompts[-1].ids),
                    asked.warnings,
                    [prompt.skipped for prompt in asked.prompts],
                )
                for asked in self.single_pass(passage)
            ]
        text = self.tokenise.passage(passage)
        return [self._question(text, question) for question in passage.questions]

    def _question(self, passage: Tokens, question: Question) -> WindowedQuestion:
        stem, options = self.tokenise(question.text), [self.tokenise(option) for option in question.options]
        asked = len(stem.ids) + max(len(option.ids) for option in options)
        if self.layout == "separate":
            size, make = self.longest - self.one.overhead, self._separate
            check_length(question, asked, size)
        else:  # Keep at least a quarter of the sequence for the passage.
            size, make = self.longest - self.two.overhead - asked, self._per_option
            check_length(question, asked, self.longest * 3 // 4 - self.two.overhead)
        offered, parts = [option.ids for option in options], windows(len(passage.ids), size)
        return WindowedQuestion(
            lambda: [make(passage.ids[part], stem.ids, offered) for part in parts],
            self.longest - size + max(part.stop - part.start for part in parts),
            unread(passage, stem, options),
            [part.start for part in parts],
        )

    def _separate(self, passage: list[int], question: list[int], options: list[list[int]]) -> Window:
        filled = [self.one.fill(text) for text in (passage, question, *options)]
        slices = [(number, spans[0]) for number, (_, spans) in enumerate(filled)]
        return Window([made for made, _ in filled], slices[:1], slices[1:2], slices[2:], slices[2:])

    def _per_option(self, passage: list[int], question: list[int], options: list[list[int]]) -> Window:
        window = Window([], [], [], [], [])
        for number, option in enumerate(options):
            made, (first, second) = self.two.fill(passage, question + option)
            window.inputs.append(made)
            window.passage.append((number, first))
            window.question.append((number, slice(second.start, second.start + len(question))))
            window.options.append((number, slice(second.start + len(question), second.stop)))
            window.summaries.append((number, self.two.class_token(made)))
        return window


def _single(prompts: Sequence[Prompt]) -> list[Window]:
    made = []
    for prompt in prompts:
        whole, options = Input([*prompt.ids], [0] * len(prompt.ids)), [(0, span) for span in prompt.options]
        made.append(Window([whole], [(0, prompt.passage)], [(0, prompt.question)], options, options))
    return made
