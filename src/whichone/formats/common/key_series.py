"""Lists of keys in any language and layout: their numbers run on, and each has its key in the same setting."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from whichone.formats.common.key_matching import Entry, series
from whichone.formats.common.key_signs import ENDS_AN_ENTRY, Block, Sign, by_habit, is_a_list
from whichone.formats.drafts import QuestionDraft

_A_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}(?![0-9]|[.,][0-9])")
_BEFORE_A_NUMBER = re.compile(r"(?:[0-9][. ]|(?:[^\W\d\u3040-\u9fff]{2,12}|[Q第問#])[ .#]*)$")
_SECOND_OPTION = re.compile(r"\s\W?(?:[BbБбGg](?: ?[.):、．\]]|\t|  )|[-•*○☐②]|\(2\))")
FIRST_OPTION = re.compile(
    r"\W*[AaАаＡａFf](?: ?[.):、．\]]|\t|  +\S)|.{0,300}\s\(?[Aa][.)].{1,200}\s\(?[Bb][.)]|\s*(?:[-•*○☐①]|\(1\))"
    r"|\s*A \w\w.{0,80}\sB \w\w.{0,80}\sC \w"
)
_TURN = re.compile(r"[\W\d]*(?:[FMW]\d?|(?i:(?:wo)?man|boy|girl|speaker ?\w)) ?: ?\S")
_SCRIPT = re.compile(r"(?:\b|tape|tran|audio)scripts?\b|(?:录音|听力)(?:原文|材料|稿)", re.I)
_TICK = re.compile("[Xx×✓✔√+●•]")
_BLOCK = 30  # The most lines between a number and its key.
NARROWED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, '*∗_`"\u3000'), 32)


_Found = dict[tuple[int, int], Entry]  # By the line and the character of the key.
Asked = Callable[[int], Sequence[QuestionDraft]]  # The questions that have a number.


class _Number(NamedTuple):
    line: int
    start: int
    end: int
    value: int


def _runs_of_numbers(lines: Sequence[str]) -> Iterator[tuple[list[_Number], dict[_Number, _Number]]]:
    """Each series of numbers that are set alike and count up, and the next number of any such series after each."""
    by_form = defaultdict(list)
    for index, line in enumerate(lines):
        for match in _A_NUMBER.finditer(line, 0, 3000):
            before = _BEFORE_A_NUMBER.search(line, max(match.start() - 15, 0), match.start())
            after = line[match.end() : match.end() + 1]
            form = re.sub(r"\d", "0", before[0]).strip() if before else "", re.sub(r"[A-Za-z.:)\s、]", "", after)
            by_form[form].append(_Number(index, *match.span(), int(match[0])))
    for own in by_form.values():
        columns = defaultdict(list)  # In a table, another column's numbers may fit into a series.
        for number in own:
            columns[lines[number.line].count("\t", 0, number.start)].append(number)
        for groups in (columns.values(), [own])[: 1 + (len(columns) > 1)]:
            runs = [
                [group[at] for at in run]
                for group in groups
                for run in series([each.value for each in group], [each.start for each in group])
                if len(run) > 2
            ]
            following = dict(itertools.pairwise(sorted(itertools.chain(*runs))))
            yield from ((run, following) for run in runs)


def _block(lines: Sequence[str], number: _Number, end: _Number | None, drafts: Sequence[QuestionDraft]) -> Block:
    last = min(end.line if end else len(lines) - 1, number.line + _BLOCK)
    pieces = [
        (at, number.end if at == number.line else 0, end.start if end and at == end.line else len(lines[at]))
        for at in range(number.line, last + 1)
    ]
    labels = [label for draft in drafts for label in draft.option_labels or "ABCDEFGH"[: len(draft.options)]]
    return Block(pieces, labels, [option for draft in drafts for option in draft.options])


def _is_a_script(lines: Sequence[str], run: Sequence[_Number]) -> bool:
    """Whether the numbers are those of a listening script, whose speakers may say a wrong option's words."""
    turns = sum(any(map(_TURN.match, lines[number.line : number.line + 2])) for number in run)
    heading = " ".join(line for line in lines[max(run[0].line - 1, 0) : run[0].line] if len(line) < 40)
    return 2 * turns > len(run) or bool(_SCRIPT.search(heading))


