"""However a paper numbers its questions and labels its options, and whatever is mistyped, the same bank is read."""

import io
import itertools

import docx
import pytest

BANK = [
    ("Why did Mina take the night ferry?", "The boat was full.|It was cheaper.|She liked stars.|She overslept."),
    ("The oldest puppet in the theatre is", "a dragon|a king|a horse|a clown"),
    ("How many jars did the pupils collect?", "Twelve|Two|Twenty|Three"),
    ("She stayed on deck because of the _____.", "engine|heat|crowd|smell"),
    ("Bees are kept mainly for:", "Honey|Silk|Wool|Milk"),
    ("Whom did she meet on deck?", "A fisherman|Her aunt|A sailor|Nobody"),
    ("Choose the odd one out.", "Apple|Pear|Plum|Chair"),
    ("What is the capital of Peru?", "Lima|Quito|La Paz|Bogota"),
]
ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"]


def typed(pattern, numbers=range(1, 9), bank=BANK):
    return "".join(
        pattern.format(*options.split("|"), n=n, stem=stem) for n, (stem, options) in zip(numbers, bank, strict=True)
    )


def listed(labels, between="\n"):
    return between.join(f"{label}{{{place}}}" for place, label in enumerate(labels)) + "\n"


def asked(result):
    return [row[1:3] for row in result.rows]


def noticed(result):
    return [place for place, question in enumerate(result.questions) if question.notices]


PLAIN = "{n}. {stem}\n" + listed(["A. ", "B. ", "C. ", "D. "])


@pytest.mark.parametrize(
    "letters",
    [
        "АБВГ",
        "АВСD",
        "ΑΒΓΔ",
        "ابجد",
        ["الف", "ب", "ج", "د"],
        "अबसद",
        "কখগঘ",
        "あいうえ",
        "イロハニ",
        "甲乙丙丁",
        "۱۲۳۴",
        "abcç",
        "ABDE",
        "WXYZ",
        ["I", "II", "III", "IV"],
    ],
)
@pytest.mark.parametrize("between", ["\n", "\t"])
def test_other_alphabets(letters, between, load):
    result = load("paper.txt", typed("Q{n}. {stem}\n" + listed([f"{each}) " for each in letters], between)))
    assert (asked(result), result.notices) == (BANK, "")


@pytest.mark.parametrize(
    "frame",
    [
        "x ",
        "x-",
        "x.- ",
        "x/",
        "x] ",
        "( x ) ",
        "x). ",
        "( ) x) ",
        "x) ( ) ",
        "x( ) ",
        "x= ",
        "【x】",
        "___ x. ",
        "Svar x: ",
    ],
)
def test_any_punctuation_that_a_paper_keeps_to(frame, load):
    result = load("paper.txt", typed("{n}. {stem}\n" + listed([frame.replace("x", each) for each in "abcd"])))
    assert (asked(result), result.notices) == (BANK, "")


@pytest.mark.parametrize(
    "number",
    [
        "A{n}. ",
        "№{n} ",
        "#{n} ",
        "{n}ª Questão: ",
        "Soru-{n}) ",
        "1.1.{n} ",
        "[Q{n}] ",
        "問題{n} ",
        "{n}번. ",
        "{n}/40. ",
        "Question {n} of 8\n",
        "Задание {n}\n",
        "Question Number : {n} Question Id : 7\n",
    ],
)
@pytest.mark.parametrize("labels", [["A. ", "B. ", "C. ", "D. "], ["1) ", "2) ", "3) ", "4) "]])
def test_any_numbers_that_run_on(number, labels, load):
    result = load("paper.txt", typed(number + "{stem}\n" + listed(labels)))
    assert (asked(result), result.notices) == (BANK, "")
    assert [question.label for question in result.questions] == list("12345678")


@pytest.mark.parametrize("numbers", [[each.upper() for each in ROMAN], "abcdefgh", "一二三四五六七八"])
def test_questions_counted_in_letters(numbers, load):
    result = load("paper.txt", typed("{n}. {stem}\n" + listed([f"({each}) " for each in ROMAN[:4]]), numbers))
    assert (asked(result), result.notices) == (BANK, "")


