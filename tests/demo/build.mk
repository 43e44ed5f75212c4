# Not $(CFLAGS): the picture needs inlining, debug information and frame pointers.
$(BUILD)/demo/demo: tests/demo/demo.c
	$(call step,CC) $(CC) -O2 -g -fno-omit-frame-pointer -o $@ $<

demo: all $(BUILD)/demo/demo
	@$(BUILD)/bin/pep-profile -o demo.svg $(BUILD)/demo/demo || { \
		echo 'Recording is not possible here, so demo.svg shows a bundled recording of the same program.' && \
		$(BUILD)/bin/pep-profile -o demo.svg --title 'Flame graph: demo (a bundled recording)' \
			--input tests/demo/recording.folded; }
	@echo 'Open demo.svg in a browser.'

.PHONY: demo
