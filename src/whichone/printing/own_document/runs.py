"""Cutting, moving and rewriting the runs of a Word file. A run is a stretch of a paragraph in one style."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

Element = Any
PARAGRAPH, RUN, TEXT, TABLE, ROW, CELL = map(qn, ("w:p", "w:r", "w:t", "w:tbl", "w:tr", "w:tc"))
RUN_STYLE, PARAGRAPH_STYLE, SECTION = map(qn, ("w:rPr", "w:pPr", "w:sectPr"))
PICTURES = (qn("w:drawing"), qn("w:pict"), qn("w:object"))
_FORMULAS = (qn("m:oMath"), qn("m:oMathPara"))
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), PARAGRAPH_STYLE)
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_CHARACTERS[qn("w:sym")] = "\ufffd"  # A tick or an arrow in a font of symbols.
_FLOATING = ".//wp:anchor | ./w:pict/*[contains(@style, 'position:absolute')]"
_TOKEN = re.compile(r"[^\W\u2e80-\ud7ff]+|\s+|\S")


def runs_in(element: Element) -> Iterator[Element]:
    """A paragraph's own runs, also in links and tracked insertions. A formula counts as one."""
    for child in element:
        if child.tag == RUN or child.tag in _FORMULAS:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from runs_in(child)


def text_of(*runs: Element) -> str:
    return "".join(
        "".join(each.text or "" for each in run.iter(qn("m:t")))
        if run.tag != RUN
        else "".join(each.text or "" if each.tag == TEXT else _CHARACTERS.get(each.tag, "") for each in run)
        for run in runs
    )


def paragraph_of(run: Element) -> Element:
    return next(run.iterancestors(PARAGRAPH), None)


def paragraphs_of(runs: Iterable[Element]) -> list[Element]:
    return [paragraph for paragraph in dict.fromkeys(map(paragraph_of, runs)) if paragraph is not None]


def is_blank(element: Element, *, sections: bool = True) -> bool:
    """Whether it shows nothing. A section's end counts as something, because it sets the pages above it."""
    shown = element.iter(TEXT, qn("w:sym"), *[SECTION] * sections, *_FORMULAS, *PICTURES)
    return all(each.tag == TEXT and not (each.text or "").strip() for each in shown)


def trimmed(runs: Sequence[Element]) -> list[Element]:
    """The runs that can move together: no picture that floats beside them, and no half of a field."""
    signs = [each.get(qn("w:fldCharType")) for run in runs for each in run.iter(qn("w:fldChar"))]
    is_whole = signs[:1] == ["begin"] and signs.count("begin") == signs.count("end")
    fixed = [run for run in runs if run.tag == RUN and run.xpath(_FLOATING)]
    return [run for run in runs if run not in fixed and (is_whole or text_of(run) or not is_blank(run))]


def detach(*elements: Element) -> None:
    for element in elements:
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def put_after(anchor: Element, elements: Sequence[Element]) -> None:
    for element in reversed(elements):
        anchor.addnext(element)


def new_run(text: str, like: Element | None = None) -> Element:
    run = OxmlElement("w:r")
    if like is not None and (style := like.find(RUN_STYLE)) is not None:
        run.append(deepcopy(style))
    run.text = text
    return run


def new_paragraph(like: Element, *runs: Element, numbered: bool = False) -> Element:
    """A paragraph with the look of another. Unless it is `numbered`, it is in no list."""
    paragraph = OxmlElement("w:p")
    if (style := like.find(PARAGRAPH_STYLE)) is not None:
        paragraph.append(style := deepcopy(style))
        detach(*style.iterchildren(SECTION, qn("w:pageBreakBefore")))
        if not numbered and style.find(qn("w:numPr")) is not None:
            style.numPr.get_or_add_numId().val = 0
    paragraph.extend(runs)
    return paragraph


def usual(runs: Sequence[Element]) -> Element | None:
    """A run in the style that most of the text has."""
    lengths, examples = Counter[str](), dict[str, Element]()
    for run in (run for run in runs if run.tag == RUN):
        look = str([(each.tag, each.items()) for style in run.iterchildren(RUN_STYLE) for each in style])
        lengths[look] += len(text_of(run).strip())
        examples.setdefault(look, run)
    return examples[lengths.most_common(1)[0][0]] if lengths else None


def split(run: Element, cuts: Collection[int]) -> list[Element]:
    """Replace a run with several: one for each tab, break or picture, and with its text parted at `cuts`."""
    contents = [child for child in run if child.tag != RUN_STYLE]
    if run.tag != RUN or (len(contents) < 2 and not any(0 < cut < len(text_of(run)) for cut in cuts)):
        return [run]
    pieces, start = [], 0
    for child in contents:
        if child.tag != TEXT:
            pieces.append(new_run("", run))
            pieces[-1].append(child)
            start += len(_CHARACTERS.get(child.tag, ""))
            continue
        text = child.text or ""
        ends = [0, *sorted(cut - start for cut in cuts if 0 < cut - start < len(text)), len(text)]
        for left, right in pairwise(ends):
            pieces.append(new_run("", run))
            pieces[-1].add_t(text[left:right]).set(qn("xml:space"), "preserve")
        start += len(text)
    put_after(run, pieces)
    detach(run)
    return pieces


