import pytest

from whichone.core.schema import InputError

Q1 = "Why did she take the ferry?,It was cheap.,The boat was full.,She liked stars."
Q2 = "She stayed on deck because _____.,it was loud,she felt sick,it was locked"
Q3 = "What did they buy?,Hives,Jars,Seeds"
BODY = f"<FERRY>,{Q1},B\n<FERRY>,{Q2},A\n<BEES>,{Q3},C\n"


def in_one_cell(question, pattern):
    text, *options = question.split(",")
    return f'{text},"{pattern.format(*options)}"'


@pytest.mark.parametrize(
    "header",
    [
        "Reading Passage,Question Stem,Choice A,Choice B,Choice C,Answer Key",
        "story_text,prompt,ans1,ans2,ans3,right_answer",
        "ARTICLE,QUESTION,(A),(B),(C),Correct answer (A-C)",
        "Text,Question - max 120 characters,Answer 1 - max 75,Answer 2 - max 75,Answer 3 (optional),Correct answer(s)",
        "context,question,opa,opb,opc,cop",
        "Text,Frage,Antwort A,Antwort B,Antwort C,Lösung",
        "Texte,Question,Réponse 1,Réponse 2,Réponse 3,Bonne réponse",
        "文章,题干,选项A,选项B,选项C,答案",
        "What they read,What we ask,Option 1,Option 2,Option 3,Correct",
        "Passage,Question,Option,Option,Option,Answer",
        "Passage,Question,Options,,,Answer",
        "Passage,Question,Options,,,Answer\n,,A,B,C,",
        "Passage,Question,First option,Second option,Third option,Solution",
        "Passage,Q,A,B,C,Ans",
        "Passage,Question,A,B,C,Which one is right",
        "Teksti,Kysymys,Eka,Toka,Kolmas,Oikea",
        "Year 7 reading\nSet by the English department,,\n\nPassage,Question,A,B,C,Key",
        "sep=,\nPassage,Question,A,B,C,Key",
        "",
    ],
)
def test_headers(header, load, three):
    assert load("bank.csv", f"{header}\n{BODY}").rows == three


