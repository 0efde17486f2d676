"""Moodle XML to Moodle XML, and GIFT to GIFT: the teacher's file comes back with only their change."""

import json
import random
from dataclasses import asdict, replace

import pytest

from whichone.core.schema import LETTERS, InputError, Original, Passage, Question

XML, GIFT = "export.xml", "typed.gift"
BOTH = pytest.mark.parametrize("name", [XML, GIFT])
NEW = Question("Is it new?", ["Yes", "No"], "A")


@pytest.fixture
def rewrite(samples, load, save):
    """Edit a sample, check that the result reads back as the edited bank, and give the texts before and after."""

    def rewrite(name, edit):
        before = (samples / name).read_bytes()
        bank = edit(load(name, before).bank)
        after, omissions = save(bank, name)
        assert rows(load(name, after).bank) == rows(bank)
        assert not omissions.left_out
        return before.decode(), after.decode()

    return rewrite


def rows(bank):
    return [(p.text, q.text, q.options, q.key, q.id) for p in bank for q in p.questions]


def passage(index, **changes):
    """An edit. A change is a new value, or a function of the old one."""
    return lambda bank: [changed(each, changes) if i == index else each for i, each in enumerate(bank)]


def question(passage_index, index, **changes):
    return passage(passage_index, questions=passage(index, **changes))


def changed(record, changes):
    return replace(record, **{k: v(getattr(record, k)) if callable(v) else v for k, v in changes.items()})


def swap(old, new):
    return lambda text: text.replace(old, new)


@BOTH
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"</p>\n", b"</p>\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n\n" + data.rstrip(),
    ],
)
def test_an_unchanged_bank_is_the_same_bytes(name, resave, samples, load, save):
    data = resave((samples / name).read_bytes())
    assert save(load(name, data).bank, name)[0] == data


def test_moodles_own_examples_come_back_the_same(public_data, load, save):
    same = 0
    for path in [*(public_data / "moodle/xml").iterdir(), *(public_data / "moodle/gift").iterdir()]:
        try:
            bank = load(path).bank
        except InputError:
            continue
        assert save(bank, f"out.{path.parent.name}")[0] == path.read_bytes()
        same += 1
    assert same == 4


def test_another_encoding_becomes_utf8(samples, load, save):
    text = (samples / XML).read_text().replace("Holm", "Hölm")
    bank = load(XML, text.replace("UTF-8", "UTF-16").encode("utf-16")).bank
    assert save(bank, XML)[0].decode() == text


