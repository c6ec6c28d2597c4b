PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install-check agents-check

demo: .venv/.product
	$(BIN)/carnet demo

test: .venv/.tools
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install-check: .venv/.tools
	bash .ci/install-check $(BIN)/python

agents-check: .venv/.tools
	bash .ci/agents-check $(BIN)/python

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Carnet needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.product