LAYOUTS = {
    "ditto marks": f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B\n(same as above),{Q2},A\n<BEES>,{Q3},C",
    "numbered rows": f"No.,Passage,Question #,Question,A,B,C,Key\n1,<FERRY>,1,{Q1},B\n2,,2,{Q2},A\n3,<BEES>,1,{Q3},C",
    "passage rows": f"Question,A,B,C,Key\n<FERRY>\n{Q1},B\n{Q2},A\n\nPassage 2\n<BEES>\n{Q3},C",
    "passage column alone": f"Passage,Question,A,B,C,Key\n<FERRY>\n,{Q1},B\n,{Q2},A\n<BEES>,,,,,\n,{Q3},C",
    "repeated header": f"Quiz\n<FERRY>\nQuestion,A,B,C,Key\n{Q1},B\n{Q2},A\n<BEES>\nQuestion,A,B,C,Key\n{Q3},C",
    "type column": f"Type,Text,A,B,C,Key\npassage,<FERRY>\nmcq,{Q1},B\nmcq,{Q2},A\npassage,<BEES>\nmcq,{Q3},C",
    "ids": f"passage_id,passage,question,a,b,c,key\n1,<FERRY>,{Q1},B\n2,<BEES>\n1,,{Q2},A\n2,,{Q3},C",
    "passages first": f"passage_id,passage,question,a,b,c,key\n1,<FERRY>\n2,<BEES>\n1,,{Q1},B\n1,,{Q2},A\n2,,{Q3},C",
    "label column": f"Passage,Text,Question,A,B,C,Key\n1,<FERRY>,{Q1},B\n1,,{Q2},A\n2,<BEES>,{Q3},C",
    "title column": f"Story,Passage text,Question,A,B,C,Key\nFerry,<FERRY>,{Q1},B\nFerry,,{Q2},A\nBees,<BEES>,{Q3},C",
    "titled passage": (
        f"Passage,Text,Question,A,B,C,Key\nThe ferry,<FERRY>,{Q1},B\nThe ferry,,{Q2},A\nBees,<BEES>,{Q3},C"
    ),
    "passage last": f"Key,Question,A,B,C,Passage\nB,{Q1},<FERRY>\nA,{Q2},<FERRY>\nC,{Q3},<BEES>",
    "long explanation": f"Question,A,B,C,Key,Explanation,Passage\n{Q1},B,<BEES>,<FERRY>\n{Q2},A,,\n{Q3},C,,<BEES>",
    "column names as keys": (
        f"Passage,Question,option_1,option_2,option_3,answer\n<FERRY>,{Q1},option_2\n,{Q2},Option 1\n"
        f"<BEES>,{Q3},option_3"
    ),
    "letters with text": (
        f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B. The boat was full.\n,{Q2},(a)\n<BEES>,{Q3},Option C"
    ),
    "counted from 0": f"context,question,answer0,answer1,answer2,label\n<FERRY>,{Q1},1\n,{Q2},0\n<BEES>,{Q3},2.0",
    "stars": f"Passage,Question,A,B,C\n<FERRY>,{Q1}\n,{Q2}\n<BEES>,{Q3}".replace(",The", ",*The")
    .replace("loud", "loud*")
    .replace("Seeds", "Seeds (correct)"),
    "a passage a row": f"passage,q1,q1_a,q1_b,q1_c,q1_answer,Question 2,A,B,C,Answer 2\n<FERRY>,{Q1},B,{Q2},A\n"
    f"<BEES>,{Q3},C,,,,,",
    "misspelt option": f"Passage,Question,Option A,Option B,Optoin C,Key\n{BODY}",
    "spaces after commas": f"Passage,Question,A,B,C,Key\n{BODY}".replace(",", ", "),
    "bars": f"Passage,Question,A,B,C,Key\n{BODY}".replace(",", " | "),
    "no header, numbered": f"1,<FERRY>,{Q1},B\n2,,{Q2},A\n3,<BEES>,{Q3},C",
    "no header, text keys": f"<FERRY>,{Q1},The boat was full.\n<FERRY>,{Q2},it was loud\n<BEES>,{Q3},Seeds",
    "no header, title": f"Reading quiz\n\n{BODY}".replace(",", ";"),
    "an option a row": "Passage,Question,Option,Is correct\n<FERRY>,Why did she take the ferry?,It was cheap.,FALSE\n"
    ",,The boat was full.,TRUE\n,,She liked stars.,FALSE\n,She stayed on deck because _____.,it was loud,TRUE\n"
    ",,she felt sick,\n,,it was locked,\n<BEES>,What did they buy?,Hives,no\n<BEES>,What did they buy?,Jars,no\n"
    "<BEES>,What did they buy?,Seeds,yes",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, load, three):
    result = load("bank.csv", LAYOUTS[layout])
    assert result.rows == three
    assert len(result.notices.splitlines()) == layout.startswith("no header")


@pytest.mark.parametrize(
    "pattern",
    [
        "{}|{}|{}",
        "{}; {}; {}",
        "{}\n{}\n{}",
        "A. {} B. {} C. {}",
        "(a) {}\n(b) {}\n(c) {}",
        "['{}', '{}', '{}']",
        "['{}' '{}'\n '{}']",
        '[""{}"",""{}"",""{}""]',
    ],
)
def test_options_in_one_cell(pattern, load, three):
    first, second, third = (in_one_cell(question, pattern) for question in (Q1, Q2, Q3))
    assert (
        load("bank.csv", f"article,question,options,answer\n<FERRY>,{first},B\n,{second},A\n<BEES>,{third},C").rows
        == three
    )


@pytest.mark.parametrize(
    "header", ["Correct answer,Distractor 1,Distractor 2", "Answer,Wrong 1,Wrong 2", "Right answer,Option 2,Option 3"]
)
def test_the_right_answer_in_its_own_column(header, load):
    assert load("bank.csv", f"Question,{header}\nWhat?,Seeds,Jars,Hives").rows == [
        ("", "What?", "Seeds|Jars|Hives", "A")
    ]


def test_cells_stay_as_typed(load):
    result = load("bank.csv", 'question,a,b,c,d,e,f,key\nWhich?,None,NA,007,1,=1+1,,d\n"Say ""hi""?",1.50,null,,,,,a')
    assert result.rows == [("", "Which?", "None|NA|007|1|=1+1", "D"), ("", 'Say "hi"?', "1.50|null", "A")]


def test_an_empty_option_keeps_the_later_letters(load):
    result = load("bank.csv", "question,a,b,c,key\nWhich?,x,,z,C")
    assert result.rows == [("", "Which?", "x||z", "C")]
    assert "row 2: option B is empty" in result.notices


