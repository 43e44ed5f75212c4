# Everything that is made goes under $(BUILD), and programs in $(BUILD)/bin.
# A folder with a main.c is a tool; its build.mk, if it has one, is included.
# `make help` lists the targets, and docs/install.md the settings.

VERSION = 1.0.0
BUILD = build
PREFIX = /usr/local
BINDIR = $(PREFIX)/bin
DATADIR = $(PREFIX)/share
MANDIR = $(DATADIR)/man
DOCDIR = $(DATADIR)/doc/pep-profile
BASHDIR = $(DATADIR)/bash-completion/completions
ZSHDIR = $(DATADIR)/zsh/site-functions
CFLAGS ?= -O2 -g
# The system to build for, as uname -s spells it.
SYSTEM := $(shell uname -s)
# Optional libraries, which only serve Linux's files. With NAME=no a small file
# that says what is lacking takes the place of the one that uses the library.
LIBDW = $(if $(filter Linux,$(SYSTEM)),yes,no)
LIBLZMA = $(if $(filter Linux,$(SYSTEM)),yes,no)
# folded-view needs ncursesw 6, which Windows lacks and macOS has only from
# Homebrew. With NCURSES=no that tool is left out.
NCURSES = $(if $(filter Linux,$(SYSTEM)),yes,no)
NCURSES_LIBS = -lncursesw

.DEFAULT_GOAL = all
GOALS = $(filter-out setup,$(MAKECMDGOALS))

# What follows `setup` runs in a second make, which sees the new packages.
ifneq ($(filter setup,$(MAKECMDGOALS)),)

needs.demo = run
needs.install = run
needs.test = run test
needs.test-install = run test deb
needs.lint = lint
needs.format = lint
needs.bench = run test
needs.fuzz = fuzz
needs.deb = deb
needs.windows = cross windows
needs.test-windows = cross windows wine test
needs.macos = cross
needs.arm64 = cross
needs.test-arm64 = cross arm64 test
needs.test-bare = bare
NEEDS = build $(if $(filter no,$(LIBIBERTY)),,iberty) \
	$(if $(filter no,$(LIBDW)),,dw elf deflate) $(if $(filter no,$(LIBLZMA)),,lzma) \
	$(if $(filter no,$(NCURSES)),,ncurses) \
	$(foreach goal,$(or $(GOALS),test),$(needs.$(goal)))

setup:
	@.ci/packages install $(NEEDS)
	@$(if $(GOALS),$(MAKE) --no-print-directory $(GOALS))
$(GOALS): setup
	@:
.PHONY: setup $(GOALS)

else

ifeq ($(SYSTEM),Darwin)
# Homebrew has no libiberty, and its folders are not searched by default.
LIBIBERTY = no
BREW := $(shell brew --prefix 2>/dev/null)
SYSTEM_CPPFLAGS = $(BREW:%=-I%/include)
SYSTEM_LDFLAGS = $(BREW:%=-L%/lib) -Wl,-dead_strip_dylibs
SYSTEM_LIBS = -liconv
CXX_RUNTIME = -lc++
else
SYSTEM_LDFLAGS = -Wl,--as-needed
CXX_RUNTIME = -lstdc++
endif

ifneq ($(filter Windows MINGW% UCRT%,$(SYSTEM)),)
EXE = .exe
OTHER_SYSTEM = lib/os/file.c lib/os/lock.c lib/os/pipe.c lib/os/process.c lib/os/thread.c lib/os/utf16.c
SYSTEM_CPPFLAGS = -D__USE_MINGW_ANSI_STDIO -DXML_STATIC -DPCRE2_STATIC \
	-DUTF8PROC_STATIC
# The demanglers recurse; this is the stack that other systems give.
SYSTEM_LDFLAGS = -static -Wl,--stack,8388608
# gcc would check formats against the old msvcrt, whose printf we do not use.
SYSTEM_CFLAGS = -Wno-format
RESOURCES = $(BUILD)/obj/lib/os/windows_manifest.o
WINDRES = windres
else
OTHER_SYSTEM = lib/os/windows%
SYSTEM_LIBS += -pthread -ldl
endif

ifeq ($(LIBIBERTY),no)
SYSTEM_CPPFLAGS += -DNO_LIBIBERTY
DEMANGLER = $(CXX_RUNTIME)
else
DEMANGLER = -liberty
endif

