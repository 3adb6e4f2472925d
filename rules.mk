# The rules behind the Makefile, which calls them with one goal at a time.

BUILD ?= build

# Tests have the same build as users, but with assertions, and so in a folder of their own.
ASSERTIONS ?= $(filter test%,$(MAKECMDGOALS))
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 -g $(if $(ASSERTIONS),,-DNDEBUG)
override BUILD := $(BUILD)$(if $(ASSERTIONS),/checked)
LTO ?= 1
endif

# Each op passes through many small functions in many files, so the library is optimised as one
# unit. It is then linked to machine code, and a compiler that lacks the flag for that goes without.
TO_MACHINE_CODE := $(shell $(CC) -flinker-output=nolto-rel -E -x c /dev/null >/dev/null 2>&1 && \
    echo -flinker-output=nolto-rel)
ifeq ($(LTO),1)
LTO_FLAGS := $(if $(TO_MACHINE_CODE),-flto=auto -finline-limit=200 --param=inline-unit-growth=100)
endif

# A short line for each file; with V=1, the commands; with -s, nothing.
ifneq ($(V),1)
.SILENT:
announce = $(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-5s %s\n' $(1) $(2))
endif

# Floats are rounded once for each op, so nothing may be contracted into a fused multiply-add.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fvisibility=hidden -fPIC -MMD -MP $(CPPFLAGS) $(CFLAGS)
LIBRARY_LDLIBS := -lmpfr -lgmp -ljansson -lm -pthread
COMMAND_LDLIBS := -ljansson

# The recipe of every program. Its argument is any further flags.
define link
$(call announce,LINK,$@)
$(CC) $(CFLAGS) $(LDFLAGS) $^ $(1) $(LDLIBS) $(LIBRARY_LDLIBS) -o $@
endef

sources_in = $(sort $(shell find $(1) -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,attrs ops interp))
LIBRARY := $(BUILD)/library.o
COMMAND_OBJECTS := $(call objects_of,$(filter-out cli/install/% cli/python/%,$(call sources_in,cli)))
COMMAND_PARTS := $(filter-out %/main.o,$(COMMAND_OBJECTS))

.DELETE_ON_ERROR:
.PHONY: all help deps demo test test-unit test-ir test-threads test-clang test-aarch64
.PHONY: docs bench format lint clean
all: $(BUILD)/pleat $(BUILD)/libpleat.a ## the command and the library

help: ## this list
	@grep -hE '^[a-z-]+:.* ## ' $(MAKEFILE_LIST) | sed -E 's/:.* ## /\t/' | expand -t 16

PACKAGES := build-essential pkg-config libgmp-dev libmpfr-dev libxxhash-dev libedit-dev libjansson-dev zlib1g-dev
PACKAGES += liblapacke-dev libz3-dev libsleef-dev
TEST_PACKAGES := libcunit1-dev llvm python3 python3-dev python3-numpy python3-setuptools
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

deps: ## on Debian or Ubuntu, install the packages that the other goals on the command line need
	$(AS_ROOT) apt-get update -qq
	$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(PACKAGES) \
	    $(if $(filter test%,$(GOALS)),$(TEST_PACKAGES))
	$(if $(filter test%,$(GOALS)),$(AS_ROOT) apt-get install -y -qq \
	    "llvm-$$(llvm-config --version | cut -d. -f1)-tools")

demo: $(BUILD)/pleat ## fold an example
	$< fold docs/examples/tour.mlir

$(BUILD)/objects/%.o: %.c
	$(call announce,CC,$<)
	mkdir -p $(@D)
	$(COMPILE) $(TUNING) -c $< -o $@

# A fact is stored as two words, and a processor stalls if it then loads them as one vector.
TUNING = -fno-tree-slp-vectorize
$(LIBRARY_OBJECTS): TUNING += $(LTO_FLAGS)

# These hold loops over arrays, for the vectoriser.
VECTOR_SOURCES := attrs/support/text.c attrs/types/float_format.c ops/kernels/contract.c \
    ops/kernels/wide_sums.c ops/scalar/dense.c ops/scalar/halves.c ops/scalar/transcendentals.c \
    attrs/array/stream.c ops/kernels/tiles.c ops/kernels/key_sort.c ops/scalar/complex_loops.c \
    ops/kernels/non_finite.c ops/kernels/fourier.c ops/dialects/chlo/inverse_erf.c \
    ops/dialects/stablehlo/pooling.c ops/syntax/read_hex.c
VECTOR_FLAGS ?= -O3
$(call objects_of,$(VECTOR_SOURCES)): TUNING = $(VECTOR_FLAGS) -fno-trapping-math

# It has these two as text.
$(BUILD)/objects/ops/emit/source.o: ops/emit/runtime.h ops/emit/preamble.h ops/scalar/half_bits.h
$(BUILD)/objects/ops/emit/source.o: TUNING =

# Every program links this one object. The sources are named so that a stale name is an error.
$(LIBRARY): $(LIBRARY_OBJECTS) $(VECTOR_SOURCES)
	$(call announce,LINK,$@)
	$(CC) $(CFLAGS) $(LTO_FLAGS) -r -nostdlib $(TO_MACHINE_CODE) $(LIBRARY_OBJECTS) -o $@

# Relocating the op table would take an eighth of the time of a small command.
$(BUILD)/pleat: $(COMMAND_OBJECTS) $(BUILD)/libpleat.a
	$(call link,-no-pie $(COMMAND_LDLIBS))

UNIT_OBJECTS := $(call objects_of,$(call sources_in,tests/unit))
$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(LIBRARY)
	$(call link,-lcunit)

include tests/generator/generator.mk
include tests/fuzz/fuzz.mk
include tests/tools/tools.mk

test: test-unit test-ir ## every test that needs only Debian's usual packages

test-unit: $(BUILD)/unit-tests ## the CUnit suites; SUITE=NAME for one
	$(EMULATOR) $< $(SUITE)

# The release that `make deps` installs, so that no test comes to need a later lit.
LLVM_BIN ?= $(shell llvm-config --bindir)
LIT ?= $(firstword $(wildcard $(LLVM_BIN)/lit $(LLVM_BIN)/../build/utils/lit/lit.py) lit)
TESTS ?= tests/ir

test-ir: $(BUILD)/pleat ## the lit tests; TESTS=PATH for some
	$(LIT) -sv --no-progress-bar -Dbuild=$(abspath $(BUILD)) -Dllvm_bin=$(LLVM_BIN) \
	    -Demulator='$(EMULATOR)' -Dcc='$(CC)' $(TESTS)

UNDER_TSAN := BUILD=build-threads CFLAGS='-O1 -fsanitize=thread'
test-threads: ## the tests of threads, under ThreadSanitizer
	$(MAKE) $(UNDER_TSAN) test-ir TESTS=tests/ir/threads
	for suite in embedding lifetimes; do $(MAKE) $(UNDER_TSAN) test-unit SUITE=$$suite || exit; done

test-clang: ## every test, compiled by clang
	$(MAKE) test BUILD=build-clang CC=clang CXX=clang++

test-aarch64: ## the CUnit and lit tests for AArch64, under qemu-user
	$(MAKE) test-unit test-ir BUILD=build-aarch64 CC=aarch64-linux-gnu-gcc \
	    OBJCOPY=aarch64-linux-gnu-objcopy AR=aarch64-linux-gnu-ar EMULATOR=qemu-aarch64

$(BUILD)/op-page: $(BUILD)/objects/tests/tools/op_page.o $(LIBRARY)
	$(link)

$(BUILD)/release-page: $(BUILD)/objects/tests/tools/release_page.o $(LIBRARY)
	$(link)

docs: $(BUILD)/op-page $(BUILD)/release-page ## write docs/ops.md and docs/releases.md from their tables
	$(BUILD)/op-page > docs/ops.md
	$(BUILD)/release-page > docs/releases.md

bench: $(BUILD)/pleat ## time Pleat beside mlir-opt, mlir-runner and LuaJIT
	python3 tests/bench/bench.py --pleat $< $(BENCH)

include cli/install/install.mk
include cli/python/python.mk
include tests/debugger/debugger.mk
include tests/install/install.mk
include tests/python/python.mk

CODE = $(shell find attrs ops interp cli tests docs -name '*.[ch]' -not -path '*/node_modules/*')
SCRIPTS = setup.py $(shell find cli tests docs -name '*.py' -not -path '*/node_modules/*')
MYPY = MYPYPATH=cli/python mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy

format: ## format all C code
	clang-format -i $(CODE)

lint: ## the order of includes, clang-format, clang-tidy, flake8, mypy and shellcheck
	python3 tests/tools/check_includes.py
	clang-format --dry-run -Werror $(CODE)
	printf '%s\n' $(filter %.c,$(CODE)) | xargs -P "$$(nproc)" -I FILE \
	    clang-tidy --quiet FILE -- $(LANGUAGE) -Iinterp $(PYTHON_INCLUDES) 2>&1 | \
	    { ! grep -v 'warnings\? generated'; }
	flake8 --max-line-length 100 --builtins config,lit_config $(SCRIPTS)
	for folder in bench jax peers tools; do $(MYPY) tests/$$folder || exit; done
	$(MYPY) cli/python/pleat
	$(MYPY) --allow-subclassing-any --allow-untyped-calls setup.py
	shellcheck $$(grep -rlE '^#!/bin/(ba)?sh' .ci tests --exclude-dir node_modules)

clean: ## remove the build
	rm -rf $(BUILD)

include tests/jax/jax.mk
include tests/peers/peers.mk

-include $(patsubst %.o,%.d,$(call objects_of,$(call sources_in,attrs ops interp cli tests)))
