"""Where a passage starts and ends, among covers, directions and other exercises."""

import pytest
from reading_questions import GRAMMAR, ON_THE_BEES, ON_THE_FERRY, asked

RULES = {
    "pt": "1. Este caderno contém 4 questões, e cada questão tem quatro alternativas.\n"
    "2. O candidato deve marcar as respostas no cartão com caneta azul.\n"
    "3. A prova dura 90 minutos, e o fiscal recolhe o caderno no fim.\n",
    "tr": "1. Bu testte 4 soru vardır.\n2. Cevaplarınızı cevap kâğıdına işaretleyiniz.\n",
    "ru": "На выполнение теста даётся 40 минут. В каждом задании выберите один правильный ответ.\n",
}


@pytest.mark.parametrize("rules", RULES.values())
def test_rules_in_any_language_are_no_part_of_the_first_passage(rules, load):
    result = load("paper.txt", f"{rules}\n<FERRY>\n{asked(1, *ON_THE_FERRY)}")
    assert (result.passages, result.notices) == (["<FERRY>"] * 2, "")


@pytest.mark.parametrize(
    "direction",
    [
        "Read the following passage and answer the questions.",
        "Directions for questions 1-2:",
        "Leia o texto para responder às questões 1 e 2.",
        "阅读下面短文，回答问题。",
    ],
)
def test_a_direction_in_its_passage_s_paragraph_leaves_it(direction, load):
    assert load("paper.txt", f"{direction} <FERRY>\n{asked(1, *ON_THE_FERRY)}").passages == ["<FERRY>"] * 2


def test_a_foreign_direction_under_a_passage_is_no_part_of_it(load):
    text = f"<FERRY>\nEscoja la opción correcta y márquela en su hoja de respuestas.\n{asked(1, *ON_THE_FERRY)}"
    assert load("paper.txt", text).passages == ["<FERRY>"] * 2


def test_statements_to_judge_are_no_passage(load):
    statements = (
        "1. T / F The beehives stand on the roof of the school.\n2. T / F The pupils bought seeds with the money.\n"
        "3. T / F The garden is by the gate.\n\n"
    )
    assert load("paper.txt", statements + asked(1, *ON_THE_BEES, *GRAMMAR)).passages == [""] * 5