def test_a_second_part_shares_its_questions_number(load):
    result = load(
        "paper.txt",
        typed("{n}\n" + PLAIN[5:], [f"{n}. Part A" * (n > 0) or "Part B" for n in (1, 0, 2, 0, 3, 0, 4, 0)]),
    )
    assert [question.label for question in result.questions] == ["1", "1B", "2", "2B", "3", "3B", "4", "4B"]
    assert [options for _, options in asked(result)] == [options for _, options in BANK]


def test_keys_typed_before_the_numbers(load):
    result = load("paper.txt", typed(PLAIN, [f"{key}\t{n}" for n, key in enumerate("BADCABDA", 1)]))
    assert (asked(result), result.keys) == (BANK, "BADCABDA")


@pytest.mark.parametrize(
    "pattern",
    [
        "{n}. {stem}\n" + listed([""] * 4),
        "{n}. {stem}\n" + listed([""] * 4, "\t"),
        "{n}. {stem}\n" + listed([""] * 4, " / "),
        "{n}. {stem}\n" + listed(["➢ "] * 4),
        "{n}. {stem}\n" + listed(["– "] * 4),
        "{n}. {stem}\n" + listed(["☐ "] * 4, "\t"),
        "{n}. {stem} " + listed(["• "] * 4),
        "{stem}\n" + listed([""] * 4) + "\n",
        "{stem}\n" + listed([""] * 4),
        "{stem}\n" + listed(["1) ", "2) ", "3) ", "4) "]),
        "- {stem}\n" + listed(["    - "] * 4),
        "Question {n}\n1 / 1 pts\n{stem}\nGroup of answer choices\n" + listed([""] * 4),
        "Question {n}\nNot yet answered\nMarked out of 1.00\nFlag question\n{stem}\n"
        + listed(["a. ", "b. ", "c. ", "d. "]),
        "Q.{n} {stem}\n" + listed(["Ans 1. ", "2. ", "3. ", "4. "]) + "Question ID : 55{n}\nChosen Option : 2\n",
        PLAIN[:-1] + "\t[1]\n",
        PLAIN[:-1] + " (2 marks)\n",
    ],
)
def test_lists_of_other_kinds(pattern, load):
    result = load("paper.txt", typed(pattern))
    assert (asked(result), result.keys, result.notices) == (BANK, "-" * 8, "")


@pytest.mark.parametrize(
    "pattern",
    [
        "? {stem}\n" + listed(["-", "+", "-", "-"]),
        "{n}. {stem}\n" + listed(["○ ", "● ", "○ ", "○ "]),
        "{n}. {stem}\n" + listed(["a) ( ) ", "b) (x) ", "c) ( ) ", "d) ( ) "]),
        "{stem}\n====\n" + listed(["", "#", "", ""], "\n====\n") + "\n++++\n\n",
    ],
)
def test_lists_whose_signs_give_the_key(pattern, load):
    result = load("paper.txt", typed(pattern))
    assert (asked(result), result.keys) == (BANK, "B" * 8)


@pytest.mark.parametrize("signs", [itertools.count(1), "abcdefghijklmnopqrstuvwx"])
def test_labels_that_go_on_from_question_to_question(signs, load):
    signs = iter(signs)
    paper = "".join(
        f"Q{n}. {stem}\n" + "".join(f"{next(signs)}) {each}\n" for each in options.split("|"))
        for n, (stem, options) in enumerate(BANK[:6], 1)
    )
    assert asked(load("paper.txt", paper)) == BANK[:6]