@pytest.mark.parametrize(
    ("name", "edit", "differences"),
    [
        (
            XML,
            question(1, 0, key="C"),
            {'"100"><text>At seven': '"0"><text>At seven', '"0"><text>At n': '"100"><text>At n'},
        ),
        (XML, question(1, 1, key="A"), {"'100'><text>The sea": "'0'><text>The sea"}),
        (XML, question(1, 0, key=None), {'"100"><text>At seven': '"0"><text>At seven'}),
        (XML, question(0, 0, text=swap("Where are", "Where sit")), {"Where are": "Where sit"}),
        (XML, question(0, 0, text=swap("cold", "wet")), {"<strong>cold": "<strong>wet"}),
        (XML, question(0, 0, text=swap("cold", "cold & wet")), {"cold</strong>": "cold</strong> &amp; wet"}),
        (XML, question(0, 0, text=swap("cold ", "")), {"<strong>cold</strong> ": ""}),
        (XML, question(0, 0, options=["In a garden", "On the roof", "In the hive"]), {"In the <em>": "In a <em>"}),
        (XML, question(0, 0, label="Bees one"), {"<text>Bees 1<": "<text>Bees one<"}),
        (XML, passage(0, text=swap("school", "town")), {">school": ">town"}),
        (XML, passage(1, text=swap("seven", "7*")), {"leaves at seven": "leaves at 7\\*"}),
        (XML, passage(2, text=swap("ninety", "eighty")), {"ninety": "eighty"}),
        (XML, question(2, 0, text="Choose who lights it."), None),
        (GIFT, question(0, 1, key="C"), {"{=warm ~cold ~wet}": "{~warm ~cold =wet}"}),
        (GIFT, question(0, 0, key="B"), {"~%-25%On": "=On", "=In the hive": "~%-25%In the hive"}),
        (GIFT, question(0, 0, key="A"), {"~%50%In": "=In", "=In the hive": "~%-25%In the hive"}),
        (GIFT, question(1, 0, key="A"), {"~At six ~%100%At seven": "~%100%At six ~At seven"}),
        (GIFT, question(1, 1, key="B"), {"=Few": "~Few"}),
        (GIFT, question(0, 1, text=swap("still", "dry")), {"and still": "and dry"}),
        (GIFT, question(0, 1, text="When?"), {"Bees fly when the air is {": "When? {", " and still.": ""}),
        (GIFT, question(0, 1, options=["warm", "%5% = {x}", "wet"]), {"~cold": "~[moodle]%5% \\= \\{x\\}"}),
        (GIFT, question(0, 1, options=["warm", "cold", "wet", "dry"]), {"~wet}": "~wet ~dry}"}),
        (GIFT, question(0, 1, options=["warm", "wet"]), {" ~cold": ""}),
        (GIFT, passage(0, text=swap("warm", "mild")), {"<u>warm": "<u>mild"}),
        (GIFT, passage(1, text=swap("winter", "May")), {"in winter": "in May"}),
        (GIFT, passage(1, text=swap("two", "three")), {"**two**": "**three**"}),
    ],
)
def test_only_the_edit_differs(name, edit, differences, rewrite):
    expected, after = rewrite(name, edit)
    if differences is None:  # The passage is no longer plain to see, so a comment of ours says where it is.
        assert "whichone passage in stems" in after and "lighthouse&lt;/b&gt; climbed" in after
        return
    for old, new in differences.items():
        assert expected.count(old) == 1
        expected = expected.replace(old, new)
    assert after == expected


@BOTH
def test_feedback_and_credit_follow_their_option(name, rewrite, load):
    options = ["In the hive", "Under the shed", "In the garden"]
    _, after = rewrite(name, question(0, 0, options=options, key="A"))
    content = load(name, after).questions[0].original.data["content"]
    assert [(credit, feedback["plain"]) for _, credit, feedback in content["options"]] == [
        (100, "Well done."),
        (-25, ""),
        (50, "Nearly."),
    ]


@BOTH
def test_a_new_key_warns_that_the_feedback_may_be_out_of_date(name, samples, load, save):
    _, omissions = save(question(0, 0, key="B")(load(samples / name).bank), name)
    assert "check that its feedback still fits" in omissions.warnings[0]


@BOTH
@pytest.mark.parametrize("edit", [passage(0, questions=lambda old: old[1:]), lambda bank: bank[1:], lambda b: b[2:]])
def test_removing_takes_nothing_else_along(name, edit, rewrite):
    before, after = rewrite(name, edit)
    assert "Well done" not in after and "question: 14" not in after
    assert all(kept in after for kept in ("Describe a crossing", "in March", "top/Reading"))
    lines = iter(before.splitlines())
    assert all(line in lines for line in after.splitlines())


@BOTH
@pytest.mark.parametrize(
    "edit",
    [
        passage(0, questions=lambda old: [*old, NEW]),
        passage(1, questions=lambda old: [NEW, *old]),
        passage(2, questions=lambda old: [*old, NEW]),
        lambda bank: [*bank, Passage("A new passage.", [NEW])],
        lambda bank: [bank[0], bank[1], Passage("", [NEW]), bank[2]],
    ],
)
def test_adding_changes_nothing_else(name, edit, rewrite):
    before, after = rewrite(name, edit)
    lines = iter(after.splitlines())
    assert all(line in lines for line in before.splitlines())
    assert "whichone" not in after


def test_a_new_question_is_named_after_its_passage(rewrite):
    assert "Bees passage question 2" in rewrite(XML, passage(0, questions=lambda old: [*old, NEW]))[1]


