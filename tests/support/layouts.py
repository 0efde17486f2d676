"""Known banks laid out as exam papers, in random mixes of the layouts that real papers have.

Whatever only teachers may see has the word SECRET in it, and a question without options has the word holiday.
"""

import random
from dataclasses import dataclass, field

from layout_texts import CLOZE, GAPS, GRAMMAR, LANGUAGES, READINGS

_RULES = [
    "Instructions to candidates:",
    "1. Answer all the questions.",
    "2. Mark your answers in pencil on the answer sheet.",
    "3. You have 40 minutes.",
]
_UNDER_IT = ("line", "line in words", "explained", "beside a pupil's")
_IN_A_LIST = ("list", "explained list", "row", "ranges", "grid", "table")
# The ways to set each part of a paper. The first is the plainest, and the likeliest where it is listed more than once.
WAYS = {
    "language": LANGUAGES,
    "cover": ["", "title", "letterhead", "rules"],
    "parts": ["", "numbered on", "numbered afresh"],
    "direction": [True, False],
    "name": ["", "", "", "Passage {n}", "Text {letter}"],
    "introduction": ["", "", "", "", "This text first appeared in a magazine for young readers."],
    "title": ["", "", "title", "title and writer"],
    "paragraphs": ["", "", "", "", "{}\t", "({}) ", "[{}] ", "{}. ", "{1}\t"],
    "glosses": ["", "", "", "{n}{gloss}", "{n} {gloss}", "*{gloss}"],
    "source": ["", "", "", "(Adapted from The Hill Reader, 2019)", "Source: The Hill Reader"],
    "gap": ["({}) _____", "___{}___", "({})", "({}) ........"],
    "under the text": ["", "", "", "Choose the best answer for each question.", "Questions"],
    "first number": [1, 1, 1, 6, 21],
    "number": [
        *("{}. ", "{}) ", "Question {}: ", "Q{}. ", "({}) ", "( ) {}. ", "Câu {}: ", "{} - ", "{}.- ", "Q-{}: "),
        *("{}\t", "Question {}\n", "{:02}. ", "#{} "),
    ],
    "marks": ["", "", "", " (1 mark)", " [2 points]"],
    "options": [4, 4, 4, 3, 5],
    "label": ["{0}. ", "{0}) ", "({0}) ", "{1}. ", "({1}) ", "{1}) ", "{0}). ", "{1}.- ", "{0}\t", "[{0}] "],
    "letters": ["ABCDE", "ABCDE", "ABCDE", "ABCDE", "ABCDE", "FGHJK", "12345"],
    "indent": ["", "", "   "],
    "across": [1, 1, 2, 5],
    "spaced": [True, False],
    "open": ["", "", "", "with lines", "alone", "in parts", "with its answer", "to judge"],
    "keys": ["none", *_UNDER_IT, *_IN_A_LIST, "star", "tick", "arrow", "stem", "bold"],
    "lists": ["at the end", "at the end", "under each part"],
    "end": ["", "", "", "END OF TEST", "This is the end of the test. Check your answers."],
    "answer sheet": ["", "", "", "", "", "{}. ______", "{}.\tA\tB\tC\tD"],
}
_MARKED = {"star": "*{}", "tick": "{} (correct)", "arrow": "{} <-- key"}


@dataclass
class Exam:
    """`rows` has each question's passage, stem, options and key. A line is its text, and whether it is in bold.

    A passage may or may not keep the words `around` it, such as its title and its paragraphs' numbers.
    """

    ways: dict
    rows: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    around: set = field(default_factory=set)
    listed: list = field(default_factory=list)
    number: int = 0

    def add(self, *texts, bold=False):
        self.lines += [(line, bold) for text in texts for line in text.split("\n")]

    def add_around(self, *texts, bold=False):
        self.around.update(word for text in texts for word in text.split())
        self.add(*filter(None, texts), bold=bold)

    def in_words(self, rows):
        """Rows in a form that does not depend on line breaks, or on what a passage keeps around it."""
        return [
            ([word for word in passage.split() if word not in self.around], stem.split(), *rest)
            for passage, stem, *rest in rows
        ]

    def next_number(self):
        self.number += 1
        return self.ways["number"].format(self.number)


