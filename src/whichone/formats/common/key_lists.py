"""Keys listed apart from their questions: at the end of a paper, or in a file of their own."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from whichone.core.schema import InputError, digest
from whichone.formats.common.alphabets import OTHER_LETTERS, plain_sign
from whichone.formats.common.key_matching import Entry as Entry
from whichone.formats.common.key_matching import Heading, Match, pair_up, series
from whichone.formats.common.key_signs import ENDS_AN_ENTRY, ROUND, Block, Sign, by_habit, is_a_list
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.key_styles import WrittenKey
from whichone.formats.summary import excerpt, some

_NUMBER = r"(?:(?:Q(?:uestion)?|No|Câu|Soal|Pregunta|Questão|Frage|問|ข้อ)\.?\s*)?[(\[【]?([0-9]{1,5})"
_TO = r"\s*(?:[-–—~〜－]+|to)\s*"
_RANGE = re.compile(
    rf"{_NUMBER}(?:{_TO}([0-9]{{1,5}})[\s.:、)\]】]*|[\s.:、)]+(?=(?-i:[A-D]{{5}}(?![A-Z]))))"
    rf"((?:[A-K{ROUND}][\s,;、]*+)++)(?![a-z])",
    re.I,
)
_SEVERAL = r"[A-H](?:\s*(?:[,/&+]|and|or)\s*[A-H](?![\w']))+|(?-i:[A-H]{2,4})"
_PAIR = re.compile(
    _NUMBER + r"[\s.:)\]】、,;=>→⇒|–—-]*+(?:【?(?:(?:correct )?(?:answer|ans|key)|答案|정답|đáp án|chọn)[\s.:】]*)?"
    rf"[(\[]?({_SEVERAL}|[A-K{OTHER_LETTERS}{ROUND}]|(?<=\()[1-5](?=\)))(?![^\W\d]|['’])[)\]]?",
    re.I,
)
_WORDED = re.compile(_NUMBER + r"(?:\s*[:)、,;=|–—-]|\.(?![0-9])|\s)\s*(\S.*)", re.I)
_LETTERS_ONLY = re.compile(
    rf"(?:[^:]{{2,30}}:\s*)?((?:\(?[A-Ha-h{OTHER_LETTERS}{ROUND}](?:[\s,;.、)–-]++|\Z)|[A-H]{{2,}}+(?:[\s,;/-]++|\Z))++)"
)
_ROW_OF_OPTIONS = re.compile(r"\(?A[.)、].{1,80}\s\(?B[.)、].{1,80}\s\(?C[.)、]|\W*A\W+B\W+C(?:\W+[DE])*\W*$", re.I)
_DIGITS_FOR_KEYS = re.compile(r"(?:[0-9]{1,3}(?:\.\s|\s?[):=-])\s*[1-5](?:[\s,;]+|$)){2,}")
_NAMED = re.compile(r""""?(.+?)"?\s*[:.,;=|\t ]\s*"?([A-Za-z])"?[,;.]*""")
_FILLER = re.compile(r"[\s.,;|•/-]*+(?:\([^()]{2,20}\)\s*$)?")  # A line may end in a note, such as "(2 marks each)".
_A_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}(?![0-9]|[.,][0-9])")
_BEFORE_A_NUMBER = re.compile(r"(?:[0-9][. ]|(?:[^\W\d\u3040-\u9fff]{2,12}|[Q第問#])[ .#]*)$")
_NAMED_NUMBER = re.compile(r"(?<![^\t])(?:[^\W\d]{1,10}\.? ?|[0-9]\.)(?=[0-9]{1,3}\W?(?:\t|$))")  # "Q1" in a header.
FIRST_OPTION = re.compile(
    r"\W*[AaАа](?: ?[.):、．]|\t)|.{0,300}\s\(?[Aa][.)].{1,200}\s\(?[Bb][.)]|\s*(?:[-•*○☐①]|\(1\))"
)
_BLOCKS_OF_LETTERS = re.compile(r"\s*(?:[A-O]{3,10}(?:[\s,;/-]+|$))+")
_TICK = re.compile("[Xx×✓✔√+●•]")
_CELL = re.compile(r"[^\s,;|()]+")
_BLOCK = 30  # The most lines between a number and its key.
_NARROWED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, '*∗_`"\u3000'), 32)


Asked = Callable[[int], Sequence[QuestionDraft]]  # The questions that have a number.


class _Number(NamedTuple):
    value: int
    line: int
    start: int
    end: int


def _entries_from(line: str, position: int) -> list[Entry]:
    entries = []
    while (position := _FILLER.match(line, position).end()) < len(line):  # type: ignore[union-attr]
        if match := _RANGE.match(line, position):
            signs = list(re.finditer(r"[^\s,;、]", match[3]))
            numbers = range(int(match[1]), int(match[2]) + 1 if match[2] else int(match[1]) + len(signs))
            ends = [match.start(3) + sign.end() for sign in signs]
            for index, number in enumerate(numbers[:100]):
                if len(numbers) == len(signs):
                    entries.append(Entry(str(number), plain_sign(signs[index][0]), 0, ends[index] - 1, ends[index]))
                else:  # Which letter is missing cannot be known, so none can be trusted.
                    entries.append(Entry(str(number), match[0].strip()))
        elif match := _PAIR.match(line, position):
            entries.append(Entry(str(int(match[1])), plain_sign(match[2]), 0, *match.span()))
        else:
            return []
        position = match.end()
    return entries


def entries_in(line: str) -> list[Entry]:
    """The keys on a line of numbers with their letters: "1. B  2. A", "21-25 BADCB" or "Passage 1: 1. B 2. A"."""
    line = line.translate(_NARROWED)
    if entries := _entries_from(line, 0):
        return entries
    for number in itertools.islice(re.finditer(r"(?<![0-9])[(\[]?[0-9]", line[:60]), 4):
        entries = _entries_from(line, number.start())
        if len(entries) > 1 or (entries and line[: number.start()].rstrip().endswith((":", "】"))):
            return entries
    return []


def _entries_with_words(line: str) -> list[Entry]:
    """The key on a line such as "3. B (see line 4)" or "3. Seeds"."""
    start = len(line) - len(line.lstrip(" \t|-•"))
    if not (worded := _WORDED.fullmatch(line.rstrip(" \t|"), start)):
        return []
    if _ROW_OF_OPTIONS.match(worded[2]) or re.fullmatch(r"(?:\S\s+){3,}\S", worded[2]):
        return []
    pair = _PAIR.match(line, start)
    # "3. A storm" could be a letter or an option's text, so it stays whole, for the options to decide.
    is_apart = pair and (
        pair[0][-1] in ")]" or re.match(r"\s*[.:,;(\[【–—|\t-]|\s\s|\s+[A-Z\u3000-\u9fff]", line[pair.end() :])
    )
    if pair and is_apart and not re.fullmatch(r"(?:[A-Ha-h](?:[\s,;]+|\Z))+|[A-H]{2,}", worded[2]):
        return [Entry(str(int(pair[1])), plain_sign(pair[2]), 0, *pair.span())]
    return [Entry(str(int(worded[1])), worded[2].strip(), 0, *worded.span(), plain=False)]


def _runs_of_numbers(lines: Sequence[str]) -> Iterator[list[tuple[_Number, _Number | None]]]:
    """Each series of numbers that are set alike and count up, each with the number that ends its text."""
    by_form = defaultdict(list)
    for index, line in enumerate(lines):
        for match in _A_NUMBER.finditer(line, 0, 3000):
            before = _BEFORE_A_NUMBER.search(line, max(match.start() - 15, 0), match.start())
            after = line[match.end() : match.end() + 1]
            form = re.sub(r"\d", "0", before[0]).strip() if before else "", re.sub(r"[A-Za-z.:)\s、]", "", after)
            by_form[form].append(_Number(int(match[0]), index, *match.span()))
    for own in by_form.values():
        runs = [run for run in series([each.value for each in own], [each.start for each in own]) if len(run) > 2]
        following = dict(itertools.pairwise(sorted(itertools.chain(*runs))))
        yield from ([(own[at], own[following[at]] if at in following else None) for at in run] for run in runs)


def _block(lines: Sequence[str], number: _Number, end: _Number | None, drafts: Sequence[QuestionDraft]) -> Block:
    last = min(end.line if end else len(lines) - 1, number.line + _BLOCK)
    pieces = [
        (at, number.end if at == number.line else 0, end.start if end and at == end.line else len(lines[at]))
        for at in range(number.line, last + 1)
    ]
    labels = [label for draft in drafts for label in draft.option_labels or "ABCDEFGH"[: len(draft.options)]]
    return Block(pieces, labels, [option for draft in drafts for option in draft.options])


def _without_questions(lines: Sequence[str], number: _Number, block: Block, asked: set[int]) -> Block:
    """In a whole paper, a key is on its number's line, unless that number has had options before."""
    below = (at for at, (line, start, _) in enumerate(block.pieces) if FIRST_OPTION.match(lines[line], start))
    count, is_again = next(below, None), number.value in asked
    if re.match(r"\W*[A-Ha-h][.)]", lines[number.line]):
        return Block(())  # The number is in an option.
    asked.update([number.value] * (count is not None))
    is_alone = bool(re.fullmatch(r"\W*(?:(?:[^\W\d]{2,}|[Q第問])[ .#]*)?[0-9]+\W*", lines[number.line][:40]))
    return block._replace(pieces=block.pieces[:count][: None if is_again else 1 + is_alone])


