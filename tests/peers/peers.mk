# These need Chromium, Csmith and clang, or an mlir-opt that has the test dialect.

.PHONY: test-page test-csmith precision accesses
test-page: $(BUILD)/pleat ## try the HTML report in Chromium
	tests/peers/page.sh $<

test-csmith: PROGRAMS = 200
test-csmith: $(BUILD)/pleat ## compare PROGRAMS of Csmith's with their native builds
	tests/peers/csmith.py --pleat $< $(FIRST_SEED) $(PROGRAMS)

precision: $(BUILD)/pleat ## compare integer bounds with mlir-opt's on FILES
	tests/peers/precision.py --pleat $< $(FILES)

accesses: $(BUILD)/pleat ## the share of accesses proved in bounds in the programs of FILES
	tests/peers/accesses.py --pleat $< $(FILES)
