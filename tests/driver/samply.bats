#!/usr/bin/env bats
# The driver with the real samply.

load ../support/helpers
load ../support/pep-profile
load ../support/pep-profile-live

export profiler=samply

@test "draws a program, with options before and after it" { check draws; }
@test "draws a program that fails or crashes" { check survives; }
@test "the program keeps its input, also a terminal" { check shares_streams; }
@test "--threads names each thread" { check names_threads; }
@test "Ctrl-C at a terminal still gives a graph" { check stops_on_ctrl_c; }
@test "so does SIGINT to the driver alone" { check stops_on_sigint; }
@test "Ctrl-C also ends a program that ignores it" { check ends_a_deaf_program; }
@test "SIGTERM leaves nothing running" { check cleans_up_on_sigterm; }
@test "--pid attaches for the duration, and the process lives on" { check attaches; }
@test "--pid draws a process that ends early" { check outlives_its_target; }
@test "with no samples, gives the likely cause" { check explains_no_samples; }
@test "--portable draws the same with the binary gone or rebuilt" { check travels; }

@test "is chosen before perf" {
	need_recorder samply
	run -0 pep-profile "$SUBJECT" spin 50
	has "$output" 'from samply, wrote'
	same "$(wc -l <runs)" 1
}

@test "--duration draws only the start, and says that it waits for the program" {
	need_recorder samply
	run -0 profile -d 0.8 "$SUBJECT" spin 50 sleep 1200 thread 200 echo end
	has "$output" 'waiting for subject to end'
	has "$output" '[end]'
	has "$(cat out)" 'main;spin'
	lacks "$(cat out)" helper
}

@test "--raw keeps the profile with its symbols beside it, gzipped if so named" {
	need_recorder samply
	cp "$SUBJECT" app
	profile -q --raw kept.json app spin 100
	same "$(head -c 8 kept.json)" '{"meta":'
	profile -q --raw kept.json.gz app spin 100
	gzip -t kept.json.gz
	[ -s kept.syms.json ]
	[ -s kept.json.syms.json ]
	pep-profile -q -i kept.json.gz --folded again
	cmp out again
	rm app
	pep-profile -q -i kept.json --folded again
	has "$(cat again)" 'main;spin '
}

@test "does not give stripped code the name of the symbol before it" {
	need_recorder samply
	compile stripped subject.c -s -Wl,--export-dynamic-symbol={_start,cpu_ms,main}
	run -0 profile "$BATS_FILE_TMPDIR/stripped" spin 150
	has "$output" 'without names, chiefly in stripped'
}

@test "the program is not orphaned when samply is killed" {
	need_recorder samply
	need python3
	start pep-profile --profiler samply "$SUBJECT" spin 60000
	await_subject
	eventually driver_waits
	kill -TERM "$(parent "$(cat pid)")"
	finish
	same "$status" 1
	has "$(cat messages)" 'samply recorded nothing'
	gone "$(cat pid)"
}

@test "agrees with perf on a program's inlined frames and their shares" {
	need_recorder samply
	need_recorder perf
	need_symbolizer
	local recorder
	for recorder in samply perf; do
		pep-profile -q --profiler "$recorder" --folded "$recorder" "$SUBJECT" spin 700
		between 65 "$(share 'main;spin;heavy[; ]' "$recorder")" 83
		between 17 "$(share 'main;spin;light[; ]' "$recorder")" 33
		has "$(collapse-svg subject.svg)" 'main;spin;heavy_[i] '
	done
}
