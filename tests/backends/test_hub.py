import os
import shutil

import pytest

import whichone
from whichone import InputError
from whichone.backends.hub import locate


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_folder_says_what_it_lacks(t5, tmp_path, name):
    copy = shutil.copytree(t5, tmp_path / "t5")
    (copy / name).unlink()
    with pytest.raises(InputError, match=f"has no .*{name}"):
        locate(str(copy))


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_cut_short_is_bad_input(t5, tmp_path, name):
    copy = shutil.copytree(t5, tmp_path / "t5")
    os.truncate(copy / name, 100)
    with pytest.raises(InputError, match="cannot be loaded"):
        whichone.load(f"prompted:{copy}").answer("", "", ["red", "blue"])


@pytest.mark.parametrize("name", ["", "./absent", "/absent/folder", r"models\absent"])
def test_a_path_is_not_looked_for_on_the_hub(name):
    with pytest.raises(InputError, match="no such folder"):
        locate(name)