@pytest.mark.parametrize(
    "heading", [",Section B: Grammar", "Part 2", ",[HEADER] Pick the word that fits.", ",VOCABULARY"]
)
def test_a_heading_ends_the_passage(heading, load):
    result = load("bank.csv", f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B\n{heading}\n,{Q3},C")
    assert result.passages == ["<FERRY>", ""]
    assert "row 3: the questions under the heading" in result.notices


@pytest.mark.parametrize("row", [",Describe the ferry.", ",Who was on deck?,,,,Mina", ",Choose the best answer."])
def test_other_rows_do_not_end_the_passage(row, load):
    result = load("bank.csv", f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B\n{row}\n,{Q2},A")
    assert result.passages == ["<FERRY>", "<FERRY>"]
    assert ("row 3" in result.notices) == ("Choose" not in row)


def test_a_blank_among_repeated_passages_is_no_passage(load):
    result = load("bank.csv", f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B\n<FERRY>,{Q2},A\n,{Q3},C")
    assert result.passages == ["<FERRY>", "<FERRY>", ""]
    assert "row 4: the passage cell is blank" in result.notices


def test_an_unquoted_separator_loses_only_its_row(load):
    result = load("bank.csv", f"Passage,Question,A,B,C,Key\n<FERRY>,{Q1},B\n,So, why?,x,y,z,A\n,{Q2},A")
    assert (result.passages, result.keys) == (["<FERRY>", "<FERRY>"], "BA")
    assert "row 3: the row has 7 cells" in result.notices


def test_a_short_row_does_not_make_its_key_an_option(load):
    result = load("bank.csv", "Question,A,B,C,D,Key\nWhich?,w,x,y,z,A\nAnd?,w,x,y,B")
    assert result.rows[1] == ("", "And?", "w|x|y", "B")
    assert "row 3" in result.notices


def test_quotes_typed_by_hand_stay(load):
    result = load("bank.tsv", 'Question\tA\tB\tKey\n"Loud" means what?\t"noisy" here\tquiet\tA')
    assert result.rows == [("", '"Loud" means what?', '"noisy" here|quiet', "A")]


def test_an_unclosed_quote_is_refused(load):
    with pytest.raises(InputError, match="line 2: a cell's quotes are not balanced"):
        load("bank.csv", f'Question,A,B,C,Key\n"{Q1},B\n{Q2},A\n{Q3},C')


@pytest.mark.parametrize(
    "columns",
    [
        "passage=t,question=u,options=v+w+x,key=y",
        "passage=1,question=2,options=3-5,key=6",
        "passage=A,question=B,options=C,D,E,key=F",
        {"passage": "t", "question": 2, "options": ["v", "w", "x"], "key": "y"},
    ],
)
def test_columns_override_the_guess(columns, load, three):
    assert load("bank.csv", f"t,u,v,w,x,y\n{BODY}", columns=columns).rows == three


def test_columns_can_change_one_role(load):
    text = "Question,A,B,Key,Revised\nWhich?,x,y,A,B"
    assert (load("bank.csv", text).keys, load("bank.csv", text, columns="key=Revised").keys) == ("A", "B")
    with pytest.raises(InputError, match="no column 'Final'"):
        load("bank.csv", text, columns="key=Final")


def test_further_columns_are_kept(load):
    question = load("bank.csv", "ID,Topic,Question,A,B,Key\nq7,boats,Which?,x,y,A").questions[0]
    assert (question.id, question.extra, question.source) == ("q7", {"Topic": "boats"}, "bank.csv, row 2")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1252", "café – naïve"),
        ("utf-16", "café"),
        ("utf-16-le", "café"),
        ("utf-32", "café"),
        ("gb18030", "这是一个关于夜间渡轮的故事"),
        ("cp1251", "Почему она поехала на пароме"),
    ],
)
def test_encodings(encoding, word, load):
    assert load("bank.csv", f"question,a,b\r\nIs it {word}?,yes,no\r\n".encode(encoding)).rows[0][1] == f"Is it {word}?"


def test_a_named_encoding_is_used_or_refused(load):
    data = "question,a,b\nŁódź?,yes,no".encode("cp1250")
    assert load("bank.csv", data, encoding="cp1250").rows[0][1] == "Łódź?"
    with pytest.raises(InputError, match="line 2"):
        load("bank.csv", data, encoding="utf-8")


def test_the_summary_shows_what_a_guessed_encoding_makes_of_accents(load):
    summary = load("bank.csv", "question,a,b\nIs the café open?,yes,no".encode("cp1252")).summary
    assert 'accents read as: "café"' in str(summary)


@pytest.mark.parametrize(
    "table",
    [
        "Question,Answer 1,Correct,Answer 2,Correct,Answer 3,Correct\nWhich?,x,0,y,0,z,1",
        "Question,A,B,C,A correct,B correct,C correct\nWhich?,x,y,z,,,yes",
        "Question,F,G,H,Key\nWhich?,x,y,z,H",
        "Question,C,A,B,Key\nWhich?,z,x,y,C",
        "Question,A (en),A (fr),B (en),B (fr),C (en),C (fr),Key\nWhich?,x,u,y,v,z,w,C",
    ],
)
def test_option_columns_are_matched_to_their_keys(table, load):
    assert load("bank.csv", table).rows == [("", "Which?", "x|y|z", "C")]


def test_twelve_options(load):
    letters = ",".join("ABCDEFGHIJKL")
    assert load("bank.csv", f"Question,{letters},Key\nWhich?,{letters},L").keys == "L"


def test_rows_above_the_header(load):
    result = load("bank.csv", f"<FERRY>\n,{Q3},C\nPassage,Question,A,B,C,Key\n,{Q1},B")
    assert (result.passages, result.keys) == (["<FERRY>"], "B")
    assert "row 2" in result.notices


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"Not now" was said by', '"Not now" was said by'),
        ('"Not now, Tom," was said by', '"Not now, Tom," was said by'),
        ('"Yes" or "no"', '"Yes" or "no"'),
        ('"Who said "not now", and why?"', 'Who said "not now", and why?'),
        ('"Who said ""not now"", and why?" ', 'Who said "not now", and why?'),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_typed_quotations_beside_a_passage_of_several_lines(cell, text, line_end, load):
    row = f'"Mara asked, twice.\nNo, he said.",{cell},"x" y,z,B\n'
    result = load("bank.csv", f"passage,question,A,B,key\n{row}{row}".replace("\n", line_end))
    assert result.rows == [("Mara asked, twice. No, he said.", text, '"x" y|z', "B")] * 2
    assert not result.notices


def test_options_that_are_each_called_right_or_wrong(load):
    rows = [
        'One?,multiple-choice,"Wrong:Milk, Right:""Honey, of course"", Wrong:Silk, or wool"',
        'Two?,multiple-choice,"right: Hives, wrong: Ponds"',
        "Three?,boolean,1",
    ]
    result = load("sensei.csv", "\n".join(["Question,Type,Answer", *rows]))
    assert [row[2:] for row in result.rows] == [("Milk|Honey, of course|Silk, or wool", "B"), ("Hives|Ponds", "A")]
    assert [notice.text for notice in result.summary.skipped] == ["Three?\n1"]


def test_a_cell_of_options_as_json_objects(load):
    cell = '"[{""text"": ""x"", ""isCorrect"": false}, {""text"": ""y"", ""isCorrect"": true}]"'
    assert load("bank.csv", f"type,question,options\nMCQ,Why?,{cell}").rows == [("", "Why?", "x|y", "B")]


@pytest.mark.parametrize(
    "table",
    [
        "Passage 1,Passage 2,Question,A,B,Key\n<FERRY>,<BEES>,Why?,x,y,A",
        "Passage ID,Passage,Question,A,B,Key\nP1,<FERRY>,One?,x,y,A\nP2,<BEES>,Two?,x,y,A\nP1 & P2,,Why?,x,y,A",
    ],
)
def test_a_question_about_several_texts_gets_them_all(table, load):
    result = load("bank.csv", table)
    assert (result.rows[-1], result.notices) == (("<FERRY> <BEES>", "Why?", "x|y", "A"), "")


@pytest.mark.parametrize(
    ("column", "cell", "label"),
    [("No.", "Q07.", "7"), ("#", "Question 2b", "2b"), ("Question name", "Bees 1", "Bees 1")],
)
def test_a_number_or_name_is_the_label(column, cell, label, load):
    assert load("bank.csv", f"{column},Question,A,B\n{cell},Why?,x,y").questions[0].label == label


def test_quotes_with_a_backslash_before_them(load):
    result = load("bank.csv", 'passage,question,A,B,key\n"<FERRY>\nShe said \\"no\\", and left.",Who?,x,y,A\n')
    assert result.rows == [('<FERRY> She said "no", and left.', "Who?", "x|y", "A")]


def test_a_question_column_that_only_counts(load):
    result = load("bank.csv", "Question,Text,A,B,Key\n1,Who rows?,x,y,A\n2,She rows at,x,y,B\n")
    assert result.rows == [("", "Who rows?", "x|y", "A"), ("", "She rows at", "x|y", "B")]
    assert [question.label for question in result.questions] == ["1", "2"]


@pytest.mark.parametrize(
    "passage",
    [
        "Mara asked her brother for help.\nHe said no.",
        "Mara asked, twice, for 1,000 pounds.\n\nNot now, he said.",
        'The Loan\nMara asked.\n"Not now," he said.',
        '"Go away."\nMara was tired, cold, wet, hungry, lost, and sad.\nShe went.',
        "Mara asked her brother\nfor help",
    ],
)
@pytest.mark.parametrize(("column", "cell"), [("", ""), ("id,", "7,")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_unquoted_passage_over_several_lines(passage, column, cell, line_end, load):
    rows = f'{cell}{passage},"Who, then?",x,y,A\n{cell}{passage},Why?,x,y,B\n{cell}<BEES>,How?,x,y,A\n'
    result = load("bank.csv", f"{column}passage,question,A,B,key\n{rows}".replace("\n", line_end))
    assert [each.text for each in result.bank][:1] == [passage]
    assert [row[1:] for row in result.rows] == [("Who, then?", "x|y", "A"), ("Why?", "x|y", "B"), ("How?", "x|y", "A")]
    assert (len(result.bank), result.notices) == (2, "")


@pytest.mark.parametrize(
    "rows",
    ["Boats\n<FERRY>,Why?,x,y,A", "Part A\n<FERRY>,Why?,x,y,A", "<FERRY>\n,Why?,x,y,A", "<FERRY>\nSAME,Why?,x,y,A"],
)
def test_a_row_of_its_own_is_not_joined_to_the_next(rows, load):
    assert load("bank.csv", f"passage,question,A,B,key\n{rows}").rows == [("<FERRY>", "Why?", "x|y", "A")]


@pytest.mark.parametrize(
    ("header", "keys"),
    [
        ("Câu hỏi,Đáp án A,Đáp án B,Đáp án C,Đáp án đúng,Giải thích", "BC"),
        ("문제,보기1,보기2,보기3,정답,해설", "23"),
        ("문제,①,②,③,정답,해설", "②③"),
        ("Soru,A Şıkkı,B Şıkkı,C Şıkkı,Doğru Cevap,Konu", "BC"),
        ("Pertanyaan,Opsi A,Opsi B,Opsi C,Kunci Jawaban,Pembahasan", "BC"),
        ("Вопрос,А,Б,В,Ответ,Тема", "БВ"),
        ("Question,I,II,III,Key,Topic", ["II", "III"]),
    ],
)
def test_columns_whose_labels_run_on_are_the_options(header, keys, load):
    result = load("bank.csv", f"{header}\nWho?,Tom,Mina,Ann,{keys[0]},People\nWhen?,Two,Ten,Six,{keys[1]},Times")
    assert result.rows == [("", "Who?", "Tom|Mina|Ann", "B"), ("", "When?", "Two|Ten|Six", "C")]
    assert not result.notices


@pytest.mark.parametrize("header", ["Question,1,2,3,Topic", "Question,(1),(2),(3),Marks", "Kysymys,V1,V2,V3,Aihe"])
def test_a_column_after_numbered_options_is_no_option(header, load):
    result = load("bank.csv", f"{header}\nWho rows?,Tom,Mina,Ann,People\nAt what time?,Two,Ten,Six,Times")
    assert result.rows == [("", "Who rows?", "Tom|Mina|Ann", None), ("", "At what time?", "Two|Ten|Six", None)]


def test_a_passage_above_the_stem_in_one_cell(load):
    cells = [
        "Read the passage and answer the question.\nThe goat ate part of a map in the library.\nThe goat ate",
        "<FERRY>\nWho took the ferry?",
        "<FERRY>\nWhy?",
        "Which are colours?\nI. Red\nII. Slow",
    ]
    result = load("bank.csv", "Question,A,B,Key\n" + "\n".join(f'"{cell}",x,y,A' for cell in cells))
    assert [row[:2] for row in result.rows] == [
        ("The goat ate part of a map in the library.", "The goat ate"),
        ("<FERRY>", "Who took the ferry?"),
        ("<FERRY>", "Why?"),
        ("", "Which are colours? I. Red II. Slow"),
    ]
    assert [notice.text for notice in result.summary.left_out] == ["Read the passage and answer the question."]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Q1,Q2,Q3,Q4,Total\nAnna Smith,1,0,1,1,3\nBen Jones,1,1,1,1,4",
        "Student,1,2,3,4,5\nAnna Smith,A,B,C,A,D\nBen Jones,A,C,C,A,D",
        "Anna May Smith,78,65,80,B\nBen Lee Jones,90,88,95,A",
        "Class,A,B,C,D\nYear 7 blue,3,10,8,2\nYear 7 red,5,9,7,1",
        "Time,Item,Lead,Notes,Room\n9:00,Welcome and apologies,Chair,Brief,A\n9:10,Budget for next year,Ann,Paper,B",
    ],
)
def test_a_mark_sheet_or_an_agenda_is_refused(text, load):
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("sheet.csv", text)


@pytest.mark.parametrize(
    "table",
    [
        "Question,Choices,Answer\nWho rows?,a) Tom,b\n,b) Mina,\nWhen?,a) At six,a\n,b) At ten,\n,c) Never,",
        "Question,Choices,Answer\nWho rows?,Tom,\n,Mina,B\nWhen?,At six,A\n,At ten,\n,Never,",
        "Question,Option,Key\nWho rows?,Tom,B\nWho rows?,Mina,B\nWhen?,At six,A\nWhen?,At ten,\nWhen?,Never,",
        "Frage,A,B,C,korrekt\nWho rows?,Tom,Mina,,Mina\nWhen?,At six,At ten,Never,At six",
        "題目,選項A,選項B,選項C,正確答案\nWho rows?,Tom,Mina,,B\nWhen?,At six,At ten,Never,A",
    ],
)
def test_an_option_a_row_and_keys_under_other_names(table, load):
    assert load("bank.csv", table).rows == [
        ("", "Who rows?", "Tom|Mina", "B"),
        ("", "When?", "At six|At ten|Never", "A"),
    ]


def test_a_stem_may_go_on_beside_lettered_options(load):
    table = (
        "Question,Choices,Answer\nWho rows?,a) Tom,b\nShe rows.,b) Mina,\n,c) Jo,\nWhen?,a) Six,a\n,b) Ten,\n,c) Two,"
    )
    assert [row[1:] for row in load("bank.csv", table).rows] == [
        ("Who rows? She rows.", "Tom|Mina|Jo", "B"),
        ("When?", "Six|Ten|Two", "A"),
    ]


def test_commas_part_options_only_where_the_count_and_the_keys_agree(load):
    rows = [f'Who is number {n}?,"Tom, Mina, Jo",Mina' for n in range(5)] + ['Where?,"Rome, Italy, Oslo, Bern",Oslo']
    result = load("bank.csv", "\n".join(["Question,Options,Answer", *rows]))
    assert {row[2:] for row in result.rows} == {("Tom|Mina|Jo", "B")}
    assert '"Where?" has 1 option' in result.notices


def test_a_key_as_text_before_an_explanation_in_a_table_without_a_header(load):
    table = f"{Q1},The boat was full.,See line one\n{Q2},it was loud,See line two\n{Q3},Seeds,See the end"
    assert [row[2:] for row in load("bank.csv", table).rows][2] == ("Hives|Jars|Seeds", "C")


def test_a_column_that_copies_one_option_is_no_key(load):
    assert load("bank.csv", f"Question,A,B,C,Shown first\n{Q1},It was cheap.\n{Q3},Hives").keys == "--"


def test_options_that_are_formulas_are_no_header(load):
    table = f"{Q1}\n{Q3}\nEuler's formula is,e^(ix) = 1,e^(ix) = cis x,e^(ix) = 0\n{Q2}"
    assert len(load("bank.csv", table).rows) == 4


def test_a_cell_with_wrapped_lines_is_parted_at_its_last_paragraph(load):
    wrapped = "Read the passage and\n          choose the best answer.\n<FERRY>\nWhy did she\n          go at night?"
    asked = "Choose the best answer to complete the exchange.\nTom said that the ferry was late again today.\nMina: ___"
    rows = load("bank.csv", f'Question,A,B,Key\n"{wrapped}",Stars,Seats,B\n"{asked}",Oh,Yes,A').rows
    assert [row[:2] for row in rows] == [("<FERRY>", "Why did she go at night?"), ("", " ".join(asked.split()))]
