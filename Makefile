PYTHON ?= python3
BIN := .venv/bin
TESTS ?= tests
PYTEST = OMP_NUM_THREADS=1 $(1)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(TESTS)
SOURCES := $(shell find src -type f -not -name '*.pyc')
# The lock is used as constraints, so only what is needed is installed: with PyTorch's CPU build, none of the
# CUDA libraries that it lists. On Linux, put that build into .venv first: CONTRIBUTING.md says how.
LOCK := requirements.lock
LOCKED_TORCH := torch==2.13.0
RESOLVE = $(BIN)/uv pip compile --quiet --no-annotate pyproject.toml

.PHONY: demo test pytest lint format lock test-lowest test-newest test-default-model test-gpu test-wine chromium

demo: .venv/.for-use
	$(BIN)/whichone answer examples/quiz.jsonl

test:
	@$(MAKE) --no-print-directory --jobs 2 .venv/.for-development chromium
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

pytest: .venv/.for-development
	$(call PYTEST,$(BIN))

lint: .venv/.for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.for-development
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Follows a change to pyproject.toml, and moves nothing else. UPGRADE=--upgrade moves everything but PyTorch.
lock: | .venv/bin/uv
	echo $(LOCKED_TORCH) | $(RESOLVE) --extra dev --universal --python-version 3.11 --constraints - $(UPGRADE) \
		--custom-compile-command 'make lock' --output-file $(LOCK)

# These two make a new environment each time. To spare PyTorch's download, hold it: make test-lowest TORCH=torch==2.13.0
test-lowest: chromium | .venv/bin/uv
	$(PYTHON) -m venv --clear build/lowest
	echo $(TORCH) | $(RESOLVE) --extra all --resolution lowest-direct --only-binary :all: --no-binary readability \
		--python build/lowest --constraints - --output-file build/lowest/versions.txt
	build/lowest/bin/pip install --quiet --no-compile --constraint build/lowest/versions.txt --editable '.[test]'
	$(call PYTEST,build/lowest/bin)

test-newest: chromium
	$(PYTHON) -m venv --clear build/newest
	build/newest/bin/pip install --quiet --no-compile $(TORCH) --editable '.[test]'
	$(call PYTEST,build/newest/bin)

test-default-model: .venv/.for-development
	$(BIN)/pytest -m default_model tests/default_model

# To use an environment that exists already, and install nothing: make test-gpu TEST_PYTHON=python3
test-gpu: GPU_PYTHON = $(or $(TEST_PYTHON),$(BIN)/python)
test-gpu: $(if $(TEST_PYTHON),,.venv/.for-development)
	@$(GPU_PYTHON) -c 'import sys, torch; sys.exit(not torch.cuda.is_available() and \
		f"No test was run: PyTorch {torch.__version__} finds no CUDA device. It needs an NVIDIA card, its driver, and a CUDA build of PyTorch.")'
	HF_HUB_OFFLINE=1 PYTHONPATH="$(CURDIR)/src$${PYTHONPATH:+:$$PYTHONPATH}" $(GPU_PYTHON) -m pytest tests/gpu

test-wine: | .venv/bin/uv
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/wine.sh $(if $(MODEL),--model $(MODEL))

# The web page is tested in a real browser. Where this cannot install one, those tests are skipped and say so.
chromium:
	@command -v chromium >/dev/null || ! command -v apt-get >/dev/null || [ "$$(id -u)" != 0 ] \
		|| (apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium)

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "whichone needs Python 3.11 to 3.14: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/bin/uv: | .venv/bin/pip
	$(BIN)/pip install --quiet uv

# The light install, unless the full one is here already.
.venv/.for-use: slim/pyproject.toml $(SOURCES) | .venv/bin/pip
	$(BIN)/pip show --quiet --quiet whichone || $(BIN)/pip install --quiet --constraint $(LOCK) ./slim
	touch $@

# Most of the installed modules are never imported. Python compiles the others on first use, and must keep the result.
unexport PYTHONDONTWRITEBYTECODE

# uv installs several times faster than pip, but does not read pip's settings, such as a mirror. So pip installs
# PyTorch, whose CPU build those settings may lead to, and everything else too if uv fails.
.venv/.for-development: pyproject.toml $(LOCK) | .venv/bin/pip
	$(BIN)/pip uninstall --quiet --quiet --yes whichone-slim
	$(BIN)/pip install --quiet --no-compile --constraint $(LOCK) --no-deps torch uv
	$(BIN)/uv pip install --quiet --system-certs --python .venv --constraint $(LOCK) --editable '.[dev]' \
		|| $(BIN)/pip install --quiet --no-compile --constraint $(LOCK) --editable '.[dev]'
	touch $@
