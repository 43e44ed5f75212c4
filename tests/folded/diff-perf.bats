#!/usr/bin/env bats
# The noise model against real runs under perf.

load ../support/helpers

setup() {
	enter_scratch
	need cc
	need_perf
	cc -O2 -g -fno-omit-frame-pointer "$ROOT/tests/programs/inline.c" -o inline
}

# record BEFORE AFTER: the two programs share one core, so that whatever else
# slows the machine slows both. Interrupts on behalf of others are left out.
record() {
	local jobs=() side=before program
	stay_on_one_core
	for program; do
		perf record -q -N --no-bpf-event -e cpu-clock:u -F 999 -g -o "$side.data" "./$program" 8 >/dev/null &
		jobs+=($!)
		side=after
	done
	wait "${jobs[0]}"
	wait "${jobs[1]}"
	for side in before after; do
		perf script -i "$side.data" >"$side.txt"
		collapse-perf --meta "$side.txt" >"$side.meta"
		collapse-perf "$side.txt" >"$side.plain"
	done
}

changed() {
	folded-diff -q --report --format tsv "$@" | awk -F '\t' '$5 == "true" { print $6 }'
}

@test "the fast build differs in long_function alone" {
	cc -O2 -g -fno-omit-frame-pointer -DFAST "$ROOT/tests/programs/inline.c" -o inline-fast
	record inline inline-fast
	for kind in meta plain; do
		same "$(changed "before.$kind" "after.$kind")" long_function
		run -0 folded-diff --report --fail-above 5 "before.$kind" "after.$kind"
		run -3 folded-diff --report --fail-above 5 "after.$kind" "before.$kind"
		has "$output" 'long_function grew'
	done
}

@test "two runs of one binary pass the gate" {
	record inline inline
	for kind in meta plain; do
		run -0 folded-diff --report --fail-above 5 "before.$kind" "after.$kind"
		run -0 folded-diff --report --fail-above 5 "after.$kind" "before.$kind"
	done
}
