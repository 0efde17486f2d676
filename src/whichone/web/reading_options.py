"""The reading options as the upload form labels them. Messages name them so, where a command's would name flags."""

from __future__ import annotations

FIELD_LABELS = {
    "key-style": "Keys are",
    "columns": "Columns",
    "encoding": "Encoding",
    "format": "Kind of file",
    "keys": "Answer key",
}
KEY_STYLES = {
    "letter": "letters",
    "text": "the option’s text",
    "1-based": "numbers from 1",
    "0-based": "numbers from 0",
}


def field_label(option: str, value: str) -> str:
    label = FIELD_LABELS.get(option, option)
    return f"“{label}: {KEY_STYLES.get(value, value)}”" if value else f"“{label}”"
