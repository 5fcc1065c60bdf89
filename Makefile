# The first Python on the path that is new enough. To choose one: make test PYTHON=python3.13
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
# The folder that holds paper-sample.jsonl, v1/ and v1.5.csv. The other benchmarks' files lie beside it.
CLADDER ?= ../shared/data/cladder

BIN := .venv/bin
INSTALLED := .venv/.installed
ESTIMATE := .venv/.estimate
DOWHY := .venv-dowhy
PGMPY := .venv-pgmpy
SERVE := .venv-serve
RAY := .venv-ray
# To install many times faster, with uv: make test UV=1. It reads none of pip's settings.
UV ?=
get-uv = $(if $(UV),test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv==0.13.15)
# $(call install-in,FOLDER) PACKAGES. Python compiles the few modules that get imported, so pip need not compile all.
install-in = $(if $(UV),$(BIN)/uv pip install --python $1/bin/python,$1/bin/python -m pip install --no-compile) --quiet

.PHONY: demo install install-estimate test test-agents test-finetune test-http test-model test-page test-runs test-sandbox screenshot lint
.PHONY: test-ray test-tables accuracy bench bench-intervals bench-model bench-sandbox bench-tables constraints
.NOTPARALLEL:
# The tests start whyso hundreds of times, and it should not be compiled each time.
unexport PYTHONDONTWRITEBYTECODE

demo: $(INSTALLED)
	@cat examples/question.txt
	@echo
	@$(BIN)/whyso ask - < examples/question.txt

install: $(INSTALLED)

# Adds DoWhy, which takes about 1 GB and needs a Python below 3.14.
install-estimate: $(ESTIMATE)

test: $(INSTALLED)
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadgroup

# Estimates from tables, by every way in.
test-tables: $(ESTIMATE)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses auto --maxprocesses 2 --dist loadgroup -m tables

# The tests that need the Docker engine at DOCKER_HOST.
test-sandbox: $(INSTALLED)
	$(BIN)/pytest -q -m docker

# MCP over both transports, whyso inside a LangGraph, and the Python client against a running server.
test-agents: $(INSTALLED)
	$(BIN)/pytest -q -m agents

# The server as a process: slow clients, signals, its log, and schemathesis.
test-http: $(INSTALLED)
	$(BIN)/pytest -q -m http

# Stored runs on a private PostgreSQL cluster, and through crashes and outages.
test-runs: $(INSTALLED)
	$(BIN)/pytest -q -m durability

# An evaluation on two Ray nodes on loopback. Ray goes beside .venv, so that every other check runs without it.
test-ray: $(INSTALLED) $(RAY)/.installed
	PYTHONPATH=$(CURDIR)/$(RAY) $(BIN)/pytest -q -m ray tests/test_ray.py

# Every method against a small real model on loopback.
test-model: $(INSTALLED) $(SERVE)/.installed
	$(BIN)/pytest -q -m real_model --durations=0 tests/test_real_model.py

# A few steps of training, a kill, and the result behind `transformers serve`.
test-finetune: $(SERVE)/.installed
	OMP_NUM_THREADS=1 $(SERVE)/bin/pytest -q -m finetune tests/test_finetune_training.py

# The page, in the Chromium that is on the PATH.
test-page: $(ESTIMATE)
	$(BIN)/pytest -q -m browser tests/browser

screenshot: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python tests/browser/screenshot.py docs/page.png

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: $(INSTALLED)
	$(BIN)/python benchmarks/accuracy.py --data $(CLADDER)
	$(BIN)/python benchmarks/conditionals.py $(CLADDER)/../code_alpaca_2k.json

# Every benchmark runs, and the target fails if any of them missed.
bench: $(INSTALLED) $(DOWHY)/.installed $(PGMPY)/.installed
	@status=0; \
	for benchmark in accuracy http_latency throughput hard_load server_memory eval_speed; do \
		$(BIN)/python benchmarks/$$benchmark.py --data $(CLADDER) || status=1; done; \
	for benchmark in wording model_speed crowd kills scale report_size; do $(BIN)/python benchmarks/$$benchmark.py || status=1; done; \
	$(BIN)/python benchmarks/engine_speed.py --data $(CLADDER) --dowhy $(DOWHY)/bin/python || status=1; \
	$(BIN)/python benchmarks/cold_start.py --dowhy $(DOWHY)/bin/python || status=1; \
	exit $$status

bench-model: $(INSTALLED)
	$(BIN)/python benchmarks/model_speed.py

# Apart from `bench`, because it takes a quarter of an hour.
bench-intervals: $(INSTALLED)
	$(BIN)/python benchmarks/interval_coverage.py

# Apart from `bench`, because it needs the estimate extra and takes most of an hour.
bench-tables: $(ESTIMATE)
	@status=0; \
	$(BIN)/python benchmarks/published_tables.py --data $(CLADDER) || status=1; \
	for benchmark in estimate_speed estimate_coverage query_coverage; do \
		OMP_NUM_THREADS=1 $(BIN)/python benchmarks/$$benchmark.py || status=1; done; \
	exit $$status

# Apart from `bench`, because it needs Docker.
bench-sandbox: $(INSTALLED)
	$(BIN)/python benchmarks/sandbox_speed.py

# Run this with the oldest supported Python, so that the pins install on all of them.
constraints:
	$(PYTHON) -m venv --clear .venv-constraints
	.venv-constraints/bin/python -m pip install --quiet --editable '.[dev,estimate]'
	.venv-constraints/bin/python -m pip freeze --exclude-editable > constraints.txt
	rm -r .venv-constraints

$(INSTALLED): pyproject.toml constraints.txt
	$(if $(PYTHON),,$(error whyso needs Python 3.11 or later. Install one, or name it with PYTHON=))
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(get-uv)
	$(call install-in,.venv) --constraint constraints.txt --editable '.[dev]'
	touch $@

$(ESTIMATE): $(INSTALLED)
	$(get-uv)
	$(call install-in,.venv) --constraint constraints.txt --editable '.[estimate]'
	touch $@

# DoWhy is about 1 GB and pins older libraries, so it gets an environment of its own.
$(DOWHY)/.installed: | $(INSTALLED)
	$(BIN)/python -m venv $(DOWHY)
	$(DOWHY)/bin/python -m pip install --quiet dowhy==0.14
	touch $@

$(RAY)/.installed: constraints.txt | $(INSTALLED)
	$(get-uv)
	$(call install-in,.venv) --upgrade --target $(RAY) --constraint constraints.txt ray==2.61.0
	touch $@

$(PGMPY)/.installed: | $(INSTALLED)
	$(BIN)/python -m venv $(PGMPY)
	$(PGMPY)/bin/python -m pip install --quiet pgmpy==1.1.2
	touch $@

# whyso with the extras that need torch.
$(SERVE)/.installed: pyproject.toml constraints.txt | $(INSTALLED)
	$(get-uv)
	$(BIN)/python -m venv $(if $(UV),--without-pip) $(SERVE)
	$(call install-in,$(SERVE)) --constraint constraints.txt --editable '.[finetune]' \
		torch==2.13.0 transformers==5.27.1 accelerate==1.16.0 peft==0.22.0 pytest
	touch $@
