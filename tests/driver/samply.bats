#!/usr/bin/env bats
# The driver with the real samply.

load ../support/helpers
load ../support/pep-profile
load ../support/pep-profile-live

export profiler=samply

@test "draws a program, with options before and after it" { check draws; }
@test "draws and reports a program that fails or crashes" { check survives; }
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
@test "--pid takes the workers that exist already, unless told not to" { check takes_workers; }
@test "--pid takes several processes, each under its name" { check takes_several; }
@test "another program than the one named stands under its name" { check names_programs; }
@test "threads too short to be sampled are drawn as [unsampled]" { check accounts_for_short_threads; }
@test "graphs keep times, for --from, --to and --thread" { check selects_spans_and_threads; }
@test "works for a user who is not root" { check works_for_another_user; }

@test "is chosen before perf" {
	need_recorder samply
	run -0 pep-profile "$SUBJECT" spin 50
	has "$output" 'from samply, wrote'
	same "$(wc -l <runs)" 1
}

@test "--duration draws at the deadline, and the program runs on" {
	need_recorder samply
	profile -d 0.8 --exit-status "$SUBJECT" -- spin 50 sleep 60000 >messages 2>&1 3>&-
	started+=("$(cat pid)")
	has "$(cat messages)" "subject ($(cat pid)) runs on"
	run ! gone "$(cat pid)"
	has "$(cat out)" 'main;spin'
	has "$(collapse-svg --meta subject.svg)" ' cut=1 '
}

@test "the first sample of a short process counts" {
	need_recorder samply
	# shellcheck disable=SC2016
	run -0 profile --raw kept.json sh -- -c 'for i in 1 2 3 4 5 6 7 8; do "$0" spin 3; done' "$SUBJECT"
	same "$(collapse-samply kept.json | total)" "$(collapse-samply --idle kept.json | total)"
}

@test "refuses what it cannot serve, before the program runs" {
	need_recorder samply
	local options
	for options in --wall '-e page-faults' --heap '--call-graph fp'; do
		# shellcheck disable=SC2086
		run -2 profile $options "$SUBJECT"
		has "$output" 'samply cannot'
	done
	[ ! -e runs ]
}

@test "says when the program mostly waited" {
	need_recorder samply
	run -0 profile "$SUBJECT" spin 20 sleep 1200
	has "$output" 'subject waited for most of the run'
	has "$output" --wall
}

@test "a terminal shows how long it has recorded" {
	need_recorder samply
	need python3
	run -0 env TERM=xterm python3 "$ROOT/tests/support/type_at.py" '' pid \
		pep-profile --profiler samply -d 20 "$SUBJECT" -- spin 20 sleep 1300
	has "$output" '[recording: 1 of 20 s]'
}

@test "--repeat numbers the outputs of each run, and checks them all first" {
	need_recorder samply
	profile -q --repeat 2 --portable kept.profile "$SUBJECT" -- spin 50
	same "$(echo subject.* out* kept*)" 'subject.1.svg subject.2.svg out.1 out.2 kept.1.profile kept.2.profile'
	same "$(wc -l <runs)" 2
	mkdir subject.3.svg
	run -1 profile --repeat 4 "$SUBJECT"
	run -7 profile -q --repeat 2 --exit-status "$SUBJECT" -- spin 50 exit 7
	same "$(wc -l <runs)" 3
	run -2 profile --repeat 2 -o graph "$SUBJECT"
}

@test "--source puts the hot lines in the graph and the profile, only on request" {
	need_recorder samply
	need_symbolizer
	profile -q --portable kept "$SUBJECT" -- spin 100
	run -1 grep -F 'x%20*%20x' kept <(collapse-svg --locations subject.svg)
	run -0 profile --source --portable kept "$SUBJECT" -- spin 100
	has "$output" subject.c
	grep -q '^# source .*12345' kept
	has "$(collapse-svg --locations subject.svg)" 12345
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
	kill -TERM "$(profiler_pid)"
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
