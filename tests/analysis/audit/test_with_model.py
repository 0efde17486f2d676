import logging
import re

import pytest
import scripted

import whichone
from whichone import InputError, Passage, Question, Reader
from whichone.analysis.audit import beyond, check_with_model
from whichone.analysis.audit.model.probes import other_order, standing_alone
from whichone.analysis.audit.outcome import Outcome
from whichone.readers.cascade import Cascade
from whichone.readers.scorer import Calibrated

TEXT = "The ferry left at six. It was late and full. A herring gull followed it. The bus met it at the harbour."
FACTS = {"On Friday", "Apples and cheese", "At six", "Late", "Full", "A bird", "The bus"}
TIMES = ["At ten", "At six", "At noon", "At dawn"]


def knowing(sure=1.0, asked=None):
    """A reader that understands every probe, and knows which options are true."""

    def weigh(passage, stem, options):
        if asked is not None:
            asked.append((passage, stem, options))
        if options[0] == "Yes":
            true = any(re.search(rf'{fact}"', stem) for fact in FACTS)
            true = "dragon" in stem if "absurd" in stem else true
            true = "Answer: A bird." in stem if "everyone knows" in stem else true
            chosen = [true, *[False] * (len(options) - 2), not true]
        elif options[0] == "General knowledge":
            chosen = [general := bool(re.search('"What is', stem)), not general]
        elif re.search("funny|ridiculous|odd one out", stem):
            chosen = ["dragon" in option for option in options]
        else:
            chosen = [option in FACTS and (bool(passage) or option == "A bird") for option in options]
            chosen[-1] |= options[-1] == "None of the above" and not any(chosen)
        first = chosen.index(True) if any(chosen) else None
        return [
            1.0 if first in (None, place) else (1 - sure) * (10 if each else 1) for place, each in enumerate(chosen)
        ]

    return Reader.from_function(weigh)


def flagged(reader, *questions, passage=TEXT, **options):
    findings = whichone.audit(reader, [Passage(passage, questions)], **options)
    return {found.check: found for found in findings if found.flagged}


@pytest.mark.parametrize("sure", [1.0, 0.99])
@pytest.mark.parametrize(
    ("stem", "options", "key", "expected"),
    [
        ("When did it leave?", TIMES, "B", None),
        ("When did it leave?", TIMES, "C", "suspect-key"),
        ("How was the ferry?", ["Late", "Empty", "Early", "Full"], "A", "ambiguous"),
        ("When did it leave?", ["At ten", "At one", "At noon", "At dawn"], "B", "no-right-option"),
        (
            "According to the passage, what is a gull?",
            ["A fish", "A bird", "A boat"],
            "B",
            "answerable-without-passage",
        ),
        ("What is waiting at the harbour?", ["A cart", "The bus", "A train"], "B", None),
        ("What is the writer's gull?", ["A fish", "A bird", "A boat"], "B", None),
        ("What is the gull?", ["A fish", "A bird", "A boat"], "B", None),
        ("Who met it?", ["The bus", "The gull", "A green dragon", "The ferry"], "A", "implausible-distractor"),
        ("Which is NOT true of the ferry?", ["Late", "Early", "Full"], "A", None),
    ],
)
def test_each_fault_is_found_by_its_own_check_alone(sure, stem, options, key, expected):
    assert list(flagged(knowing(sure), Question(stem, options, key))) == [expected] * bool(expected)


def test_findings_name_their_options_and_evidence():
    wrong = flagged(knowing(), Question("When did the ferry leave?", TIMES, "C"))["suspect-key"]
    assert (wrong.suggested_key, wrong.score, wrong.evidence.text) == ("B", 1, "The ferry left at six.")
    two = flagged(knowing(), Question("How was it?", ["Late", "Empty", "Early", "Full"], "A"))["ambiguous"]
    assert (two.options, two.evidence.text) == (("A", "D"), "It was late and full.")


def test_no_other_key_is_suggested_where_no_option_is_right():
    def fond_of_ten(passage, stem, options):
        if "At ten" in options and options[-1] != "None of the above":
            return [1 if option == "At ten" else 0.02 for option in options]
        return knowing(0.99).answer(passage, stem, options).probabilities

    reader, question = Reader.from_function(fond_of_ten), Question("When?", ["At ten", "At one", "At noon"], "B")
    assert list(flagged(reader, question)) == ["no-right-option"]
    assert list(flagged(reader, question, skip=["no-right-option"])) == ["suspect-key"]


def test_a_key_is_not_flagged_on_the_strength_of_one_order():
    first_always = scripted.reader(lambda _, question: [0.97, *[0.01] * (len(question.options) - 1)])
    (found,) = whichone.audit(first_always, [Passage(TEXT, [Question("When?", TIMES, "B")])])
    assert (found.flagged, found.suggested_key) == (False, None)
    assert "but not with the options in another order" in found.message


@pytest.mark.parametrize("count", range(2, 9))
def test_the_other_order_moves_every_option_but_all_of_the_above(count):
    order = other_order(Question("Who?", [*(f"Person {n}" for n in range(count)), "All of the above"]))
    assert sorted(order) == list(range(count + 1))
    assert [place for place, old in enumerate(order) if place == old] == [count]


@pytest.mark.parametrize(
    ("stem", "alone"),
    [
        ("According to the passage, what is ice?", "What is ice?"),
        ("What is ice, based on the text?", "What is ice?"),
        ("What is in the story's title?", "What is in the story's title?"),
    ],
)
def test_a_stem_is_freed_of_its_attribution(stem, alone):
    assert standing_alone(Question(stem, TIMES)).text == alone


