PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

.PHONY: demo web run test lint bench

demo: .venv/sandbox
	@$(BIN)/rollunder sandbox --demo

web: .venv/sandbox
	@$(BIN)/rollunder sandbox --web

run: .venv/sandbox
	@$(BIN)/rollunder run

test: .venv/dev
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev
	$(BIN)/python -m benchmarks

.venv/sandbox: pyproject.toml constraints.txt
	@$(PYTHON) $(NEW_ENOUGH) || { \
		echo "Rollunder needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1)."; \
		echo "Install one from python.org, and name it if need be: make demo PYTHON=python3.13"; \
		exit 1; }
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(INSTALL) --editable '.[sandbox]'
	@touch $@

.venv/dev: .venv/sandbox
	$(INSTALL) --editable '.[sandbox,dev]'
	@touch $@
