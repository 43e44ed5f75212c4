#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets $stderr; $last is per test.

load ../support/helpers

perf_text() {
	printf 'app 7 %s.000000: 1000 cycles:\n\t            1100 %s+0x4 (/nowhere/app)\n\n' 1 _Z4loadv 3 save
}

sample_report() {
	printf '%s\n' 'Analysis of sampling app (pid 7) every 1 millisecond' 'Call graph:' \
		'    9 Thread_1' '    + 5 save  (in app) + 4  [0x1000]' \
		'    + 4 kevent  (in libc.dylib) + 4  [0x2000]' '' 'Total number in stack:'
}

# each_fixture FUNCTION: calls it with a format and a file of that format.
each_fixture() {
	local file format
	for file in "$FIXTURES"/*/*; do
		case $file in *.syms.json | *.md) continue ;; esac
		format=${file%/*}
		"$1" "${format##*/}" "$file" || { echo "with $file" && return 1; }
	done
}

# is FORMAT: the format of standard input. The rest is read away, or else the
# pipe's writer would fail.
is() {
	same "$(collapse-guess --print)" "$1" && cat >/dev/null
}

@test "--print names the format of every fixture, also gzipped from a pipe" {
	named() {
		same "$(collapse-guess --print "$2")" "$1" && gzip -dcf "$2" | gzip -1 | is "$1"
	}
	each_fixture named
}

@test "writes what each format's own tool writes" {
	alike() {
		local tool=collapse-${1%-data}
		[ "$1" != folded ] || tool=folded-filter
		[ "$1" != "${last-}" ] || return 0
		last=$1
		collapse-guess -q "$2" >guessed && "$tool" -q "$2" | cmp - guessed
	}
	each_fixture alike
}

@test "sees through blank lines, a pasted prompt, CRLF and UTF-16" {
	pasted() {
		[ "$1" != "${last-}" ] || return 0
		case $1 in perf-data | pprof | jfr) return ;; esac
		last=$1
		gzip -dcf "$2" | sed $'1s/^\xef\xbb\xbf//' >plain
		{ printf '\n$ run --seconds 10\n\n' && sed 's/$/\r/' plain; } >saved
		is "$1" <saved || return
		iconv -c -f UTF-8 -t UTF-16 saved >wide || true
		is "$1" <wide
	}
	each_fixture pasted
}

@test "tells formats by their lines when the header is missing" {
	printf '\t            1100 work+0x4 (/srv/app)\n\n' | is perf
	printf '     55849cf9d2d1 work+0x41 (/srv/app)\n' | is perf
	printf 'app 42\n\t            1100 work (/srv/app)\n\n' | is perf
	printf 'app 7 [001] 12.000001: irq:softirq_entry: vec 3\n' | is perf
	# shellcheck disable=SC2016
	printf '\n  libc.so.1`write+0x15\n  app`main+0x2a\n   12\n' | is dtrace
	printf '@cpu[app,\n    read+18\n]: 7\n' | is bpftrace
	printf 'goroutine profile: total 1\n1 @ 0x401000\n' | is pprof
	printf '@[app]: 7\n' | is bpftrace
	printf '"main" #1 prio=5 tid=0x1\n   java.lang.Thread.State: RUNNABLE\n\tat A.f(A.java:5)\n' | is jstack
}

@test "a long table above the stacks is not taken for folded stacks" {
	{ printf '@in: 1\n@out: 2\n' && printf '@by[%s]: 3\n' {1..300} && printf '@[\n    f+1\n]: 3\n'; } | is bpftrace
	# shellcheck disable=SC2016
	{ printf '  app%-47s                3\n' {1..300} && printf '\n%21s\n%17s\n' 'a`f+0x1' 3; } >rows
	is dtrace <rows
	same "$(collapse-guess -q rows | total)" 3
	printf '    main;    f 3\n    main 4\n' | is folded
}

@test "tells a table whatever stands between its fields" {
	local mark
	for mark in ',' ';' $'\t' '|'; do
		is vsprof <<<"Level${mark}Function Name${mark}Exclusive Samples"
		is vtune <<<"Function Stack${mark}CPU Time: Self"
	done
}

@test "tells JSON formats whatever the order of their keys" {
	is speedscope <<<'{"name":"x","shared":{"frames":[]}}'
	is trace <<<'{"metadata":{"source":"DevTools"},"traceEvents":[]}'
	is trace <<<'[ {"args":{},"ph":"M"}]'
	is samply <<<'{ "shared": { "stringArray": [] } }'
	is cpuprofile <<<'{"startTime":1,"note":"\"libs\":","nodes":[{"callFrame":{}}]}'
}

@test "folded stacks may hold any names" {
	local stack
	# shellcheck disable=SC2016
	for stack in '{"libs":1}' '((f g))' '<svg>' '%PDF-1' PERFILE2 'Call graph:' 'heap profile: 1' \
		'  libc`f' '@[a' '##kernel;#f' 'Full thread dump' 'abc f (/lib)' ''; do
		printf '%s 5\n' "$stack" >stacks
		is folded <stacks
		same "$(folded-filter stacks | total)" 5
	done
	for stack in '@[a]:' 'app 7 12.000001: cycles:'; do
		same "$(printf '%s 5\n' "$stack" | folded-filter | total)" 5
	done
}