def test_stems_and_options_in_one_numbered_list(load):
    lines = (line for stem, options in BANK for line in (stem, *options.split("|")))
    result = load("paper.txt", "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1)))
    assert (asked(result), result.notices) == (BANK, "")


def test_many_options(load):
    options = [f"shelf {n}" for n in range(14)]
    paper = "1. Where is the jar?\n" + "".join(f"{chr(97 + n)}) {each}\n" for n, each in enumerate(options))
    assert list(load("paper.txt", paper).questions[0].options) == options


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("between", ["\n", "\t"])
@pytest.mark.parametrize("mistyped", ["", "{} ", "{};", "A. ", "E. "])
def test_one_label_is_lost_or_mistyped(place, between, mistyped, load):
    labels = ["A. ", "B. ", "C. ", "D. "]
    whole = "{n}. {stem}\n" + listed(labels, between)
    labels[place] = mistyped.format("ABCD"[place])
    odd = "{n}. {stem}\n" + listed(labels, between)
    result = load(
        "paper.txt",
        typed(whole, (1, 2, 3, 4), BANK[:4]) + typed(odd, [5], BANK[4:5]) + typed(whole, (6, 7, 8), BANK[5:]),
    )
    assert asked(result) == BANK
    assert noticed(result) in ([], [4])


@pytest.mark.parametrize("number", ["5 ", ".5 ", "5/8\n", "No 5 - ", ""])
def test_one_number_is_lost_or_mistyped(number, load):
    result = load("paper.txt", typed(PLAIN).replace("5. Bees", f"{number}Bees"))
    assert (asked(result), noticed(result)) == (BANK, [] if number else [4])


def test_one_question_has_lost_all_its_letters(load):
    result = load(
        "paper.txt", typed(PLAIN).replace("A. a dragon\nB. a king\nC. a horse\nD. ", "a dragon\na king\na horse\n")
    )
    assert (asked(result), noticed(result)) == (BANK, [1])


@pytest.mark.parametrize("labels", [["(1) ", "(2) ", "(3) ", "(4) "], ["A. ", "B. ", "C. ", "D. "]])
@pytest.mark.parametrize("prompt", ["", "Choose from the options given below:\n"])
def test_options_that_name_the_items_of_a_list_in_the_stem(labels, prompt, load):
    stem = f"Think of bees.\nA. They fly.\nB. They swim.\nC. They sting.\nD. They sing.\n{prompt}".strip()
    bank = [*BANK[:4], (stem, "A and B only|A, C and D|Only C|All of these"), *BANK[5:]]
    result = load("paper.txt", typed("{n}. {stem}\n" + listed(labels), bank=bank))
    assert (asked(result), result.notices) == ([(" ".join(stem.split()), options) for stem, options in bank], "")


def test_options_down_columns_may_begin_with_initials(load):
    paper = "1. Who wrote it?\na.\tE.L. Marsh\tc.\tA poet\nb.\tC. Dunn\td.\tNobody\n"
    assert asked(load("paper.txt", paper)) == [("Who wrote it?", "E.L. Marsh|C. Dunn|A poet|Nobody")]


def test_options_of_several_lines(load):
    paper = "Q1) What is printed?\n1) Nothing\n2) An error\n3) One\n  1 two\n  2 three\n  3 four\n4) Five\n"
    paper += "Q2) Which runs?\n"
    paper += "1) if x:\n  stop\n2) for x:\n  go\nend\n3) while x:\n  wait\nend\nQ3) Why?\n1) x\n2) y\n3) z"
    assert [options for _, options in asked(load("paper.txt", paper))][:2] == [
        "Nothing|An error|One 1 two 2 three 3 four|Five",
        "if x: stop|for x: go end|while x: wait end",
    ]


def test_a_covers_numbered_rules_are_no_question(load):
    cover = "77 MORNING PAPER\n1. The test lasts two hours.\n2. Use a pencil.\n\n"
    assert asked(load("paper.txt", cover + typed("{n} {stem}\n" + listed(["1. ", "2. ", "3. ", "4. "])))) == BANK


def test_a_stem_above_a_numbered_row(load):
    bank = [BANK[0], BANK[3], BANK[7]]
    assert (
        asked(load("paper.txt", typed("{stem}\n{n}. " + listed(["A. ", "B. ", "C. ", "D. "], "\t"), (1, 2, 3), bank)))
        == bank
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("D. Milk", "D. Milk\nF. Wax", 'the line "F. Wax" is not read as one of its options'),
        ("B. Silk", "B. Silk\tand cloth", "option B is set out unlike the others"),
        ("B. Silk", "B. Silk 1) fine 2) raw 3) spun", "it may hold another option or question"),
        ("B. Silk", "B. Silk Jawaban: 2", '"Jawaban: 2" is kept in its text'),
        ("C. Wool\nD. Milk\n", "", "it was read with 2 options"),
        ("D. Milk", "D. Milk\nExplanation: Bees make it.", "it has an explanation, but no key"),
        ("Bees are kept mainly for:", "What does the passage say of bees?", "but was given no passage"),
    ],
)
def test_what_does_not_fit_is_a_notice_on_its_question(old, new, said, load):
    result = load("paper.txt", typed(PLAIN).replace(old, new) + "<FERRY>\n" + typed(PLAIN, [9], BANK[:1]))
    assert said in "".join(result.questions[4].notices)
    assert not {1, 2, 3, 6, 7, 8} & set(noticed(result))


