"""Word's formulas as one line of text, so that a half does not become 12."""

from __future__ import annotations

import re
from typing import Any

from whichone.formats.common import markup

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*|\([^()]*\)", text) else f"({text})"


def _setting(element: Any, name: str, default: str) -> str:
    found = element.find(f"*/{M}{name}")
    return default if found is None else str(found.get(f"{M}val", default))


def text_of(element: Any) -> str:
    kind = element.tag.removeprefix(M)
    if kind == "t":
        return element.text or ""
    parts = [text_of(child) for child in element if not child.tag.endswith(("Pr", "}del"))]
    text = "".join(parts)
    if kind == "f":
        return "/".join(map(grouped, parts))
    if kind in ("sup", "sub") and text:
        sign = "^" if kind == "sup" else "_"
        return markup.shifted(text, kind) if re.fullmatch("[-+0-9]+", text) else sign + grouped(text)
    if kind == "rad" and parts:
        return markup.shifted("".join(parts[:-1]), "sup") + "√" + grouped(parts[-1])
    if kind == "d":
        inside = _setting(element, "sepChr", "|").join(parts)
        return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
    if kind == "nary":
        return _setting(element, "chr", "∫") + text
    return {"m": "; ", "eqArr": "; ", "mr": " ", "func": " "}.get(kind, "").join(parts)
