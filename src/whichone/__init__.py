"""Multiple-choice reading comprehension: given a passage, a question and options, which one?"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whichone.analysis.audit import audit
    from whichone.analysis.audit.finding import Finding
    from whichone.analysis.evaluation import Evaluation, evaluate
    from whichone.analysis.explanation import explain
    from whichone.core.schema import Answer, Explanation, InputError, Passage, Question
    from whichone.formats import read
    from whichone.printing.writing import write
    from whichone.readers.loading import load
    from whichone.readers.reader import Reader
    from whichone.training.api import train

__version__ = "0.2.0"

__all__ = [
    "Answer",
    "Evaluation",
    "Explanation",
    "Finding",
    "InputError",
    "Passage",
    "Question",
    "Reader",
    "audit",
    "evaluate",
    "explain",
    "load",
    "read",
    "train",
    "write",
]

# Each name is imported when it is first used, so that `import whichone` is instant.
_MODULES = {
    "Answer": "core.schema",
    "Evaluation": "analysis.evaluation",
    "Explanation": "core.schema",
    "Finding": "analysis.audit.finding",
    "InputError": "core.schema",
    "Passage": "core.schema",
    "Question": "core.schema",
    "Reader": "readers.reader",
    "audit": "analysis.audit",
    "evaluate": "analysis.evaluation",
    "explain": "analysis.explanation",
    "load": "readers.loading",
    "read": "formats",
    "train": "training.api",
    "write": "printing.writing",
}


def __getattr__(name: str) -> Any:
    if name == "nn":
        return importlib.import_module(f"{__name__}.nn")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