def test_a_question_that_is_on_the_passage_before_its_own(load):
    on_the_ferry = ("Why did Mina spend the crossing on deck?", "The engine|The stars|The fisherman|The night")
    paper = (
        "<FERRY>\n"
        + typed(PLAIN, [1], BANK[:1])
        + "<BEES>\n"
        + typed(PLAIN, (2, 3, 4), [BANK[2], on_the_ferry, BANK[2]])
    )
    result = load("paper.txt", paper)
    assert (noticed(result), "more words in common with the passage" in result.notices) == ([2], True)


def test_an_unnumbered_stem_of_several_short_lines(load):
    bank = [*BANK[:3], ("What is printed?\nX = 2\nPRINT X", "2|X|Nothing|An error"), *BANK[4:]]
    result = load("paper.txt", typed(PLAIN[5:], bank=bank))
    assert asked(result) == [(" ".join(stem.split()), options) for stem, options in bank]


def test_numbered_options_down_columns(load):
    assert asked(load("paper.txt", typed("Q{n}. {stem}\n1) {0}\n3) {2}\n2) {1}\n4) {3}\n"))) == BANK


def test_unlabelled_lists_of_uneven_length(load):
    bank = [(f"Who sat on bench {n}?", "|".join(["Mina", "Omar", "Lea", "Tom", "Ida"][: 3 + n % 3])) for n in range(9)]
    paper = "".join(f"{n}. {stem}\n" + options.replace("|", "\n") + "\n" for n, (stem, options) in enumerate(bank, 1))
    assert asked(load("paper.txt", paper)) == bank


