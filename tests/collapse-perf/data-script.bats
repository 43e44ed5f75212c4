#!/usr/bin/env bats
# Recordings that only perf can read go through perf script.

load ../support/helpers
load ../support/perf-data

# The idle BPF event is what makes it one for perf.
record_dwarf() {
	[ -e perf.data ] || build app -fomit-frame-pointer
	record --call-graph dwarf,2048 -e bpf-output "$@" ./app spin
}

@test "dwarf-stacks-come-through-perf" {
	record_dwarf
	collapse-perf perf.data >located
	has "$(cat located)" ";middle@"
	symbolize located >folded
	has_stack 'app;_start;.*;main;middle;leaf'
	same "$(total <folded)" "$(perf_total perf.data)"
	collapse-perf --no-locations --pid perf.data >folded
	has_stack 'app-[0-9]+;_start;.*;main;middle;leaf'
}

@test "dwarf-stacks-from-a-pipe-or-gzip-leave-no-file-behind" {
	mkdir scratch
	record_dwarf
	record_dwarf -o - >piped.data
	for file in perf.data piped.data; do
		gzip <"$file" | TMPDIR=$PWD/scratch collapse-perf --no-locations >folded
		has_stack 'app;_start;.*;main;middle;leaf'
		same "$(total <folded)" "$(perf_total "$file")"
	done
	empty "$(ls -A scratch)"
	TMPDIR=$PWD/absent run -1 collapse-perf <perf.data
	has "$output" "set TMPDIR"
}

@test "dwarf-stacks-of-a-tracepoint" {
	perf record -q --no-bpf-event -e sched:sched_process_fork -e bpf-output --call-graph dwarf ./app fork ||
		skip "tracepoints may not be recorded here"
	collapse-perf --no-locations --pid perf.data >folded
	has_stack 'app-[0-9]+;.*;main;run_child;.*'
}

@test "a-name-that-starts-with-a-dash" {
	record_dwarf
	mv perf.data ./--help
	collapse-perf --no-locations -- --help >folded
	has_stack 'app;.*;leaf'
}

@test "without-perf-the-error-says-that-it-is-needed" {
	record_dwarf
	run -1 env PATH="$BIN" collapse-perf perf.data
	has "$output" "perf is needed"
	has "$output" "the output of a BPF program"
}

@test "frame-pointer-stacks-need-neither-perf-nor-llvm" {
	record ./app spin
	env PATH="$BIN" collapse-perf perf.data | env PATH="$BIN" symbolize --symbolizer none >folded
	has_stack 'app;.*;main;middle;leaf'
}

# On one core, the program's mappings are sure to come before the cut.
@test "dwarf-stacks-from-before-a-cut" {
	stay_on_one_core
	record_dwarf
	record_dwarf -o - >piped.data
	for file in perf.data piped.data; do
		head -c $(($(wc -c <"$file") * 2 / 3)) "$file" | collapse-perf --no-locations >folded 2>errors
		has "$(cat errors)" "truncated at offset"
		has_stack 'app;_start;.*;main;middle;leaf'
	done
}

@test "a-perf-that-fails-or-cannot-unwind-is-an-error" {
	record_dwarf
	perf script --no-inline >text
	mkdir bin
	printf '#!/bin/sh\ncat text; exit 3\n' >bin/perf
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH run -1 collapse-perf perf.data
	has "$output" "ended with status 3"
	printf '#!/bin/sh\ngrep -v " (/" text\n' >bin/perf
	PATH=$PWD/bin:$PATH run -1 collapse-perf perf.data
	has "$output" "perf script found no frames"
}

@test "a-recording-that-is-a-folder" {
	record --threads ./app spin || skip "this perf has no --threads"
	collapse-perf --no-locations perf.data/data >folded
	has_stack 'app;.*;main;middle;leaf'
	same "$(total <folded)" "$(perf_total perf.data)"
}

@test "kernel-only-chains-get-a-warning" {
	record --kernel-callchains ./app spin
	run -0 collapse-perf perf.data
	has "$output" "no callers in user code"
}

@test "compressed-dwarf-stacks-from-before-a-cut" {
	stay_on_one_core
	record_dwarf -z -m 8
	head -c "$(od -An -tu8 -j40 -N16 perf.data | awk '{ print $1 + $2 - 20 }')" perf.data >cut.data
	collapse-perf --no-locations cut.data >folded 2>errors
	has "$(cat errors)" "truncated at offset"
	has_stack 'app;_start;.*;main;middle;leaf'
}
