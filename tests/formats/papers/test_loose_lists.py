"""Lists that are loosely typed are still options, and the lists of a text that asks nothing are not."""

import pytest

from whichone import InputError
from whichone.formats.papers.numbers import first_number

FERRY = "1. Who rowed?\nA. Mina\nB. Omar\nC. Ines\n2. What sank?\nA. An oar\nB. A jar\nC. A hat\n"
FERRY += "3. Who swam?\nA. Omar\nB. Ines\nC. Mina\n4. What floated?\nA. A hat\nB. A jar\nC. An oar\n"


def options(result):
    return [row[2] for row in result.rows]


@pytest.mark.parametrize("row", ["A 木船 B 竹筏 C铁桥 D缆车", "A 木船 B竹筏 C 铁桥 D 缆车", "A木船 B竹筏 C铁桥 D缆车"])
def test_a_bare_letter_may_touch_its_chinese_text(load, row):
    text = (
        f"1.小明去了哪里？\nA 河边 B 山上 C 学校 D 商店\n2.他怎样过河？\n{row}\n3.他带了什么？\nA 书 B 伞 C 米 D 茶\n"
    )
    assert options(load("paper.txt", text)) == ["河边|山上|学校|商店", "木船|竹筏|铁桥|缆车", "书|伞|米|茶"]


def test_letters_in_chinese_words_are_no_labels(load):
    text = "1.A型血的人可以接受哪种血？\nA. A型 B. B型 C. C类 D. 都不行\n2.他带了什么？\nA. 书 B. 伞 C. 米 D. 茶\n"
    assert load("paper.txt", text).rows[0][1:3] == ("A型血的人可以接受哪种血？", "A型|B型|C类|都不行")


def test_bulleted_questions_of_several_lengths_are_one_habit(load):
    bank = [
        ("Who rowed the ferry?", "Mina|Omar|Ines"),
        ("What sank first?", "an oar|a jar|a hat"),
        ("Who swam ashore?", "Omar|Ines|Mina|Tom|Nobody"),
        ("The ferry is often called", "the snail|the swan|the tub"),
        ("One that was not on board", "rope|salt|tea"),
        ("What floated away?", "a hat|a jar|an oar|a net"),
        ("Where did they land?", "a pier|a beach|a rock|a mill"),
        ("The last to leave was", "Omar|Ines|Mina|Tom"),
    ]
    text = "".join(f"{stem}\n" + "".join(f"• {each}\n" for each in own.split("|")) for stem, own in bank)
    assert [row[1:3] for row in load("paper.txt", text).rows] == bank


def test_plain_options_among_lettered_ones_count_where_the_answer_names_one(load):
    result = load("paper.txt", FERRY + "5. The ferry is made of\nplanks\nsteel\nAnswer: planks\n")
    assert options(result)[4:] == ["planks|steel"]


def test_a_range_on_a_line_of_its_own_is_no_number():
    assert [first_number(0, text) for text in ("0 - 20", "21 – 40")] == [None, None]


def test_a_lone_list_of_clauses_is_no_exam(load):
    text = "7. The owner of a ferry on the river keeps these rules of the harbour.\n"
    text += "".join(f"{n}) The ferry is moored at pier {n} by night.\n" for n in range(1, 6))
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("paper.txt", text)


def test_empty_brackets_that_end_an_option_are_no_box_for_the_next(load):
    result = load("paper.txt", FERRY + "5. Which call moors it?\nA) tie()\tB) ropes[]\tC) halt()\n")
    assert options(result)[-1] == "tie()|ropes[]|halt()"


def test_a_topic_above_its_bullets_is_no_exam(load):
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("paper.txt", "1. River boats:\n• Ferries\n• Barges\n• Punts\n")


def test_an_answer_may_follow_a_dash(load):
    result = load("paper.txt", FERRY + "5. What is it made of?\noak planks\nsheet steel\nreeds\nAns- sheet steel\n")
    assert (options(result)[-1], result.keys[-1]) == ("oak planks|sheet steel|reeds", "B")
