"""The teacher's commands need no torch: not in the full install, and not in the light one, which lacks it."""

import itertools
import json
import os
import re
import subprocess
import sys
import tomllib
import urllib.request

import pytest
import tiny
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import whichone

HEAVY = ["accelerate", "matplotlib", "scipy", "torch", "transformers"]
ABSENT = [*HEAVY, "pandas", "peft", "pyarrow", "sympy"]

# Runs each command, and then prints which of the heavy packages were imported.
COMMANDS = """
import json, sys
absent, heavy, commands = json.loads(sys.argv[1])
sys.modules.update(dict.fromkeys(absent))
from whichone.cli import main
for command in commands:
    try:
        main(command)
    except SystemExit as stop:
        if stop.code:
            raise
print([name for name in heavy if sys.modules.get(name)])
"""


def python(commands, absent=()):
    commands = [list(map(str, command)) for command in commands]
    return [sys.executable, "-c", COMMANDS, json.dumps([absent, HEAVY, commands])]


@pytest.fixture(scope="module")
def light(root, tmp_path_factory):
    """The environment of a process that runs the light distribution's own files."""
    site = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([*install, root / "slim"], check=True)
    return {"PYTHONPATH": str(site)}


@pytest.fixture
def model(t5, tmp_path):
    return tiny.flan(tmp_path / "model", t5)


def test_the_two_distributions_differ_only_in_the_heavy_packages(root):
    full, slim = (tomllib.loads((f / "pyproject.toml").read_text())["project"] for f in (root, root / "slim"))
    assert slim["dependencies"] == [d for d in full["dependencies"] if re.match(r"[\w.-]+", d)[0] not in HEAVY]
    assert (slim["scripts"], slim["requires-python"]) == (full["scripts"], full["requires-python"])


def test_the_lock_file_pins_every_dependency_and_names_no_place(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    lines = [line for line in (root / "requirements.lock").read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []
    locked = [(canonicalize_name(name), version) for name, version, *_ in (re.split("==| ", line) for line in lines)]
    for needed in map(
        Requirement, itertools.chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        versions = [version for name, version in locked if name == canonicalize_name(needed.name)]
        assert needed.name == "whichone" or any(needed.specifier.filter(versions)), f"Run `make lock` for {needed}."


def test_the_citation_names_this_version(root):
    assert f"\nversion: {whichone.__version__}\n" in (root / "CITATION.cff").read_text()


def test_the_light_distribution_holds_every_file(root, light):
    source = root / "src"
    files = [file for file in source.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    assert [file for file in files if not os.path.exists(light["PYTHONPATH"] / file.relative_to(source))] == []  # noqa: PTH110


def test_a_shipped_model_never_imports_torch_where_it_is_installed(root):
    quiz = root / "examples" / "quiz.jsonl"
    commands = [[name, quiz, "-m", "dcmn-base"] for name in ("answer", "explain", "audit")]
    done = subprocess.run(python(commands), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == "[]"
    assert "ONNX Runtime, int8" in done.stderr


def test_the_light_install_prepares_a_model_and_reads_and_writes_every_format(light, model, bank_file, cache, tmp_path):
    commands = [["answer", bank_file, "-m", model, "-o", "answers.xlsx"], ["evaluate", bank_file, "-m", model]]
    commands += [[name, bank_file, "-m", model, "-o", f"{name}.html"] for name in ("explain", "audit")]
    suffixes = ["csv", "xlsx", "xml", "gift", "zip", "docx", "pdf", "html", "md", "txt"]
    for suffix in suffixes:
        commands += [["convert", bank_file, f"exam.{suffix}"], ["convert", f"exam.{suffix}", f"{suffix}.jsonl"]]
    done = subprocess.run(
        python(commands, ABSENT), cwd=tmp_path, env=os.environ | light, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Preparing" in done.stderr
    assert [suffix for suffix in suffixes if not (tmp_path / f"{suffix}.jsonl").stat().st_size] == []


def test_the_light_install_draws_the_shipped_haf_s_attention(light, root, tmp_path):
    command = python([["explain", root / "examples" / "quiz.jsonl", "-m", "haf", "-o", "haf.html"]], ABSENT)
    offline = os.environ | light | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "haf (NumPy" in done.stderr
    assert "sea otter" in (tmp_path / "haf.html").read_text(encoding="utf-8")


def test_the_light_install_serves(light, model):
    serve = python([["serve", "--port", "0", "-m", model]], ABSENT)
    with subprocess.Popen(serve, env=os.environ | light, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))
            body = json.dumps({"passage": "Mina rows.", "question": "Who rows?", "options": ["Tom", "Mina"]}).encode()
            request = urllib.request.Request(f"{address}/api/explain", body, {"Content-Type": "application/json"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
                assert json.load(reply)["evidence"][0]["text"] == "Mina rows."
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "command",
    [
        ["train", "haf", "--train", "bank.jsonl", "-o", "run"],
        ["answer", "bank.jsonl", "-m", "prompted:google/flan-t5-small"],
        ["answer", "bank.jsonl", "-m", "model", "--runtime", "torch"],
    ],
)
def test_what_needs_torch_says_how_to_get_it(light, model, bank_file, tmp_path, command):
    done = subprocess.run(
        python([command], ABSENT), cwd=tmp_path, env=os.environ | light, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "pip install torch" in " ".join(done.stderr.split())
    assert "Traceback" not in done.stderr
