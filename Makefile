PYTHON ?= python3
BIN := .venv/bin
# One tested release. Without a pin, pip may fetch gigabytes of CUDA libraries that a CPU never uses.
TORCH := torch==2.13.0

.PHONY: demo test lint format

demo: .venv/.for-use
	$(BIN)/whichone answer examples/quiz.jsonl

test: lint
	$(BIN)/pytest

lint: .venv/.for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.for-development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

.venv/.for-use: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "whichone needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

.venv/.for-development: .venv/.for-use
	$(BIN)/pip install --quiet $(TORCH) --editable '.[dev]'
	touch $@