ifeq ($(LIBDW),no)
LEFT_OUT += lib/object/libdw/% lib/object/cfi/libdw.c
else
LEFT_OUT += lib/object/dwarf/absent.c lib/object/cfi/libdw_absent.c
OPTIONAL_LIBS += -ldw -lelf -ldeflate
endif

ifeq ($(LIBLZMA),no)
LEFT_OUT += lib/object/stripped/xz.c
else
LEFT_OUT += lib/object/stripped/xz_absent.c
OPTIONAL_LIBS += -llzma
endif

ALL_CPPFLAGS = -I. -I$(BUILD)/gen -DVERSION='"$(VERSION)"' $(CPPFLAGS) \
	$(SYSTEM_CPPFLAGS)
ALL_CFLAGS = -std=c11 -Wall -Wextra $(SYSTEM_CFLAGS) $(CFLAGS)
ifdef SANITIZE
ALL_CFLAGS += -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
endif
ALL_LDFLAGS = $(LDFLAGS) $(SYSTEM_LDFLAGS)
LIBS = -ljansson -lexpat -lpcre2-8 -lutf8proc $(DEMANGLER) -lz -lzstd -lm \
	$(OPTIONAL_LIBS) $(SYSTEM_LIBS) $(LDLIBS)

TOOL_DIRS = $(filter-out $(if $(filter no,$(NCURSES)),tools/folded-view), \
	$(patsubst %/main.c,%,$(wildcard */main.c tools/*/main.c)))
TOOLS = $(notdir $(TOOL_DIRS))
PROGRAMS = $(TOOLS:%=%$(EXE)) pep-profile
# The C files of a folder, and of the two levels below it.
sources = $(wildcard $1/*.c $1/*/*.c $1/*/*/*.c)
LIB_SOURCES = $(filter-out $(OTHER_SYSTEM) $(LEFT_OUT),$(call sources,lib))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
quote = '$(subst ','\'',$1)'
# Starts a command: makes its target's folder and, unless V=1, hides it.
step = @mkdir -p $(@D) $(if $(V),&& set -x,&& echo '  $1 $@') &&
compile = $(call step,CC) $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@
link = $(call step,LD) $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@
CHECK_PACKAGES = CC=$(call quote,$(CC)) CFLAGS=$(call quote,$(CFLAGS)) \
	LDFLAGS=$(call quote,$(ALL_LDFLAGS)) .ci/packages check

all: $(BUILD)/settings $(PROGRAMS:%=$(BUILD)/bin/%)

# Objects depend on this record of the settings, so that new settings rebuild
# them. `sudo make install` takes the build as it finds it.
SETTINGS = $(call quote,$(CC) $(CPPFLAGS) $(CFLAGS) $(ALL_LDFLAGS) $(LIBS) \
	$(VERSION) $(SANITIZE))
$(BUILD)/settings: $(if $(filter install,$(GOALS)),,FORCE)
	@mkdir -p $(@D)
	@printf '%s\n' $(SETTINGS) | cmp -s - $@ || { \
		$(CHECK_PACKAGES) build $(if $(filter -liberty,$(LIBS)),iberty) \
			$(if $(filter no,$(NCURSES)),,ncurses) \
			$(OPTIONAL_LIBS:-l%=%) && \
		{ $(CHECK_PACKAGES) run || echo 'Building needs none of them.'; } && \
		printf '%s\n' $(SETTINGS) >$@; }

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	$(compile) $<

# 24 is the type of resource that holds a manifest.
$(BUILD)/obj/lib/os/windows_manifest.o: lib/os/windows.manifest
	$(call step,RC) echo '1 24 "$<"' | $(WINDRES) -o $@

# q, not r: files in different folders may have the same name.
$(BUILD)/libpep.a: $(call objects,$(LIB_SOURCES))
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $^

define tool
$(BUILD)/bin/$(notdir $1)$(EXE): $(call objects,$(call sources,$1)) \
		$(RESOURCES) $(BUILD)/libpep.a
	$$(link) $$^ $$(LIBS)
endef
$(foreach dir,$(TOOL_DIRS),$(eval $(call tool,$(dir))))

# Prints the driver as one file that knows the tools' folder, so that a copy of
# it works anywhere.
DRIVER_PARTS = $(sort $(wildcard lib/driver/*.sh))
driver_for = { sed '/^. BEGIN PARTS/,$$d' pep-profile.sh && cat $(DRIVER_PARTS) && \
	sed '1,/^. END PARTS/d' pep-profile.sh; } | DIR=$(call quote,$(call quote,$1)) \
	awk '/^tools_dir=/ { $$0 = "tools_dir=" ENVIRON["DIR"] } 1'

$(BUILD)/bin/pep-profile: pep-profile.sh $(DRIVER_PARTS)
	$(call step,GEN) $(call driver_for,$(abspath $(@D))) >$@ && chmod +x $@

# Installing

COMPLETIONS = $(BUILD)/completion/pep-profile.bash $(BUILD)/completion/pep-profile.zsh
all: $(COMPLETIONS)
$(BUILD)/completion/%: man/completion/% $(TOOL_DIRS:%=%/main.c)
	$(call step,GEN) sed 's/@TOOLS@/pep-profile $(TOOLS)/' $< >$@

PAGES1 = $(notdir $(wildcard man/*.1))
PAGES5 = $(notdir $(wildcard man/*.5))
PAGES7 = $(notdir $(wildcard man/*.7))
DOCS = LICENSE NOTICE $(wildcard README.md CHANGELOG.md docs/*.md)
# Not every shell expands the tilde in PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
to = $(call quote,$(DESTDIR)$1)
# $(call place,MODE,FOLDER,FILE...) and $(call remove,FOLDER,NAME...)
place = install -d $(call to,$2) && install -m $1 $3 $(call to,$2)
remove = for name in $2; do rm -f $(call to,$1)/$$name || exit; done

install: all
	$(call place,755,$(BINDIR),$(PROGRAMS:%=$(BUILD)/bin/%))
	$(call driver_for,$(BINDIR)) >$(call to,$(BINDIR)/pep-profile)
	$(call place,644,$(MANDIR)/man1,$(PAGES1:%=man/%))
	$(call place,644,$(MANDIR)/man5,$(PAGES5:%=man/%))
	$(call place,644,$(MANDIR)/man7,$(PAGES7:%=man/%))
	$(call place,644,$(DOCDIR),$(DOCS))
	install -d $(call to,$(BASHDIR)) $(call to,$(ZSHDIR))
	install -m 644 $(filter %.zsh,$(COMPLETIONS)) $(call to,$(ZSHDIR)/_pep-profile)
	install -m 644 $(filter %.bash,$(COMPLETIONS)) $(call to,$(BASHDIR)/pep-profile)
	for name in $(TOOLS); do ln -sf pep-profile $(call to,$(BASHDIR))/$$name || exit; done

uninstall:
	$(call remove,$(BINDIR),$(PROGRAMS))
	$(call remove,$(MANDIR)/man1,$(PAGES1))
	$(call remove,$(MANDIR)/man5,$(PAGES5))
	$(call remove,$(MANDIR)/man7,$(PAGES7))
	$(call remove,$(DOCDIR),$(notdir $(DOCS)))
	$(call remove,$(BASHDIR),pep-profile $(TOOLS))
	$(call remove,$(ZSHDIR),_pep-profile)
	rmdir $(call to,$(DOCDIR)) 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=pep-profile-$(VERSION)/ -o $(BUILD)/pep-profile-$(VERSION).tar.gz HEAD

deb: all
	@$(CHECK_PACKAGES) deb
	rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(BUILD)/deb/debian/pep-profile PREFIX=/usr \
		ZSHDIR=/usr/share/zsh/vendor-completions
	.ci/deb/pack $(BUILD)/deb $(VERSION) $(BUILD)

# Checking

# Only the browser tests and two linters use it; without npm they say so.
node_modules: package.json package-lock.json
	@if command -v npm >/dev/null; then npm ci --no-audit --no-fund && touch $@; fi

BIN_DIR = $(call quote,$(abspath $(BUILD)/bin))
test: all node_modules
	@BIN=$(BIN_DIR) tests/run $(TESTS)

test-install: all
	@BIN=$(BIN_DIR) tests/run tests/install/*.bats

test-bare:
	tests/install/bare $(BUILD)/bare

lint: all node_modules
	@.ci/lint check $(call quote,$(ALL_CPPFLAGS) -std=c11) $(FILES)

format:
	@.ci/lint format '' $(FILES)

clean:
	rm -rf $(BUILD)

help:
	@sed -n 's/^| `\(make [^`]*\)` | \(.*\) |$$/\1|\2/p' docs/install.md docs/platforms.md | \
		awk -F'|' '{ printf "%-20s%s\n", $$1, $$2 }'

.PHONY: all install uninstall dist deb test test-install test-bare lint format \
	clean help FORCE
.DELETE_ON_ERROR:
.SUFFIXES:

include $(wildcard */build.mk tools/*/build.mk tests/*/build.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

endif
