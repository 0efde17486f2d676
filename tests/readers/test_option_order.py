import pytest

from whichone import Question
from whichone.readers.option_order import reversed_order


@pytest.mark.parametrize(
    ("options", "order"),
    [
        (["red", "blue", "green"], [2, 1, 0]),
        (["red", "blue", "green", "All of the above"], [2, 1, 0, 3]),
        (["red", "blue", "green", "pink", "Both A and B"], [0, 1, 3, 2, 4]),
    ],
)
@pytest.mark.parametrize("key", [{}, {"key": "B"}, {"key_as_written": "A or B"}])
def test_options_that_name_others_keep_their_meaning_whatever_the_key(options, order, key):
    assert reversed_order(Question("Which?", options, **key)) == order
