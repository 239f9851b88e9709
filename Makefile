PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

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
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[sandbox]'
	@touch $@

.venv/dev: .venv/sandbox
	$(INSTALL) --editable '.[sandbox,dev]'
	@touch $@
