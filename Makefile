PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint bench soak windows generated pictures

demo: .venv/app-installed
	$(BIN)/shelf-workshop demo $(OPTIONS)

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses=2 --dist=worksteal

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed .venv/peer-preliz/installed .venv/peer-anduryl/installed
	$(BIN)/python -m benchmarks.fitting .venv/peer-preliz/bin/python
	$(BIN)/python -m benchmarks.survival
	$(BIN)/python -m benchmarks.draws
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.classical .venv/peer-anduryl/bin/python
	$(BIN)/python -m benchmarks.meeting
	$(BIN)/python -m benchmarks.console
	$(BIN)/python -m benchmarks.forms
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.documents
	$(BIN)/python -m benchmarks.handover
	$(BIN)/python -m benchmarks.release
	$(BIN)/python -m benchmarks.starting
	$(BIN)/python -m benchmarks.waiting

soak: .venv/dev-installed
	$(BIN)/pytest -m soak --numprocesses=2 --dist=worksteal
	$(BIN)/python -m benchmarks.soak

# OPTIONS are pytest's. WINDOWS_BUILD is where Wine and Python are kept, by default .venv/windows.
windows:
	tests/wine/run --numprocesses=2 --dist=worksteal $(OPTIONS)

# The published schemas, the example session, and the example of a new stored format.
generated: .venv/dev-installed
	$(BIN)/python -m tests.generated
	$(BIN)/python -m tests.formats.freeze

# The walk-through's pictures, one of which the README shows.
pictures: .venv/dev-installed
	PICTURES=docs/images $(BIN)/pytest -m soak tests/browser/test_walkthrough.py

$(BIN)/python:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed.')"
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing shelf-workshop into .venv. The first time takes a minute or two."
	$(INSTALL) -e .
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ .venv/app-installed

# The peers pin other versions of our libraries, so each has an environment of its own.
.venv/peer-%/installed: benchmarks/%.txt | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@
