from dataclasses import replace

import pytest

import whichone
from whichone import Passage, Question
from whichone.analysis.audit import check_rules
from whichone.analysis.audit.checks import fails_strict
from whichone.analysis.audit.exam import entries
from whichone.analysis.audit.finding import Finding
from whichone.analysis.audit.levels import levels
from whichone.analysis.audit.outcome import Outcome
from whichone.formats.reading import read_with_summary
from whichone.formats.summary import Notice, Summary
from whichone.report.findings import said_once

SHEET = """question,A,B,C,key
Who rowed?,Ann,,,A
Who sang?,Ann,,Cy,A
,Ann,Bo,Cy,B
Who swam?,Ann,Bo,Cy,E
Who slept?,Ann,Bo,Cy,C
"""


def ask(label=None, key="A"):
    return Question(f"Who is {label}?", ["Ann", "Bo"], key, label=label)


def test_each_fault_of_a_file_is_found_once():
    findings = check_rules(*read_with_summary("bank.csv", content=SHEET.encode()))
    assert sorted((found.source[-5:], found.check, found.severity) for found in findings) == [
        ("row 2", "skipped", "must-fix"),
        ("row 3", "empty-option", "must-fix"),
        ("row 4", "empty-question", "must-fix"),
        ("row 5", "key-not-an-option", "must-fix"),
    ]


def test_a_warning_goes_to_its_question():
    warnings = [Notice("line 9", "a picture is not read", question=1), Notice("page 2", "there is no text")]
    findings = check_rules([Passage("", [ask("7"), ask("8")])], Summary("exam", warnings=warnings))
    assert {(found.index, found.label, found.message) for found in findings} == {
        (1, "8", "A picture is not read."),
        (None, None, "There is no text."),
    }
    assert [Finding.from_dict(found.to_dict()) for found in findings] == findings


def test_story_endings_need_no_question():
    assert check_rules([Passage("Ann rowed out.", [Question("", ["She sank.", "She landed."], "B")])]) == []


def test_questions_are_named_as_their_author_names_them():
    bank = [Passage("One.", [ask("22"), ask("1"), ask("Ferry times")]), Passage("Two.", [ask("1"), ask()])]
    assert [entry.name for entry in entries(bank)] == [
        "Question 22",
        "Question 1 of passage 1",
        "Ferry times",
        "Question 1 of passage 2",
        "Question 5",
    ]


def test_coverage_says_why_a_check_did_not_run():
    bank = [Passage("", [ask("1"), ask("2", key=None)])]
    rows = {row.check: row for row in Outcome("exam", bank, check_rules(bank), skip=["grammar-cue"]).coverage()}
    assert {name: (rows[name].ran, rows[name].note) for name in ("grammar-cue", "ambiguous", "bad-reference")} == {
        "grammar-cue": (False, "It was turned off."),
        "ambiguous": (False, "No model was asked."),
        "bad-reference": (False, "No question has a passage."),
    }
    assert (rows["long-key"].ran, rows["long-key"].note) == (True, "Not run on 1 question with no key.")
    assert rows["no-key"].found == 1


def test_reading_level_is_the_coleman_liau_index():
    text = "The rabbit sat in the garden and had a nap. " * 6
    long, short = levels(entries([Passage(text, [ask()]), Passage("Too short.", [ask()])]))
    assert (long.words, long.grade) == (60, pytest.approx(5.88 * 3.3 - 29.6 / 10 - 15.8, abs=0.06))
    assert (short.words, short.grade) == (2, None)


def test_a_skipped_item_is_named_and_quoted():
    skipped = [Notice("line 9", "it has one option", "Who rowed?\nA. Ann", label="14")]
    (found,) = check_rules([Passage("", [ask()])], Summary("exam", skipped=skipped))
    assert (found.label, found.message) == ("14", 'It has one option. It reads "Who rowed? A. Ann".')


def test_findings_name_their_rows_when_one_was_skipped():
    rows = [
        {"question": "Who rowed?", "options": ["Ann"], "answer": "A"},
        {"question": "Who sang?", "options": ["Ann", "Bo"], "answer": "A"},
        {"question": "Who swam?", "options": ["Ann", "Ann", "Bo"], "answer": "C"},
    ]
    findings = whichone.audit(None, whichone.read(rows))
    assert [(found.check, found.index, found.row) for found in findings] == [
        ("duplicate-option", 1, 2),
        ("skipped", None, 0),
    ]


