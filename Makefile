PYTHON ?= python3
VENV := .venv
TESTS :=
BIN := $(VENV)/bin

.PHONY: demo test lint install-check agents-check soak

demo: $(VENV)/.product
	$(BIN)/carnet demo

test: $(VENV)/.tools
	$(BIN)/pytest -n auto --dist worksteal $(TESTS)

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install-check: $(VENV)/.tools
	bash .ci/install-check $(BIN)/python

agents-check: $(VENV)/.tools
	bash .ci/agents-check $(BIN)/python

soak: $(VENV)/.tools
	PYTHONPATH=tests $(BIN)/python -m soak $(SOAK)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Carnet needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.product
