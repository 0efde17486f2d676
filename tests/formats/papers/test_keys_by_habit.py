"""Keys and other fields that are known by how they come again, and lists of keys that are lined up with sections."""

import io

import docx
import pytest

QUESTIONS = [
    ("Why did Mina take the night ferry?", "The boat was full", "It was cheap", "She liked stars", "She overslept"),
    ("Whom did she meet on deck?", "Her aunt", "A sailor", "A fisherman", "Nobody"),
    ("What did he give her?", "A map", "A shell", "A lantern", "Some bread"),
    ("Where was her aunt waiting?", "At home", "In the lighthouse", "On deck", "On the pier"),
    ("What did the fisherman talk about?", "Storms", "The lighthouse", "His nets", "Her aunt"),
    ("Where are the beehives?", "On the roof", "In the garden", "At the fair", "By the gate"),
    ("What did the pupils buy with the money?", "Jars", "Hives", "Honey", "Seeds"),
    ("When do they collect the honey?", "In May", "In July", "In June", "In April"),
    ("How many beehives do the pupils keep?", "Two", "Five", "Three", "Four"),
    ("What have the bees made the children?", "Calmer", "Richer", "Noisier", "Afraid"),
]
KEYS, NONE = "ACBDBADCCA", "-" * 10
TEXTS = [(stem, "|".join(options)) for stem, *options in QUESTIONS]


def filled(form, at, section=10, labels="ABCD"):
    place = "ABCD".index(KEYS[at])
    return form.format(
        n=at % section + 1,
        key=labels[place],
        small=labels[place].lower(),
        digit=place + 1,
        stem=QUESTIONS[at][0],
        text=QUESTIONS[at][place + 1],
        skill=("Detail", "Main idea", "Inference")[at % 3],
    )


def each(form, places=range(10), section=10, labels="ABCD"):
    return "".join(filled(form, at, section, labels) for at in places)


def paper(stem="{n}. {stem}", right="{}", wrong="{}", end="", section=10, labels="ABCD"):
    """Ten questions, numbered from 1 in each `section` of so many. `end` follows each question's last option."""
    lines = []
    for at, (_, *options) in enumerate(QUESTIONS):
        lines += [f"Part {at // section + 1}: {('Ferry crossing', 'School bees')[at // 5]}"] * (at % section == 0)
        lines.append(filled(stem, at, section, labels))
        for place, option in enumerate(options):
            lines.append(f"{labels[place]}) {(right if 'ABCD'[place] == KEYS[at] else wrong).format(option)}")
        lines[-1] += filled(end, at, section, labels) + "\n"
    return "\n".join(lines) + "\n"


def read(load, text):
    result = load("paper.txt", text)
    assert [row[1:3] for row in result.rows] == TEXTS
    return result


@pytest.mark.parametrize(
    "end",
    [
        "\nAns ({digit})",
        "\nSvar: {digit}",
        "\n{n}. Svar: {key}",
        "\nRätt svar: {key} {text}",
        "\nRätt svar är {text}.",
        "\nRätt svar\n{text}",
        "\nTaito: {skill} | Rätt svar: {key} | Poäng: 2",
        "\nTaito: {skill}\nPoäng: 1\nKälla: bok\nRätt svar: {key}",
        "\nSvar: [{key}] {text}",
        "\nSvar: {key}, eftersom texten säger det.",
        "\nTexten säger det tydligt i sin andra mening, så alternativ {key} är rätt.",
        "\nAnswer: {text}. The text says so.",
        " (Svar: {key})",
        "\t{key}",
        " Answer: {key} Explanation: It says so.",
    ],
)
def test_a_key_after_the_options(end, load):
    assert read(load, paper(end=end)).keys == KEYS


@pytest.mark.parametrize(
    "stem", ["{n}. {stem} Svar: {key}", "{n}. {stem}{key}", "{n}. {stem}\nSvar: {key}", "{n}. {key} {stem}"]
)
def test_a_key_at_an_end_of_the_stem(stem, load):
    assert read(load, paper(stem)).keys == KEYS


