# These need Chromium, or an mlir-opt that has the test dialect.

.PHONY: test-page precision
test-page: $(BUILD)/pleat ## try the HTML report in Chromium
	tests/peers/page.sh $<

precision: $(BUILD)/pleat ## compare integer bounds with mlir-opt's on FILES
	tests/peers/precision.py --pleat $< $(FILES)
