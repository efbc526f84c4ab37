PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint pins

demo: .venv/installed
	@$(BIN)/claimwatch demo

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Everything that needs no pretrained model, Prefect server, PostgreSQL or browser.
quick: .venv/installed
	$(BIN)/pytest --numprocesses 2 -m "not slow"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy claimwatch
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[local,postgres,dev]"
	@touch $@

# Needs uv. The pins are constraints, so that torch's CPU build installs without the CUDA packages.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate --no-header --output-file constraints.txt
