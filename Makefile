# Each target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin

CHECKS := check-types check-style check-layers check-script
# Each job's output stays in one piece. The make of macOS is too old for that.
SIDE_BY_SIDE := --jobs --no-print-directory $(if $(filter output-sync,$(.FEATURES)),--output-sync)
# Files run in the order of their names, so that the slow ones of the browser do not come last.
TWO_WORKERS := -n 2 --dist loadfile --no-loadscope-reorder

# The tests start Python many times, and without bytecode each start compiles pandas again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab test sweeps hosts check format bundle bench strength docs pictures lessons lowest
.PHONY: chromium $(CHECKS)

# Opens a copy of the course. A lesson that is already in the copy stays as it is.
lab: .venv/.lab
	$(BIN)/boardwidgets examples course
	$(BIN)/jupyter lab course --LabApp.default_url=/lab/tree/01-tour.ipynb --allow-root $(LAB_FLAGS)

test:
	@$(MAKE) $(SIDE_BY_SIDE) $(CHECKS) chromium
	$(BIN)/pytest $(TWO_WORKERS) -m "not sweep"

sweeps: chromium
	$(BIN)/pytest -n 2 -m sweep

hosts: .venv/.dev .venv/.hosts .venv/colab/.installed js/node_modules/.installed
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/python -m tests.hosts.drivers
	$(BIN)/pytest tests/hosts

check:
	@$(MAKE) $(SIDE_BY_SIDE) $(CHECKS)

check-types: .venv/.dev
	$(BIN)/mypy

check-style: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check

check-layers: .venv/.dev
	$(BIN)/lint-imports

check-script: .venv/.dev js/node_modules/.installed
	cd js && npm run --silent check

# After npm, since both may need apt.
chromium: .venv/.dev | js/node_modules/.installed
	$(BIN)/python -m tests.browser.chromium

format: .venv/.dev js/node_modules/.installed
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	cd js && npm run --silent format

# The bundles are committed, so that installing needs no Node.js.
bundle: .venv/.dev js/node_modules/.installed
	cd js && npm run --silent build

bench: .venv/.dev .venv/.bench js/node_modules/.installed
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/python -m tests.benchmarks

strength: .venv/.dev .venv/.bench
	$(BIN)/python -m tests.benchmarks.findings
	$(BIN)/python -m tests.benchmarks.reviews
	$(BIN)/python -m tests.benchmarks.plants
	$(BIN)/python -m tests.benchmarks.strength $(STRENGTH_FLAGS)

lessons: .venv/.dev
	$(BIN)/python -m tests.lessons

docs: .venv/.dev
	$(BIN)/sphinx-build -W --keep-going docs docs/_build/html

pictures: .venv/.dev
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/python -m tests.browser.pictures

# Every ">=" in pyproject.toml becomes "==". Of two for one package, the extra's wins:
# JupyterLab needs a newer ipywidgets and traitlets than Colab, whose versions `make hosts` tests.
lowest: js/node_modules/.installed | $(BIN)/python
	$(PYTHON) -m venv --clear .venv/lowest
	grep -oE '"[a-z][^"]*>=[0-9.]+' pyproject.toml | sed -E 's/"|\[.*\]//g; s/>=/==/' \
		| awk -F == '{ pins[$$1] = $$0 } END { for (name in pins) print pins[name] }' > .venv/lowest/pins
	.venv/lowest/bin/python -m pip install --quiet --constraint .venv/lowest/pins --editable ".[dev]"
	.venv/lowest/bin/python -m tests.browser.chromium
	.venv/lowest/bin/pytest $(TWO_WORKERS)

$(BIN)/python:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed.')"
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv

# Installs the extra of that name. uv is quicker, but only pip reads pip's settings for a mirror.
.venv/.%: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --system-certs --python $(BIN)/python --editable ".[$*]" \
		|| $(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	touch $@

# Colab's versions, and what installing us adds to them.
.venv/colab/.installed: tests/hosts/colab.txt | $(BIN)/python
	$(PYTHON) -m venv --clear .venv/colab
	.venv/colab/bin/python -m pip install --quiet --no-compile --requirement $< resvg-py threadpoolctl typst pytest
	touch $@

js/node_modules/.installed: js/package.json
	command -v npm || { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq npm; } \
		|| { echo "The script and the tests need Node.js, with npm on the PATH."; exit 1; }
	cd js && npm install --no-package-lock --no-audit --no-fund
	touch $@
