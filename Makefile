PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed
FOR_TESTS := .venv/installed-for-tests
# Zoom's own client, which checks our stand-in server, has no build for Python 3.14.
ZOOM_PYTHON ?= $(lastword $(wildcard /usr/bin/python3.1[1-3]))
ZOOM_CLIENT := $(if $(ZOOM_PYTHON),.venv/zoom/installed)
PLUGINS := $(wildcard plugins/*/pyproject.toml)

.PHONY: demo test lint setup gpu

demo: setup
	$(BIN)/moderator demo

test: setup $(FOR_TESTS) $(ZOOM_CLIENT)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(FOR_TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: $(INSTALLED)
	$(BIN)/moderator models fetch

# onnxruntime and onnxruntime-gpu share one module, so the first must go before the second comes.
# ONNX Runtime brings CUDA 13 through its extras; CTranslate2 needs CUDA 12's cuBLAS.
gpu: setup
	$(BIN)/pip uninstall --yes onnxruntime onnxruntime-gpu
	$(BIN)/pip install -c constraints.txt "onnxruntime-gpu[cuda,cudnn]" nvidia-cublas-cu12
	$(BIN)/moderator doctor

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile -c constraints.txt -e .
	touch $@

$(FOR_TESTS): $(INSTALLED) $(PLUGINS)
	$(BIN)/pip install --no-compile -c constraints.txt -e ".[dev]" $(addprefix -e ,$(dir $(PLUGINS)))
	touch $@

.venv/zoom/installed: $(INSTALLED)
	$(ZOOM_PYTHON) -m venv --without-pip $(@D)
	$(BIN)/pip --python $(@D)/bin/python install rtms==1.1.0
	touch $@
