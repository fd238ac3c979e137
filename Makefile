# `make run` and `make test` do all the set-up. `make help` lists the rest.

VENV ?= .venv
DATA_DIR ?= .winnable
PORT ?= 8000
# Extra arguments for the program that a target runs, as in: make test ARGS="-k cancel"
ARGS ?=

BIN := $(VENV)/bin
PYTHON_IN_VENV := $(BIN)/python
PIP_INSTALL := $(PYTHON_IN_VENV) -m pip install --quiet --disable-pip-version-check -c constraints.txt
LONG := $(BIN)/pytest -m long

# Redis may have been installed into the environment.
export PATH := $(abspath $(BIN)):$(PATH)

.DEFAULT_GOAL := help
.PHONY: help run up test lint format examples weights install dev redis constraints clean \
	known-answers audit-pruning check-install check-docker check-releases check-faults check-long \
	bench-solver bench-klondike bench-release bench-blind bench-hints bench-service bench-ledger win-rates

help:
	@awk -F ':.*## ' '/^##@/ { print "\n" substr($$0, 5) } NF == 2 && /^[a-z]/ \
		{ printf "  make %-16s %s\n", $$1, $$2 }' Makefile

##@ Use

run: install redis ## Put 10,000 agnes deals through Redis, the API and the workers
	@exec $(PYTHON_IN_VENV) scripts/demo.py "$(DATA_DIR)" $(ARGS)

up: install redis ## Keep the service and its dashboard running, until Ctrl-C
	@exec $(BIN)/winnable up --port $(PORT) --data-dir "$(DATA_DIR)" $(ARGS)

install: $(VENV)/.installed ## Make the environment, with the command in .venv/bin/winnable

##@ Develop

test: dev redis ## Run the tests
	$(BIN)/pytest -rs --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: dev ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: dev ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

examples: install redis ## Run the commands in the manual again, and write in their output
	$(PYTHON_IN_VENV) scripts/refresh_examples.py docs/cli.md docs/results.md docs/studies.md docs/positions.md

weights: dev ## Train the blind expert again, from a fixed seed
	$(PYTHON_IN_VENV) scripts/train_expert.py $(ARGS)

dev: $(VENV)/.installed-dev ## Add the test and lint tools to the environment

constraints: ## Record the environment's versions in constraints.txt
	{ head -n 1 constraints.txt && $(BIN)/pip freeze --exclude-editable; } > constraints.new
	mv constraints.new constraints.txt

clean: ## Remove the environment and the caches; stored jobs stay
	rm -rf $(VENV) build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

##@ Long checks

known-answers: dev ## Check every known verdict
	$(LONG) tests/agnes/test_known_answers.py tests/klondike/test_klondike_known_answers.py $(ARGS)

audit-pruning: dev ## Compare the pruned search with the plain one, on every variant
	$(PYTHON_IN_VENV) benchmarks/audit_pruning.py $(ARGS)

check-install: dev ## Install from a wheel and from git into new environments, and run each
	$(LONG) tests/packaging $(ARGS)

check-docker: dev ## Build the images, and run compose.yaml under faults on a Docker engine
	@sh scripts/install-compose.sh $(VENV)
	$(LONG) tests/services --verbose --capture=no $(ARGS)

check-releases: dev redis ## Install release 1.1 from the history, and run it beside this one
	$(LONG) tests/releases $(ARGS)

check-faults: dev redis ## Inject 100 faults in a seeded random order: SEED=1 FAULTS=100
	$(LONG) tests/faults $(ARGS)

check-long: dev redis ## Run every long test
	$(LONG) $(ARGS)

##@ Benchmarks

bench-solver: dev ## Deals a CPU-second beside quagnes-cpp: QUAGNES=path/to/its/program
	$(PYTHON_IN_VENV) benchmarks/solver_speed.py $(if $(QUAGNES),--quagnes "$(QUAGNES)") $(ARGS)

bench-klondike: dev ## Klondike deals a CPU-second beside lonelybot: LONECLI=path/to/its/program
	$(PYTHON_IN_VENV) benchmarks/klondike_speed.py $(if $(LONECLI),"$(LONECLI)") $(ARGS)

bench-release: dev ## The first engine beside release 1.1: OLD_PYTHON=path/to/its/python
	$(PYTHON_IN_VENV) benchmarks/release_speed.py --old-python "$(OLD_PYTHON)" $(ARGS)

bench-blind: dev ## The blind players' rates, and how well difficulty repeats
	$(PYTHON_IN_VENV) benchmarks/blind_play.py rates $(ARGS)
	$(PYTHON_IN_VENV) benchmarks/blind_play.py twins

bench-hints: dev redis ## The wait for a hint and for a review, with a warm worker
	$(PYTHON_IN_VENV) benchmarks/hint_speed.py $(ARGS)

bench-service: dev redis ## The service beside a local run, and two workers beside one
	$(PYTHON_IN_VENV) benchmarks/service_speed.py $(ARGS)

bench-ledger: dev redis ## What the ledger and the broker cost
	$(PYTHON_IN_VENV) benchmarks/ledger_costs.py $(ARGS)

win-rates: dev redis ## Run every variant through the service and write docs/win-rates.md
	$(PYTHON_IN_VENV) benchmarks/win_rates.py $(ARGS)

redis: install
	@sh scripts/install-redis.sh $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt
	@PYTHON="$(PYTHON)" sh scripts/make-venv.sh $(VENV)
	@echo "Installing winnable and its dependencies."
	@$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	@echo "Installing the test and lint tools."
	@$(PIP_INSTALL) --editable '.[dev]'
	@touch $@
