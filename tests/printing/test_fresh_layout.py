"""A fresh layout keeps what the questions need, and gives no answer away."""

import re
from dataclasses import replace

import pytest

import whichone
from whichone import Passage, Question
from whichone.core.layout import Block, Layout, Span
from whichone.printing.handout import Handout, files
from whichone.printing.numbering import printed_numbers, questions_of, renumbered

POEM = "The tide comes in,\nthe boats go out,\nand gulls cry over the quay."
FARES = "The fares are these.\n\nDay\tFare\nMonday\t4\nSunday\t6\n\nChildren ride free."
CLOZE = "She (7) ____ at six and (8) ____ home."


def span(text, words, kind, label=""):
    return Span(text.index(words), text.index(words) + len(words), kind, label)


def asked(number, text="Who?", options=("Mina", "Tom"), **more):
    return Question(text, options, "A", label=number and str(number), **more)


@pytest.fixture
def paper():
    poem = (span(POEM, POEM, "text", "Passage A"), span(POEM, "quay", "underline"))
    poem += (span(POEM, "and gulls cry over the quay.", "line number", "3"),)
    fares = (span(FARES, FARES, "text", "Passage B"), span(FARES, "Day\tFare\nMonday\t4\nSunday\t6", "table"))
    both = f"Passage A\n\n{POEM}\n\nPassage B\n\n{FARES}"
    top = (Block("title", "Unit 3"), Block("heading", "Part I"), Block("direction", "Answer questions 1-2 in pen."))
    essay = Layout(before=(Block("other question", "Describe the quay.", "3"),))
    gaps = (span(CLOZE, "(7) ____", "gap", "7"), span(CLOZE, "(8) ____", "gap", "8"))
    sounds = Layout(option_spans={"boat": (Span(1, 3, "underline"),), "broad": (Span(2, 4, "underline"),)})
    return [
        Passage(
            POEM,
            [asked(1), asked(2, "Which?", ["boat", "broad"], layout=sounds)],
            layout=Layout(POEM, poem, before=top),
        ),
        Passage(FARES, [asked(4, "How much?", layout=essay)], layout=Layout(FARES, (*fares, Span(0, 0, "picture")))),
        Passage(
            both,
            [asked(5, "What do both share?")],
            layout=Layout(both, (span(both, POEM, "text", "Passage A"), span(both, FARES, "text", "Passage B"))),
        ),
        Passage(
            CLOZE,
            [
                asked(7, "She _____ at six.", ["rows", "rowing"], gap="7"),
                asked(8, "And _____ home.", ["goes", "go"], gap="8"),
            ],
            layout=Layout(CLOZE, gaps, before=(Block("direction", "Fill gaps 7 to 8."),)),
        ),
    ]


def exam(bank, suffix, **handout):
    return next(files(bank, f"exam.{suffix}", Handout(**handout)))


def test_directions_names_tables_and_other_questions_are_printed_once(paper, suffix, shown):
    file = exam(paper, suffix)
    text = " ".join(shown(file).split())
    once = ["Part I", "1-2 in pen.", "The tide comes in,", "Monday", "Describe the quay.", "Questions on Passage A and"]
    assert [words for words in once if text.count(words) != 1] == []
    assert ("Unit 3" in text, "Passage 1" in text, "at six." in text) == (True, False, False)
    assert "a picture cannot be kept in this layout. Check whether it is needed for question 4" in file.warnings[-1]


def test_layout_2_still_opens(paper, suffix, root):
    def words(text):
        return re.findall("[A-Za-z]+", text.replace("_", ""))

    folder = root / "tests" / "fixtures" / "printed"
    again = whichone.read(folder / f"layout-2.{suffix}", keys=folder / "layout-2.key.txt")
    for old, new in zip(paper, again, strict=True):
        assert words(new.text)[-len(words(old.text)) :] == words(old.text)
        for was, now in zip(old.questions, new.questions, strict=True):
            assert (now.label, now.key, now.gap, words(str(now.options))) == (
                was.label,
                was.key,
                was.gap,
                words(str(was.options)),
            )


