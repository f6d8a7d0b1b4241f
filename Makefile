# Each target installs what it needs into $(VENV) on first use.
PYTHON ?= python3
VENV ?= .venv
PYTEST_FLAGS ?= -n auto --maxprocesses 4 --dist worksteal
BIN := $(VENV)/bin
HDAREPRO := $(BIN)/hdarepro
TABLES := $(filter-out %/quickstart.yaml,$(sort $(wildcard configs/*.yaml)))
CHECKS := $(sort $(wildcard configs/checks/*.yaml))
FIELD := $(sort $(wildcard configs/field/*.yaml))

.PHONY: demo test test-slow test-minimums lint verify
.PHONY: reproduce-tables reproduce-papers reproduce-all reproduce-quick benchmark benchmark-quick

demo: $(VENV)/.base
	$(HDAREPRO) run quickstart --out scratch

test: $(VENV)/.dev
	$(BIN)/pytest $(PYTEST_FLAGS)

test-slow: $(VENV)/.dev
	$(BIN)/pytest -m slow

# The tests once more, with each dependency at exactly the version that pyproject.toml asks for.
test-minimums:
	$(PYTHON) -m venv $(VENV)-minimums
	sed -nE '/^dependencies/,/^dev/ s/[^"]*"([a-z0-9-]+)(\[[a-z]+\])?>=([0-9.]+)"/\1==\3\n/gp' pyproject.toml \
		| grep -E '^[a-z0-9-]+==' > $(VENV)-minimums/pins.txt
	$(VENV)-minimums/bin/pip install --quiet --constraint $(VENV)-minimums/pins.txt --editable '.[test]'
	$(VENV)-minimums/bin/pytest $(PYTEST_FLAGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

reproduce-tables: CONFIGS = $(TABLES)
reproduce-papers: CONFIGS = $(TABLES) $(CHECKS)
reproduce-all: CONFIGS = $(TABLES) $(CHECKS) $(FIELD)
reproduce-tables reproduce-papers reproduce-all: $(VENV)/.base
	$(HDAREPRO) run $(CONFIGS) --skip-unavailable
	$(HDAREPRO) report results

# These three configs hold every method of the two papers between them.
reproduce-quick: $(VENV)/.base
	$(HDAREPRO) run leaderboard audit_source_value jcsl_office_caltech \
		--tasks webcam:dslr --trials 3 --out scratch/quick

verify: $(VENV)/.base
	$(HDAREPRO) verify results

benchmark: $(VENV)/.dev
	$(BIN)/python -m benchmarks

benchmark-quick: $(VENV)/.dev
	$(BIN)/python -m benchmarks --quick

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $(VENV)/.base $@
