"""The researchers' pages say what the code does."""

import dataclasses
import inspect
import re

import pytest

import whichone
from whichone.training.config import presets
from whichone.training.reproduce.papers import PAPERS


@pytest.fixture
def page(root):
    return lambda name: (root / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["tutorial-researcher", "own-models", "api", "haf", "dcmn"])
def test_the_examples_print_what_they_say(page, root, monkeypatch, capsys, name):
    monkeypatch.chdir(root)
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE))
    exec(code, {})
    assert capsys.readouterr().out.splitlines()[:1] == re.findall(r"^print\(.*  # (.*)$", code, re.MULTILINE) != []


@pytest.mark.parametrize("name", whichone.__all__)
def test_the_reference_has_every_argument_and_attribute(page, name):
    heading, text = re.search(rf"^### `{name}\b(.*?)`\n(.*?)(?=^#|\Z)", page("api"), re.DOTALL | re.MULTILINE).groups()
    thing = getattr(whichone, name)
    if heading:
        assert re.findall(r"\w+", heading) == list(inspect.signature(thing).parameters)
    if inspect.isclass(thing):
        members = (
            {*vars(thing), *(each.name for each in dataclasses.fields(thing))}
            if dataclasses.is_dataclass(thing)
            else set(vars(thing))
        )
        if thing is whichone.Explanation:
            members -= {"to_dict", *(each.name for each in dataclasses.fields(whichone.Answer))}
        assert not {each for each in members if each[0] != "_"} - set(re.findall(r"\w+", heading + text))


def test_every_preset_and_row_is_listed(page):
    assert not [name for name in presets() if f"`{name}`" not in page("training")]
    rows = [row.name for paper in PAPERS.values() for _, row in paper.choose(())]
    assert not [name for name in rows if f"`{name}`" not in page("reproducing")]
