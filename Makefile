PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint bench notebooks

run: .venv/.run
	$(BIN)/bjsim run --rules h17 --decks 6 --hands 1e7

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal -m "not slow"

test-slow: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make bench ARGS='--baseline HEAD~1 --peer "freebj=freebj --h17 --das -d 6 -p 234 -j 1 -n {hands}"'
bench: .venv/.gym
	$(BIN)/python -m benchmarks.speed $(ARGS)

# In a container the only user is often root.
notebooks: .venv/.notebooks
	$(BIN)/jupyter lab --allow-root notebooks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[$*]"
	touch $@
