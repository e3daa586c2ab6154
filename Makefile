PYTHON ?= python3
PORT ?= 4200
INSTALLED := .venv/installed
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test lint workers

run: $(INSTALLED)
	.venv/bin/dvc repro

test: lint
	.venv/bin/pytest

# mypy and import-linter need the package in one tree, as it is in a wheel.
lint: $(INSTALLED)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	rm -rf build/lint && mkdir -p build/lint && cp -R src/iikae build/lint && cp -R flows tasks build/lint/iikae
	MYPYPATH=build/lint .venv/bin/mypy -p iikae
	PYTHONPATH=build/lint .venv/bin/lint-imports --no-cache

workers: $(INSTALLED)
	exec .venv/bin/iikae workers --port $(PORT)

$(INSTALLED): pyproject.toml requirements.lock
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --requirement requirements.lock
	.venv/bin/pip install --quiet --no-deps --editable .
	touch $@
