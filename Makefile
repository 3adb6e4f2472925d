# `make help` lists the targets.

BUILD ?= build
CFLAGS ?= -O2 -g

# Floats are rounded once for each op, so nothing may be contracted into a fused multiply-add.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS)
LDLIBS += -lmpfr -lgmp -lm -pthread

sources_in = $(sort $(shell find $(1) -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,attrs ops interp))
COMMAND_OBJECTS := $(call objects_of,$(call sources_in,cli))

.PHONY: all clean test-ir test-unit format
all: $(BUILD)/pleat $(BUILD)/libpleat.a

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(TUNING) -c $< -o $@

# Files of typed loops ask for the vectoriser with this line: `/* Compiled with -O3. */`
VECTOR_SOURCES := $(shell grep -rlF '/* Compiled with -O3. */' attrs ops)
$(call objects_of,$(VECTOR_SOURCES)): TUNING = $(if $(filter -O2,$(CFLAGS)),-O3)

$(BUILD)/libpleat.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/pleat: $(COMMAND_OBJECTS) $(BUILD)/libpleat.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

UNIT_OBJECTS := $(call objects_of,$(call sources_in,tests/unit))
$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(BUILD)/libpleat.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcunit $(LDLIBS) -o $@

test-unit: $(BUILD)/unit-tests
	$< $(SUITE)

LLVM_BIN ?= $(lastword $(shell ls -dv /usr/lib/llvm-*/bin/FileCheck | xargs -r dirname))
LIT ?= $(firstword $(wildcard $(LLVM_BIN)/lit $(LLVM_BIN)/../build/utils/lit/lit.py) lit)
TESTS ?= tests/ir

test-ir: $(BUILD)/pleat
	$(LIT) -sv --no-progress-bar -Dbuild=$(abspath $(BUILD)) -Dllvm_bin=$(LLVM_BIN) $(TESTS)

format:
	clang-format -i $(shell find attrs ops interp cli tests -name '*.[ch]')

clean:
	rm -rf $(BUILD)

-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d)
