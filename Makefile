PYTHON ?= python3
BIN := .venv/bin
PINS := requirements.txt requirements-s3.txt requirements-dev.txt
COMPILE := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 \
	--fork-strategy fewest --no-annotate --custom-compile-command 'make pins'
# With bytecode kept, the tests' many processes do not each compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test quick lint pins upgrade bench pictures catalogues settings

run: .venv/.app
	$(BIN)/python -m logitlab $(OPTIONS)

test: .venv/.dev
	$(PYTEST) $(OPTIONS)

quick: .venv/.dev
	$(PYTEST) -q -m 'not slow' $(OPTIONS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps every pin that the ranges still allow. The smaller files take the largest one's versions.
pins: $(BIN)/uv
	$(COMPILE) --extra dev -o requirements-dev.txt
	$(COMPILE) --extra s3 -c requirements-dev.txt -o requirements-s3.txt
	$(COMPILE) -c requirements-dev.txt -o requirements.txt

# Works in a copy without pins, so a failure changes neither the pins nor .venv.
upgrade:
	set -e; copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; trap 'exit 1' INT TERM; \
	tar -cf - --exclude .git --exclude .venv --exclude __pycache__ --exclude '.*_cache' . \
		| tar -xf - -C "$$copy"; \
	(cd "$$copy"; rm -f $(PINS)); \
	for target in pins lint test; do $(MAKE) -C "$$copy" $$target; done; \
	for file in $(PINS); do cp "$$copy/$$file" .; done

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(OPTIONS)

pictures: .venv/.dev
	$(BIN)/python -m docs.screenshots

settings: .venv/.dev
	$(BIN)/python -m docs.settings_page

catalogues: .venv/.dev
	$(BIN)/pybabel -q extract . -o .venv/messages.pot --ignore-dirs '.* _* benchmarks docs tests' \
		--no-default-keywords -k say -k say_count:1,2 -k say_as:1c,2 \
		--sort-output --no-location --project 'Logit Lab'
	for file in logitlab/text/catalogues/*.po; do \
		$(BIN)/pybabel -q update -i .venv/messages.pot -o $$file -l $$(basename $$file .po) --no-wrap \
			--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date || exit; \
	done

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install -q uv

.venv/.app: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/.dev: $(PINS) | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@ .venv/.app