def test_several_letters_in_a_stem_leave_it_and_make_no_key(load):
    result = read(load, paper("{n}. {stem} ( {key} )").replace("( D )", "( ABD )"))
    assert (result.keys, result.questions[3].key_as_written) == (KEYS.replace("D", "-"), "ABD")


@pytest.mark.parametrize(
    "end",
    [
        "\nwww.example.org",
        "\ndiscuss in forum",
        "\nID 40{n}",
        "\n[{skill}]",
        "\nTaito: {skill}",
        " [{skill}]",
        " www.example.org",
    ],
)
def test_what_follows_every_question_is_in_no_option_and_no_passage(end, load):
    result = read(load, paper(end=end))
    assert (result.keys, {row[0] for row in result.rows}, result.notices) == (NONE, {""}, "")
    assert all(question.extra for question in result.questions)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("{} X", "{}"),
        ("{} <= rätt", "{}"),
        ("{} Correct Answer", "{}"),
        ("{}\t1", "{}\t0"),
        ("{} sant", "{} falskt"),
        ("+{}", "-{}"),
        ("Rätt: {}", "Fel: {}"),
    ],
)
def test_a_word_that_one_option_has_in_nearly_all_questions(right, wrong, load):
    assert read(load, paper(right=right, wrong=wrong)).keys == KEYS


@pytest.mark.parametrize(
    "listed",
    [
        each("{n}. {digit}\n"),
        each("{n}. {key} because the text says so.\n"),
        each("{n}. {text} – {key}\n"),
        each("Fråga {n}\nTexten säger det.\nDärför är {key} rätt svar.\n"),
        each("Fråga {n}\nRätt svar: {text}\n"),
        each("Fråga {n} (2 p): {key}\n"),
        each("Läsning 3 {n} {key} {skill}\n"),
        each("{n}．{key}细节理解题。根据第一段可知。\n"),
        each("{small}\n"),
        each("{n}. ({digit})  "),
        each("{n} {skill} {key} 1 4.{n}\n"),
        "No\tLevel\tSvar\n" + "".join(f"{at + 1}\t{KEYS[at - 1]}\t{key}\n" for at, key in enumerate(KEYS)),
        each("{n}. {stem}\n{key}. {text}\n"),
        "".join(f"{at + 1}\t{101 + at // 2}\tLäsning\t{8 - at % 3}\t{key}\n" for at, key in enumerate(KEYS)),
        "1-3 ACB 4-5 DBAD 8-10 CCA",
        each("{n}. {key} ") + "\n" + each("{n}. {key} - Texten säger det.\n"),
        "1～5：A、C、B、D、B\n6～10：A、D、C、C、A",
        "1. ACBDB 6. ADCCA",
        "Part I\tReading (20 points)\n1-5 ACBDB\t6-10 ADCCA",
        "Text 1: ACBDB\nText 2: ADCCA",
        each("Q{n}\t") + "\n" + each("{key}\t"),
        each("{n}\t") + "\n" + each("2\t") + "\n" + each("{key}\t"),
        "".join(filled("{n}\t{key}\t{skill}\t", at) + filled("{n}\t{key}\t{skill}\n", at + 5) for at in range(5)),
        "".join(f"{n}. {'A B C D'.replace(key, '●')}\n" for n, key in enumerate(KEYS, 1)),
    ],
)
def test_a_list_in_any_form(listed, load):
    result = read(load, f"{paper()}Facit\n{listed}")
    assert (result.keys, result.notices) == (KEYS, "")


@pytest.mark.parametrize("labels", ["1234", "абвг", "①②③④"])
@pytest.mark.parametrize("entry", ["Fråga {n}: {key}\n", "{key} "])
def test_a_list_in_the_options_own_labels(labels, entry, load):
    assert read(load, f"{paper(labels=labels)}Facit\n{each(entry, labels=labels)}").keys == KEYS


