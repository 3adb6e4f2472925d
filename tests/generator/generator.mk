GENERATOR_OBJECTS := $(call objects_of,$(call sources_in,tests/generator))
FIRST_SEED ?= 1
PROGRAMS ?= 20000

$(BUILD)/unit-tests: $(GENERATOR_OBJECTS)

$(BUILD)/generate: $(BUILD)/objects/tests/tools/generate.o $(GENERATOR_OBJECTS) $(LIBRARY)
	$(link)

.PHONY: test-generated test-against-mlir
test-generated: $(BUILD)/generate ## check the properties of PROGRAMS generated programs
	$< examine $(FIRST_SEED) $(PROGRAMS)
	$< loops $(FIRST_SEED) $(PROGRAMS)

test-against-mlir: PROGRAMS = 500
test-against-mlir: $(BUILD)/generate $(BUILD)/pleat ## send generated programs to mlir-opt and mlir-runner
	python3 tests/tools/against_mlir.py --build $(BUILD) $(FIRST_SEED) $(PROGRAMS)

.PHONY: test-compiled
test-compiled: PROGRAMS = 500
test-compiled: $(BUILD)/generate $(BUILD)/pleat ## run generated programs with and without compiled code
	python3 tests/tools/against_interpreter.py --build $(BUILD) $(FIRST_SEED) $(PROGRAMS) $(if $(LOWERED),--lowered)
	$< compile $(FIRST_SEED) $(PROGRAMS)
	$< compile-loops $(FIRST_SEED) $(PROGRAMS)
