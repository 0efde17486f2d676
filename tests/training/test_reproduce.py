import json
import re
import shutil

import pytest
import tiny

import whichone
from whichone.training import loop
from whichone.training.reproduce import papers
from whichone.training.run import settings_for

SMALL = ("--set", "hidden=4", "--set", "embedding_size=8")


@pytest.fixture
def data(tmp_path):
    """In RACE's layout."""
    for split in ("train", "dev", "test"):
        for n, passage in enumerate(tiny.bank()):
            file = tmp_path / "RACE" / split / ("middle" if n < 2 else "high") / f"{n}.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            asked = [(q.text, q.options, q.key) for q in passage.questions]
            fields = dict(zip(("questions", "options", "answers"), zip(*asked, strict=True), strict=True))
            file.write_text(json.dumps({"article": passage.text, "id": f"{file.parent.name}{n}.txt", **fields}))
    return tmp_path / "RACE"


@pytest.fixture
def reproduce(run, data, tmp_path, monkeypatch):
    """(exit status, the rows by name, stderr)"""
    monkeypatch.setattr("whichone.report.plots.learning_curve", lambda *_: None)

    def command(paper, *arguments):
        common = "--data", data, "-o", tmp_path / "out", "--json", "--precision", "fp32", "--device", "cpu"
        status, output, errors = run("reproduce", paper, *common, *arguments)
        return status, {row["row"]: row for row in map(json.loads, output.splitlines())}, errors

    return command


def having(status, rows):
    return {name for name, row in rows.items() if row["status"] == status}


@pytest.mark.parametrize(("name", "text"), [("haf", "haf.txt"), ("dcmn", "dmn.txt")])
def test_the_published_figures_are_the_paper_s(root, name, text):
    if not (file := root.parent / "shared" / "papers" / text).exists():
        pytest.skip("the papers are not in ../shared/papers")
    printed = re.sub(r"[\s*/]+", " ", file.read_text())
    for row in (row for table in papers.find(name, "paper").tables for row in table.rows):
        assert " ".join(f"{abs(figure):.1f}" for figure in row.published) in printed, row.name


@pytest.mark.parametrize("paper", papers.PAPERS.values(), ids=map("-".join, papers.PAPERS))
def test_every_recipe_is_valid_and_no_two_are_alike(paper):
    recipes = {recipe for _, row in paper.choose(()) for recipe in row.recipes}
    made = {(each.corpus, settings_for(each.preset, each.changes, None, None).toml()) for each in recipes}
    assert len(made) == len(recipes) == len({recipe.name for recipe in recipes})


def test_rows_add_up_over_commands_and_the_rest_are_not_run(reproduce, data, tmp_path):
    status, rows, _ = reproduce("haf", "--rows", "sliding-window")
    expected = whichone.evaluate(whichone.load("sliding-window"), whichone.read(data / "test"))
    assert (status, having("done", rows), len(having("not run", rows))) == (0, {"sliding-window"}, 16)
    assert rows["sliding-window"]["ours"]["all"] == {"value": expected.accuracy, "interval": list(expected.interval)}
    assert rows["sliding-window"]["paper"] == {"middle": 0.373, "high": 0.304, "all": 0.322}
    assert having("done", reproduce("haf", "--rows", "random")[1]) == {"sliding-window", "random"}
    tables = (tmp_path / "out" / "tables.md").read_text()
    assert "| haf-300d | not run |  | 45.0 / 46.4 / 46.0 |" in tables
    assert "RACE test has 12 questions here, and 4,934 in the paper." in tables

    (data / "test" / "high" / "2.txt").unlink()
    assert "begun with other questions" in reproduce("haf", "--rows", "random")[2]
    assert "holds a full reproduction of haf" in reproduce("dcmn")[2]


def test_it_resumes_shares_models_and_forgets_what_more_epochs_outdate(reproduce, tmp_path, monkeypatch):
    arguments = "haf", "--quick", "--rows", "haf-300d,no-passages", *SMALL, "--set", "epochs=2"
    steps, step = [], loop.Trainer.step

    def interrupted_once(trainer, batch):
        steps.append(trainer.state.step)
        if len(steps) == 2:
            raise KeyboardInterrupt
        step(trainer, batch)

    monkeypatch.setattr(loop.Trainer, "step", interrupted_once)
    assert reproduce(*arguments)[0] == 130
    _, rows, errors = reproduce(*arguments)
    assert (steps, having("done", rows)) == ([0, 1, 1], {"haf-300d", "no-passages"})
    assert (rows["haf-300d"]["departures"]["vectors"], "This is a quick run" in errors) == ("random", True)
    assert reproduce(*arguments)[1] == rows
    assert not (tmp_path / "out" / "models").exists()

    _, rows, _ = reproduce("haf", "--quick", "--rows", "full-model", "--set", "epochs=3")
    assert (steps, having("done", rows)) == ([0, 1, 1, 2], {"full-model"})
    assert "the run has hidden = 4" in reproduce("haf", "--quick", "--rows", "haf-300d", "--set", "hidden=5")[2]


