from dataclasses import astuple, replace

import pytest

from whichone import Passage, Question
from whichone.printing.changes import changes_file, compare

OPTIONS = "(A) Hives  (B) Jars  (C) Seeds"


def listed(old, new):
    return [astuple(change) for change in compare(old, new)]


def with_third(bank, **changes):
    """The bank with its third question changed, as if both had been read from files."""
    third, fourth = bank[1].questions
    return [bank[0], replace(bank[1], questions=[replace(third, stable_id="", **changes), fourth]), bank[2]]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"key": "A"}, [("key changed", "(C) Seeds", "(A) Hives")]),
        ({"extra": {"explanation": "Line 2."}}, [("explanation changed", "See the last word.", "Line 2.")]),
        ({"key": None}, [("key removed", "(C) Seeds", None)]),
        ({"text": "What was bought?"}, [("wording changed", "What did they buy?", "What was bought?")]),
        ({"options": ["Hives", "Jars", "Bulbs"]}, [("option C changed", "Seeds", "Bulbs")]),
        ({"options": ["Hives", "Jars", "Seeds", "Books"]}, [("option D added", None, "Books")]),
        (
            {"options": ["Hives", "Seeds"], "key": "B"},
            [("option B removed", "Jars", None), ("key changed", "(C) Seeds", "(B) Seeds")],
        ),
        (
            {"options": ["Hives", "Seeds", "Jars"]},
            [
                ("options reordered", OPTIONS, "(A) Hives  (B) Seeds  (C) Jars"),
                ("key changed", "(C) Seeds", "(C) Jars"),
            ],
        ),
    ],
)
def test_an_edit_to_a_question(bank, changes, expected):
    assert listed(bank, with_third(bank, **changes)) == [("Question 3", *each) for each in expected]


def test_removing_a_question_changes_no_other_but_for_its_number(bank):
    edited = with_third(bank, key="A")
    edited[0] = replace(bank[0], questions=bank[0].questions[:1])
    edited.append(Passage("", [Question("Why?", ["So", "Thus"], "A")]))
    assert [change[:2] for change in listed(bank, edited)] == [
        ("Question 2 (was 3)", "key changed"),
        ("Question 5", "added"),
        ("Former question 2", "removed"),
    ]


def test_an_edit_to_a_passage_is_shown_in_its_context(bank):
    edited = [bank[0], replace(bank[1], text=bank[1].text.replace("two", "six")), bank[2]]
    before = "The school put two hives on its roof. The pupils …"
    assert listed(bank, edited) == [("Passage 2", "text changed", before, before.replace("two", "six"))]


def test_a_new_title_and_new_instructions_are_changes(bank):
    changes = compare(bank, bank, title=("Unit 3", "Unit 4"), instructions=("", "Use a pen."))
    assert [change.what for change in changes] == ["title changed", "instructions added"]


def test_a_question_is_called_by_its_name_in_a_platform(bank):
    named = with_third(bank, label="Bees 1")
    assert listed(named, with_third(named, key="A"))[0][0] == "Question 3, “Bees 1”"


def test_the_list_is_written_in_every_kind(bank, suffix, shown):
    file = changes_file(compare(bank, with_third(bank, key="A")), f"changes.{suffix}")
    lines = ["1 change.", "Question 3: key changed", "Before: (C) Seeds", "After: (A) Hives"]
    assert all(line in shown(file) for line in lines)
