.PHONY: test-exports test-examples test-manual test-install
test: test-exports test-examples test-manual

test-exports: $(BUILD)/libpleat.a $(BUILD)/libpleat.so
	tests/install/exports.sh $(BUILD)

test-examples: $(BUILD)/libpleat.so ## the C examples of the manual, as C and as C++
	CC='$(CC)' CXX='$(CXX)' tests/install/examples.sh $(BUILD)/examples $(CFLAGS) -Iinterp \
	    -L$(BUILD) -lpleat -Wl,-rpath,$(abspath $(BUILD))

test-manual: $(MANUALS)
	tests/install/manual.sh $(BUILD)/manual

# It builds everything afresh, so it is no part of `make test`.
test-install: dist ## install from the archive and from a clone, and use each; needs git, valgrind and python3-venv
	CC='$(CC)' CXX='$(CXX)' PYTHON='$(PYTHON)' tests/install/fresh.sh $(BUILD)/pleat-$(VERSION).tar.gz