def test_markup_that_cannot_be_kept_is_listed(load, save):
    bank = load("a.gift", r'[html]<b>Which</b> <img src\="a.png" alt\="map"> is it?{=x ~y}').bank
    _, omissions = save(question(0, 0, text="Which chart is it?")(bank), "a.gift")
    assert "pictures and recordings in edited text" in omissions.left_out


def test_a_list_of_keys_corrects_a_bank(run, samples, tmp_path):
    (tmp_path / "keys.txt").write_text("C\nB\nA\nB\n")
    assert run("convert", samples / XML, tmp_path / "out.xml", "--keys", tmp_path / "keys.txt")[0] == 0
    expected = (samples / XML).read_text().replace("'100'><text>The sea", "'0'><text>The sea")
    assert (tmp_path / "out.xml").read_text() == expected


@BOTH
def test_what_the_file_knew_is_plain_json(name, samples, load, save):
    def stored(record):
        return replace(record, original=Original(**json.loads(json.dumps(asdict(record.original)))))

    bank = [replace(stored(p), questions=list(map(stored, p.questions))) for p in load(samples / name).bank]
    assert save(bank, name)[0] == (samples / name).read_bytes()


@BOTH
def test_two_files_become_one(name, samples, load, save):
    text = (samples / name).read_text()
    bank = load(name, text).bank + load(name, text.replace("Holm", "Skye").rstrip()).bank + load(name, text).bank
    data, _ = save(bank, name)
    assert rows(load(name, data).bank) == rows(bank)
    assert data.count(b"Describe a crossing") == 2


WORDS = [
    "",
    " ",
    "\n",
    "\n\n",
    "new",
    "the",
    "_____",
    "<b>",
    "&",
    "{=~#}",
    "\\",
    "//",
    "%5%",
    "[html]",
    "]]>",
    "*",
    "\x01",
]


def retyped(text, chance):
    start = chance.randint(0, len(text))
    end = chance.choice([start, start + 3, start + 30])
    new = "".join(chance.choices(WORDS, k=chance.randint(0, 3)))
    return new if chance.random() < 0.1 else text[:start] + new + text[end:]


def edited_options(old, chance):
    options = list(old.options)
    options[0] = retyped(options[0], chance)
    chance.shuffle(options)
    options = [*options, retyped("", chance)][: max(2, len(options) + chance.randint(-1, 1))]
    return replace(old, options=options, key=chance.choice([None, *LETTERS[: len(options)]]))


def edited_at_random(bank, chance):
    index = chance.randrange(len(bank))
    old, elsewhere = bank[index].questions, [q for p in bank for q in p.questions]
    at = chance.randrange(len(old)) if old else 0
    edits = [
        passage(index, text=lambda text: retyped(text, chance)),
        passage(index, questions=[*old[:at], chance.choice([NEW, *elsewhere]), *old[at:]]),
        passage(index, questions=[*old[:at], *old[at + 1 :]]),
        passage(index, questions=old[::-1]),
        question(index, at, text=lambda text: retyped(text, chance)),
        passage(index, questions=[edited_options(q, chance) if i == at else q for i, q in enumerate(old)]),
        lambda bank: [*bank[:index], Passage(retyped("A new passage.", chance), [NEW]), *bank[index:]],
        lambda bank: chance.sample(bank, max(1, len(bank) - chance.randint(0, 1))),
    ]
    return chance.choice(edits)(bank)


@BOTH
def test_any_edits_read_back_and_keep_the_other_types(name, samples, load, save, seeds=range(40)):
    original = load(samples / name)
    for seed in seeds:
        chance, bank = random.Random(seed), original.bank
        for _ in range(2):  # The second time, the file may have our own comments in it.
            for _ in range(chance.randint(1, 4)):
                bank = edited_at_random(bank, chance)
            if not rows(bank):
                break
            result = load(name, save(bank, name)[0])
            assert rows(result.bank) == rows(bank), seed
            assert result.notices.count("is of the type") == 2, seed
            bank = result.bank
