"""Parquet and Arrow files, as the model hub and the `datasets` package store data sets."""

from __future__ import annotations

import io
import json
import re
from typing import Any

from whichone.formats import limits
from whichone.formats.drafts import Collector
from whichone.formats.records import objects
from whichone.formats.source import Source, opening

# What `save_to_disk` and `map` leave beside a data set's rows.
COMPANIONS = re.compile(r"dataset_(?:infos?|dict)\.json|state\.json|cache-.*\.arrow")
_ARROW_FILE = b"ARROW1\0\0"


def is_parquet(source: Source) -> bool:
    return source.data.startswith(b"PAR1")


def is_arrow(source: Source) -> bool:
    return source.data.startswith((_ARROW_FILE, b"\xff\xff\xff\xff"))


def _batches(source: Source) -> Any:
    """The rows, a batch at a time, with their `schema`."""
    import arro3.io

    data = io.BytesIO(source.data)
    if not is_arrow(source):
        return arro3.io.read_parquet(data, batch_size=256)
    return arro3.io.read_ipc(data) if source.data.startswith(_ARROW_FILE) else arro3.io.read_ipc_stream(data)


def _classes(schema: Any) -> dict[str, list[str]]:
    """The names in each column of class labels, which `datasets` keeps in the schema."""
    about = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = about.get("info", {}).get("features") or {}
    labels = {column: kind for column, kind in features.items() if isinstance(kind, dict) and column in schema.names}
    return {column: kind["names"] for column, kind in labels.items() if kind.get("_type") == "ClassLabel"}


def read(source: Source, collector: Collector) -> None:
    title = "Arrow" if is_arrow(source) else "Parquet"
    with opening(source.name, title):
        batches = _batches(source)
        classes, names = _classes(batches.schema), batches.schema.names
        records: list[dict[str, Any]] = []
        size = 0
        for batch in batches:
            size += batch.nbytes
            limits.check_unpacked(size, 1, source.name)
            columns = (column.to_pylist() for column in batch.columns)
            records += (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
    objects.read_frame(records, classes, source.settings, collector, title)
