"""An icon that runs a whichone command, as each system wants it: shortcuts, an application or a menu entry."""

from __future__ import annotations

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from whichone import __version__
from whichone.cli.console import log_file
from whichone.cli.windows_shell import desktop_and_start_menu, save_link
from whichone.core.files import atomic, write_text, writing
from whichone.core.schema import InputError

ICONS = Path(__file__).parent / "icons"
PURPOSE = "Check, fix and print multiple-choice exams"
BUNDLE = "org.whichone.page"
MODULE = ["-P", "-m", "whichone"]  # With -P, a file in the starting folder cannot take the place of a library.
# A shell's own settings do not reach a program that an icon starts, which would then not find the user's exams.
FOLDER_SETTINGS = ("WHICHONE_DATA", "WHICHONE_CACHE", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "XDG_DATA_HOME")


def places(system: str = sys.platform) -> list[Path]:
    """Where this user's icons go."""
    if system == "win32":
        return [folder / "whichone.lnk" for folder in desktop_and_start_menu()]
    if system == "darwin":
        return [Path.home() / "Applications" / "whichone.app"]
    return [platformdirs.user_data_path() / "applications" / "whichone.desktop"]


def add(arguments: Sequence[str], system: str = sys.platform) -> list[Path]:
    """Make or replace the icons, and return their places."""
    write = {"win32": _windows_shortcut, "darwin": _mac_application}.get(system, _menu_entry)
    for place in places(system):
        _check_is_ours(place)
        with writing(place):
            write(place, arguments)
    return places(system)


def remove(system: str = sys.platform) -> list[Path]:
    present = [place for place in places(system) if place.exists()]
    for place in present:
        _check_is_ours(place)
        with writing(place):
            (shutil.rmtree if place.is_dir() else os.remove)(place)
    return present


def _check_is_ours(place: Path) -> None:
    """A Mac application is a folder, and another maker's of the same name must not be lost."""
    settings = place / "Contents" / "Info.plist"
    if place.is_dir() and not (settings.is_file() and BUNDLE.encode() in settings.read_bytes()):
        raise InputError("is there already, and whichone did not make it", "Rename or move it.", str(place))


def _windows_shortcut(place: Path, arguments: Sequence[str]) -> None:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    program = windowless if windowless.exists() else Path(sys.executable)
    with atomic(place) as temporary:
        save_link(temporary, program, subprocess.list2cmdline([*MODULE, *arguments]), ICONS / "whichone.ico", PURPOSE)


def _command(arguments: Sequence[str]) -> list[str]:
    settings = [
        f"{name}={Path(os.environ[name]).expanduser().resolve()}" for name in FOLDER_SETTINGS if os.environ.get(name)
    ]
    return ["/usr/bin/env", *settings, sys.executable, *MODULE, *arguments]


def _mac_application(place: Path, arguments: Sequence[str]) -> None:
    contents = place / "Contents"
    settings = {
        "CFBundleName": "whichone",
        "CFBundleIdentifier": BUNDLE,
        "CFBundleShortVersionString": __version__,
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "whichone",
        "CFBundleIconFile": "whichone.icns",
        "LSUIElement": True,  # It has no window of its own, so it takes no place in the Dock.
        "LSArchitecturePriority": ["arm64", "x86_64"],  # Without it, macOS asks for Rosetta to run a script.
    }
    write_text(contents / "Info.plist", plistlib.dumps(settings).decode())
    with atomic(contents / "Resources" / "whichone.icns") as temporary:
        shutil.copyfile(ICONS / "whichone.icns", temporary)
    # The script ends at once, so that the next click runs it again and brings the page back.
    folder, log = (shlex.quote(str(path.resolve())) for path in (log_file().parent, log_file()))
    script = f"#!/bin/sh\nmkdir -p {folder}\nnohup {shlex.join(_command(arguments))} >{log} 2>&1 &\n"
    write_text(contents / "MacOS" / "whichone", script)
    (contents / "MacOS" / "whichone").chmod(0o755)


def _menu_entry(place: Path, arguments: Sequence[str]) -> None:
    """See the Desktop Entry Specification: each argument is quoted, and then the whole value is escaped."""
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", part).replace("%", "%%") + '"' for part in _command(arguments))
    entry = {
        "Type": "Application",
        "Name": "whichone",
        "Comment": PURPOSE,
        "Exec": " ".join(quoted),
        "Icon": str(ICONS / "whichone.png"),
        "Terminal": "false",
        "Categories": "Education;",
    }
    lines = (f"{key}={value}".replace("\\", r"\\").replace("\n", r"\n") for key, value in entry.items())
    write_text(place, "\n".join(["[Desktop Entry]", *lines, ""]))