def test_styles_lines_and_cells_are_kept(paper):
    page = exam(paper, "html").content.decode()
    kept = ['"label">3 </span>and gulls cry over the <u>quay</u>.', "b<u>oa</u>t", "<tr><td>Monday</td><td>4</td></tr>"]
    assert [each for each in kept if each not in page] == []
    assert re.findall(r'"label">(\d)\. ', page) == list("1234578")
    assert "over the _quay_." in exam(paper, "txt").content.decode()


def test_a_style_on_the_key_alone_is_not_printed():
    marked = Layout(option_spans={"Mina": (Span(0, 2, "bold"),)})
    assert b"<b>" not in exam([Passage("", [asked(1, layout=marked)])], "html").content


def test_nothing_that_a_paper_has_placed_is_shuffled_out_of_its_place(paper):
    keys = [file.content.decode() for file in files(paper, "exam.txt", Handout(versions=4)) if ".key" in file.name]
    assert {"".join(re.findall(r"original: question (\d)", key)) for key in keys} == {"124578"}


@pytest.mark.parametrize(
    ("before", "now", "printed"),
    [
        ([], [21, 22, 31], [21, 22, 31]),
        ([1, 2, 1, 2], [1, 2, 1, 2], [1, 2, 1, 2]),
        ([1, 2, 3, 9], [1, 3, 9], [1, 2, 9]),
        ([1, 2, 9], [1, None, 2, 9], [1, 2, 3, 9]),
        ([1, 2, 3], [3, 1, 2], [1, 2, 3]),
        ([1, 2, 1, 2], [None, 1, 2, 1], [1, 2, 3, 1]),
    ],
)
def test_a_paper_keeps_its_numbers_but_for_what_was_added_moved_or_removed(before, now, printed):
    def bank(numbers):
        return [Passage("", list(map(asked, numbers)), layout=Layout(before=(Block("heading", "Part I"),)))]

    assert printed_numbers(bank(now), bank(before)) == printed


def test_gaps_and_ranges_follow_new_numbers_and_a_stem_that_cites_one_is_named(paper):
    paper[2] = replace(paper[2], questions=[asked(5, "Why is No. 4 odd?"), asked(6)])
    edited = [replace(paper[0], questions=paper[0].questions[:1]), *paper[1:]]
    bank, warnings = renumbered(edited, paper)
    assert (bank[3].text, bank[3].layout.before[0].text) == (
        "She (6) ____ at six and (7) ____ home.",
        "Fill gaps 6 to 7.",
    )
    assert (bank[1].questions[0].layout.before[0].label, warnings[0][-10:]) == ("2", "question 4")


@pytest.mark.parametrize("name", ["first.csv", "first.gift"])
def test_a_bank_with_the_right_answer_first_is_mixed_the_same_way_each_time(name, tmp_path, read_back):
    rows = [
        ("Who", "Mina", "Tom"),
        ("What", "Bread", "Milk"),
        ("When", "Noon", "Night"),
        ("Why", "All of the above", "Fun"),
    ]
    sheet = ["Question,Correct answer,Distractor 1,Distractor 2", *(",".join(row) + ",Joy" for row in rows)]
    gift = [f"{stem}? {{={right} ~{wrong} ~Joy}}\n" for stem, right, wrong in rows]
    (tmp_path / name).write_text("\n".join(sheet if name.endswith("csv") else gift))
    bank = whichone.read(tmp_path / name)
    whichone.write(bank, tmp_path / "exam.txt")
    printed = questions_of(read_back(tmp_path / "exam.txt"))
    assert [each.options[each.key_index] for each in printed] == [row[1] for row in rows]
    assert ([each.key for each in printed].count("A") <= 2, printed[3].key) == (True, "C")
    assert exam(bank, "txt").content == (tmp_path / "exam.txt").read_bytes()


def test_the_key_says_that_an_explanation_was_written_for_another_answer():
    before = [Passage("", [asked(1, extra={"explanation": "She rows."})])]
    after = [Passage("", [replace(before[0].questions[0], key="B")])]
    _, key = files(after, "exam.txt", Handout(before=before))
    assert "Explanation: [Written for the earlier key, “Mina”.] She rows." in key.content.decode()
