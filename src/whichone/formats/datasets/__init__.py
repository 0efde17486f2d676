"""Research data sets as their makers ship them: RACE, MCTest, DREAM, Story Cloze and MCScript."""

from whichone.formats.datasets import dream, race
from whichone.formats.datasets.race import level_of as race_level

RECORD_SHAPES = (race, dream)  # The sets kept as JSON. Each has `matches(record)` and `read_record`.

__all__ = ["RECORD_SHAPES", "race_level"]