def _is_an_entry(lines: Sequence[str], number: _Number, sign: Sign) -> bool:
    """Whether a key stands near its number or its line's start, and not deep in an explanation."""
    return (
        sign.is_set_off
        and len(lines[sign.line][number.end * (sign.line == number.line) : sign.start].split("\t")[-1]) < 45
    )


def set_alike(lines: Sequence[str], asked: Asked | None = None, *, is_a_paper: bool = False) -> list[Entry]:
    """The keys of a list in any language: its numbers run on, and each has its key after the same words.

    Only where the questions are known may a key be a digit, an option's text, or a letter within a sentence.
    """
    lines, found, with_options = [line.translate(_NARROWED) for line in lines], {}, set[int]()
    for run in sorted(_runs_of_numbers(lines), key=lambda run: run[0][0][1:]):
        blocks = [_block(lines, number, end, asked(number.value)[-6:] if asked else ()) for number, end in run]
        if is_a_paper:
            blocks = [
                _without_questions(lines, own[0], each, with_options) for own, each in zip(run, blocks, strict=True)
            ]
        signs = {
            at: sign
            for at, sign in sorted(by_habit(lines, blocks).items())
            if asked or (_is_an_entry(lines, run[at][0], sign) and ENDS_AN_ENTRY.match(lines[sign.line], sign.end))
        }
        first = run[0][0]  # Where a letter comes first, each may belong to the number after it.
        follows_a_letter = first.line and len(lines[first.line - 1].strip()) == 1 and lines[first.line].isdecimal()
        if follows_a_letter or not (
            is_a_list([sign.key for sign in signs.values()]) or any(each.is_text for each in signs.values())
        ):
            continue
        for at, sign in signs.items():
            value, line, start, end = run[at][0]
            if _is_an_entry(lines, run[at][0], sign):
                line, start, end = sign.line, start if sign.line == line else 0, sign.end
            found.setdefault(sign[1:3], Entry(str(value), sign.key, line, start, end, above=line - run[at][0].line))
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


