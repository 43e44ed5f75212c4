#!/usr/bin/env bats
# A file that is not the recorded one must never lend its names.

load ../support/helpers
load ../support/perf-data

rebuild() {
	build "${1-app}" -DLEAF=impostor
}

# unnamed [FILE]: the frames of ./app have no names, and one warning says so.
unnamed() {
	{ collapse-perf "$@" | symbolize >folded; } 2>errors
	lacks "$(cat folded)" impostor
	has_stack 'app;.*;\[app\];\[app\];\[app\]'
	same "$(grep -c "$PWD/app" errors)" 1
}

@test "perfs-copy-names-a-rebuilt-program" {
	record ./app spin
	rebuild
	collapse-perf --no-locations perf.data >folded
	has_stack 'app;.*;main;middle;leaf'
}

@test "a-rebuilt-program-with-no-copy" {
	record -N ./app spin
	rebuild
	unnamed perf.data
	run -0 collapse-perf --no-locations perf.data
	has "$output" "$PWD/app: changed since"
}

@test "a-rebuilt-program-with-its-id-in-the-mapping" {
	record -N --buildid-mmap ./app spin || skip "the kernel gives no build ids"
	agrees perf.data
	rebuild
	unnamed perf.data
}

@test "a-rebuilt-program-when-compressed" {
	record -z ./app spin
	rebuild
	unnamed perf.data
}

@test "a-rebuilt-program-in-the-pipe-form" {
	record -o - ./app spin >piped.data
	rebuild new
	mv new app
	unnamed piped.data
	gzip <piped.data | unnamed
}

@test "a-program-overwritten-in-place" {
	record -z ./app spin
	rebuild new
	cat new >app
	unnamed perf.data
	unnamed <perf.data
}

@test "a-deleted-program" {
	record -z ./app spin
	rm app
	unnamed perf.data
}

@test "a-program-that-is-now-a-fifo-or-junk" {
	record -N ./app spin
	head -c 700 app >part
	rm app
	mkfifo app
	unnamed perf.data
	mv part app
	collapse-perf perf.data | symbolize >folded
	has_stack 'app;.*;\[app\];\[app\];\[app\]'
}

@test "a-program-rebuilt-after-collapsing" {
	for id in sha1 none; do
		build app "-Wl,--build-id=$id"
		record -z ./app spin
		collapse-perf perf.data >located
		build app "-Wl,--build-id=$id" -DLEAF=impostor -DROUNDS=5
		symbolize located >folded
		lacks "$(cat folded)" impostor
		has_stack 'app;.*;main;middle;leaf'
	done
}

@test "a-program-replaced-between-two-runs-in-one-recording" {
	rebuild new
	record sh -c './app spin; mv new app; ./app fork'
	collapse-perf perf.data | symbolize >folded
	lacks "$(cat folded)" impostor
	has_stack 'app;.*;\[app\];\[app\];\[app\]'
	has_stack 'app;.*;main;run_child;in_child'
}

@test "a-program-replaced-before-the-recording-ended" {
	rebuild new
	record sh -c './app spin; cp new next; mv next app; sleep 0.02'
	unnamed perf.data
}

@test "a-rebuilt-program-whose-stacks-perf-unwinds" {
	record --call-graph dwarf,2048 -e bpf-output -N ./app spin
	record --call-graph dwarf,2048 -e bpf-output -o - ./app spin >piped.data
	rebuild
	collapse-perf perf.data | symbolize >folded
	lacks "$(cat folded)" impostor
	has_stack 'app;(.*;)?\[app\]'
	for option in --locations --no-locations; do
		collapse-perf "$option" piped.data >folded 2>errors
		lacks "$(cat folded)" impostor
		has_stack 'app;.*;\[app\];\[app\];\[app\]'
		has "$(cat errors)" "$PWD/app has changed"
	done
}

@test "a-copy-of-the-same-program-still-names-frames" {
	record -N ./app spin
	cp app copy
	mv copy app
	collapse-perf --no-locations perf.data >folded
	has_stack 'app;.*;main;middle;leaf'
}

@test "a-dwarf-recording-leaves-the-names-of-earlier-inputs-alone" {
	record -o first.data ./app spin
	rm app
	rebuild
	record --call-graph dwarf,2048 -o second.data ./app spin
	collapse-perf first.data second.data | symbolize >folded
	has_stack 'app;.*;main;middle;leaf'
	has_stack 'app;_start;.*;main;middle;impostor'
	same "$(total <folded)" "$(($(perf_total first.data) + $(perf_total second.data)))"
}

# perf then lists the id of the wrong file, as it does for a program that ran in
# a container and has ended.
@test "a-program-whose-path-leads-to-an-older-file" {
	rebuild old
	touch -d '1 hour ago' old
	record sh -c './app spin; mv old app'
	unnamed perf.data
}