@test "folded stacks may begin with a very long line" {
	local start
	for start in '{"libs":1}' '((f g' '%PDF-1' '<module>'; do
		{ printf '%s' "$start" && printf '%0300000d' 0 && echo ';f 5'; } >stacks
		same "$(folded-filter stacks | total)" 5
	done
	is folded <stacks
}

@test "an unknown format gets the list of those known" {
	run -1 --separate-stderr collapse-guess <<<'Dear diary'
	empty "$output"
	has "$stderr" 'unknown format; those known are folded, svg, perf, perf-data, samply'
	run -1 collapse-guess --print <<<'{"some":"json"}'
	run -1 collapse-guess </dev/null
	has "$output" empty
	run -1 collapse-guess missing
}

@test "says what a well-known other file is" {
	run -1 collapse-guess "$BIN/collapse-guess"
	has "$output" 'program or library'
	printf 'PK\3\4\0\0' >file
	run -1 collapse-guess file
	has "$output" 'zip archive; unpack it first'
	run -1 collapse-guess <<<'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>'
	has "$output" 'an SVG from another tool'
	run -1 flamegraph <<<'{"string_table":[],"data":[]}'
	has "$output" 'symbol file of a samply profile'
}

@test "other tools name the one that reads input of the wrong kind" {
	perf_text >perf.txt
	run -1 flamegraph perf.txt
	has "$output" 'perf script text; read it with collapse-perf'
	run -1 collapse-perf <<<'main;f 5'
	has "$output" 'folded stacks already'
}

@test "gives the exact stacks of a flame graph back" {
	printf '%s\n' 'main;<a&b>_[k] 1' 'main;wide 1000000' >stacks
	flamegraph stacks | collapse-guess | cmp - stacks
}

@test "reads a long pipe, and a named one" {
	perf_text >two
	for _ in {1..12}; do cat two two >four && mv four two; done
	same "$(gzip <two | collapse-guess --weight samples | total)" 8192
	same "$(collapse-guess --weight samples <(cat two) | total)" 8192
}

@test "passes the common options on" {
	perf_text >perf.txt
	sample_report >report
	local options
	for options in '--weight samples' --meta --locations '--locations --no-locations' --no-threads \
		--no-demangle '--from 1' '--to 1' --time-order '-n 1' --verbose; do
		# shellcheck disable=SC2086
		collapse-guess $options perf.txt >guessed 2>&1
		# shellcheck disable=SC2086
		collapse-perf $options perf.txt >direct 2>&1
		same "$(cat guessed)" "$(cat direct)"
	done
	same "$(collapse-guess --idle -n 2 report | total)" 9
	run -0 --separate-stderr collapse-guess -q report
	empty "$stderr"
	run -2 collapse-guess --weight joules perf.txt
	run -1 collapse-guess --from 1 <<<'main 5'
	has "$output" --times
}

@test "adds files of mixed formats" {
	perf_text >perf.txt
	sample_report >report
	run -0 collapse-guess -q --weight samples --no-threads perf.txt report - <<<'save 10'
	# shellcheck disable=SC2016
	same "$output" $'app`save 5\nload 1\nsave 11'
	run -0 collapse-guess -q --weight samples --locations perf.txt report
	has "$output" '# module '
	same "$(total <<<"$output")" 7
	same "$(collapse-guess --print perf.txt report)" $'perf\nsample'
}

@test "refuses to add different units" {
	perf_text >perf.txt
	sample_report >report
	run -1 --separate-stderr collapse-guess -q perf.txt report
	empty "$output"
	has "$stderr" 'report'
	has "$stderr" 'different units'
}

@test "refuses to add different types of one unit, also from a pipe" {
	run -1 collapse-guess "$FIXTURES/pprof/go-heap.pb.gz" - <"$FIXTURES/pprof/go-allocs.pb.gz"
	has "$output" 'counts alloc_space, but earlier stacks count inuse_space'
}

@test "writes nothing when one of several files is bad" {
	perf_text >perf.txt
	echo '{"meta":{"interval":1' >cut.json
	run -1 --separate-stderr collapse-guess perf.txt cut.json
	empty "$output"
	has "$stderr" cut.json
}

@test "runs the tools beside it, not PATH's" {
	mkdir alone
	cp "$BIN/collapse-guess" alone/
	perf_text >perf.txt
	run -1 alone/collapse-guess perf.txt
	has "$output" 'collapse-perf is not installed beside'
}

@test "--weight after keeps the later counts of differential stacks" {
	printf 'main;gone 1 0\nmain;save 2 7\n' >pairs
	same "$(collapse-guess --weight after pairs)" 'main;save 7'
	same "$(collapse-guess --weight after <<<'main 3')" 'main 3'
}
