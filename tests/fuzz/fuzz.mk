FUZZ_CC ?= clang
FUZZ_BUILD ?= build-fuzz
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= module argument numpy
# gcc defines the macro itself. It turns off the pools that would hide a stale pointer. Overflow of
# pointers is left to gcc's sanitizer, since clang's also rejects adding 0 to an empty list's NULL.
FUZZ_CFLAGS := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
    -fno-sanitize=pointer-overflow -fno-sanitize-recover=all -D__SANITIZE_ADDRESS__

$(BUILD)/fuzz-%: $(BUILD)/objects/tests/fuzz/%.o $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

.PRECIOUS: $(BUILD)/objects/tests/fuzz/%.o
.PHONY: fuzzers fuzz
fuzzers:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
	    $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz-%)

fuzz: fuzzers ## run each libFuzzer target for FUZZ_SECONDS, under ASan and UBSan
	python3 tests/tools/fuzz_seeds.py tests/ir $(FUZZ_BUILD)/corpus
	for target in $(FUZZ_TARGETS); do \
	    $(FUZZ_BUILD)/fuzz-$$target -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 \
	        -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/corpus/$$target || exit; \
	done

# Instrumented, the fast loop's computed jumps take clang's optimiser minutes.
$(FUZZ_BUILD)/objects/interp/executor/fast.o: TUNING = -O0 -fno-sanitize=fuzzer-no-link