def test_a_grid_in_which_the_right_letter_is_bold(load):
    document = docx.Document()
    for line in f"{paper()}Facit".split("\n"):
        document.add_paragraph(line)
    for number, (row, key) in enumerate(zip(document.add_table(10, 5).rows, KEYS, strict=True), 1):
        for cell, text in zip(row.cells, (str(number), *"ABCD"), strict=True):
            cell.paragraphs[0].add_run(text).bold = text == key
    document.save(packed := io.BytesIO())
    assert load("paper.docx", packed.getvalue()).keys == KEYS


FIRST, SECOND = each("{n}. {key}\n", range(5), 5), each("{n}. {key}\n", range(5, 10), 5)


@pytest.mark.parametrize(
    "listed",
    [
        f"{FIRST}Matching\n1. F\n2. A\n3. G\n4. E\n5. B\nChoice\n{SECOND}",
        f"{FIRST}True or false\n1. T\n2. F\n3. F\n4. T\n5. F\nChoice\n{SECOND}",
        f"School bees\n{SECOND}Ferry crossing\n{FIRST}",
        "".join(filled("{n}. {key}\t", at, 5) + filled("{n}. {key}\n", at + 5, 5) for at in range(5)),
        FIRST + SECOND + each("{n}. {key} - The text says so.\n", section=5),
        each("{n}. {key}\n"),
    ],
    ids=["matching", "true or false", "out of order", "side by side", "twice", "counted through"],
)
def test_lists_for_sections_whose_numbers_start_again(listed, load):
    assert read(load, f"{paper(section=5)}Answer key\n{listed}").keys == KEYS


def test_a_list_that_suits_two_sections_is_used_for_neither(load):
    result = read(load, f"{paper(section=5)}Answer key\n{FIRST}")
    assert result.keys == NONE
    assert "could be for any of 2 sections" in result.notices


def test_a_mistyped_number_takes_the_key_of_its_place(load):
    assert read(load, paper().replace("4. Where", "3. Where") + "Answers\n" + each("{n}. {key}\n")).keys == KEYS


@pytest.mark.parametrize(
    "after",
    [
        "Pisteet\n" + "".join(f"{n}\t{1 + n % 2}\n" for n in range(1, 11)),
        "Lähteet\n"
        + "".join(
            f"{n}. {name}, {key}. Boats.\n"
            for n, (name, key) in enumerate(zip(("Ek", "Alm", "Berg"), "CAD", strict=True), 1)
        ),
        "No\tSkill\tDifficulty\n" + each("{n}\t{skill}\t{key}\n"),
        "Arvosanat\n10 A\n9 A\n8 B\n7 C\n6 D\n5 D\n",
    ],
    ids=["marks", "references", "levels", "grades"],
)
def test_other_numbered_lists_at_the_end_give_no_keys(after, load):
    assert read(load, paper() + after).keys == NONE


@pytest.mark.parametrize(
    "stem", ["{n}. {stem} *", "{n}. {stem} (2 p.)", "{n}. (0,5 poäng) {stem}", "{n}. {stem}\nNivå: lätt"]
)
def test_what_every_stem_has_at_one_end_leaves_it(stem, load):
    assert read(load, paper(stem)).keys == NONE


def test_rows_of_options_in_square_brackets_are_no_keys(load):
    rows = (
        f"{n}. [A]{a}\t[B]{b}{' ' if n % 3 else chr(9)}[C]{c}\t[D]{d}\n"
        for n, (_, a, b, c, d) in enumerate(QUESTIONS, 1)
    )
    result = load("paper.txt", "".join(rows))
    assert (result.keys, [row[2] for row in result.rows]) == (NONE, [options for _, options in TEXTS])


def test_rows_of_letters_end_before_those_of_a_task_with_more_letters(load):
    assert read(load, f"{paper()}Answer key\nACBDB\nADCCA\nGAFCE").keys == KEYS


def test_digits_and_letters_may_give_the_keys_of_one_paper(load):
    assert read(load, paper(end="\nAnswer: {digit}").replace("Answer: 2", "Answer: B")).keys == KEYS


@pytest.mark.parametrize("stem", ["{n}. {stem} Katso kuva {key}.", "{n}. {stem} (Text {key})"])
def test_a_letter_that_names_something_else_stays_in_the_stem(stem, load):
    result = load("paper.txt", paper(stem))
    assert (result.keys, result.rows[0][1]) == (NONE, filled(stem, 0).removeprefix("1. "))


