import pytest

import whichone
from whichone import Passage, Question, Reader
from whichone.analysis.audit.outcome import Outcome
from whichone.report.findings import sections, tally
from whichone.report.pages import audit_page

TEXT = "The ferry left at six. It was late and full. The lighthouse was built in 1889."
OPTIONS = ["six", "seven", "ten", "noon"]
# For each stem: the probabilities of the key and of its rival in a choice, and of "yes" for each of them alone.
BELIEFS = {
    "sound": (0.99, 0.005, 0.9, 0.1),
    "unsure": (0.4, 0.3, 0.4, 0.4),
    "vindicated": (0.4, 0.5, 0.95, 0.1),
    "wrong": (0.01, 0.98, 0.1, 0.95),
    "two": (0.35, 0.6, 0.8, 0.9),
    "near miss": (0.9, 0.09, 0.95, 0.9),
    "none": (0.2, 0.6, 0.05, 0.1),
}


def default_model(asked=None):
    def weigh(passage, stem, options):
        if not passage:
            return [1] * len(options)
        if asked is not None:
            asked.append(stem)
        key, rival, *alone = BELIEFS[stem.partition("?")[0]]
        if options[0] == "Yes":
            return [yes := alone['"six"' not in stem], 1 - yes]
        return [key, rival, *[(1 - key - rival) / 2] * 2]

    return Reader.from_function(weigh, "flan-large")


def bank(*stems, passage=TEXT, **fields):
    return [Passage(passage, [Question(f"{stem}?", OPTIONS, "A", **fields) for stem in stems])]


def audit(bank, asked=None, skip=(), **options):
    return whichone.audit(default_model(asked), bank, skip=["duplicate-question", "key-skew", *skip], **options)


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("sound", []),
        ("vindicated", []),
        ("unsure", [("suspect-key", "look-at", None)]),
        ("wrong", [("suspect-key", "look-at", "B")]),
        ("two", [("ambiguous", "look-at", None)]),
        ("none", [("no-right-option", "look-at", None)]),
        ("near miss", [("ambiguous", "advice", None)]),
    ],
)
def test_a_question_has_one_chance_and_at_most_one_reason(stem, expected):
    findings = audit(bank(stem))
    assert [(found.check, found.severity, found.suggested_key) for found in findings if found.flagged] == expected
    (chance,) = {found.chance for found in findings if found.severity != "advice"}
    assert 0 < chance < 1


def test_the_report_leads_with_the_likeliest_and_folds_advice_away():
    exam = bank("near miss", "unsure", "sound", "wrong", "two")
    findings = audit(exam)
    listed = {each.name: [item.entry.index for item in each.items] for each in sections(findings, exam)}
    assert listed == {"look-at": [3, 1, 4], "advice": [0]}
    assert tally(findings, 5) == "3 of 5 questions to look at again. There is advice on 1 more question."
    shown, folded = audit_page(Outcome("exam", exam, findings, "flan-large")).split('<details class="folded">')
    assert ("in 10 questions like this" in shown, "near miss?" in shown, "near miss?" in folded) == (True, False, True)


@pytest.mark.parametrize("hard", [{"passage": TEXT + " The waves rolled by." * 120}, {"gap": "1"}])
def test_where_the_model_errs_more_only_strong_doubts_count(hard):
    assert [found.index for found in audit(bank("unsure", "wrong", **hard)) if found.flagged] == [1]


def test_a_key_that_the_model_is_sure_of_costs_one_reading_of_the_passage():
    audit(bank("sound"), asked := [])
    assert asked == ["sound?"]


def test_a_threshold_goes_by_the_score():
    findings = audit(bank("unsure", "vindicated", "none"), threshold=0.7)
    assert [(found.check, found.index) for found in findings if found.flagged] == [("suspect-key", 2)]


def test_a_doubt_outlasts_the_check_that_would_name_it():
    assert [found.check for found in audit(bank("two"), skip=["ambiguous"]) if found.flagged] == ["suspect-key"]


def test_a_paper_with_no_keys_is_told_so_once():
    exam = [Passage(TEXT, [Question(stem, OPTIONS) for stem in ("When did it leave?", "How many were there?")])]
    page = audit_page(Outcome("exam", exam, whichone.audit(None, exam)))
    assert (page.count("<article"), "None of the 2 questions has a key." in page) == (1, True)
