"""Finding keys by a paper's habit: in most of a series of texts, just one option is named after the same words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whichone.formats.common.alphabets import OTHER_LETTERS, place_of_letter, plain_sign

ROUND = "①-⑧❶-❽➀-➇"
ANSWER_WORDS = (
    r"(?:the\s+)?(?:correct|right)\s+(?:answer|option|choice)s?|answer\s*key|answer|ans|key|correct|solution"
    r"|respuesta(?: correcta)?|(?:bonne )?réponse(?: correcte)?|(?:richtige )?antwort|lösung"
    r"|resposta(?: correta)?|gabarito|risposta"
    r"|(?:chọn )?đáp án(?: đúng)?(?: là)?|đa|(?:kunci )?jawaban|kunci|(?:doğru )?cevap|(?:правильный )?ответ"
    r"|odpowiedź|เฉลย|정답|正解|解答|(?:正确|正確|参考|參考)?答案|الإجابة(?: الصحيحة)?|उत्तर"
)
_ANSWER_WORD = re.compile(rf"(?<![a-z])(?:{ANSWER_WORDS})(?![a-z])", re.I)
# What else a letter or a digit may stand for beside a question.
_FIELD = re.compile(
    r"(?<![a-z])(?:level|nivel|niveau|nível|grade|category|group|type|class|set|form|unit|topic|part|section|passage"
    r"|text|paragraph|score|marks?|points?|difficulty|cefr|mức độ|tingkat|уровень|难度|難度|난이도)\W*$",
    re.I,
)
_IN_A_WORD = r"[^\W_\u3040-\ud7ff]"
_SIGN = re.compile(
    rf"(?<!\b[^\W\d]\.)(?:(?<!{_IN_A_WORD})(?:[A-K](?:(?: ?[,&/+、] ?| and )?[B-K]){{0,5}}|[L-Z]"
    rf"|[a-hＡ-Ｈ]|iv|i{{1,3}}|(?<!\d[.,])[1-8])"
    rf"(?!{_IN_A_WORD}|['’+#]|[.,]\d|[.-][^\W\d]\b)|(?<!\w)[{OTHER_LETTERS}](?!\w)|[{ROUND}])"
)
ENDS_AN_ENTRY = re.compile(r" ?(?:$|[\t)\]）】,;(（–—。，|]|[.:-](?![^\W\d])| [ -]|[^\s\d]{0,12} ?\d{1,3}\D)")
_PHRASE_START = re.compile(r".*(?:(?<![:：\s])(?: ?\t|\s\s)\s*|[?!？。|;，]|[._] )", re.S)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_MOST_WORDS = 4
_RUN = 4
_LONGEST = 2000  # Characters of a line.


class Block(NamedTuple):
    """The text that may give one question's key, as (line, start, end), and that question's labels and options."""

    pieces: Sequence[tuple[int, int, int]]
    labels: Sequence[str] = ()
    options: Sequence[str] = ()


class Sign(NamedTuple):
    """An option's label or text at `start:end` of a line. The words that lead up to it start at `lead`."""

    key: str
    line: int
    start: int
    end: int
    lead: int
    is_set_off: bool  # Whether it stands apart, and not within a sentence.
    is_text: bool


def is_a_list(keys: Sequence[str]) -> bool:
    """Whether these could be keys. Options all begin with A, and the sides of a matching task run A, B, C."""
    places = [place_of_letter(key[0]) for key in keys]
    steps = [after - before for before, after in pairwise(places)]
    return len(keys) > 2 and any(steps) and steps.count(1) < 0.6 * len(steps)


def _named(text: str, start: int, end: int, block: Block) -> Iterator[tuple[str, int, int, bool]]:
    """Each label and each option's text in a piece of a line: the key, where it stands, and whether it is a text."""
    labels, spans = {label.upper() for label in block.labels}, []
    for option in sorted({each.rstrip(".") for each in block.options} - {""}, key=len, reverse=True):
        at = text.find(option, start, end)
        stop = at + len(option)
        if at >= 0 and option.upper() not in labels and not any(low <= at < high for low, high in spans):
            is_whole = not text[start:at][-1:].isalnum() and re.match(r"$|[.\t)\]]|\s[-–—(\[ ]", text[stop:end])
            spans += [(at, stop)] * bool(is_whole)
    yield from ((text[low:high], low, high, True) for low, high in spans)
    for match in _SIGN.finditer(text, start, end):
        key = plain_sign(match[0])
        signs = set(re.findall("[A-Z]", key)) if key.isupper() and key.isascii() else {key.upper()}
        is_a_label = signs <= labels or key.isdecimal() if labels else not re.match("[1-8iL-Z]", match[0])
        if is_a_label and not any(low <= match.start() < high for low, high in spans):
            yield key, *match.span(), False


