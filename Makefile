PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: verdict demo test test-install test-slow test-conda test-slurm gpu-arrays test-gpu train-gpu lint install lock

# Whether MODEL uses its context, on a sample of English-German TED talks.
MODEL ?= google-t5/t5-small
TED := $(foreach lang,en de,.cache/downloads/maruf-en-de/IWSLT2017/concatenated_en2de_test_$(lang).txt)
verdict: $(INSTALLED)
	$(BIN)/anaphor run $(TED) --experiment ted-engines
	$(BIN)/anaphor probe $(TED) --model '$(MODEL)' --src en --tgt de --limit 300 --beam 1 --out results/verdict

# Table 3 and the heat maps, on the synthetic English-German corpus.
demo: $(INSTALLED)
	$(BIN)/anaphor run table3 figure1 figure2 --experiment demo -- --config \
		corpora=demo-en-de systems=base-sent,base-doc,trans-c-embedding,trans-enc,trans-coref,trans-coref-rr

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

# Installs a wheel into a new environment, without the lock, and builds a tiny Table 3 there.
# FROM=git+URL installs from that address instead. Only torch is the locked one, unless TORCH=torch.
test-install:
	PYTHON="$(PYTHON)" tests/install/fresh_install.sh $(if $(FROM),"$(FROM)")

# The tests that take minutes or download a model.
test-slow: $(INSTALLED)
	$(BIN)/pytest -m slow

# Builds each environment under .cache/conda, and runs its rule. It needs conda on the PATH.
test-conda: $(INSTALLED)
	$(BIN)/pytest -m conda

# Starts a one-node Slurm in namespaces of its own. It needs root, and on Debian the packages
# slurmctld slurmd slurmdbd slurm-client munge mariadb-server iproute2.
test-slurm: $(INSTALLED)
	tests/cluster/with_slurm.sh $(BIN)/pytest -m slurm

# Prepares English-French Europarl in .cache/gpu, to be copied to a GPU node with the checkout.
gpu-arrays: $(INSTALLED)
	$(BIN)/python -m gpu_node.pack

# These two install nothing, and need no network. They need torch, numpy, safetensors and tokenizers,
# and the checks pytest and pytest-xdist. ARGS=--rehearse runs them with tiny models on the CPU.
REHEARSAL := $(findstring --rehearse,$(ARGS))
OUT := results/gpu$(if $(REHEARSAL),-rehearsal)
ON_GPU := PYTHONPATH="src:$$PYTHONPATH" $(if $(wildcard $(INSTALLED)),$(BIN)/python,$(PYTHON)) -m
# The benchmarks run even if a check fails.
test-gpu:
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(ON_GPU) pytest tests/gpu --confcutdir=tests/gpu -m gpu \
		$(if $(REHEARSAL),,-p xdist --numprocesses=auto --maxprocesses=4) \
		--junitxml='$(OUT)/checks.xml' -o junit_family=xunit1 $(ARGS); \
	checks=$$?; $(ON_GPU) gpu_node.speed --out='$(OUT)' $(ARGS) && exit $$checks

train-gpu:
	$(ON_GPU) gpu_node.train --out='$(OUT)' $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(abspath $(BIN)):$$PATH" snakefmt --check Snakefile rules
	$(BIN)/snakemake --cores 1 --lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) envs/check_platform.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint requirements.lock --editable '.[all,dev]'
	PATH="$(abspath $(BIN)):$$PATH" PIP_CONSTRAINT=requirements.lock sh envs/eflomal.post-deploy.sh || \
		echo 'eflomal needs a C compiler with OpenMP. Without it or `--sdm conda`, the metric APT is n/a.'
	touch $@

# Pin the newest versions that pyproject.toml allows, but for torch, which is moved by hand.
# To go past a cap, raise it there first.
lock:
	$(PYTHON) -m venv --clear .cache/lock
	.cache/lock/bin/pip install "$$(grep ^torch== requirements.lock)" --editable '.[all,apt,dev]'
	{ echo '# Written by `make lock`.'; .cache/lock/bin/pip freeze --exclude-editable | sed 's/+cpu$$//'; } > requirements.lock
	rm -r .cache/lock