def _without_options(lines: Sequence[str], number: _Number, block: Block, asked: dict[int, _Number]) -> Block:
    """In a whole paper, a key is on its number's line, unless that number has had options before. `asked` has those."""
    texts = [lines[line][start:end] for line, start, end in block.pieces]
    count = next((at for at, text in enumerate(texts) if FIRST_OPTION.match(text)), None)
    if re.match(r"\W*[A-Ha-h][.)]", lines[number.line]):
        return Block(())  # The number is in an option.
    is_again = asked.get(number.value, number) < number
    if count is not None and (not is_again or _SECOND_OPTION.search("\n".join(texts[count:]), 2)):
        asked.setdefault(number.value, number)
        block = block._replace(pieces=block.pieces[:count])
    opens_its_line = re.fullmatch(
        r"[\s#*(\[【]*(?:(?:[^\W\d]{2,}|[Q第問])[ .#]*)?", lines[number.line][: number.start][:40]
    )
    is_alone = not re.search(r"\w", texts[0])
    return block._replace(pieces=block.pieces[: 1 if not opens_its_line else None if is_again else 1 + is_alone])


def _is_an_entry(lines: Sequence[str], number: _Number, sign: Sign) -> bool:
    """Whether a key stands near its number or its line's start, and not deep in an explanation."""
    before = lines[sign.line][number.end * (sign.line == number.line) : sign.start]
    return sign.is_set_off and len(before.split("\t")[-1]) < 45


def _keys_of(lines: Sequence[str], run: Sequence[_Number], blocks: Sequence[Block], is_sure: bool) -> _Found:
    """The key after each number of a series. With `is_sure`, only a letter that ends an entry is one."""
    if run[0].line and len(lines[run[0].line - 1].strip()) == 1 and lines[run[0].line].isdecimal():
        return {}  # Where a letter comes first, each may belong to the number after it.
    found, signs = _Found(), dict(sorted(by_habit(lines, blocks).items()))
    if any(sign.is_text for sign in signs.values()) and _is_a_script(lines, run):
        return {}
    for number, sign in ((run[at], sign) for at, sign in signs.items()):
        entry, is_near = Entry(str(number.value), sign.key, *number[:3]), _is_an_entry(lines, number, sign)
        entry = entry._replace(is_implied=not is_near)
        if is_near:
            above = sign.line - number.line
            entry = entry._replace(line=sign.line, start=0 if above else number.start, end=sign.end, above=above)
        if not is_sure or (is_near and ENDS_AN_ENTRY.match(lines[sign.line], sign.end)):
            found[sign.line, sign.start] = entry
    are_keys = is_a_list([entry.key for entry in found.values()]) or any(sign.is_text for sign in signs.values())
    is_thin = is_sure and any(entry.above for entry in found.values()) and len(found) < min(6, 0.8 * len(run))
    return found if are_keys and not is_thin else {}


def set_alike(lines: Sequence[str], asked: Asked | None = None, *, is_a_paper: bool = False) -> list[Entry]:
    """The keys that follow the numbers of any series.

    Only where the questions are known may a key be a digit, an option's text, or a letter within a sentence.
    """
    lines, lists, with_options = [line.translate(NARROWED) for line in lines], [], dict[int, _Number]()
    for run, following in sorted(_runs_of_numbers(lines), key=lambda pair: pair[0][0]):
        own = dict(itertools.pairwise(run))
        for ends in dict.fromkeys(tuple(map(each.get, run)) for each in (own, following)):  # It may be one of columns.
            blocks = [
                _without_options(lines, number, block, with_options) if is_a_paper else block
                for number, end in zip(run, ends, strict=True)
                for block in [_block(lines, number, end, asked(number.value)[-6:] if asked else ())]
            ]
            if keys := _keys_of(lines, run, blocks, is_sure=not asked):
                lists.append(keys)
                break
    found = _Found()
    for keys in sorted(lists, key=len, reverse=True):  # Of two series before the same letters, the longer has them.
        found |= keys if found.keys().isdisjoint(keys) else {}
    return sorted([*found.values(), *_ticked(lines)], key=lambda entry: (entry.line, entry.start))


def _ticked(lines: Sequence[str]) -> list[Entry]:
    """The keys of numbered rows that each have one tick under a row of letters."""
    header, entries = list[str](), []
    for index, line in enumerate(lines):
        cells = [cell.strip(" .") for cell in line.split("\t")] if "\t" in line else [""]
        ticks = [at for at, cell in enumerate(cells) if _TICK.fullmatch(cell)]
        if not re.fullmatch("[0-9]{1,3}", cells[0]):
            if sum(bool(re.fullmatch("[A-Ha-h]", cell)) for cell in cells) > 2:
                header = [""] * (cells[0] in ("A", "a")) + cells  # Its first cell may be empty, and so left out.
        elif len(ticks) == 1 and re.fullmatch("[A-Ha-h]", letter := "".join(header[ticks[0] : ticks[0] + 1])):
            entries.append(Entry(str(int(cells[0])), letter, index, 0, len(line)))
    return entries if is_a_list([entry.key for entry in entries]) else []