@pytest.mark.parametrize(
    ("head", "row", "keys"),
    [
        (["{n}", "{stem}"], ["", "{option}"], "-"),
        (["{n}.", "{stem}"], ["☐", "{option}"], "-"),
        (["{n}.", "{stem}"], ["{tick}", "{option}"], "B"),
        (["{n}.", "{stem}", ""], ["", "{option}", "{tick}"], "B"),
        (["", "{n}.", "{stem}"], ["{tick}", "{letter}", "{option}"], "B"),
    ],
)
def test_a_row_for_each_option(head, row, keys, load):
    rows = []
    for n, (stem, options) in enumerate(BANK, 1):
        rows += [cell.format(n=n, stem=stem) for cell in head]
        for letter, option in zip("ABCD", options.split("|"), strict=True):
            rows += [cell.format(option=option, letter=letter, tick="+" * (letter == "B")) for cell in row]
    document = docx.Document()
    for cell, text in zip(document.add_table(len(rows) // len(row), len(row))._cells, rows, strict=True):
        cell.text = text
    document.save(packed := io.BytesIO())
    result = load("paper.docx", packed.getvalue())
    assert (asked(result), result.keys, result.notices) == (BANK, keys * 8, "")


def test_letters_that_may_be_keys_in_a_layout_that_is_not_known(load):
    document = docx.Document()
    for n, ((stem, options), key) in enumerate(zip(BANK, "BADCABDA", strict=True), 1):
        cells = ["KJ", key, f"{n}.", stem, *itertools.chain(*zip("ABCD", options.split("|"), strict=True))]
        for cell, text in zip(document.add_table(6, 2)._cells, cells, strict=True):
            cell.text = text
        document.add_paragraph()
    document.save(packed := io.BytesIO())
    result = load("paper.docx", packed.getvalue())
    assert (asked(result), result.keys) == (BANK, "-" * 8)
    assert all("may be keys" in "".join(question.notices) for question in result.questions)


def test_an_options_last_word_is_no_note(load):
    paper = "1. What is it for?\nA. To start.\nB. To move on towards the best\nsolution.\nC. To test.\nD. To stop."
    assert asked(load("paper.txt", paper))[0][1] == "To start.|To move on towards the best solution.|To test.|To stop."


@pytest.mark.parametrize("letters", ["ABSD", "absd", "AVSD", "ABCQ", "AБBГ"])
def test_letters_that_are_the_papers_own_habit(letters, load):
    result = load("paper.txt", typed("{n}.{stem}\n" + listed([f"{each}." for each in letters])))
    assert (asked(result), result.notices) == (BANK, "")


def test_a_bracket_and_a_stop_with_no_space_before_the_stem(load):
    result = load("paper.txt", typed("{n}).{stem}\n" + listed(["a) ", "b) ", "c) ", "d) "])))
    assert (asked(result), result.notices) == (BANK, "")


def test_spaces_between_a_letter_and_its_stop(load):
    result = load("paper.txt", typed("{n}. {stem}\n" + listed(["A   . ", "B. ", "C  .", "D. "], "\t")))
    assert (asked(result), result.notices) == (BANK, "")


def test_options_in_a_line_that_begin_with_an_article(load):
    bank = [
        ("What hid under the bench?", "A toad|A hen|A mole|A wasp"),
        ("We need _ egg and _ cup", "a, an|an, a|a, a|an, an"),
        *BANK[2:],
    ]
    result = load("paper.txt", typed("{n}. {stem} " + listed(["(a) ", "(b) ", "(c) ", "(d) "], " "), bank=bank))
    assert (asked(result), result.notices) == (bank, "")


def test_a_number_out_of_the_total_on_a_line_of_its_own(load):
    result = load("paper.txt", typed("{n} / 8\n{stem}\n" + listed(["A. ", "B. ", "C. ", "D. "])))
    assert (asked(result), result.notices) == (BANK, "")


def test_a_stem_that_begins_with_digits_right_after_its_number(load):
    bank = [*BANK[:3], ("12 eggs make how many dozens?", "One|Two|Three|Four"), *BANK[4:]]
    result = load("paper.txt", typed("{n}.{stem}\n" + listed(["A. ", "B. ", "C. ", "D. "]), bank=bank))
    assert (asked(result), result.notices) == (bank, "")


def test_a_stem_of_two_bold_lines_above_options_with_no_labels(load):
    document, packed = docx.Document(), io.BytesIO()
    for number, (stem, options) in enumerate(BANK, 1):
        document.add_paragraph(f"{number} / 8")
        for text in ("General knowledge", stem):
            document.add_paragraph().add_run(text).bold = True
        for text in ("", *options.split("|")[: 3 if number == 2 else 4]):
            document.add_paragraph(text)
    document.save(packed)
    question = load("paper.docx", packed.getvalue()).questions[1]
    assert (question.text.split("\n")[-1], list(question.options)) == (BANK[1][0], ["a dragon", "a king", "a horse"])


def test_a_call_in_a_stems_program_is_no_label(load):
    bank = [*BANK[:3], ('What is shown?\nvoid f(int *a){\nshow("%d",*a);\nstop();', "One|Two|Three|Four"), *BANK[4:]]
    result = load("paper.txt", typed("{n}. {stem}\n" + listed(["a) ", "b) ", "c) ", "d) "]), bank=bank))
    assert [options for _, options in asked(result)] == [options for _, options in bank]


def test_a_number_at_the_end_of_the_last_options_line(load):
    text = typed("{n}) {stem}\n" + listed(["A) ", "B) ", "C) ", "D) "])).replace("\n5) ", " 5)\n")
    assert asked(load("paper.txt", text)) == BANK


def test_a_row_of_options_does_not_go_on_in_a_longer_row_below(load):
    words = "Part Two\nFill each gap with a word.\nA soon\tB late\tC often\tD never\tE here\tF there\n"
    result = load("paper.txt", typed("{n}. {stem}\n" + listed(["A ", "B ", "C ", "D "], "\t")) + words)
    assert asked(result)[:8] == BANK


@pytest.mark.parametrize(
    "labels",
    [
        ["0) ", "1) ", "2) ", "3) "],
        ["1 ", "2 ", "3 ", "4 "],
        ["అ) ", "ఆ) ", "ఇ) ", "ఈ) "],
        ["P. ", "Q. ", "R. ", "S. "],
        ["Variant A - ", "Variant B - ", "Variant C - ", "Variant D - "],
        ["» "] * 4,
    ],
)
def test_labels_that_come_round_in_every_question(labels, load):
    result = load("paper.txt", typed("{n}. {stem}\n" + listed(labels)))
    assert (asked(result), noticed(result)) == (BANK, [])


@pytest.mark.parametrize(
    "labels",
    [["• ", "√ ", "• ", "• "], ["~", "=", "~", "~"], ["a) ", "►b) ", "c) ", "d) "], ["a) ", "Xb) ", "c) ", "d) "]],
)
def test_a_sign_before_one_option_in_each_question_is_its_key(labels, load):
    other = [labels[0], labels[2].replace("c", "b"), labels[1].replace("b", "c"), labels[3]]
    text = typed("{n}. {stem}\n" + listed(labels), range(1, 5), BANK[:4])
    result = load("paper.txt", text + typed("{n}. {stem}\n" + listed(other), range(5, 9), BANK[4:]))
    assert (asked(result), result.keys, noticed(result)) == (BANK, "BBBBCCCC", [])


@pytest.mark.parametrize("opener", ["Testfrage Nummer {n} von 40 ", "[ID {n}0417] ", "Savol: ", "@@ "])
def test_what_opens_every_stem_leaves_it(opener, load):
    result = load("paper.txt", typed(opener + "{stem}\n" + listed(["A. ", "B. ", "C. ", "D. "])))
    assert (asked(result), noticed(result)) == (BANK, [])


def test_ten_options_are_read_where_every_question_has_ten(load):
    bank = [(stem, options + "|Red|Green|Blue|Pink|Grey|Brown") for stem, options in BANK]
    result = load("paper.txt", typed("{n}) {stem}\n" + listed([f"{each}. " for each in "ABCDEFGHIJ"]), bank=bank))
    assert asked(result) == bank


def test_a_cyrillic_look_alike_in_a_latin_list(load):
    text = typed("{n}. {stem}\n" + listed(["A) ", "B) ", "C) ", "D) "], " ")).replace("B) Two", "В) Two")
    assert asked(load("paper.txt", text)) == BANK


def test_the_numbers_in_a_stems_table_are_not_the_questions(load):
    table = "".join(f"      {value}\tjars\n" for value in range(10, 160, 10))
    result = load("paper.txt", typed(PLAIN).replace("3. How", f"3. The pupils kept a tally.\n{table}How"))
    assert [question.label for question in result.questions] == list("12345678")


def test_a_worked_example_numbered_0_is_not_asked(load):
    example = "The first is an example.\n0. Which is a fruit?\nA. Fig\nB. Fog\nC. Fin\nD. Fan\n"
    assert asked(load("paper.txt", example + typed(PLAIN))) == BANK


def test_a_matching_task_is_not_asked(load):
    task = "9. Match the words with their meanings.\n1. oar\n2. mast\n3. keel\nA. a pole\nB. a spine\nC. a paddle\n"
    assert asked(load("paper.txt", typed(PLAIN) + task)) == BANK


@pytest.mark.parametrize(
    "pattern",
    [
        "{n}. {stem}\n{0}, {1}, {2}, {3}\n",
        "{stem}\n\n{0}\n{1}\n{2}\n{3}\n\n",
        "{stem}\n{0}\n{1}\n{2}\n{3}\nAns: B\n",
        "{n}. {stem}\n" + listed(["［A］", "［B］", "［C］", "［D］"], "\t"),
    ],
)
def test_options_are_found_by_the_shape_that_most_questions_share(pattern, load):
    assert asked(load("paper.txt", typed(pattern))) == BANK


def test_lines_to_write_on_are_no_options(load):
    text = "".join(f"{n}\tWhat did she buy on day {n}?\n__________\n" for n in range(9, 21))
    assert asked(load("paper.txt", typed(PLAIN) + text)) == BANK


def test_no_slice_of_a_bank_of_words_is_a_question(load):
    words = ["oar", "mast", "keel", "deck", "sail", "rope", "hull", "stern", "bow", "helm", "tide", "wave"]
    rows = "".join(f"{'ABCDEF'[n]}) {words[n]}\t{'GHIJKL'[n]}) {words[n + 6]}\n" for n in range(6))
    assert asked(load("paper.txt", typed(PLAIN) + "\nWhich of these words fit the text?\n" + rows)) == BANK


def test_options_that_are_all_questions(load):
    bank = [*BANK[:3], ("Put the words in order.", "Old you are?|Are you old?|You are old?|Are old you?"), *BANK[4:]]
    assert asked(load("paper.txt", typed("{n}. {stem}\n" + listed(["a) ", "b) ", "c) ", "d) "]), bank=bank))) == bank


def test_true_or_false_among_questions_with_no_numbers(load):
    text = typed("{stem}\n" + listed(["A) ", "B) ", "C) ", "D) "]))
    text = text.replace("Bees are", "Bees can swim.\nA) True B) False\nBees are")
    assert asked(load("paper.txt", text)) == [*BANK[:4], ("Bees can swim.", "True|False"), *BANK[4:]]


@pytest.mark.parametrize("between", ["\n", "\t"])
def test_options_are_numbered_and_questions_are_not(between, load):
    assert asked(load("paper.txt", typed("{stem}\n" + listed(["1) ", "2) ", "3) ", "4) "], between)))) == BANK


def test_a_question_with_no_number_above_the_code_that_it_asks_about(load):
    text = typed("{stem}\n" + listed(["A) ", "B) ", "C) ", "D) "])).replace("collect?\n", "collect?\n\njars = 3\n")
    assert asked(load("paper.txt", text))[2][0].startswith("How many jars")


def test_the_article_a_as_the_first_option_on_the_stems_line(load):
    text = (
        typed("{n}. {stem} " + listed(["1) ", "2) ", "3) ", "4) "], " "))
        + "9. I want ___ oar. 1) A 2) An 3) The 4) No\n"
    )
    assert asked(load("paper.txt", text))[-1] == ("I want ___ oar.", "A|An|The|No")


def test_an_option_that_is_only_a_sign_is_no_tick_on_the_next(load):
    result = load("paper.txt", typed(PLAIN) + "9. Which compares values?\nA. =\tB. #\tC. ==\tD. +\n")
    assert (asked(result)[-1][1], result.keys) == ("=|#|==|+", "-" * 9)


def test_options_may_end_in_semicolons(load):
    text = "".join(
        f"{n}\nThe ferry leaves at {n} and carries:\n(A) oars;\n(B) jars;\n(C) figs.\n" for n in range(1, 12)
    )
    assert len(load("paper.txt", text).questions) == 11
