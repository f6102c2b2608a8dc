PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint bench

install: $(VENV)/.all

demo: $(VENV)/.base
	$(BIN)/treeshift demo --output runs/demo

test: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install $(VENV)/.supar $(VENV)/spacy
	$(BIN)/python benchmarks/run.py --supar $(VENV)/supar $$(test -d $(VENV)/spacy && echo --spacy $(VENV)/spacy/bin/python) $(PARTS)

$(VENV)/.base: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	touch $@

# eflomal compiles C. Where that fails, all else is installed, and its tests skip.
$(VENV)/.all: $(VENV)/.base
	$(PIP) --editable '.[launchers,workspaces,notebooks,dev]'
	$(PIP) --editable '.[eflomal]' || echo 'eflomal did not build, so --aligner eflomal is not available' >&2
	touch $@

# SuPar gets a folder of its own, and shares our torch.
$(VENV)/.supar: $(VENV)/.base
	$(PIP) --no-deps --upgrade --target $(VENV)/supar supar==1.1.4 dill nltk
	touch $@

# spaCy's models are not on PyPI, so it gets an environment of its own.
$(VENV)/spacy: | $(VENV)/.base
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge spacy click spacy-model-en_core_web_sm \
		|| echo 'micromamba did not install spaCy, so the student is timed alone' >&2
