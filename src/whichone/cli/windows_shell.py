"""Windows' own way to make a shortcut. It needs no PowerShell or script host, which schools often turn off."""

from __future__ import annotations

import ctypes
import uuid
from pathlib import Path
from typing import Any

windows: Any = ctypes  # On other systems, type checkers do not know its Windows half.

DESKTOP, START_MENU, CREATE_IF_ABSENT = 0x10, 0x02, 0x8000
SHELL_LINK = "00021401-0000-0000-c000-000000000046"
I_SHELL_LINK, I_PERSIST_FILE = "000214f9-0000-0000-c000-000000000046", "0000010b-0000-0000-c000-000000000046"
# Each method's place in its interface's table, as ShObjIdl_core.h and ObjIdl.h declare them.
QUERY_INTERFACE, RELEASE, SAVE = 0, 2, 6
SET_DESCRIPTION, SET_WORKING_DIRECTORY, SET_ARGUMENTS, SET_ICON_LOCATION, SET_PATH = 7, 9, 11, 17, 20


def desktop_and_start_menu() -> list[Path]:
    """Windows is asked, because OneDrive and school networks move these folders."""
    folders, path = [], ctypes.create_unicode_buffer(260)
    for folder in (DESKTOP, START_MENU):
        windows.oledll.shell32.SHGetFolderPathW(None, folder | CREATE_IF_ABSENT, None, 0, path)
        folders.append(Path(path.value))
    return folders


def save_link(file: Path, program: Path, arguments: str, icon: Path, description: str) -> None:
    """Raises OSError if Windows refuses."""
    link, saver, ole = ctypes.c_void_p(), ctypes.c_void_p(), windows.oledll.ole32
    ole.CoInitialize(None)
    try:
        ole.CoCreateInstance(_guid(SHELL_LINK), None, 1, _guid(I_SHELL_LINK), ctypes.byref(link))
        _call(link, SET_PATH, str(program))
        _call(link, SET_ARGUMENTS, arguments)
        _call(link, SET_WORKING_DIRECTORY, str(Path.home()))
        _call(link, SET_DESCRIPTION, description)
        _call(link, SET_ICON_LOCATION, str(icon), 0)
        _call(link, QUERY_INTERFACE, _guid(I_PERSIST_FILE), ctypes.byref(saver))
        _call(saver, SAVE, str(file), 1)
    finally:
        for interface in filter(None, (saver, link)):
            _call(interface, RELEASE)
        windows.windll.ole32.CoUninitialize()


def _guid(text: str) -> bytes:
    return uuid.UUID(text).bytes_le


def _call(interface: ctypes.c_void_p, method: int, *arguments: Any) -> None:
    types = [{str: ctypes.c_wchar_p, int: ctypes.c_int}.get(type(each), ctypes.c_void_p) for each in arguments]
    windows.WINFUNCTYPE(windows.HRESULT, *types)(method, f"method {method}")(interface, *arguments)