def parse(lines: Iterable[str], asked: Asked | None = None) -> list[Entry]:
    """The keys in a list of them. Headings and explanations between them are passed over."""
    lines = list(lines)
    entries = _line_by_line(lines)
    plain = [entry for entry in entries if entry.plain and entry.number]
    read = {(entry.line, entry.number) for entry in plain}
    whole = {entry.line for entry in plain if entry.version or not entry.end or entry.end - entry.start == 1}
    further = [
        each
        for each in set_alike(lines, asked)
        if each.line not in whole and read.isdisjoint((each.line - step, each.number) for step in (0, each.above))
    ]
    replaced = {(entry.line - step, entry.number) for entry in further for step in (0, entry.above)}
    kept = [entry for entry in entries if (entry.line, entry.number) not in replaced and (entry.number or not further)]
    return sorted([*kept, *further], key=lambda entry: (entry.line, entry.start))


def _line_by_line(lines: Iterable[str]) -> list[Entry]:
    numbered: list[Entry] = []
    bare: list[Entry] = []
    above: list[str] = []  # A row of question numbers, whose keys are in the rows below.
    rows: list[str] = []  # The names of those rows.
    versions: list[str] = []  # A row of versions' codes, whose keys are in the columns below.
    for index, line in enumerate(line.translate(_NARROWED) for line in lines):
        if len(names := _NAMED_NUMBER.findall(line[:2000])) > 2 and len(set(names)) == 1:
            line = _NAMED_NUMBER.sub(" " * len(names[0]), line)
        is_one_block = len(line.strip()) == len(above) and re.fullmatch(r"\s*[A-H]+\s*", line)
        cells = [cell for cell in re.finditer(r"\S" if is_one_block else _CELL, line) if cell[0].strip("-•")]
        named = next(
            (at for at, cell in enumerate(cells[:5]) if len(cell[0]) == 1 or cell[0].rstrip(".").isdecimal()), 0
        )
        named += not versions and len(cells) - named == len(above) + 1 > 1  # A version's code.
        name, cells = (line[: cells[named].start()].strip(), cells[named:]) if len(cells) > named + 1 else ("", cells)
        signs = [Entry(None, plain_sign(re.sub(r"(?<=\D)\.$", "", cell[0])), index, *cell.span()) for cell in cells]
        numbers = [int(cell[0].rstrip(".")) for cell in cells if re.fullmatch(r"[0-9]{1,4}\.?", cell[0])]
        are_numbers = len(numbers) == len(cells) > 2 - bool(named) and not _DIGITS_FOR_KEYS.fullmatch(line.strip())
        runs_on = are_numbers and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        is_further = rows and (runs_on or not name or name in rows or not re.search(r"\d|\b[A-Z]$", name))
        if above and are_numbers and len(set(numbers)) < min(3, len(numbers) / 3):
            continue  # These are the questions' marks.
        if (
            len(above) == len(cells) > 1
            and sum(len(sign.key) != 1 for sign in signs) <= len(cells) // 8
            and any(sign.key.isalnum() and sign.key not in "Xx" for sign in signs)
            and not is_further
        ):
            numbered += [sign._replace(number=n, version=name) for n, sign in zip(above, signs, strict=True)]
            rows.append(name)
        elif len(versions) == len(cells) - 1 > 1 and numbers[:1] and all(sign.key in "ABCDE" for sign in signs[1:]):
            by_column = zip(versions, signs[1:], strict=True)
            numbered += [sign._replace(number=str(numbers[0]), version=version) for version, sign in by_column]
        elif are_numbers:
            above, rows = list(map(str, numbers)), []
            versions = [cell[0] for cell in cells] if all(len(cell[0]) > 2 for cell in cells) else []
            bare += [] if runs_on else signs
        elif span := re.fullmatch(rf"\s*([0-9]{{1,3}}){_TO}([0-9]{{1,3}})[\s.:]*", line):
            above, rows = list(map(str, range(int(span[1]), int(span[2]) + 1))), []
        elif letters := _LETTERS_ONLY.fullmatch(line, len(line) - len(line.lstrip(" \t|-•")), len(line.rstrip(" |"))):
            own = re.compile(rf"[\w{ROUND}]").finditer(line, letters.start(1))
            bare += [Entry(None, plain_sign(letter[0]), index, *letter.span()) for letter in own]
        elif re.fullmatch(r"\s*[0-9]{1,2}\s*", line):
            bare += signs
        elif _DIGITS_FOR_KEYS.fullmatch(line.strip()):
            pairs = re.finditer(r"([0-9]+)\D+([1-5])", line)
            numbered += [Entry(str(int(pair[1])), pair[2], index, *pair.span()) for pair in pairs]
        else:
            numbered += [entry._replace(line=index) for entry in entries_in(line) or _entries_with_words(line)]
    letters = [entry for entry in bare if not entry.key.isdecimal()]
    return numbered or (letters if len(letters) > 3 else bare)


