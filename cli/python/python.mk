# The Python package, as a folder for PYTHONPATH. setup.py makes a wheel of the same extension.

PYTHON ?= /usr/bin/python3
PYTHON_INCLUDES = -isystem $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
PYTHON_PACKAGE := $(BUILD)/python/pleat

EXTENSION_OBJECTS := $(call objects_of,$(call sources_in,cli/python))
$(EXTENSION_OBJECTS): TUNING += $(PYTHON_INCLUDES)

# The parts of the command that it shares. It calls nothing in them that prints or exits.
SHARED_SOURCES := $(addprefix cli/support/,clock.c diagnostics.c writer.c) $(addprefix cli/report/, \
    accesses.c analyze.c annotated.c causes.c facts_json.c page.c page_frame.c picture.c shapes.c)

$(PYTHON_PACKAGE)/_core.abi3.so: $(EXTENSION_OBJECTS) $(call objects_of,$(SHARED_SOURCES)) \
    $(BUILD)/libpleat.a
	mkdir -p $(@D)
	$(call link,-shared -Xlinker --exclude-libs=ALL)

$(PYTHON_PACKAGE)/%.py: cli/python/pleat/%.py
	install -D -m 644 $< $@

.PHONY: python
python: $(PYTHON_PACKAGE)/_core.abi3.so ## the Python package, in build/python
python: $(patsubst cli/python/pleat/%,$(PYTHON_PACKAGE)/%,$(wildcard cli/python/pleat/*.py))
