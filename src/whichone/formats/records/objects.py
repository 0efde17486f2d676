"""Banks that a program already holds: data frames, data sets and lists of dicts.

They are told by their methods, so that none of their packages is needed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from whichone.core.schema import LETTERS, InputError
from whichone.formats import limits, tables
from whichone.formats.common.names import role_of
from whichone.formats.drafts import Collector
from whichone.formats.records.json_shapes import Walker
from whichone.formats.source import Settings
from whichone.formats.summary import some

_TO_RECORDS = ("to_dicts", "to_pylist", "to_list")  # Of polars, pyarrow and datasets.
_MISSING = ("NAType", "NaTType")  # pandas' marks, beside NaN.


def name_of(data: Any) -> str:
    return f"the {type(data).__name__}"


def _plain(value: Any, place: str, depth: int = 0) -> Any:
    """A value as JSON would hold it: an array is a list, and whatever is missing is None."""
    if isinstance(value, str | int):
        return value
    if depth > limits.NESTING:
        raise limits.too_deep(place)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(name): _plain(item, place, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, place, depth + 1) for item in value]
    if value is None or type(value).__name__ in _MISSING or value != value:
        return None
    return value if isinstance(value, int | float) else tables.shown(value)


def read_frame(
    records: Iterable[Any], classes: Mapping[str, Sequence[str]], settings: Settings, collector: Collector, title: str
) -> None:
    """Read rows with typed columns. `classes` gives the names of the numbers in each column of class labels."""
    table = [_plain(record, collector.name) for record in records]
    for column, names in classes.items():
        if role_of(column) == "key" or column in settings.columns.get("key", ()):
            collector.key_style = "0-based"
            are_letters = all(name in LETTERS for name in names)  # They need not be in order.
            places = {number: LETTERS.index(name) if are_letters else number for number, name in enumerate(names)}
            for record in table:  # A test split has -1 for a key that is withheld.
                record[column] = places.get(record[column])
    placed = [(record, collector.at(f"row {row + 1}"), row) for row, record in enumerate(table)]
    if any(isinstance(value, list | dict) for record in table for value in record.values()):
        Walker(collector, settings, title).read_all(placed)
    elif table:
        collector.note("format", title)
        is_named = list(table[0]) != [str(number) for number in range(len(table[0]))]
        head = [(collector.name, list(table[0]))] if is_named else []
        body = [(at, ["" if cell is None else tables.shown(cell) for cell in row.values()]) for row, at, _ in placed]
        tables.read_rows([*head, *body], settings, collector, first_row=len(head))
        for draft in collector.drafts():  # In a further column, a number stays a number.
            record = table[draft.row or 0]
            draft.extra |= {name: record[name] for name in draft.extra if isinstance(record.get(name), int | float)}


def _frame_records(data: Any) -> list[Any] | None:
    if hasattr(data, "iloc") and hasattr(data, "columns"):  # pandas
        if not data.columns.is_unique:
            raise InputError("two columns have the same name", "Rename one of them.", name_of(data))
        has_ids = all(name is not None and name not in data.columns for name in data.index.names)
        return list((data.reset_index() if has_ids else data).to_dict("records"))
    method = next((name for name in _TO_RECORDS if hasattr(data, name)), None)
    return getattr(data, method)() if method and (hasattr(data, "columns") or hasattr(data, "features")) else None


def _warn_of_lost_options(collector: Collector) -> None:
    """pandas reads the option "None" as a missing value, which looks like an unused column."""
    most = max((len(draft.options) for draft in collector.drafts()), default=0)
    short = [
        draft.source.removeprefix(f"{collector.name}, ") for draft in collector.drafts() if len(draft.options) < most
    ]
    if short:
        remedy = 'if pandas took "None" or "NA" for a missing value, load the file with keep_default_na=False'
        collector.warn(collector.at(some(short)), f"there are fewer than {most} options; {remedy}")


def read(data: Any, settings: Settings, collector: Collector) -> None:
    if isinstance(data, Mapping) and data and all(hasattr(split, "features") for split in data.values()):
        remedy = f"Give one of them, as in read(data[{next(iter(data))!r}])."
        raise InputError(f"holds the splits {some(list(map(str, data)))}", remedy, collector.name)
    records = _frame_records(data)
    if records is not None:
        features = getattr(data, "features", None)
        features = features if isinstance(features, Mapping) else {}
        classes = {column: kind.names for column, kind in features.items() if hasattr(kind, "names")}
        read_frame(records, classes, settings, collector, type(data).__name__)
        if hasattr(data, "iloc"):
            _warn_of_lost_options(collector)
    elif isinstance(data, Mapping):
        Walker(collector, settings, "records").read_all([(_plain(data, collector.name), collector.name, None)])
    elif isinstance(data, Iterable) and not isinstance(data, bytes | bytearray):
        items = [_plain(item, collector.name) for item in data]
        Walker(collector, settings, "records").read_all([(items, collector.name, None)])
    else:
        remedy = "Give a path, an open file, a list of dicts, a DataFrame or a Dataset."
        raise InputError(f"a bank cannot be read from {type(data).__name__}", remedy)
