import re
import tomllib

import pytest

from whichone import InputError
from whichone.training import config
from whichone.training.run import CONFIGS


@pytest.mark.parametrize("name", config.presets())
def test_every_preset_resolves_and_survives_being_written(name):
    settings = config.resolve(config.read_preset(name)[0], CONFIGS, name)
    assert config.resolve(tomllib.loads(settings.toml()), CONFIGS, name) == settings


def test_set_values_get_their_types():
    pairs = ["epochs=7", "learning_rate=1e-4", "layers=[2, 3]", "question_answer=false", "encoder=123"]
    flat = config.resolve({"model": "dcmn-frozen", **config.parse_settings(pairs)}, CONFIGS, "").flat()
    assert [flat[pair.split("=")[0]] for pair in pairs] == [7, 1e-4, [2, 3], False, "123"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epoch": 3}, "Did you mean epochs?"),
        ({"width": 3}, "haf has no setting called 'width'"),
        ({"epochs": "many"}, "epochs cannot be 'many'"),
        ({"learning_rate": "nan"}, "learning_rate cannot be"),
        ({"dropout": 1}, "dropout cannot be 1"),
    ],
)
def test_bad_settings_name_themselves(change, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{re.escape(message)}"):
        config.resolve({"model": "haf", **change}, CONFIGS, "mine.toml")


def test_a_file_changes_the_preset_that_it_names(tmp_path):
    (tmp_path / "mine.toml").write_text('preset = "haf-100d"\nepochs = 1\n')
    preset, own = config.read_preset(str(tmp_path / "mine.toml"))
    assert (preset["embedding_size"], own) == (100, {"epochs": 1})


@pytest.mark.parametrize(("text", "message"), [("epochs = 1", "names no preset"), ("epochs: 1", "line 1")])
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        config.read_preset(str(tmp_path / "mine.toml"))


def test_the_manual_lists_every_setting(root):
    manual = (root / "docs" / "training.md").read_text()
    names = {name for kind in (config.LoopConfig, *CONFIGS.values()) for name in kind.model_fields}
    assert not [name for name in names if f"`{name}`" not in manual]
