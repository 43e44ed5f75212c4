# Builds the filters for other systems, each into $(BUILD)/NAME/bin, and runs
# their tests where an emulator can. docs/platforms.md tells the results.

CROSS_SOURCES = $(BUILD)/sources
MINGW = x86_64-w64-mingw32

cross.windows = SYSTEM=Windows CC=$(MINGW)-gcc AR=$(MINGW)-ar WINDRES=$(MINGW)-windres
cross.arm64 = SYSTEM=Linux LIBDW=no LIBLZMA=no NCURSES=no CC='zig cc -target aarch64-linux-musl' AR='zig ar'
cross.macos-arm64 = SYSTEM=Darwin CC='zig cc -target aarch64-macos' AR='zig ar'
cross.macos-x86_64 = SYSTEM=Darwin CC='zig cc -target x86_64-macos' AR='zig ar'

$(CROSS_SOURCES)/unpacked:
	@.ci/packages check cross
	tests/cross/sources $(@D)
	touch $@

windows: need-mingw
arm64 macos-arm64 macos-x86_64: need-zig
macos: macos-arm64 macos-x86_64

need-mingw:
	@.ci/packages check windows
need-zig:
	@command -v zig >/dev/null || { echo 'zig is missing; conda-forge has it.' && exit 1; }

windows arm64 macos-arm64 macos-x86_64: $(CROSS_SOURCES)/unpacked
	@$(MAKE) -s -f tests/cross/libraries.mk $(cross.$@) SOURCES=$(CROSS_SOURCES) TO=$(BUILD)/$@/libraries
	@$(MAKE) --no-print-directory $(cross.$@) BUILD=$(BUILD)/$@ CFLAGS='-O2 -Werror' \
		CPPFLAGS='-isystem $(BUILD)/$@/libraries/include' LDFLAGS=-L$(BUILD)/$@/libraries/lib

test-windows: windows all
	@.ci/packages check wine
	@tests/cross/run wine $(BUILD)/windows $(BUILD)/bin

test-arm64: arm64 all
	@.ci/packages check arm64
	@tests/cross/run qemu-aarch64 $(BUILD)/arm64 $(BUILD)/bin

.PHONY: windows arm64 macos macos-arm64 macos-x86_64 need-mingw need-zig \
	test-windows test-arm64
