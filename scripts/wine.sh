#!/usr/bin/env bash
# Runs scripts/first_run.py on the light install for Windows, under Wine. Its arguments go to that script.
# It needs Linux on x86-64 with wine, micromamba, uv and GNU ld. All that it makes is in $WORK, or else build/wine.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p "${WORK:=build/wine}"
work=$(realpath "$WORK")
unset PYTHONPATH PYTHONDONTWRITEBYTECODE DISPLAY WHICHONE_CACHE WHICHONE_DATA HF_HOME HF_HUB_CACHE
# Wine 8's own C runtime lacks functions that NumPy calls, so Microsoft's is used. It comes with this Python.
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;winemenubuilder.exe=;mscoree=;mshtml="
# Wine 8 says that it has made a link, and makes none. Windows refuses, and the hub's client then does as it does here.
export HF_HUB_DISABLE_SYMLINKS=1
trap 'wineserver --kill || true' EXIT

if [ ! -e "$work/python/bcryptprimitives.dll" ]; then
    # Python 3.12 asks Windows for its version in a way that Wine 8 lacks.
    micromamba create --quiet --yes --prefix "$work/python" --platform win-64 --channel conda-forge python=3.11
    rm -rf "$work/python/lib"  # Only pip is in it, and to Windows it would be the same folder as Lib.
    # Libraries written in Rust take random numbers from a DLL that Wine 8 lacks. This one forwards to Wine's own.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$work/random.def"
    ld -m i386pep --shared --entry 0 "$work/random.def" -o "$work/python/bcryptprimitives.dll"
fi
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11 --reinstall-package whichone-slim \
    --target "$work/python/Lib/site-packages" ./slim

windows() { wine "$@" </dev/null 2>&1 | cat; }  # Python under Wine can write to a pipe, but not to every terminal.
setting() { windows reg add "$1" /v "$2" /t "$3" /d "$4" /f >/dev/null; }
setting 'HKCU\Software\Wine' Version REG_SZ win10
setting 'HKCU\Software\Wine\WineDbg' ShowCrashDialog REG_DWORD 0
setting 'HKCR\.js' 'Content Type' REG_SZ text/plain  # Some programs leave this behind on real computers.
mkdir -p "$WINEPREFIX/dosdevices/unc/school/staff"  # Wine shows this folder as \\school\staff.

echo "Without the Visual C++ runtime:"
said=$(WINEDLLOVERRIDES="$WINEDLLOVERRIDES;msvcp140=;msvcp140_1=" HF_HOME='C:\empty' HF_HUB_OFFLINE=1 \
    windows "$work/python/python.exe" -m whichone answer examples/quiz.jsonl || true)
echo "$said"
[[ $said == *"Visual C++ runtime"* && $said != *Traceback* ]]

echo "In a network folder:"
windows "$work/python/python.exe" scripts/first_run.py --icon --folder '\\school\staff' "$@"
