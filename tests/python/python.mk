# AddressSanitizer must be loaded first, and must find the C++ runtime that Z3 throws with. The
# interpreter does not free all that it holds.
ifneq ($(findstring address,$(filter -fsanitize=%,$(CFLAGS))),)
UNDER_SANITIZER = LD_PRELOAD='$(shell $(CC) -print-file-name=libasan.so) libstdc++.so.6' \
    ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc
endif

# Its argument is an interpreter. The tests that need JAX are skipped if it has none.
python_tests = $(UNDER_SANITIZER) PYTHONPATH=$(abspath $(BUILD))/python $(1) -B -X dev \
    -m unittest discover --quiet --start-directory tests/python $(SUITE:%=-k %)

.PHONY: test-python
test: test-python
test-python: python ## the tests of the Python package; SUITE=WORD for some
	$(call python_tests,$(PYTHON))

.PHONY: bench-python
bench-python: $(BUILD)/pleat python ## time calls from Python beside the command
	PYTHONPATH=$(BUILD)/python $(PYTHON) -B tests/bench/calls.py $<