def counted_on(lines: Iterable[str], first: int, last: int) -> list[Entry]:
    """The keys of rows such as "CBDAA DBDAC", counted from the first number. Each must end where the numbers say."""
    entries, waiting, number = list[Entry](), list[Entry](), first
    for index, line in enumerate((*(line.translate(_NARROWED) for line in lines), f"{last + 1}. ")):
        if _BLOCKS_OF_LETTERS.fullmatch(line):
            waiting += [Entry(None, letter[0], index, *letter.span()) for letter in re.finditer("[A-O]", line)]
        elif numbers := re.findall(r"(?:^|\t|\s\s)\s*([0-9]{1,3})[.)]", line):
            if number + len(waiting) == int(numbers[0]):
                entries += [entry._replace(number=str(number + step)) for step, entry in enumerate(waiting)]
            waiting, number = [], int(numbers[-1]) + 1
    return entries


def _named_keys(lines: Iterable[str], drafts: Sequence[QuestionDraft]) -> tuple[list[WrittenKey], list[str]]:
    """The keys listed under a question's id or name, as "q7, B" or "Bees 1: C", and the lines that are left."""
    by_name = defaultdict(list)
    for draft in drafts:
        names = {draft.id, draft.label, draft.stable_id or digest(draft.text, draft.options)}
        for name in names - {None, draft.number}:
            by_name[name].append(draft)
    keys, rest = [], []
    for line in lines:
        match = _NAMED.fullmatch(line.strip()) if len(line) < 300 else None
        named = by_name.get(match[1].rstrip(' \t"'), []) if match else []
        # A bare number that could be a printed one is matched as that.
        if match and len(named) == 1 and not (match[1].isdecimal() and named[0].number):
            keys.append((named[0], match[2]))
        else:
            rest.append(line)
    return keys, rest


