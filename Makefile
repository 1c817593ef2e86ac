PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint api report benchmark

run: .venv/.installed
	$(BIN)/pointnull check

report: .venv/.installed
	$(BIN)/pointnull report --out build/report

test: .venv/.dev-installed
	$(BIN)/pytest -q -n auto

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

api: .venv/.installed
	$(BIN)/python docs/make_api.py

benchmark: .venv/.dev-installed
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	status=0; for script in benchmarks/*.py; do PATH="$(CURDIR)/$(BIN):$$PATH" python $$script || status=1; done; exit $$status

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev-installed: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
