#!/usr/bin/env bats
# The faults that users have reported against other tools; see case.py.

load ../support/helpers

run_cases() {
	local case
	need python3
	for case in "$ROOT/tests/cases/$1"-*; do
		"$ROOT/tests/support/case.py" "$case"
	done
}

@test "collapse-perf gets every perf case right" {
	run_cases perf
}

@test "collapse-sample gets every sample case right" {
	run_cases sample
}

@test "flamegraph gets every folded case right" {
	run_cases folded
}
