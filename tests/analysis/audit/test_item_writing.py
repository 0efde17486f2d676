"""The rules that follow the item-writing guidelines. The key is always the first option."""

import pytest

import whichone
from whichone import Passage, Question

TEXT = """The night ferry

The ferry left at six, an hour late. "We're all in the same boat," the captain joked.

Gulls followed it past the
lighthouse, and passengers hurried below.
At dawn the cook baked bread."""
PLAIN = "At six | At ten | At noon"


def found(check, stem, options=PLAIN, passage=TEXT):
    bank = [Passage(passage, [Question(stem, options.split(" | "), "A")])]
    return [finding for finding in whichone.audit(None, bank) if finding.check == check]


def letters(check, stem, options):
    return "".join(letter for finding in found(check, stem, options) for letter in finding.options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("It waited an hour for a late train from the coast | It sank | It was full", "A"),
        ("It waited an hour for a late train | It sank | None of the above answers is correct", "A"),
        ("It sank | It waited an hour for a late train from the coast | It was full", ""),
        ("It waited an hour for a train | It waited for the tide to turn | It sank", ""),
        ("Constantinople | Rome | Oslo", ""),
    ],
)
def test_long_key(options, expected):
    assert letters("long-key", "Why?", options) == expected


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        *((last, "C") for last in ("All of the above", "none of these.", "Both A and B", "All the above are right")),
        *((last, "") for last in ("None", "All of them", "All night", "All boats above ten tons", "No one")),
    ],
)
def test_all_or_none(last, expected):
    assert letters("all-or-none-of-the-above", "Which?", f"Gulls | Bread | {last}") == expected


@pytest.mark.parametrize(
    ("stem", "options", "expected"),
    [
        ("The cook peeled an", "onion | carrot | potato", "BC"),
        ("The cook peeled an ____.", "Onion | Carrot | Apple", "B"),
        ("He was a ... man, they said.", "useful | honest | European", "B"),
        ("It took an:", "hour | university term | 8-day week", "B"),
        ("The cook baked a _", "loaf | rolls | cake", "B"),
        ("The cook peeled a(n) _", "onion | carrot | potato", ""),
        ("The cook peeled a/an _", "onion | carrot | potato", ""),
        ("The cook baked a", "loaf | cake | pie", ""),
        ("Carrots are rich in vitamin A", "only | too | as well", ""),
        ("He is an _", "MP | actor | engineer", ""),
        ("The birds behind the ferry were", "gulls | a heron | an eagle", "BC"),
        ("Which two people stayed up?", "The cook and the mate | The captain | A child", "BC"),
        ("Behind the ferry there was _", "a gull | herons | eagles", "BC"),
        ("The gulls", "were hungry | was tired | is asleep", "BC"),
        ("The passengers were", "nervous | happy | cold", ""),
        ("The passengers were", "tourists | sailors | a choir", ""),
    ],
)
def test_grammar_cue(stem, options, expected):
    assert letters("grammar-cue", stem, options) == expected


@pytest.mark.parametrize(
    ("stem", "options", "expected"),
    [
        ("What warned the ship of rocks?", "A warning light | A map | A sailor", "A"),
        ("What warned the ship of rocks?", "A warning light | A warning bell | A sailor", ""),
        ("What warned the ship of rocks?", "A light | A warning bell | A sailor", ""),
        ("What did Marta do?", "Marta slept | She read | She ate", ""),
        ("What did they make with that?", "They made bread with it | Soup | Tea", ""),
    ],
)
def test_stem_gives_away(stem, options, expected):
    assert letters("stem-gives-away", stem, options) == expected


def test_the_passage_s_topic_gives_nothing_away():
    asked = "stem-gives-away", "Why was the ferry late?", "The ferry broke down | It snowed | Nobody came"
    assert (len(found(*asked)), len(found(*asked, passage="The ferry is old. " * 6))) == (1, 0)


