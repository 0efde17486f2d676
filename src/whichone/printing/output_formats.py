"""Every format that is written, for printing or not, and how one is chosen."""

from __future__ import annotations

import os
from pathlib import Path

from whichone.core.schema import InputError
from whichone.formats import registry
from whichone.formats.family import OutputFormat
from whichone.printing.writers import PRINTED_FORMATS

OUTPUT_FORMATS = (*registry.OUTPUT_FORMATS, *PRINTED_FORMATS)


def format_to_write(path: str | os.PathLike[str], name: str | None = None) -> OutputFormat:
    """The format called `name`, else the one that the path's suffix stands for."""
    formats = OUTPUT_FORMATS
    if name is not None:
        for format in sorted(formats, key=lambda format: format.name != name.lower()):
            if format.name == name.lower() or f".{name.lower()}" in format.suffixes:
                return format
        registry.named(name)
        raise InputError(f"{name} is read but not written", f"Choose from {', '.join(f.name for f in formats)}.")
    file_name = Path(path).name.lower()
    fitting = [(len(suffix), format) for format in formats for suffix in format.suffixes if file_name.endswith(suffix)]
    if not fitting:
        suffixes = dict.fromkeys(suffix for format in formats for suffix in format.suffixes[:1])
        remedy = f"End the name with one of {', '.join(suffixes)}."
        raise InputError("the name does not end in a format that whichone writes", remedy, os.fspath(path))
    return max(fitting, key=lambda fit: fit[0])[1]  # ".gift.txt" before ".txt".
