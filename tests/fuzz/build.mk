# Each line of targets.txt gives a program, $(BUILD)/targets/NAME. With FUZZER=1
# libFuzzer drives it; otherwise replay.c does.
#
# make fuzz [TARGETS='NAME...'] [FUZZ_SECONDS=300]

FUZZ_SECONDS = 300
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_ROWS := $(shell awk '/^[a-z]/ { print $$1 ":" $$2 }' tests/fuzz/targets.txt)
FUZZ_ENGINE = $(if $(FUZZER),,tests/fuzz/replay.c)

$(BUILD)/obj/%/renamed-main.o: %/main.c $(BUILD)/obj/%/main.o
	$(compile) -Dmain=tool_main $<

# $1 is the target's name, and $2 its tool's folder.
define fuzz_target
FUZZ_NAMES += $1
$(BUILD)/targets/$1: $(call objects,tests/fuzz/no_children.c $(FUZZ_ENGINE) \
		$(or $(wildcard tests/fuzz/$1.c),tests/fuzz/tool.c $2/renamed-main.c) \
		$(filter-out %/main.c lib/%,$(call sources,$2))) $(BUILD)/libpep.a
	$$(link) $(if $(FUZZER),-fsanitize=fuzzer) $$^ $$(LIBS)
endef
fuzz_row = $(foreach dir,$(filter $(word 2,$1) tools/$(word 2,$1),lib $(TOOL_DIRS)), \
	$(eval $(call fuzz_target,$(word 1,$1),$(dir))))
$(foreach row,$(FUZZ_ROWS),$(call fuzz_row,$(subst :, ,$(row))))

replay: $(FUZZ_NAMES:%=$(BUILD)/targets/%)
test: replay

fuzz:
	$(if $(filter-out $(FUZZ_NAMES),$(TARGETS)),$(error The fuzz targets are: $(FUZZ_NAMES)))
	@$(CHECK_PACKAGES) fuzz
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) FUZZER=1 SANITIZE=1 CC=clang \
		CFLAGS='-g -fsanitize=fuzzer-no-link' \
		$(addprefix $(FUZZ_BUILD)/targets/,$(or $(TARGETS),$(FUZZ_NAMES)))
	@tests/fuzz/run fuzz $(FUZZ_BUILD) $(FUZZ_SECONDS) $(or $(TARGETS),$(FUZZ_NAMES))

.PHONY: replay fuzz
