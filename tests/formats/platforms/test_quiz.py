"""GIFT, Moodle XML and Blackboard's upload format."""

import pytest

from whichone.core.schema import InputError

ITEM = "What? {~Jars =Seeds}"


@pytest.mark.parametrize(
    ("item", "text", "options", "key"),
    [
        ("She {~ran =sailed} home.", "She _____ home.", "ran|sailed", "B"),
        (r"Is 1\=1\: yes\#? {=a\~b#Good ~\{c\} ~d\\}", "Is 1=1: yes#?", "a~b|{c}|d\\", "A"),
        ("::T::[html]<p>A &amp; <b>B</b>?</p>{\n~%50%<i>x</i>\n~%100%y\n####So = so\n}", "A & B?", "x|y", "B"),
        ("[markdown]Is it **so**?{=*yes* ~no}", "Is it so?", "yes|no", "A"),
        ("Is a < b & c?{\n=yes\n\n// no\n~no\n}", "Is a < b & c?", "yes|no", "A"),
        ("Which?{=x =y ~z}", "Which?", "x|y|z", None),
        ("::T::Which?{~x ~y}", "Which?", "x|y", None),
    ],
)
def test_gift_items(item, text, options, key, load):
    assert load("quiz.txt", item).rows == [("", text, options, key)]


@pytest.mark.parametrize(
    "other",
    [
        "So?{T}",
        "So?{}",
        "So?{#4:1}",
        "So?{=a =b}",
        "So?{=a -> b =c -> d}",
        "So?{~%50%a ~%50%b ~c}",
        "So?{=a ~b",
        "So?{a ~b =c}",
    ],
)
def test_gift_skips_and_counts_the_rest(other, load):
    result = load("quiz.gift", f"<FERRY>\n\n{other}\n\n{ITEM}")
    assert result.passages == ["<FERRY>"]
    assert [notice.place for notice in result.summary.skipped] == ["quiz.gift, line 3"]


@pytest.mark.parametrize(
    ("between", "passage"),
    [
        ("Now answer the last question.", "<FERRY>"),
        ("Take your time.", "<FERRY>"),
        ("<BEES>", "<BEES>"),
        ("::Passage 2::Bees fly.", "Bees fly."),
        ("$CATEGORY: top/Grammar", ""),
        ("Part B: Grammar", ""),
    ],
)
def test_what_replaces_a_passage(between, passage, load):
    assert load("quiz.gift", f"<FERRY>\n\n{ITEM}\n\n{between}\n\n{ITEM}").passages == ["<FERRY>", passage]


def test_a_passage_in_two_descriptions_is_one(load):
    assert load("quiz.gift", f"<FERRY>\n\n<BEES>\n\n{ITEM}").passages == ["<FERRY> <BEES>"]


def test_a_passage_repeated_in_each_question(load):
    item = f"[html]<p>Read the text.</p><p><FERRY></p>{ITEM}\n\n"
    result = load("quiz.gift", item * 2 + ITEM)
    assert [row[:2] for row in result.rows] == [("<FERRY>", "What?"), ("<FERRY>", "What?"), ("", "What?")]
    assert len(result.bank) == 2


def moodle(text, answers=(("0", "x"), ("100", "y")), single="true"):
    options = "".join(f'<answer fraction="{credit}"><text>{option}</text></answer>' for credit, option in answers)
    return (
        f'<question type="multichoice"><questiontext format="html"><text>{text}</text></questiontext>'
        f"<single>{single}</single>{options}</question>\n"
    )


def test_moodle_xml(load):
    questions = [
        moodle(
            "&lt;p&gt;One&amp;nbsp;or 10&lt;sup&gt;2&lt;/sup&gt;?&lt;/p&gt;",
            (("50", "x"), ("100.0", "y"), ("-25", "z")),
        ),
        moodle("<p>Two <b>now</b>?</p>", (("100", "x"), ("100", "y"))),
        moodle("Three?", (("50", "x"), ("50", "y")), "false"),
        moodle('<![CDATA[Four? <img src="map.png">]]>'),
    ]
    result = load("quiz.xml", f"\n<?xml version='1.0'?>\n<quiz>\n{''.join(questions)}</quiz>")
    assert result.rows == [("", "One or 10²?", "x|y|z", "B"), ("", "Two now?", "x|y", None), ("", "Four?", "x|y", "B")]
    assert 'line 6: "Three?" is of the type multiple response' in result.notices
    assert "line 7: a picture" in result.notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"<quiz>\n{moodle('Tom & Ann')}</quiz>", "line 2: the XML is broken"),
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
    ],
)
def test_broken_xml_is_refused(text, cause, load):
    with pytest.raises(InputError, match=cause):
        load("quiz.xml", text)


def test_blackboards_upload_format(load):
    result = load("quiz.txt", "MC\tWhich?\tx\tincorrect\ty\tcorrect\nTF\tSo?\ttrue\nMC\tAnd?\tx\tcorrect\ty\n")
    assert result.rows == [("", "Which?", "x|y", "B")]
    assert len(result.summary.skipped) == 2


@pytest.mark.parametrize(
    "text",
    [
        "MC\tWho, then?\tTom\tincorrect\tMina\tcorrect\t\t\n",
        'MC,"Who, then?",Tom,incorrect,Mina,correct,,\n',
        "MC;Who, then?;Tom;Incorrect;Mina;Correct\n",
        '"MC"\t"Who, then?"\t"Tom"\t"incorrect"\t"Mina"\t"correct"\n',
    ],
)
def test_blackboards_sheet_as_a_spreadsheet_saves_it(text, load):
    assert load("quiz.csv", text).rows == [("", "Who, then?", "Tom|Mina", "B")]
