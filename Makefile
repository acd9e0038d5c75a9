PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow check bench pins

run: .venv/installed
	$(BIN)/mastaba serve --demo $(ARGS)

# Every worker would compile the source, the tests and pytest's plugins anew.
unexport PYTHONDONTWRITEBYTECODE
# Tests wait for browsers, disks and restarts, which leaves two cores room for a third process.
PYTEST := $(BIN)/pytest -n 3 --dist worksteal
# These start servers or browsers of their own, sweep every address or screen, or run whole campaigns.
SLOW := tests/faults tests/upgrade tests/roles tests/paths tests/machine tests/installs \
	tests/library/test_client.py tests/screens $(addprefix tests/assessment/, \
	quality/test_simulated_crowd.py crowd/test_phone.py publication/test_screen_copies.py \
	judging/suggestions/test_replay.py planning/test_addresses.py)

test: .venv/installed-dev
	$(PYTEST) $(addprefix --ignore=,$(SLOW)) $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) $(SLOW) $(ARGS)

# Linters and type checkers. The JavaScript ones need Node.
check: .venv/installed-dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

bench: .venv/installed-dev
	$(BIN)/python -c 'import en_core_web_sm' 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -m benchmarks $(ARGS)

# The extra `entailment` is left out, as PyTorch comes with gigabytes of CUDA.
pins: .venv/installed-dev
	$(BIN)/uv pip compile --universal --python-version 3.11 --no-header --no-annotate -q pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --universal --python-version 3.11 --no-header --no-annotate -q pyproject.toml --extra dev --extra nlp --extra parquet -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Mastaba needs Python 3.11 or later. Name one: make $(MAKECMDGOALS) PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/installed-dev: requirements-dev.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e .
	touch $@ .venv/installed

node_modules: package-lock.json
	npm ci --silent
	touch $@