def test_a_notice_is_found_once_and_follows_its_question(tmp_path):
    doubtful = Question("Who rowed?", ["Ann", "Bo"], "A", notices=("a line was added to option B",))
    whichone.write([Passage("Ann rowed.", [doubtful]), Passage("Bo sang.", [ask("2")])], tmp_path / "bank.jsonl")
    bank = whichone.read(tmp_path / "bank.jsonl")

    def found(bank):
        return [(each.check, each.index, fails_strict(each)) for each in whichone.audit(None, bank)]

    assert found(bank) == found(list(bank)) == [("reading-warning", 0, True)]
    bank.reverse()
    assert found(bank) == [("reading-warning", 1, True)]
    bank.pop()
    assert found(bank) == []


def test_a_cloze_gap_is_asked_with_its_sentence_and_its_wording_is_not_judged():
    gaps = [Question("", ["row", "sing"], key, gap=gap) for gap, key in (("1", "A"), ("2", "B"))]
    bank = [Passage("Ann likes to (1) ____ boats. What she cannot do is (2) ____ in tune.", [*gaps, ask("3")])]
    assert [entry.question.text for entry in entries(bank)][:2] == [
        "Ann likes to _____ boats.",
        "What she cannot do is _____ in tune.",
    ]
    assert check_rules(bank) == []


def test_a_gap_that_was_cut_from_its_passage_is_reported_as_that():
    bank = [Passage("Ann likes to row boats.", [Question("", ["row", "sing"], "A", gap="1"), ask("2")])]
    assert [(found.check, found.message) for found in check_rules(bank)] == [
        ("reading-warning", "No gap 1 was found in its passage.")
    ]


def test_a_doubt_that_many_questions_share_is_shown_once():
    bank = [Passage("", [replace(ask(str(number)), notices=("it has a picture",)) for number in range(1, 6)])]
    findings = [found for found in check_rules(bank) if found.check == "reading-warning"]
    assert len(findings) == 5
    assert [(found.index, found.message) for found in said_once(findings, bank)] == [
        (0, "It has a picture. The same holds for questions 2, 3, 4, 5.")
    ]


def test_a_paper_s_essay_is_nothing_to_fix_and_still_fails_strict():
    paper = "".join(f"{n}. Who is {n}?\nA. Ann\nB. Bo\nC. Cy\nAnswer: B\n\n" for n in (1, 2, 3))
    paper += "4. Write about Ann.\n\n5. Think of Bo.\n(a) Where is he? [1]\n(b) Explain why. [2]\n\n"
    paper += "6. Who is last?\nA. Ann\n"
    skipped = [
        it for it in check_rules(*read_with_summary("exam.txt", content=paper.encode())) if it.check == "skipped"
    ]
    assert {it.label: it.severity for it in skipped} == {"4": "look-at", "5": "look-at", "6": "must-fix"}
    assert all(map(fails_strict, skipped))


def test_a_worked_example_is_nothing_to_fix():
    paper = "Example: Who is first?\nA. Ann\nB. Bo\nC. Cy\n\n"
    paper += "".join(f"{n}. Who is {n}?\nA. Ann\nB. Bo\nC. Cy\nAnswer: B\n\n" for n in (1, 2, 3))
    found = check_rules(*read_with_summary("exam.txt", content=paper.encode()))
    assert [it.severity for it in found if it.check == "skipped"] == ["look-at"]


@pytest.mark.parametrize(
    ("second", "empty"), [("2. A. fonde  B. folly  C. makish", []), ("2. Which is a noun?\nA. run  B. folly", ["1"])]
)
def test_rows_of_options_are_asked_what_their_direction_says_unless_one_stands_alone(second, empty):
    direction = "Choose the word that is spelt correctly."
    paper = f"{direction}\n\n1. A. nanny  B. muzle  C. myrle\nAnswer: A\n{second}\nAnswer: B\n"
    bank, summary = read_with_summary("paper.txt", content=paper.encode())
    assert [found.label for found in check_rules(bank, summary) if found.check == "empty-question"] == empty
    assert entries(bank)[0].question.text == ("" if empty else direction)


@pytest.mark.parametrize(("picture", "repeats"), [("<p><img src=a.png>", 0), ("", 1)])
def test_the_same_words_under_two_pictures_are_two_questions(picture, repeats):
    paper = "".join(f"<p>{number}. Which figure comes next?{picture}<p>A. Star<p>B. Ring" for number in (1, 2))
    findings = check_rules(*read_with_summary("paper.html", content=paper.encode()))
    assert sum(found.check == "duplicate-question" for found in findings) == repeats


def test_an_article_to_choose_is_no_missing_passage():
    bank = [Passage("", [Question("Choose the article: ___ apple", ("A", "An"), "B")])]
    assert "missing-passage" not in {found.check for found in check_rules(bank)}
