PYTHON ?= python3
BIN := .venv/bin
# One tested release. Without a pin, pip may fetch gigabytes of CUDA libraries that a CPU never uses.
TORCH := torch==2.13.0

.PHONY: demo test lint format chromium

demo: .venv/.for-use
	$(BIN)/whichone answer examples/quiz.jsonl

test:
	@$(MAKE) --no-print-directory --jobs 2 lint chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.for-development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The web page is tested in a real browser. Where this cannot install one, those tests are skipped and say so.
chromium:
	@command -v chromium >/dev/null || ! command -v apt-get >/dev/null || [ "$$(id -u)" != 0 ] \
		|| (apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium)

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "whichone needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.for-use: pyproject.toml | .venv/bin/pip
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

# Most of the installed modules are never imported. Python compiles the others on first use, and must keep the result.
unexport PYTHONDONTWRITEBYTECODE
.venv/.for-development: pyproject.toml | .venv/bin/pip
	$(BIN)/pip install --quiet --no-compile $(TORCH) --editable '.[dev]'
	touch .venv/.for-use $@