def chosen_ways(chance, kind):
    ways = {name: chance.choice(each) for name, each in WAYS.items()}
    if kind == "pdf" and ways["language"] is LANGUAGES[-1]:  # The PDF's font has no Chinese.
        ways["language"] = LANGUAGES[0]
    if ways["letters"] == "12345":  # Digits need brackets that the questions' numbers lack.
        ways |= {"label": "({0}) ", "number": ways["number"].replace("({}) ", "{}. ")}
    is_unfit = (kind, ways["keys"]) == ("text", "bold") or (
        ways["letters"] == "12345" and ways["keys"] in _IN_A_LIST[2:]
    )
    return ways | {"keys": "none"} if is_unfit else ways


def _add_reading(exam, reading, place):
    ways = exam.ways
    exam.add_around(ways["name"].format(n=place, letter="ABCD"[place - 1]), bold=True)
    exam.add_around(ways["introduction"])
    exam.add_around(reading.title * bool(ways["title"]), "by R. Hill" * ("writer" in ways["title"]), bold=True)
    for count, paragraph in enumerate(reading.text.split("\n"), 1):
        number = ways["paragraphs"].format(count, "ABCDEFG"[count % 8 - 1]) * reading.is_prose
        exam.around.update(number.split())
        exam.add(number + paragraph)
    exam.add_around(ways["source"])
    exam.add_around(*(ways["glosses"].format(n=n, gloss=gloss) for n, gloss in enumerate(reading.glosses, 1)))
    exam.add("")


def _add_question(exam, passage, item, chance):
    ways, keys, words = exam.ways, exam.ways["keys"], exam.ways["language"]
    stem, *options = item.split("|")[: ways["options"] + 1]
    right, _ = options[0], chance.shuffle(options)
    start, place = exam.next_number(), options.index(right)
    letters = "ABCDE" if ways["letters"] == "FGHJK" and exam.number % 2 else ways["letters"]
    key = letters[place]
    exam.rows.append((passage, stem, options, None if keys == "none" else "ABCDE"[place]))
    exam.listed.append((exam.number, key))
    shown = [
        (_MARKED.get(keys, "{}") if letter == key else "{}").format(ways["label"].format(letter, letter.lower()) + text)
        for letter, text in zip(letters, options, strict=False)
    ]
    step = 1 if keys == "bold" or max(map(len, shown)) * ways["across"] > 55 else ways["across"]
    rows = ["\t".join(shown[at : at + step]) for at in range(0, len(shown), step)]
    start += stem + ways["marks"] * bool(stem) + f" (Answer: {key})" * (keys == "stem")
    exam.add(start + rows.pop(0) if step == 5 and not stem and keys != "stem" else start.strip())
    for letter, row in zip(letters, rows, strict=False):
        exam.add(ways["indent"] + row, bold=keys == "bold" and letter == key)
    if keys == "beside a pupil's":
        exam.add(f"Your answer: {chance.choice(letters[: len(options)])}", f"Correct answer: {key}")
    elif keys in _UNDER_IT:
        exam.add(f"{words.answer}: {key}" + f". {right}" * (keys == "line in words"))
    if keys == "explained":
        exam.add(f"{words.explanation}: SECRET pupils often miss this.")
        exam.add(*["SECRET The other options are not in the text."] * chance.choice([0, 1]))
    exam.add(*[""] * ways["spaced"])


