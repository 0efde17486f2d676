"""Whether a reader understands the probes. One that matches words does not, and its replies would be noise."""

from __future__ import annotations

import logging
from weakref import WeakKeyDictionary

from whichone.analysis.audit.model import probes
from whichone.analysis.journal import JournalledReader
from whichone.core.schema import Passage, ServerError
from whichone.readers.reader import Reader
from whichone.readers.table import DEFAULT_MODEL

log = logging.getLogger(__name__)

_STORY = "Mina rowed to the island on Friday. She took apples and cheese for lunch, and left her dog at home."
_WHEN, _WHAT = "When did Mina row to the island?", "What did Mina take for lunch?"
_KNOWN_ANSWERS = [  # A passage, a probe, and whether the first option is the right one.
    (_STORY, probes.is_it_correct(_WHEN, "On Friday"), True),
    (_STORY, probes.is_it_correct(_WHEN, "On Monday"), False),
    (_STORY, probes.is_it_correct(_WHAT, "Fish and rice"), False),
    (_STORY, probes.is_it_correct(_WHAT, "Apples and cheese"), True),
    ("", probes.is_it_general("What is the capital of France?"), True),
    ("", probes.is_it_general("Why did Mina cry at the end of the story?"), False),
]
_tried: WeakKeyDictionary[Reader, bool] = WeakKeyDictionary()


def understands_probes(reader: Reader) -> bool:
    """Any but the default is tested once, on questions whose answers are known."""
    if reader.name == DEFAULT_MODEL:
        return True
    reader = reader.original if isinstance(reader, JournalledReader) else reader
    if reader not in _tried:
        bank = [Passage(passage, [probe]) for passage, probe, _ in _KNOWN_ANSWERS]
        try:
            answers = reader.hurried.answer_each(bank, progress=False)
            _tried[reader] = all(
                (answer.probabilities[0] > 0.5) == first
                for answer, (*_, first) in zip(answers, _KNOWN_ANSWERS, strict=True)
            )
        except ServerError:
            raise
        except (LookupError, ValueError) as error:  # A function may know only its own bank's questions.
            log.warning("%s could not take the audit's own questions (%r), so it is asked less.", reader.name, error)
            _tried[reader] = False
    return _tried[reader]