def _report_missing(drafts: list[QuestionDraft], collector: Collector, place: str) -> None:
    keyless = [each for each in drafts if each.options and each.key is each.listed_key is None and not each.marked]
    if missing := [draft.label or draft.number or excerpt(draft.text, 30) for draft in keyless]:
        collector.warn(place, f"no key is listed for question {some(missing)}")


def add_key(draft: QuestionDraft, key: str) -> None:
    """Two keys that differ make one that cannot be used, and is reported."""
    if draft.key is None or key.upper() not in draft.key.upper().split(" / "):
        draft.key = key if draft.key is None else f"{draft.key} / {key}"


def apply(
    entries: list[Entry],
    drafts: list[QuestionDraft],
    collector: Collector,
    place: str,
    heading: Heading | None = None,
    latest: bool = False,
) -> list[Match]:
    """Give the drafts the keys that their own file lists."""
    pairs = pair_up(entries, drafts, collector, place, heading, latest)
    for draft, (_, key, *_) in pairs:
        add_key(draft, key)
    places = {id(draft): index for index, draft in enumerate(drafts)}
    first = min((places[id(draft)] for draft, _ in pairs), default=0)
    _report_missing(drafts[first:], collector, place)
    return pairs


def apply_file(lines: Iterable[str], collector: Collector, name: str) -> None:
    """Give the drafts the keys of a key file, in place of their own. It need not list them all."""
    drafts = list(collector.drafts())
    keys, rest = _named_keys(lines, drafts)
    unknown = [line for line in rest if keys and _NAMED.fullmatch(line.strip()[:300]) and not entries_in(line)]
    entries = parse(line for line in rest if line not in unknown)
    if not keys and not entries:
        raise InputError("no keys were found", 'List them as "1. B", "1-5 BADCB" or a letter a line.', name)
    if unknown:
        collector.warn(name, f"there are keys for questions that were not found: {some(list(map(excerpt, unknown)))}")
    keys += [(draft, entry.key) for draft, entry in (pair_up(entries, drafts, collector, name) if entries else [])]
    for draft, key in keys:
        draft.listed_key = key
    _report_missing(drafts, collector, name)
    collector.note(
        "keys from", f"{name} ({sum(draft.listed_key is not None for draft in drafts):,} of {len(drafts):,})"
    )
