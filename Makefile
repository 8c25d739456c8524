# `make PRESET=cpu` builds without CUDA even when nvcc is there, into build-cpu/.
PRESET ?= default
BUILD := $(if $(filter default,$(PRESET)),build,build-$(PRESET))
TOOLS := $(BUILD)/python-tools
JOBS ?= $(shell nproc)
SOURCES = $(shell find src tests bench -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh')

.PHONY: all configure demo test bundle format lint clean

all: configure
	cmake --build $(BUILD) -j $(JOBS) --target bruit

configure:
	@sh cmake/install_packages.sh $(shell cat cmake/packages.txt)
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET) $(CMAKE_FLAGS)

demo: all
	$(BUILD)/bruit run examples/coarctation.toml

# One thread for each test uses the cores better than all threads for one test at a time.
test: configure
	cmake --build $(BUILD) -j $(JOBS)
	OMP_NUM_THREADS=1 ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

bundle: all
	sh cmake/bundle.sh $(BUILD)

$(TOOLS)/bin/ruff:
	python3 -m venv $(TOOLS)
	$(TOOLS)/bin/pip install -q ruff==0.14.0 mypy==1.18.2 numpy==2.2.6 matplotlib==3.10.6

format: $(TOOLS)/bin/ruff
	@clang-format -i $(SOURCES)
	$(TOOLS)/bin/ruff format

lint: configure $(TOOLS)/bin/ruff
	$(TOOLS)/bin/ruff check
	$(TOOLS)/bin/ruff format --check
	$(TOOLS)/bin/mypy
	@clang-format --dry-run --Werror $(SOURCES)
	@printf '%s\n' $(filter %.cpp,$(SOURCES)) | xargs -n 1 -P $(JOBS) clang-tidy --quiet -p $(BUILD)

clean:
	rm -rf build build-*
