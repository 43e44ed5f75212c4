# Builds every tool into $(BUILD)/bin. A folder with a main.c is a tool.

VERSION = 1.0.0
BUILD = build
EXE =
CFLAGS ?= -O2 -g

ALL_CPPFLAGS = -I. -I$(BUILD)/gen -DVERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -Wall -Wextra $(CFLAGS)
ifdef SANITIZE
ALL_CFLAGS += -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
endif
LIBS = -Wl,--as-needed -ljansson -lexpat -liberty -lz -lzstd -lm -pthread

TOOL_DIRS = $(patsubst %/main.c,%,$(wildcard */main.c tools/*/main.c))
TOOLS = $(notdir $(TOOL_DIRS))
LIB_SOURCES = $(filter-out lib/os_windows%,$(wildcard lib/*.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

all: $(TOOLS:%=$(BUILD)/bin/%$(EXE))
ifneq ($(wildcard pep-profile.sh),)
all: $(BUILD)/bin/pep-profile
endif

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libpep.a: $(call objects,$(LIB_SOURCES))
	rm -f $@
	$(AR) rcs $@ $^

define tool
$(BUILD)/bin/$(notdir $1)$(EXE): $(call objects,$(wildcard $1/*.c)) $(BUILD)/libpep.a
	@mkdir -p $$(@D)
	$$(CC) $$(ALL_CFLAGS) $$(LDFLAGS) -o $$@ $$^ $$(LIBS) $$(LDLIBS)
endef
$(foreach dir,$(TOOL_DIRS),$(eval $(call tool,$(dir))))

$(BUILD)/bin/pep-profile: pep-profile.sh
	@mkdir -p $(@D)
	cp $< $@
	chmod +x $@

test: all
	BIN=$(abspath $(BUILD)/bin) tests/run

clean:
	rm -rf $(BUILD)

.PHONY: all test clean
.DELETE_ON_ERROR:

include $(wildcard */build.mk tools/*/build.mk tests/*/build.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