@pytest.mark.parametrize(
    ("stem", "options", "expected"),
    [
        ("What is true?", "It can be late | It is always late | It never sails | It is new", "BC"),
        ("What is true?", "Some were sick | All the passengers were sick | Only the cook was well", "BC"),
        ("What is true?", "It is never early | It is always late | It never sails", ""),
        ("What is true?", "It can be late | It is always late | It is new", ""),
        ("How often is it late?", "Sometimes | Always | Never", ""),
        ("What did he eat?", "Bread | Nothing | Only soup", ""),
    ],
)
def test_absolute_words(stem, options, expected):
    assert letters("absolute-words", stem, options) == expected


@pytest.mark.parametrize(
    ("stem", "flagged"),
    [
        ("Which of these is not true?", True),
        ("The cook made all of these except", True),
        ("Which of these didn’t happen?", True),
        ("Which is least likely?", True),
        ("The passage does not mention", True),
        ("It is not true that the cook", True),
        ("According to the passage, the cook did not ____.", True),
        ("The meals did not include", True),
        ("One dish that the cook did not make was", True),
        ("Which dish did the cook never make?", True),
        ("Which claim about the cook, who baked, is not supported?", True),
        ("Which of these is a dish that he did not make?", True),
        ("Which of these reasons is not given?", True),
        ("When is the galley not open?", True),
        ("When the ferry did not leave, the cook", False),
        ("The cook did not sleep because", False),
        ("What was his excuse for not baking?", False),
        ("The passage does not say so, but we can tell that", False),
        ("The cook was sad because he could not _", False),
        ("Which of these is NOT true?", False),
        ("Which of these is **not** true?", False),
        ("The cook made all of these EXCEPT", False),
        ("Why did the ferry not leave?", False),
        ("What happens if the ferry does not leave?", False),
        ('What does "not a drop" suggest?', False),
        ("Which trip takes at least an hour?", False),
        ("Which ticket costs the least?", False),
        ("Which route takes the least time?", False),
        ("What was in the note?", False),
    ],
)
def test_negative_stem(stem, flagged):
    assert len(found("negative-stem", stem)) == flagged


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("What happens in paragraph 4?", "the passage has 3 paragraphs"),
        ("What is the sixth paragraph about?", "the passage has 3 paragraphs"),
        ("What links paras. 2 and 5?", "the passage has 3 paragraphs"),
        ("What happens in Paragraph Four?", "the passage has 3 paragraphs"),
        ("What does “reluctant” mean?", '"reluctant", which is not in the passage'),
        ("The word 'harbour' refers to", '"harbour", which is not in the passage'),
        ("The word swift in the passage means", '"swift", which is not in the passage'),
        ('What does "gulls" mean in paragraph 1?', "is in paragraph 2"),
        ("What does 'grim' suggest about the sea?", '"grim", which'),
        ('Why does the author mention "the iron stairs"?', '"the iron stairs", which'),
        ("As used in paragraph 2, what does *grim* mean?", '"grim", which'),
        ("What is the meaning of the word grim?", '"grim", which'),
        ('Which word is closest in meaning to "grim" in paragraph 2?', '"grim", which'),
        ('Which word could best replace "grim"?', '"grim", which'),
        ("Which **best** gives the meaning of the joke?", None),
        ('Which word in paragraph 2 means "quickly went"?', None),
        ("What happens in paragraph 3?", None),
        ('What does "hurry" mean in the 2nd paragraph?', None),
        ("What does he mean by ‘we’re all in the same boat’?", None),
        ('What does "past the lighthouse" mean?', None),
        ('The sentence "The ferry ... an hour late." shows', None),
        ('Which word in the passage means "quickly went"?', None),
        ('Where does the sentence "Then it rained." fit best?', None),
        ('Who might like a book named "Sea Birds"?', None),
    ],
)
def test_bad_reference(stem, expected):
    assert [expected in finding.message for finding in found("bad-reference", stem)] == [True] * bool(expected)


def test_paragraphs_that_ran_together_are_not_counted():
    assert found("bad-reference", "What happens in paragraph 3?", passage="The ferry left at six. " * 50) == []


def test_a_negative_in_bold_stands_out():
    question = Question("Which of these is not true?", PLAIN.split(" | "), "A", emphasised=("not",))
    assert whichone.audit(None, [Passage(TEXT, [question])]) == []
