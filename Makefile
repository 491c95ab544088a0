PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures catalogues

run: .venv/.app
	$(BIN)/python -m logitlab $(OPTIONS)

test: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(OPTIONS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(OPTIONS)

pictures: .venv/.dev
	$(BIN)/python -m docs.screenshots

catalogues: .venv/.dev
	$(BIN)/pybabel -q extract . -o .venv/messages.pot --ignore-dirs '.* _* benchmarks docs tests' \
		--no-default-keywords -k say -k say_count:1,2 -k say_as:1c,2 \
		--sort-output --no-location --project 'Logit Lab'
	for file in text/catalogues/*.po; do \
		$(BIN)/pybabel -q update -i .venv/messages.pot -o $$file -l $$(basename $$file .po) --no-wrap \
			--no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date || exit; \
	done

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/.dev: requirements.txt requirements-s3.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q $(addprefix -r ,$^)
	touch $@ .venv/.app
