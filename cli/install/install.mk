# The libraries, the manual page and the completions; installing them; the source archive.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/.*PLEAT_VERSION "\(.*\)"/\1/p' interp/pleat.h)
# Until 1.0, a minor version may change the layout of a structure.
SONAME := libpleat.so.$(basename $(VERSION))
LIBRARY_LDLIBS := -lmpfr -lgmp -lm -pthread

.PHONY: install uninstall dist test-exports test-examples test-manual test-install
all: $(BUILD)/libpleat.so

# The internals have short names, such as `fail`. Linked into one object, they can be made local,
# so that they clash with nothing in a user's program even when it is linked statically.
$(BUILD)/libpleat.o: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib $^ -o $@.whole
	$(OBJCOPY) --wildcard --keep-global-symbol='pleat_*' $@.whole $@
	@rm $@.whole

$(BUILD)/libpleat.a: $(BUILD)/libpleat.o
	@rm -f $@
	$(AR) rcs $@ $<

$(BUILD)/libpleat.so: $(BUILD)/libpleat.o
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SONAME) -Wl,-Bsymbolic $< $(LIBRARY_LDLIBS) \
	    -o $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# Each is made from the command's own help, by the script of the same name.
MANUALS := $(addprefix $(BUILD)/manual/,man bash zsh fish)

$(BUILD)/manual/help: $(BUILD)/pleat
	@mkdir -p $(@D)
	$< --help > $@.part
	for command in $$(sed -n '/^Commands:/,/^$$/s/^  \([a-z]*\).*/\1/p' $@.part); do \
	    $< $$command --help || exit; done >> $@.part
	mv $@.part $@

$(MANUALS): $(BUILD)/manual/%: cli/install/help.awk cli/install/%.awk $(BUILD)/manual/help
	awk -v version=$(VERSION) -f $< -f cli/install/$*.awk $(BUILD)/manual/help > $@.part
	mv $@.part $@

# Applies a function of (mode, source, destination) to each file that is installed.
define each_installed
$(call $(1),755,$(BUILD)/pleat,$(BINDIR)/pleat)
$(call $(1),644,interp/pleat.h,$(INCLUDEDIR)/pleat.h)
$(call $(1),644,$(BUILD)/libpleat.a,$(LIBDIR)/libpleat.a)
$(call $(1),644,$(BUILD)/$(SONAME),$(LIBDIR)/$(SONAME))
$(call $(1),644,$(BUILD)/manual/man,$(DATADIR)/man/man1/pleat.1)
$(call $(1),644,$(BUILD)/manual/bash,$(DATADIR)/bash-completion/completions/pleat)
$(call $(1),644,$(BUILD)/manual/zsh,$(DATADIR)/zsh/site-functions/_pleat)
$(call $(1),644,$(BUILD)/manual/fish,$(DATADIR)/fish/vendor_completions.d/pleat.fish)
$(call $(1),644,$(BUILD)/pleat.pc,$(LIBDIR)/pkgconfig/pleat.pc)
endef
install_file = install -D -m $(1) $(2) "$(DESTDIR)$(3)"
remove_file = rm -f "$(DESTDIR)$(3)"

# The loader does not search a prefix of the user's own, so programs are told where the library is.
RUN_PATH = -Wl,-rpath,$${libdir}

install: all $(MANUALS) ## under PREFIX, /usr/local by default, and any DESTDIR
	@rm -f $(BUILD)/pleat.pc
	sed -e 's|@VERSION@|$(VERSION)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	    -e 's|@RUN_PATH@|$(if $(filter /usr,$(PREFIX)),,$(RUN_PATH))|; s|@LIBS@|$(LIBRARY_LDLIBS)|' \
	    -e '/^[a-z]*dir=/s/ /\\ /g' cli/install/pleat.pc.in > $(BUILD)/pleat.pc
	$(call each_installed,install_file)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libpleat.so"

uninstall: ## remove what install put there
	$(call each_installed,remove_file)
	rm -f "$(DESTDIR)$(LIBDIR)/libpleat.so"

dist: ## an archive of what is committed, which builds without git
	@mkdir -p $(BUILD)
	git archive --prefix=pleat-$(VERSION)/ -o $(BUILD)/pleat-$(VERSION).tar.gz HEAD

test: test-exports test-examples test-manual

test-exports: $(BUILD)/libpleat.a $(BUILD)/libpleat.so
	tests/install/exports.sh $(BUILD)

test-examples: $(BUILD)/libpleat.so ## the C examples of the manual, as C and as C++
	CC='$(CC)' CXX='$(CXX)' tests/install/examples.sh $(BUILD)/examples $(CFLAGS) -Iinterp \
	    -L$(BUILD) -lpleat -Wl,-rpath,$(abspath $(BUILD))

test-manual: $(MANUALS)
	tests/install/manual.sh $(BUILD)/manual

# Two whole builds, so it is no part of `make test`.
test-install: dist ## install from the archive and from a clone, and use each; needs git and valgrind
	CC='$(CC)' CXX='$(CXX)' tests/install/fresh.sh $(BUILD)/pleat-$(VERSION).tar.gz
