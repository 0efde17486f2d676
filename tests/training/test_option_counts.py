from whichone import Passage, Question
from whichone.core import banks
from whichone.training import data
from whichone.training.config import LoopConfig
from whichone.training.option_counts import with_any_option_count


def question(name):
    return Question(name, [f"wrong {name} {n}" for n in range(3)] + [f"right {name}"], "D")


BANK = [Passage(f"text {p}", [question(f"{p}.{q}") for q in range(3)]) for p in range(30)]


def test_the_key_follows_its_text_and_no_other_question_s_answer_is_borrowed():
    dealt = [question for passage in with_any_option_count(BANK) for question in passage.questions]
    assert {len(question.options) for question in dealt} == set(range(2, 9))
    assert len({question.key for question in dealt}) >= 6
    for each in dealt:
        assert [option for option in each.options if option.startswith("right")] == [each.options[each.key_index]]
        assert each.options[each.key_index] == f"right {each.text}"
        assert len(set(each.options)) == len(each.options)


def test_options_that_name_other_options_stay_put():
    bank = [Passage("", [Question("Which?", ["x", "y", last], "C") for last in ("Both A and B", "All of the above")])]
    assert with_any_option_count(bank) == bank


def test_varied_questions_are_further_ones():
    train, _ = data.split(BANK, BANK, LoopConfig(train_questions=10, varied_questions=7))
    assert banks.first(train, 10) == banks.sample(BANK, 10)
    assert len({question.text for passage in train for question in passage.questions}) == banks.count(train) == 17
    assert data.split(BANK, BANK, LoopConfig(varied_questions=7))[0] == BANK