def test_our_recipe_is_named_and_its_rows_are_tested_against_the_full_model(reproduce, tmp_path):
    arguments = "haf", "--recipe", "ours", "--quick", *SMALL, "--rows"
    assert reproduce(*arguments, "no-passages,flat-o2p")[1]["no-passages"]["comparison"] is None
    _, rows, _ = reproduce(*arguments, "haf-300d")
    assert (rows["haf-300d"]["recipe"], rows["haf-300d"]["preset"]) == ("ours", "haf-thaw")

    folder = tmp_path / "out" / "quick"
    reader, bank = whichone.load(folder / "models" / "haf-300d"), whichone.read(f"{tmp_path / 'RACE'}:test")
    gap, test = (
        whichone.evaluate(reader, bank, passages="absent").against(whichone.evaluate(reader, bank)),
        rows["no-passages"]["comparison"],
    )
    assert (test["difference"], tuple(test["interval"]), test["p_value"]) == (gap.difference, gap.interval, gap.p_value)
    assert test["detectable"] == pytest.approx(2.8 * (gap.interval[1] - gap.interval[0]) / 3.92, rel=1e-3)
    own, flat = (
        json.loads((folder / "scores" / f"{name}.predictions.jsonl").read_text().splitlines()[-1])["probabilities"]
        for name in ("haf-300d", "flat-o2p")
    )
    assert own != flat
    assert "Trained by the preset haf-thaw: haf-300d." in (folder / "tables.md").read_text()
    assert "with --recipe ours" in reproduce("haf", "--quick", "--rows", "random")[2]


def test_an_ensemble_a_change_and_another_data_set(reproduce, t5, tmp_path):
    for split in ("val", "test"):
        whichone.write(tiny.bank()[:2], tmp_path / "cloze" / f"spring-{split}.jsonl")
    chosen = "--rows", "dcmn-ensemble,concatenate,cloze-dcmn", "--story-cloze", tmp_path / "cloze"
    small = "--set", f"encoder={t5}", "--set", "seed=5", "--set", "train_questions=2", "--set", "dev_questions=2"
    status, rows, errors = reproduce("dcmn", "--quick", *chosen, *small)
    assert (status, having("done", rows)) == (0, {"dcmn-ensemble", "concatenate", "cloze-dcmn"}), errors
    assert (rows["DFN"]["status"], rows["cloze-dcmn"]["questions"]) == ("quoted only", 4)
    folder = tmp_path / "out" / "quick"
    baseline = json.loads((folder / "scores" / "dcmn-bert-base.summary.json").read_text())["accuracy"]
    ours = rows["concatenate"]["ours"]
    assert ours["change"]["value"] == pytest.approx(ours["all"]["value"] - baseline)
    models = json.loads((folder / "reproduction.json").read_text())["models"]
    assert [model["settings"]["seed"] for name, model in models.items() if "large" in name] == [5, 6, 7]


def test_a_row_that_fails_does_not_stop_the_others(reproduce, tmp_path):
    arguments = "--quick", "--rows", "bert-base,haf-300d", *SMALL, "--set", f"encoder={tmp_path / 'absent'}"
    status, rows, _ = reproduce("dcmn", *arguments)
    assert (status, having("done", rows), having("failed", rows)) == (2, {"haf-300d"}, {"bert-base"})
    assert "no such folder" in rows["bert-base"]["error"]


def test_an_estimate_runs_and_writes_nothing(reproduce, tmp_path):
    status, rows, errors = reproduce("dcmn", "--estimate", "--rows", "dcmn-bert-base")
    assert (status, having("done", rows), (tmp_path / "out").exists()) == (0, set(), False)
    assert "one CPU core about 46 min" in errors  # Ten epochs of 12 questions at 23 seconds.


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bert", "Choose haf or dcmn"),
        ("dcmn --recipe ours", "Choose paper"),
        ("haf --rows haf", "Choose from: random"),
        ("haf --set epoch=1", "no model of these rows has a setting called 'epoch'"),
        ("haf --set epochs=0", "epochs cannot be"),
        ("haf --vectors-100 absent.txt", "absent.txt: cannot be read"),
        ("haf", "--vectors-100 FILE"),
        ("dcmn --rows coin-dcmn", "--coin"),
    ],
)
def test_a_mistake_is_refused_before_any_work(reproduce, tmp_path, monkeypatch, arguments, message):
    def unreachable(*_):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    status, _, errors = reproduce(*arguments.split())
    assert (status, message in errors, (tmp_path / "out").exists()) == (2, True, False), errors


@pytest.mark.parametrize(("version", "settings"), [("version-1", ()), ("version-2", SMALL)])
def test_every_version_of_the_record_still_opens(reproduce, root, tmp_path, version, settings):
    shutil.copytree(root / "tests" / "fixtures" / "reproductions" / version, tmp_path / "out" / "quick")
    _, rows, errors = reproduce("haf", "--quick", "--estimate", "--rows", "haf-300d", *settings)
    assert (rows["haf-300d"]["status"], rows["haf-300d"]["questions"]) == ("done", 12)
    assert rows["haf-300d"]["departures"]["epochs"] == 1
    assert "Models to train: 0" in errors
