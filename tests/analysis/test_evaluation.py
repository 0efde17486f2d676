import json

import pytest

import whichone
from whichone import InputError, Passage, Question, Reader
from whichone.readers.scorer import Scorer, Scores


class AlwaysA(Scorer):
    """Counts its passages, and can be interrupted."""

    fingerprint = "a"

    def __init__(self, stop_after=None):
        self.read, self.stop_after = [], stop_after

    def score(self, bank, evidence=False):
        for passage in bank:
            if len(self.read) == self.stop_after:
                raise KeyboardInterrupt
            self.read.append(passage.text)
            yield from (Scores([2.0, 1.0, 0.0]) for _ in passage.questions)


def passage(text, keys, level=None):
    return Passage(text, [Question(f"q{n}", ["x", "y", "z"], key) for n, key in enumerate(keys)], level=level)


BANK = [passage("one", "AAB", "middle"), passage("two", ["C", None], "high"), passage("three", "A", "high")]


def test_the_figures(caplog):
    result = whichone.evaluate(Reader("a", AlwaysA()), BANK)
    assert (result.correct, result.total, result.accuracy, result.unkeyed) == (3, 5, 0.6, 1)
    assert {name: (part.correct, part.total) for name, part in result.slices.items()} == {
        "middle": (2, 3),
        "high": (1, 2),
    }
    assert result.accuracy_at == {1: 0.6, 2: 0.8, 3: 1.0}
    assert result.calibration_error == pytest.approx(0.66524 - 0.6, abs=1e-4)
    assert "left out of the score: 1" in caplog.text


def test_limit_and_sample_count_keyed_questions():
    assert whichone.evaluate(Reader("a", AlwaysA()), BANK, limit=4).correct == 2
    assert whichone.evaluate(Reader("a", AlwaysA()), BANK, sample=2).total == 2


@pytest.mark.parametrize("with_output", [True, False])
def test_it_resumes_even_after_a_torn_line(tmp_path, cache, with_output):
    output = tmp_path / "out" if with_output else None
    with pytest.raises(KeyboardInterrupt):
        whichone.evaluate(Reader("a", AlwaysA(stop_after=2)), BANK, output=output)
    with next(tmp_path.rglob("*journals/*.jsonl")).open("a") as journal:
        journal.write('\n["torn", [0.')

    scorer = AlwaysA()
    resumed = whichone.evaluate(Reader("a", scorer), BANK, output=output)
    assert scorer.read == ["three"]
    assert resumed == whichone.evaluate(Reader("a", AlwaysA()), BANK)
    assert not list(cache.rglob("*.jsonl"))


def test_saved_answers_serve_only_the_same_model_and_text(tmp_path):
    whichone.evaluate(Reader("a", AlwaysA()), BANK, output=tmp_path)
    same, retrained = AlwaysA(), AlwaysA()
    retrained.fingerprint = "b"
    edited = [passage("one", "BBB"), passage("two, edited", "A")]
    assert whichone.evaluate(Reader("a", same), edited, output=tmp_path).correct == 1
    whichone.evaluate(Reader("a", retrained), BANK, output=tmp_path)
    assert (same.read, retrained.read) == (["two, edited"], ["one", "two", "three"])


def test_predictions_are_written_for_each_model(tmp_path):
    for name in ("runs/a", "runs-a"):
        whichone.evaluate(Reader(name, AlwaysA()), BANK, output=tmp_path)
    assert len(list(tmp_path.glob("*.predictions.jsonl"))) == 2
    records = [json.loads(line) for line in (tmp_path / "runs-a.predictions.jsonl").read_text().splitlines()]
    assert [record["correct"] for record in records] == [True, True, False, False, True]
    assert json.loads((tmp_path / "runs-a.summary.json").read_text())["correct"] == 3


def test_a_bank_with_no_keys_or_a_path_is_refused():
    with pytest.raises(InputError, match="whichone answer"):
        whichone.evaluate(Reader("a", AlwaysA()), [passage("one", [None])])
    with pytest.raises(InputError, match=r"whichone\.read"):
        whichone.evaluate(Reader("a", AlwaysA()), "bank.jsonl")


