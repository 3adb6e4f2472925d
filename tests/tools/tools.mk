.PHONY: test-scale coverage
test-scale: $(BUILD)/pleat ## how time and memory grow on huge modules; needs GNU time
	python3 tests/tools/scale.py $< $(MODULES)

COVERAGE_BUILD ?= build-coverage
coverage: ## the share of lines in each folder that `make test` runs; needs gcovr
	$(MAKE) BUILD=$(COVERAGE_BUILD) CFLAGS='-Og --coverage' $(COVERAGE_BUILD)/pleat
	find $(COVERAGE_BUILD) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERAGE_BUILD) CFLAGS='-Og --coverage' test
	gcovr --csv $(COVERAGE_BUILD)/lines.csv --exclude tests/ $(COVERAGE_BUILD)/objects
	@awk -F '[/,]' 'NR > 1 { for (i = split($$1 " all", keys, " "); i; i--) { \
	        lines[keys[i]] += $$(NF - 5); run[keys[i]] += $$(NF - 4) } } \
	    END { for (key in lines) printf "%-7s %5.1f%% of %d lines\n", key, \
	        100 * run[key] / lines[key], lines[key] }' $(COVERAGE_BUILD)/lines.csv | sort
