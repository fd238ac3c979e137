# `make run` and `make test` do all the set-up. `make help` lists the rest.

VENV ?= .venv
DATA_DIR ?= .winnable
PORT ?= 8000
# Extra arguments for the program that a target runs, as in: make test ARGS="-k cancel"
ARGS ?=

BIN := $(VENV)/bin
PYTHON_IN_VENV := $(BIN)/python
PIP_INSTALL := $(PYTHON_IN_VENV) -m pip install --quiet --disable-pip-version-check \
	--prefer-binary -c constraints.txt
LONG := $(BIN)/pytest -m long
EXAMPLES := $(addprefix docs/,first-steps.md cli.md results.md studies.md positions.md)

# Redis may have been installed into the environment.
export PATH := $(abspath $(BIN)):$(PATH)

.DEFAULT_GOAL := help
.PHONY: $(shell awk -F : '/^[a-z-]+:/ { print $$1 }' Makefile)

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

lint: lint-python lint-js lint-lua ## Run all three linters below

lint-python: dev ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: $(VENV)/.installed-deno ## Check the dashboard's JavaScript, with Deno from PyPI
	$(PYTHON_IN_VENV) scripts/lint_js.py

lint-lua: install ## Check the ledger's Lua; needs luacheck
	$(PYTHON_IN_VENV) scripts/lint_lua.py

format: dev ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

examples: install redis ## Run the commands in the manual again, and write in their output
	$(PYTHON_IN_VENV) scripts/refresh_examples.py $(or $(ARGS),$(EXAMPLES))

weights: dev ## Train the blind expert again, from a fixed seed
	$(PYTHON_IN_VENV) scripts/train_expert.py $(ARGS)

dev: $(VENV)/.installed-dev ## Add the test and lint tools to the environment

constraints: dev $(VENV)/.installed-deno ## Record the environment's versions in constraints.txt
	$(PYTHON_IN_VENV) scripts/write_constraints.py

clean: ## Remove the environment and the caches; stored jobs stay
	rm -rf $(VENV) build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

##@ Long checks

known-answers: dev ## Check every known verdict
	$(LONG) tests/agnes/test_known_answers.py tests/klondike/test_klondike_known_answers.py \
		tests/game/test_more_verdicts.py $(ARGS)

hunt: dev ## Search for wrong losses: ARGS="--minutes 60 --seed 1"
	$(PYTHON_IN_VENV) tests/hunt/hunt.py $(ARGS)

check-ksolve: dev ## Compare 80,000 verdicts with KSolve's tables: KSOLVE_TABLES=path/to/its/tests
	KSOLVE_TABLES="$(KSOLVE_TABLES)" $(LONG) tests/game/test_ksolve_tables.py $(ARGS)

check-readers: dev ## Read deals in 100,000 styles, and time the readers on growing input
	$(LONG) tests/dealfiles $(ARGS)

check-latex: dev ## Compile the tables of studies, and check that they fit; needs pdflatex
	$(LONG) tests/studies $(ARGS)

check-install: dev ## Install from a wheel and from git into new environments, and run each
	$(LONG) tests/packaging $(ARGS)

check-wheels: $(VENV)/.installed-uv ## Check that no supported platform needs a compiler
	$(PYTHON_IN_VENV) scripts/check_wheels.py

check-docker: dev ## Build the images, and run compose.yaml under faults on a Docker engine
	@sh scripts/install-compose.sh $(VENV)
	$(LONG) tests/services --verbose --capture=no $(ARGS)

check-slurm: dev redis ## Run both Slurm recipes on a private Slurm, with a task pre-empted
	$(LONG) tests/slurm $(ARGS)

check-faults: dev redis ## Inject 100 faults in a seeded random order: SEED=1 FAULTS=100
	$(LONG) tests/faults $(ARGS)

check-long: dev redis ## Run every long test
	$(LONG) $(ARGS)

##@ Benchmarks

bench-solver: dev ## Deals a CPU-second beside quagnes-cpp: QUAGNES=path/to/its/program
	$(PYTHON_IN_VENV) benchmarks/solver_speed.py $(if $(QUAGNES),--quagnes "$(QUAGNES)") $(ARGS)

bench-klondike: dev ## Klondike deals a CPU-second beside lonelybot: LONECLI=path/to/its/program
	$(PYTHON_IN_VENV) benchmarks/klondike_speed.py $(if $(LONECLI),"$(LONECLI)") $(ARGS)

bench-lines: dev ## Short lines, or ARGS=proofs, scores or grades
	$(PYTHON_IN_VENV) benchmarks/line_lengths.py $(ARGS)

check-lines: dev ## Compare shortest lines and best scores with a breadth-first search
	$(LONG) tests/lines $(ARGS)

bench-general: dev ## The general engine's speed, and the deals that it leaves unknown
	$(PYTHON_IN_VENV) benchmarks/general_speed.py $(ARGS)

audit-shares: dev ## The share of each variant's losses that an audit confirms
	$(PYTHON_IN_VENV) benchmarks/audit_shares.py $(ARGS)

bench-solvitaire: dev ## Deals a CPU-second beside Solvitaire: SOLVITAIRE=path/to/its/program
	$(PYTHON_IN_VENV) benchmarks/solvitaire_peer.py "$(SOLVITAIRE)" $(ARGS)

bench-freecell: dev ## FreeCell beside Freecell Solver, whose programs must be on the PATH
	$(PYTHON_IN_VENV) benchmarks/freecell_peer.py freecell-solver-range-parallel-solve $(ARGS)

bench-readers: dev ## How the time to read a deal file grows with its size
	$(PYTHON_IN_VENV) benchmarks/reader_growth.py $(ARGS)

bench-blind: dev ## The blind players' rates, and how well difficulty repeats
	$(PYTHON_IN_VENV) benchmarks/blind_play.py rates $(ARGS)
	$(PYTHON_IN_VENV) benchmarks/blind_play.py twins

bench-hints: dev redis ## The wait for a hint and for a review, with a warm worker
	$(PYTHON_IN_VENV) benchmarks/hint_speed.py $(ARGS)

bench-service: dev redis ## The service beside a local run, and two workers beside one
	$(PYTHON_IN_VENV) benchmarks/service_speed.py $(ARGS)

bench-turns: dev redis ## What a job, a hint and a study cost each other
	$(PYTHON_IN_VENV) benchmarks/fair_turns.py $(ARGS)

bench-fleet: dev redis ## What 10, 200 and 2,000 workers cost Redis
	$(PYTHON_IN_VENV) benchmarks/fleet_size.py $(ARGS)

bench-ledger: dev redis ## What the ledger and the broker cost
	$(PYTHON_IN_VENV) benchmarks/ledger_costs.py $(ARGS)

win-rates: dev redis ## Run the games of docs/win-rates.md, and write it: ARGS="--cpu-minutes 60"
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

# Large tools that only one target needs.
$(VENV)/.installed-deno $(VENV)/.installed-uv: $(VENV)/.installed-%: $(VENV)/.installed
	@echo "Installing $*."
	@$(PIP_INSTALL) $*
	@touch $@