def test_only_results_on_the_same_questions_are_compared():
    reader = Reader("a", AlwaysA())
    with pytest.raises(InputError, match="different questions"):
        whichone.evaluate(reader, BANK).against(whichone.evaluate(reader, BANK, limit=2))


def test_a_record_for_each_question():
    flat = [*BANK, passage("one", "B", "middle")]
    records = whichone.evaluate(Reader("a", AlwaysA()), flat).to_records()
    assert [(record["passage"], record["level"], record["correct"]) for record in records[2:]] == [
        (0, "middle", False),
        (1, "high", False),
        (2, "high", True),
        (0, "middle", False),
    ]
    assert (records[2]["confidence"], records[2]["key_probability"]) == pytest.approx((0.66524, 0.24473), abs=1e-4)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_records_are_a_data_frame(library):
    result = whichone.evaluate(Reader("a", AlwaysA()), BANK)
    assert pytest.importorskip(library).DataFrame(result.to_records())["correct"].mean() == result.accuracy


def test_shuffled_passages_never_stay_and_absent_ones_are_empty(tmp_path):
    flat, results, read = [*BANK, passage(" one", "B")], {}, {}
    for way in ("own", "shuffled", "absent"):
        scorer = AlwaysA()
        results[way] = whichone.evaluate(Reader("a", scorer), flat, passages=way)
        read[way] = scorer.read
        whichone.evaluate(Reader("a", scorer := AlwaysA()), flat, passages=way, output=tmp_path)
    assert all(own.strip() != other for own, other in zip(read["own"], read["shuffled"], strict=True))
    assert (sorted(read["shuffled"][:3]), set(read["absent"])) == (["one", "three", "two"], {""})
    assert results["absent"].against(results["own"]).difference == 0
    assert len(list(tmp_path.glob("*.summary.json"))) == 3
    with pytest.raises(InputError, match="two different passages"):
        whichone.evaluate(Reader("a", AlwaysA()), BANK[:1], passages="shuffled")


@pytest.mark.parametrize("keys", ["A", "AAAA", "AAAAAAAABB"])
def test_a_comparison_on_one_passage_resamples_questions(keys):
    bank = [passage("one", keys)]
    a, b = (whichone.evaluate(Reader.from_function(lambda *_, s=s: s), bank) for s in ([1, 0, 0], [0, 1, 0]))
    for gap in (a.against(b), a.against(a)):
        assert gap.resampled == "questions"
        assert -1 <= gap.interval[0] <= gap.difference <= gap.interval[1] <= 1
        assert gap.interval[1] - gap.interval[0] > 0.4
    exact = {"A": 1, "AAAA": 2 / 16, "AAAAAAAABB": 112 / 1024}[keys]  # The sign test.
    assert a.against(b).p_value == pytest.approx(exact, abs=0.025)


def test_models_that_never_differ_on_many_passages_still_have_an_interval():
    result = whichone.evaluate(Reader("a", AlwaysA()), [passage(str(n), "AB") for n in range(49)])
    gap = result.against(result)
    assert (gap.resampled, gap.interval) == ("passages", pytest.approx((-0.0277, 0.0277), abs=1e-4))


def test_records_carry_their_row_and_its_further_columns():
    common = {"passage": "Ann rowed to the island.", "answer": "A"}
    rows = [
        {**common, "question": "Who sang?", "options": ["Ann"], "skill": "skipped", "model": "x"},
        {**common, "question": "Who rowed?", "options": ["Ann", "Bo"], "skill": "detail", "model": "y"},
    ]
    (record,) = whichone.evaluate(whichone.load("sliding-window"), whichone.read(rows)).to_records()
    fields = [record[name] for name in ("row", "skill", "passage_words", "model", "input_model")]
    assert fields == [1, "detail", 5, "sliding-window", "y"]