def test_a_reader_that_can_only_choose_is_asked_less_and_the_report_says_so():
    beliefs = {
        "sound": {"x": 0.8, "y": 0.1, "z": 0.1},
        "wrong": {"x": 0.02, "y": 0.9, "z": 0.08},
        "torn": {"x": 0.47, "y": 0.05, "z": 0.48},
        "easy": {"x": 0.96, "y": 0.02, "z": 0.02},
    }
    reader = Reader.from_function(
        lambda passage, stem, options: [beliefs[stem][each] if passage or stem == "easy" else 1 for each in options]
    )
    bank = [Passage(TEXT, [*(Question(s, list("xyz"), "A") for s in beliefs), Question("9", list("abcdefghi"), "A")])]
    findings = whichone.audit(reader, bank)
    assert [(found.check, found.index, found.flagged) for found in findings] == [
        ("not-checked", 4, True),
        *(("suspect-key", index, index == 1) for index in (1, 2, 0, 3)),
        ("ambiguous", 2, True),
        ("answerable-without-passage", 3, True),
    ]
    assert {(found.severity, found.chance) for found in findings[-2:]} == {("advice", None)}
    rows = Outcome("exam", bank, findings, reader.name, beyond_model=beyond(reader)).coverage()
    assert [row.check for row in rows if not row.ran] == ["no-right-option", "implausible-distractor"]
    assert beyond(knowing()) == []


def test_the_second_look_judges_only_the_top_again():
    def reader(right, name):
        return scripted.reader(lambda _, q: [0.98 if each == right(q.text) else 0.02 for each in q.options], name)

    first = reader(lambda stem: "y" if stem in "012345" else "x", "small")
    second = reader(lambda stem: "y" if stem in ("3", "9") else "x", "large")
    bank = [Passage(TEXT, [Question(str(n), ["x", "y"], "A") for n in (*range(10), *range(70, 90))])]
    findings = [found for found in whichone.audit(first, bank, second_look=second) if found.check == "suspect-key"]
    assert [found.index for found in findings if found.flagged] == [3]
    assert sorted(found.index for found in findings if found.message.startswith("large")) == list(range(6))


def test_only_chosen_questions_are_read_and_few_ahead():
    asked = []
    bank = [Passage(TEXT, [Question(f"When did ferry {n} leave?", TIMES, "B") for n in range(40)])]
    checked = check_with_model(knowing(asked=asked), bank, only=range(10, 40))
    assert next(checked).index == 10
    assert {int(n) for _, stem, _ in asked for n in re.findall(r"\d+", stem)} == set(range(10, 16))


def test_a_check_that_is_off_asks_nothing():
    asked, off = [], ["ambiguous", "no-right-option", "answerable-without-passage", "implausible-distractor"]
    flagged(knowing(asked=asked), Question("When?", TIMES, "B"), skip=off)
    assert asked == [(TEXT, "When?", TIMES)]


def test_a_long_passage_is_read_whole_only_once():
    asked, long = [], "Waves rolled by in the dark. " * 400 + TEXT
    assert not flagged(knowing(asked=asked), Question("When did the ferry leave?", TIMES, "B"), passage=long)
    read = [passage for passage, stem, _ in asked if passage and "ferry" in stem]
    assert read[0] == long
    assert {(len(passage.split()) < 500, "left at six" in passage) for passage in read[1:]} == {(True, True)}


def test_a_probe_past_the_limits_does_not_stop_the_audit():
    assert "not-checked" not in flagged(knowing(), Question("When?", [f"At {n}" for n in range(8)], "A"))


def test_a_fault_of_the_model_stops_the_audit():
    with pytest.raises(InputError, match="returned nan"):
        flagged(Reader.from_function(lambda *_: [float("nan")] * 4), Question("When?", TIMES, "B"))


def test_progress_counts_questions_and_not_probes(caplog):
    shares = []
    with caplog.at_level(logging.DEBUG, "whichone.progress"):
        flagged(knowing(), Question("When?", TIMES, "B"), Question("And then?", TIMES, "B"), on_progress=shares.append)
    assert shares == [0.5, 1]
    assert [record.getMessage().split(": ")[1][:3] for record in caplog.records] == ["2/2"]


def test_probes_go_only_to_the_first_stage_of_a_model_that_reads_twice():
    asked = []
    quick, strong = (Calibrated(each._scorer) for each in (knowing(0.9), knowing(asked=asked)))
    assert list(flagged(Reader("twice", Cascade(quick, strong, 0.99)), Question("When?", TIMES, "C"))) == [
        "suspect-key"
    ]
    assert asked == [(TEXT, "When?", TIMES), (TEXT, "When?", TIMES[::-1])]


def test_a_cloze_gap_that_was_not_found_is_neither_called_empty_nor_judged(tmp_path):
    paper = tmp_path / "cloze.txt"
    paper.write_text(
        "The ferry left (1) ____ in the morning. It was ____ and full, and a gull followed it to the harbour.\n\n"
        "1. A. At ten  B. At six  C. At noon\n2. A. Early  B. Late  C. Dry\n\nKey\n1. B  2. A\n"
    )
    findings = whichone.audit(knowing(), whichone.read(paper))
    assert {found.check: found.message for found in findings if found.label == "2"} == {
        "reading-warning": "It has no text of its own, and no gap 2 was found in its passage.",
        "not-checked": "Gap 2 was not found in the passage, so the model was not asked.",
    }