def _add_open_question(exam):
    start, way = exam.next_number(), exam.ways["open"]
    if way == "in parts":
        exam.add(f"{start}Think of your last holiday.", "(i) Where did you go? [1]", "(ii) Explain why. [3]", "")
    elif way == "to judge":
        exam.add("Are these sentences true or false?", f"{start}The text is about a holiday. T / F")
        exam.add(f"{exam.next_number()}Nobody in it is on holiday. T / F", "")
    else:
        below = {"with lines": ["_" * 30] * 2, "with its answer": ["Sample answer: SECRET We went to the sea."]}
        exam.add(f"{start}Write about your last holiday.", *below.get(way, []), "")


def _add_list_of_keys(exam):
    listed, exam.listed = exam.listed, []
    runs = [[]]
    for number, key in listed:
        runs += [[]] * bool(runs[-1] and runs[-1][-1][0] != number - 1)
        runs[-1].append((number, key))
    lines = {
        "list": [f"{number}. {key}" for number, key in listed],
        "explained list": [f"{n}. {key} - SECRET pupils often miss this, so go through it." for n, key in listed],
        "row": ["  ".join(f"{n}.{key}" for n, key in listed[at : at + 5]) for at in range(0, len(listed), 5)],
        "ranges": [f"{run[0][0]}-{run[-1][0]} {''.join(key for _, key in run)}" for run in runs if run],
        "grid": [
            "\t".join(str(entry[side]) for entry in listed[at : at + 8])
            for at in range(0, len(listed), 8)
            for side in (0, 1)
        ],
        "table": ["Item\tType\tKey\tLevel", *(f"{n}\tMC\t{key}\t{n % 3 + 1}" for n, key in listed)],
    }
    if listed and exam.ways["keys"] in lines:
        exam.add(exam.ways["language"].key_heading, *lines[exam.ways["keys"]], "")


def lay_out(seed, ways):
    """The same seed gives the same questions, whatever the ways."""
    chance, exam, words = random.Random(seed), Exam(ways, number=ways["first number"] - 1), ways["language"]
    sections = chance.sample(READINGS, chance.choice([1, 2, 3]))
    sections += [CLOZE] * chance.choice([0, 1]) + [None] * chance.choice([0, 1])
    chance.shuffle(sections)
    letterhead = ["HILL SCHOOL", "Year 7 English", f"{words.name}: __________"]
    covers = {"title": ["Unit 4 Test"], "letterhead": letterhead, "rules": letterhead + _RULES}
    exam.add(*[*covers[ways["cover"]], ""] if ways["cover"] else [])
    restarts = ways["parts"] == "numbered afresh" and ways["keys"] not in _IN_A_LIST
    for part, section in enumerate((each for each in sections if each or ways["parts"]), 1):
        items = GAPS if section is CLOZE else section.questions if section else GRAMMAR
        exam.number *= not restarts
        numbers = range(exam.number + 1, exam.number + len(items) + 1)
        exam.add(*[f"Part {part}"] * bool(ways["parts"]), bold=True)
        if ways["direction"] or not section:
            exam.add(words.read.format(numbers[0], numbers[-1]) if section else words.choose)
        if section is CLOZE:
            exam.add(passage := CLOZE.format(*map(ways["gap"].format, numbers)), "")
        elif passage := section.text if section else "":
            _add_reading(
                exam, section, sum(each not in (CLOZE, None) for each in sections[: sections.index(section)]) + 1
            )
        exam.add(*[ways["under the text"]] * bool(section and ways["under the text"]))
        for item in items:
            _add_question(exam, passage, item, random.Random(f"{seed} {item}"))
        exam.add("")
        if ways["open"] and section not in (CLOZE, None):
            _add_open_question(exam)
        if ways["lists"] == "under each part":
            _add_list_of_keys(exam)
    exam.add(*[ways["end"], ""] * bool(ways["end"]))
    if ways["answer sheet"]:
        exam.add("Answer sheet", *map(ways["answer sheet"].format, range(ways["first number"], exam.number + 1)), "")
    _add_list_of_keys(exam)
    return exam
