#!/usr/bin/env bats
# Runs each fuzz target on its seeds and on the inputs that once broke it.

load ../support/helpers

targets() {
	awk '/^[a-z]/ { print $1 }' "$ROOT/tests/fuzz/targets.txt"
}

@test "fuzz targets survive their seeds and all that fuzzing has found" {
	[ -d "$BIN/../targets" ] || skip "the targets are not built; \`make replay\` builds them"
	# shellcheck disable=SC2046 # the names have no spaces
	"$ROOT/tests/fuzz/run" replay "$BIN/.." $(targets)
}

@test "a folder of findings that belongs to no fuzz target is refused" {
	mkdir -p fuzz/found/stray
	cp "$ROOT"/tests/fuzz/{run,targets.txt} fuzz/
	run -2 fuzz/run replay .
	has "$output" 'there is no target stray'
}

@test "each format that has fixtures seeds a fuzz target" {
	local folder
	for folder in "$FIXTURES"/*/; do
		grep -E "[ ,]fixtures/$(basename "$folder")(,| |\$)" "$ROOT/tests/fuzz/targets.txt"
	done
}