def test_a_letter_that_an_explanation_names_in_passing_gives_way_to_the_list(load):
    explained = each("{n}. Texten säger det tydligt i sin andra mening, och därför är {key} rätt svar.\n")
    listed = each("{n}. {key} ") + "\n" + explained.replace("är D rätt", "är A rätt")
    assert read(load, f"{paper()}Facit\n{listed}").keys == KEYS


def test_no_stem_holds_the_list_of_keys(load):
    scheme = "I. Marking\nA. One mark each\nB. Two marks each\nC. Five marks each\n"
    listed = "1-3 ACB\n4-6 DBA\n7-10 DCCA\n"
    assert load("paper.txt", f"{paper()}11.\t12.\t13.\n{listed}{scheme}").keys[:10] == KEYS


@pytest.mark.parametrize(
    "script",
    [
        each("{n}. W: What do you think?\nM: {text}. That is what I heard.\n"),
        each("Text {n}\nMan: {text}.\nWoman: No, I do not think so.\n"),
        "Tapescript\n" + each("{n}. {text}. I think so, but I am not sure.\n"),
    ],
)
def test_a_script_that_quotes_options_gives_no_keys(script, load):
    assert read(load, paper() + script).keys == NONE


def test_a_dollar_sign_marks_the_key_unless_it_closes_a_formula(load):
    assert read(load, paper(right="{}$")).keys == KEYS
    assert load("paper.txt", paper(right="${}$")).keys == NONE


def test_explanations_without_spaces_give_keys(load):
    assert read(load, paper(end="\n解析：{key}。文中已有说明。")).keys == KEYS


def test_a_circled_key_before_a_few_words(load):
    assert read(load, paper(end="\n[풀이답] {key} 본문", labels="①②③④").replace(") ", " ")).keys == KEYS


def test_a_label_is_a_key_among_keys_that_are_texts(load):
    text = paper(end="\nAnswer: {text}").replace("Answer: Seeds", "Answer: D")
    assert read(load, text).keys == KEYS


def test_a_word_in_capitals_under_a_finished_option_is_not_in_it(load):
    text = paper(right="{}\n     as it says.", wrong="{}\n     as it says.").rstrip() + "\n       STOP\n"
    assert load("paper.txt", text).questions[-1].options[-1].split() == ["Afraid", "as", "it", "says."]


@pytest.mark.parametrize("label", ["{}) ", "  "])
def test_a_verdict_above_the_key(label, load):
    text = ""
    for at, (stem, *options) in enumerate(QUESTIONS):
        text += f"\nQuestion {at + 1}\n1 / 1 pts\n{stem}\n"
        for letter, option in zip("ABCD", options, strict=True):
            text += "Correct!\n" * (letter == KEYS[at]) + f"{label.format(letter)}{option}\n"
    result = read(load, text)
    assert (result.keys, result.notices) == (KEYS, "")


def with_bold_keys(bracket="", below=""):
    document, stream = docx.Document(), io.BytesIO()
    for at, (stem, *options) in enumerate(QUESTIONS):
        document.add_paragraph(f"{at + 1}. {stem}")
        for letter, option in zip("ABCD", options, strict=True):
            paragraph = document.add_paragraph(f"{letter}) ")
            paragraph.add_run(option).bold = letter == KEYS[at]
            paragraph.add_run(bracket * (option == "Seeds"))
        document.add_paragraph(filled(below, at))
    document.save(stream)
    return stream.getvalue()


def test_a_short_bracket_that_touches_a_bold_key_stays_in_it(load):
    assert load("paper.docx", with_bold_keys(bracket="(dry)")).questions[6].options[3] == "Seeds(dry)"


def test_an_answer_in_free_words_explains_the_bold_option(load):
    result = load("paper.docx", with_bold_keys(below="Rta= claro que {text}, como dice el texto"))
    assert (result.keys, result.notices) == (KEYS, "")
    assert result.questions[6].extra["explanation"] == "claro que Seeds, como dice el texto"