def _signs(lines: Sequence[str], block: Block) -> Iterator[tuple[tuple[str, ...], Sign]]:
    """Each sign of a block, once for each way to say what stands around it."""
    for line, first, last in block.pieces:
        text, last = lines[line], min(last, first + _LONGEST)
        for key, start, end, is_text in _named(text, first, last, block):
            floor = max(first, start - 60)
            lead = opening.end() if (opening := _PHRASE_START.match(text, floor, start)) else floor
            words = list(_WORD.finditer(text, lead, start))
            joint = words[-1].end() if words else lead
            tail, after = re.sub(r"\d+", "0", "".join(text[joint:start].split())), text[end:last]
            is_led = not words or bool(tail) or not text[start - 1].isascii()
            is_set_off = bool(ENDS_AN_ENTRY.match(after)) or (
                is_led and (is_text or key.isupper() or not key.isalpha())
            )
            if _FIELD.search(text, lead, start) or not (is_set_off or key.isupper()):
                continue
            ends_a_short_line = len(words) <= _MOST_WORDS and lead == first and not after.strip(" .)")
            may_be_a_word = is_text or key.islower() or key.isdecimal()
            if may_be_a_word and not (is_led or ends_a_short_line or _ANSWER_WORD.search(text, lead, start)):
                continue
            if not is_text and any(
                re.fullmatch(rf"\W*{re.escape(option)}\W*", after) and label.upper() != key.upper()
                for label, option in zip(block.labels, block.options, strict=False)
                if option and option in after
            ):
                continue  # Its letter and its text are those of different options.
            sign = Sign(key, line, start, end, joint, is_set_off, is_text)
            kind = "text" if is_text else "digit" if key.isdecimal() else "letter"
            if not words:
                opens = "first" if (line, first) == block.pieces[0][:2] and not text[first:lead].strip(" .\t") else ""
                opens = opens or ("\t" * text.count("\t", first, start) if text[lead - 1 : lead] == "\t" else "")
                yield (kind, "", opens or ("line" if not text[first:lead].strip() else "sentence"), tail), sign
                continue
            if tail.strip(".,"):
                yield (kind, "", "word", tail), sign
            capitals = [word.start() for word in words[-_MOST_WORDS:] if word[0][0].isupper()]
            known = [word.start() for word in _ANSWER_WORD.finditer(text, lead, start)]
            for at in {
                words[-1].start(),
                *known[-1:],
                *capitals[-1:],
                *[words[0].start()] * (len(words) <= _MOST_WORDS),
            }:
                said = " ".join(_WORD.findall(text, at, start)).casefold()
                opens_a_phrase = at == words[0].start() and (lead > floor or floor == first)
                is_named = opens_a_phrase or at in known or at in capitals or text[at - 1] in "([（【"
                own = sign._replace(lead=lead if opens_a_phrase else at) if is_named else sign
                yield (kind, said, "", tail), own
                if not is_set_off:
                    yield (kind, said, " ".join(_WORD.findall(after[:40])[:4]), tail), own


def _is_a_habit(context: tuple[str, ...], signs: dict[int, Sign], blocks: Sequence[Block]) -> bool:
    kind, words, _, tail = context
    keys, places = [sign.key for sign in signs.values()], list(signs)
    is_named, is_set_off = bool(_ANSWER_WORD.search(words)), all(sign.is_set_off for sign in signs.values())
    is_a_run = words and any(last - first < _RUN for first, last in zip(places, places[_RUN - 1 :], strict=False))
    if not (len(signs) > max(len(blocks) / 2, 1 if is_set_off else 3) or (is_a_run and is_set_off)):
        return False
    if kind == "text":
        return len(set(keys)) > 1 and (bool(words) or len(keys) > 3)
    runs_on = all(ord(after[0]) - ord(before[0]) == 1 for before, after in pairwise(keys))
    if runs_on and kind == "digit":
        return False  # They are the questions' numbers.
    if any(kind == "digit" and sign.key not in blocks[at].labels for at, sign in signs.items()):
        return is_named  # The options have letters, so a digit is most likely something else.
    if kind == "digit" and not is_named:  # A question's marks are seldom as high as its last label.
        return is_a_list(keys) and len(set(keys)) > 2 and str(len(set(blocks[places[0]].labels)) or 4) in keys
    is_varied = len(set(keys)) > 1 and (is_a_list(keys) if len(keys) > 5 else not runs_on)
    return is_varied or is_named or bool(words and tail.startswith((":", "：")))


def by_habit(lines: Sequence[str], blocks: Sequence[Block]) -> dict[int, Sign]:
    """The key that each block gives, by the block's place. Two habits that differ give none, unless one is plainer."""
    found: dict[tuple[str, ...], dict[int, list[Sign]]] = defaultdict(lambda: defaultdict(list))
    for place, block in enumerate(blocks):
        for context, sign in _signs(lines, block):
            found[context][place].append(sign)
    habits = defaultdict(list)
    for context, by_block in found.items():
        single = {place: own[0] for place, own in by_block.items() if len({sign.key.upper() for sign in own}) == 1}
        if 5 * len(single) >= 4 * len(by_block) and _is_a_habit(context, single, blocks):
            is_set_off = 2 * sum(sign.is_set_off for sign in single.values()) > len(single)
            habits[is_set_off, context[0] != "text", bool(_ANSWER_WORD.search(context[1]))].append(single)
    keys: dict[int, Sign] = {}
    for own in sorted(habits[max(habits)], key=len, reverse=True) if habits else ():
        differing = [place for place, sign in own.items() if keys.get(place, sign).key.upper() != sign.key.upper()]
        if 5 * len(differing) > len(own):
            return {}  # One of them may be a student's answers.
        for place, sign in own.items():
            known = keys.setdefault(place, sign)
            keys[place] = sign if sign[:4] == known[:4] and sign.lead < known.lead else known
    return keys
