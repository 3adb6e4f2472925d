# The debugger's front ends need libraries. They are linked statically, and GMP and MPFR with them:
# loading them would add more to the start of every command than a small fold takes in all.
PROMPT_LDLIBS ?= -Wl,-Bstatic -ledit -ltinfo -lbsd -ljansson -lmpfr -lgmp -Wl,-Bdynamic,--as-needed
$(BUILD)/pleat: LDLIBS := $(PROMPT_LDLIBS) $(LDLIBS)

.PHONY: test-dap bench-debugger

test-dap: $(BUILD)/pleat ## drive `pleat dap` with VS Code's test client; needs Node and npm
	npm install --silent --no-save --prefix $(BUILD)/node @vscode/debugadapter-testsupport@1.68.0
	PLEAT=$(abspath $<) NODE_PATH=$(abspath $(BUILD))/node/node_modules \
	    node --test tests/debugger/dap.test.js

bench-debugger: $(BUILD)/pleat ## time the debugger beside `pleat run`
	python3 tests/bench/debugger.py $<
