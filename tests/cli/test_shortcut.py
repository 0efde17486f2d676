"""The icons for Linux and macOS. Those for Windows are made and started by scripts/first_run.py."""

import json
import os
import plistlib
import shutil
import subprocess
import sys
import time

import pytest

from whichone import InputError
from whichone.cli import desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems put their icons outside HOME")

AWKWARD = '--encoder=/my "exams"/100% $HOME `id` it\'s\\ü'


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Puts a script in Python's place. The result waits for it, and gives its data folder and its arguments."""
    python, told = tmp_path / "my python", tmp_path / "told.json"
    record = "json.dumps([os.environ['WHICHONE_DATA'], *sys.argv[1:]])"
    python.write_text(f"#!{sys.executable}\nimport json, os, sys\nopen({str(told)!r}, 'w').write({record})\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))

    def wait():
        for _ in range(600):
            if told.exists() and told.stat().st_size:
                break
            time.sleep(0.05)
        return json.loads(told.read_text())

    return wait


def test_the_command_makes_a_menu_entry_and_takes_it_away(run, home):
    entry = home / ".local" / "share" / "applications" / "whichone.desktop"
    assert run("shortcut")[0] == 0
    assert f'"{sys.executable}" "-P" "-m" "whichone" "serve" "--open"\n' in entry.read_text()
    assert "Removed" in run("shortcut", "--remove")[2]
    assert not entry.exists()
    assert "no icon" in run("shortcut", "--remove")[2]


def test_folders_get_their_whole_paths_and_a_mistake_makes_no_icon(run, home, t5, monkeypatch):
    monkeypatch.chdir(t5.parent)
    assert run("shortcut", "-m", "flan-larg")[0] == 2
    assert not desktop.places()[0].exists()
    assert run("shortcut", "-m", "haf+dcmn-base", "--encoder", t5.name)[0] == 0
    assert f'"--model=haf+dcmn-base" "--encoder={t5}"' in desktop.places()[0].read_text()


@pytest.mark.skipif(not shutil.which("gio"), reason="GLib's gio is not installed")
def test_a_desktop_starts_the_menu_entry_with_its_arguments_whole(started):
    (entry,) = desktop.add(["serve", AWKWARD])
    subprocess.run(["gio", "launch", entry], env={"PATH": os.environ["PATH"]}, check=True)
    assert started() == [os.environ["WHICHONE_DATA"], "-P", "-m", "whichone", "serve", AWKWARD]


def test_the_mac_application_starts_with_its_arguments_whole(started):
    (application,) = desktop.add(["serve", AWKWARD], "darwin")
    settings = plistlib.loads((application / "Contents" / "Info.plist").read_bytes())
    assert (application / "Contents" / "Resources" / settings["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    program = application / "Contents" / "MacOS" / settings["CFBundleExecutable"]
    subprocess.run([program], env={"PATH": os.environ["PATH"]}, check=True)
    assert started() == [os.environ["WHICHONE_DATA"], "-P", "-m", "whichone", "serve", AWKWARD]
    assert desktop.remove("darwin") == [application]
    assert not application.exists()


def test_another_maker_s_application_is_left_alone(home):
    (theirs := home / "Applications" / "whichone.app" / "Contents").mkdir(parents=True)
    for change in (lambda: desktop.add([], "darwin"), lambda: desktop.remove("darwin")):
        with pytest.raises(InputError, match="did not make it"):
            change()
    assert list(theirs.iterdir()) == []


def test_with_no_terminal_messages_go_to_the_log(run, cache, monkeypatch):
    from whichone.cli import main

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        with pytest.raises(SystemExit, match="2"):
            main(["stats", "absent.docx"])
        sys.stderr.close()
    assert "absent.docx" in (cache / "whichone.log").read_text()