def aligned(read: str, written: str) -> dict[int, int]:
    """For each character of `read` but white space, its place in `written`. Reading may have changed some of them."""
    ours, theirs = ([at for at, it in enumerate(text) if not it.isspace()] for text in (read, written))
    first, second = "".join(read.split()), "".join(written.split())
    if first == second:
        return dict(zip(ours, theirs, strict=True))
    places: dict[int, int] = {}
    old, new = ([token for token in _TOKEN.findall(text) if not token.isspace()] for text in (read, written))
    old_at, new_at = (list(accumulate(map(len, tokens), initial=0)) for tokens in (old, new))
    for _, left, right, new_left, new_right in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        pairs = zip(ours[old_at[left] : old_at[right]], theirs[new_at[new_left] : new_at[new_right]], strict=False)
        places.update(pairs)
    return places


def _letters(runs: Sequence[Element]) -> list[Element]:
    """The runs parted into one for each character, with None where a paragraph ends."""
    letters: list[Element] = []
    for run in runs:
        if letters and paragraph_of(run) is not paragraph_of(letters[-1]):
            letters.append(None)
        letters += split(run, range(len(text_of(run))))
    return letters


def _join_paragraphs(upper: Element, lower: Element) -> None:
    if upper is not None and lower is not None and upper is not lower and upper.getparent() is lower.getparent():
        upper.extend([child for child in lower if child.tag != PARAGRAPH_STYLE])


def _insert(text: str, anchor: Element, like: Element, in_paragraphs: bool) -> list[Element]:
    """Put text after a run. With `in_paragraphs`, each line feed starts a paragraph like the run's own."""
    first, *further = re.split(r"\n+", text) if in_paragraphs else [text]
    anchor.addnext(anchor := new_run(first, like))
    made = [anchor]
    for line in further:
        paragraph, rest = paragraph_of(anchor), list(anchor.itersiblings())
        paragraph.addnext(new_paragraph(paragraph, anchor := new_run(line, like), *rest, numbered=True))
        made.append(anchor)
    return made


def _joined(letters: Iterable[Element]) -> list[Element]:
    """Neighbouring runs of plain text in one style become one again."""
    runs: list[Element] = []
    for run in letters:
        if runs and run.getprevious() is runs[-1] and _look(run) == _look(runs[-1]) is not None:
            runs[-1][-1].text += run[-1].text
            runs[-1][-1].set(qn("xml:space"), "preserve")
            detach(run)
        else:
            runs.append(run)
    return runs


def _look(run: Element) -> list[object] | None:
    is_text = run.tag == RUN and [child.tag for child in run if child.tag != RUN_STYLE] == [TEXT]
    return [(each.tag, each.items()) for style in run.iterchildren(RUN_STYLE) for each in style] if is_text else None


def rewrite(runs: Sequence[Element], old: str, new: str, *, in_paragraphs: bool = False) -> list[Element]:
    """Change the runs that were read as `old` so that they say `new`, and return the runs that then do.

    Only the words that differ are touched. A new word takes the style of the one that it replaces or follows.
    """
    if old == new or not runs:
        return list(runs)
    plain, letters = usual(runs), _letters(runs)
    texts = ["\n" if letter is None else text_of(letter) for letter in letters]
    owners = [at for at, text in enumerate(texts) for _ in text]
    places = {at: owners[place] for at, place in aligned(old, "".join(texts)).items()}
    were, are = _TOKEN.findall(old), _TOKEN.findall(new)
    starts = list(accumulate(map(len, were), initial=0))
    letters.insert(0, new_run("", plain))  # An anchor for text at the very start. It shifts every place by one.
    letters[1].addprevious(letters[0])
    for tag, left, right, new_left, new_right in reversed(
        SequenceMatcher(None, were, are, autojunk=False).get_opcodes()
    ):
        if tag == "equal":
            continue
        start, end = starts[left], starts[right]
        first = places.get(start, max((place + 1 for at, place in places.items() if at < start), default=0)) + 1
        after = min((place for at, place in places.items() if at >= end), default=len(texts))
        last = first if start == end else max(places.get(end - 1, after - 1) + 2, first)
        gone, anchor = letters[first:last], next(each for each in reversed(letters[:first]) if each is not None)
        if letters[first - 1] is None:  # The change begins a paragraph.
            letters[first].addprevious(anchor := new_run("", letters[first]))
        like = next((each for each in gone if each is not None and text_of(each).strip()), None)
        is_whole = len(gone) > 1 and 2 * (end - start) > len(old)
        like = (
            plain
            if is_whole or (like is None and old[start - 1 : start].isspace())
            else like
            if like is not None
            else anchor
        )
        if None in gone and last < len(letters) and letters[last] is not None:
            _join_paragraphs(paragraph_of(anchor), paragraph_of(letters[last]))
        kept = [each for each in gone if each is not None and not text_of(each)]  # Pictures and footnote marks.
        made = _insert("".join(are[new_left:new_right]), anchor, like, in_paragraphs)
        detach(*(each for each in gone if each is not None and text_of(each)))
        letters[first:last] = [*made, *kept]
    return _joined(letter for letter in letters if letter is not None)
