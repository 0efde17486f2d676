import json
import zipfile

import pytest
import tiny
import torch

import whichone
from whichone import InputError
from whichone.networks.configs import WordConfig
from whichone.training import config, export_vectors
from whichone.training.vectors import Vectors, whitened, word_vectors

WORDS = ["red", "Red", "Kite", ".", "zebra"]
GLOVE = "red 1 2\n. . . 9 9\nRed 3 4\nkite 5 6\n. 7 8\nunused 0 0\n"
EXPECTED = [[1, 2], [3, 4], [5, 6], [7, 8]]


def load(vectors, size=2, **more):
    return word_vectors(WordConfig(vectors=str(vectors), embedding_size=size, **more), WORDS)


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.6B.zip", "w", zipfile.ZIP_DEFLATED) as made:
        made.writestr("mine.2d.txt", GLOVE)
        made.writestr("glove.6B.50d.txt", "red" + " 0.5" * 50)
    return tmp_path / "glove.6B.zip"


@pytest.mark.parametrize("text", [GLOVE, "6 2\n" + GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n")])
def test_a_text_file(tmp_path, text):
    (tmp_path / "v.txt").write_bytes(text.encode())
    vectors = load(tmp_path / "v.txt")
    assert vectors.table[:4].tolist() == EXPECTED
    assert vectors.found.tolist() == [True, True, True, True, False]


def test_a_zip_s_member_is_chosen_by_size_or_by_name(archive):
    assert load(archive).table[:4].tolist() == load(f"{archive}:mine.2d.txt").table[:4].tolist() == EXPECTED
    with pytest.raises(InputError, match=r"It holds: mine\.2d\.txt"):
        load(archive, size=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("red 1 2 3", "line 1: .*embedding_size=3"),
        ("red 1 2\nkite 5", "line 2: .*damaged"),
        ("red one two", "line 1: is not a word and its numbers"),
        ("other 1 2", "none of the training set's words"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path / "v.txt")


def test_named_vectors_come_from_stanford_s_repository(archive, monkeypatch):
    hub = {("stanfordnlp/glove", "glove.6B.zip"): str(archive)}
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *where: hub[where])
    vectors = load("glove.6B.50d", size=50)
    assert (vectors.description, vectors.table[0].tolist()) == ("glove.6B.50d.txt", [0.5] * 50)


def test_an_encoder_s_embeddings_get_the_size_of_glove_s_numbers(t5):
    assert load(f"encoder:{t5}", size=8).table.square().mean().sqrt() == pytest.approx(0.4)


@pytest.mark.parametrize("preset", [name for name in config.presets() if "vectors" in config.read_preset(name)[0]])
def test_no_preset_trains_on_other_vectors_than_it_names(preset, tmp_path, monkeypatch):
    def unreachable(*_):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(InputError, match=r"could not be downloaded.*export_vectors.*--set vectors=FILE"):
        whichone.train(preset, tiny.bank(), output=tmp_path / "run")
    with pytest.raises(InputError, match=r"missing\.txt: cannot be read"):
        whichone.train(preset, tiny.bank(), output=tmp_path / "run", vectors=tmp_path / "missing.txt")
    assert not (tmp_path / "run").exists()


def export(source, output):
    with pytest.raises(SystemExit) as stopped:
        export_vectors.main([str(source), str(output)])
    return stopped.value.code


def test_wink_s_vectors_are_exported_without_their_length_and_rank(tmp_path):
    rows = {"red": [1, -2.5e-7, 1, 0], "two words": [0, 0, 0, 1], "kite": [5, 6, 7.8, 2], "%s": [0, 0, 0, 3]}
    (source := tmp_path / "wink.json").write_text(json.dumps({"dimensions": 2, "vectors": rows}))
    assert export(source, tmp_path / "v.txt") == 0
    assert (tmp_path / "v.txt").read_text() == "red 1 -2.5e-07\nkite 5 6\n%s 0 0\n"
    assert load(tmp_path / "v.txt").found.tolist() == [True, True, True, False, False]
    assert export(source, source) == 2
    source.write_text("{}")
    assert (export(source, tmp_path / "other.txt"), (tmp_path / "other.txt").exists()) == (2, False)


def lopsided(rank):
    """Vectors of four numbers, far from the origin and spread along `rank` directions. The last word has none."""
    torch.manual_seed(0)
    table = torch.randn(41, rank, dtype=torch.float64) @ torch.randn(rank, 4, dtype=torch.float64) + 5
    return Vectors(table.float(), torch.arange(41) < 40, "mine")


@pytest.mark.parametrize("rank", [4, 2, 0])
def test_whitened_vectors_are_centred_and_evenly_spread_in_running_text(rank):
    vectors = whitened(lopsided(rank))
    rows, shares = vectors.table[:40], 1 / torch.arange(3.0, 43)
    assert (shares @ rows).tolist() == pytest.approx([0] * 4, abs=1e-4)
    spreads = torch.linalg.eigvalsh(rows.T.cov(correction=0, aweights=shares))
    assert spreads.tolist() == pytest.approx([0] * (4 - rank) + [0.4**2] * rank, abs=1e-4)
    assert 0 < vectors.table[40].abs().max() < 2


def test_too_few_vectors_to_whiten_are_kept_with_a_warning(caplog):
    vectors = load("random")
    assert whitened(vectors) is vectors
    assert "Not whitening" in caplog.text
