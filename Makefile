# `make PRESET=cpu` builds without CUDA even when nvcc is there, into build-cpu/.
# `make PRESET=quick` is for work on the host code: no CUDA, no AVX and little optimisation, into build-quick/.
# `make PRESET=sanitize test` runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer.
PRESET ?= default
BUILD := $(if $(filter default,$(PRESET)),build,build-$(PRESET))
TOOLS := build/python-tools
JOBS ?= $(shell nproc)
SOURCES = $(shell find include src python examples tests bench -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh')

# The packages come from the active conda environment if environment.yml made it, and otherwise from apt. Those of a
# system older than Debian 12, such as Ubuntu 22.04, are too old, so it gets that environment in build/conda.
INSTALL := sh cmake/install_packages.sh
ifneq ($(wildcard $(CONDA_PREFIX)/conda-meta/three.js-*),)
CONDA_PACKAGES := $(CONDA_PREFIX)
else ifneq ($(shell dpkg --compare-versions "$$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" lt 2.36 2>/dev/null && echo old),)
CONDA_PACKAGES := $(CURDIR)/build/conda
OWN_CONDA := build/conda/installed
export PATH := $(CONDA_PACKAGES)/bin:$(PATH)
endif
ifdef CONDA_PACKAGES
INSTALL := true
export CMAKE_PREFIX_PATH := $(CONDA_PACKAGES)
endif
# For the tests of the report. Ubuntu has it only as a snap, which cannot read their files.
CHROMIUM = $(shell grep -qs '^ID=debian' /etc/os-release && echo chromium)

ifeq ($(PRESET),sanitize)
# A status that no test expects of the program.
export ASAN_OPTIONS := exitcode=99
export LSAN_OPTIONS := suppressions=$(CURDIR)/tests/known_leaks.txt:print_suppressions=0
export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
# Python is not built with the sanitizers, whose runtime must come first, and it never frees all its memory.
PYTHON_ENV = LD_PRELOAD="$$(c++ -print-file-name=libasan.so) libstdc++.so.6" LSAN_OPTIONS=detect_leaks=0
endif

.PHONY: all packages configure configure-tests demo test bundle wheel format lint clean

all: configure
	cmake --build $(BUILD) -j $(JOBS) --target bruit

packages: $(OWN_CONDA)
	@$(INSTALL) $(shell cat cmake/packages.txt)

build/conda/installed: environment.yml
	@sh cmake/create_environment.sh "$(CONDA_PACKAGES)"
	@touch $@

configure: packages
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET) -DBRUIT_TESTS=OFF $(CMAKE_FLAGS)
	@test -z "$(CMAKE_FLAGS)" || cmake --log-level=WARNING -B $(BUILD) $(CMAKE_FLAGS)

configure-tests: configure $(TOOLS)/installed
	@$(INSTALL) $(shell cat cmake/test_packages.txt) $(CHROMIUM)
	@cmake --log-level=WARNING -B $(BUILD) -DBRUIT_TESTS=ON -DBRUIT_PYTHON=ON \
	  -DPython_EXECUTABLE="$(CURDIR)/$(TOOLS)/bin/python"

$(TOOLS)/installed: cmake/python_tools.txt | packages
	@$(INSTALL) python3-dev python3-venv
	test -x $(TOOLS)/bin/pip || python3 -m venv $(TOOLS)
	$(TOOLS)/bin/pip install -q -r $<
	@touch $@

demo: all
	$(BUILD)/bruit run examples/aneurysm.toml

# One thread for each test uses the cores better than all threads for one test at a time. Tests that ask for
# more threads share cores, so those must sleep while they wait.
test: configure-tests
	cmake --build $(BUILD) -j $(JOBS)
	OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	BRUIT_PROGRAM="$(CURDIR)/$(BUILD)/bruit" PYTHONPATH="$(CURDIR)/$(BUILD)/python" $(PYTHON_ENV) \
	  $(TOOLS)/bin/python -m pytest tests

# `make bundle ALL_CARDS=OFF` is much quicker, and leaves other cards than this machine's to compile at first use.
ALL_CARDS ?= ON
bundle: configure
	$(if $(CONDA_PACKAGES),$(error The bundle is made from the packages of Debian or Ubuntu 24.04, not from conda-forge))
	@$(INSTALL) libdeflate-tools
	cmake --log-level=WARNING -B $(BUILD) -DBRUIT_ALL_CARDS=$(ALL_CARDS)
	cmake --build $(BUILD) -j $(JOBS) --target bruit; built=$$?; cmake --log-level=WARNING -B $(BUILD) -DBRUIT_ALL_CARDS=OFF; exit $$built
	sh cmake/bundle.sh $(BUILD)

# auditwheel copies the libraries in under names of their own, which cannot clash with another package's.
wheel: packages $(TOOLS)/installed
	rm -rf build/wheel
	$(TOOLS)/bin/pip wheel --config-settings=cmake.define.BRUIT_ALL_CARDS=$(ALL_CARDS) --no-deps -w build/wheel/plain .
	PATH="$(CURDIR)/$(TOOLS)/bin:$$PATH" auditwheel repair -w build/wheel build/wheel/plain/*.whl

format: $(TOOLS)/installed
	@clang-format -i $(SOURCES)
	$(TOOLS)/bin/ruff format

# clang-tidy 22 skips system headers, which halves the time of Debian's default version.
# It has no use for GCC's own flags and precompiled header.
lint: configure-tests
	$(TOOLS)/bin/ruff check
	$(TOOLS)/bin/ruff format --check
	$(TOOLS)/bin/mypy
	@clang-format --dry-run --Werror $(SOURCES)
	run-clang-tidy-22 -quiet -j $(JOBS) -p $(BUILD) \
	  $(foreach warning,ignored-gch unknown-warning-option unused-command-line-argument,-extra-arg=-Wno-$(warning)) '\.c(pp|xx)$$'

clean:
	rm -rf build build-*
