#!/usr/bin/env bats
# Elapsed time, programs, weights and times from perf.data.

load ../support/helpers

setup() {
	enter_scratch
	need python3
}

data() {
	python3 "$ROOT/tests/programs/perf_data.py" "$1"
}

# wall RECORDS [OPTION...]: the addresses 0x1000 and 0x2000 are in [a] and [b].
wall() {
	data "wall(comm(0, 'app'), mmap(0, 0x1000, '/a'), mmap(0, 0x2000, '/b'), $1)" |
		collapse-perf -q --wall --no-meta "${@:2}"
}

record_wall() {
	perf record -q -N --no-bpf-event --buildid-mmap -k mono -m 512 --switch-events -o - \
		-e cpu-clock/freq=999,call-graph=fp/ -e cpu-clock/freq=999,call-graph=dwarf/ \
		-e context-switches/period=1,call-graph=fp/ -e context-switches/period=1,call-graph=dwarf/ "$@"
}

need_switches() {
	need cc
	need_perf
	[ "$(id -u)" = 0 ] || [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 1 ] ||
		skip "context switches may not be sampled here"
	cc -O2 -pthread "$ROOT/tests/programs/elapsed.c" -o app
}

@test "a wait weighs its length, under the stack that waits" {
	same "$(wall 'sample(10, 0x1001, period=5), *leave(20, 0x2001, 0x1001), wake(120),
		*leave(130, 0x1001, preempted=True), wake(137)')" \
		$'app;[a] 5\napp;[a];[b];[waiting] 100\napp;[a];[preempted] 7'
}

@test "a wait whose sample was lost never gets an older stack" {
	same "$(wall '*leave(10, 0x1001), wake(20), *leave(30), wake(70)')" $'app;[a];[waiting] 10\napp;[waiting] 40'
	same "$(wall '*leave(10, 0x1001), *leave(30), wake(70)')" 'app;[waiting] 40'
	same "$(wall '*leave(10, 0x1001), lost(50, 3), wake(70)')" 'app;[waiting] 60'
}

@test "waits that were open at either end, and a thread that never ran" {
	same "$(wall 'comm(0, "late", pid=7), comm(0, "asleep", pid=8), *leave(10, 0x1001), wake(40, pid=7), lost(110, 0)')" \
		$'app;[a];[waiting] 100\nasleep;[waiting] 100\nlate;[waiting] 30'
}

@test "a span takes its part of a wait, and --times keeps the weights" {
	records='*leave(10, 0x1001), wake(10 + 3 * 10**9)'
	same "$(wall "$records" --from 1 --to 1.5)" 'app;[a];[waiting] 500000000'
	data "wall(comm(0, 'app'), $records)" | collapse-perf --wall --times | folded-filter --from 2 >folded
	same "$(total <folded)" 1000000000
}

@test "--wall refuses what cannot show waits" {
	data 'pipe(sample(1, 0x10))' >cpu.data
	run -1 collapse-perf --wall cpu.data
	has "$output" 'has no switch records, which --wall needs'
	data 'wall(sample(1, 0x10), *leave(2), wake(3))' >unprivileged.data
	run -1 collapse-perf --wall unprivileged.data
	has "$output" 'perf_event_paranoid'
	run -1 collapse-perf --wall "$ROOT/tests/fixtures/perf/inline.txt.gz"
	has "$output" 'needs perf.data itself'
	run -2 collapse-perf --wall --weight samples cpu.data
}

@test "computing, sleeping and waiting for a mutex get the shares that the program timed" {
	need_switches
	record_wall sh -c './app >timed' | collapse-perf --wall --save-chains saved.data >folded
	has "$(cat folded)" '# meta profile unit=nanoseconds 0'
	same "$(collapse-perf --wall saved.data)" "$(cat folded)"
	collapse-perf --wall --no-meta saved.data >plain
	cat timed plain >&2
	awk 'NR == FNR { want[$1] = $2; all += $2; next }
		{ for (name in want) if ($0 ~ ";main;" name "[; ]") got[name] += $NF / 1e9 }
		END { for (name in want) if ((got[name] - want[name]) ^ 2 > (0.05 * all) ^ 2) exit 1; exit all < 0.9 }' timed plain
	grep -q ';main;doze;.*;\[waiting\] ' plain
	grep -q ';main;contend;.*;\[waiting\] ' plain
}

@test "an attached process that only sleeps waits for as long as it is recorded" {
	need_switches
	sleep 30 &
	record_wall -p $! -- sleep 0.5 | collapse-perf --wall --no-meta >folded 2>errors || true
	kill $!
	awk '$1 == "sleep;[waiting]" && $2 > 0.45e9 && $2 < 10e9 { found = 1 } END { exit !found }' folded
	has "$(cat errors)" 'of the waiting has no stack'
}

BUILD='comm(0, "pep-record"), sample(1, 0x10), comm(2, "make", is_exec=True), sample(3, 0x10),
	fork(4, 7), comm(5, "helper", pid=7), sample(6, 0x10, pid=7),
	fork(7, 8), comm(8, "cc1", pid=8, is_exec=True), sample(9, 0x10, pid=8)'

@test "--after-exec leaves out the launcher, and --processes names each program" {
	data "pipe($BUILD)" >perf.data
	has "$(collapse-perf perf.data)" 'pep-record;'
	same "$(collapse-perf --no-meta --after-exec --processes perf.data)" \
		$'cc1;[unknown] 1\nmake;[unknown] 1\nmake;helper;[unknown] 1'
	same "$(collapse-perf --no-meta --after-exec --no-threads --program /usr/bin/make perf.data)" \
		$'[unknown] 2\ncc1;[unknown] 1'
	has "$(collapse-perf --after-exec --times perf.data)" ' lead=0.000000001 '
}

@test "--wall counts neither perf's own workload nor the launcher's wait" {
	same "$(wall 'comm(0, "perf-exec", pid=7), wake(100), comm(110, "make", is_exec=True),
		sample(115, 0x10, period=5), *leave(120, 0x10), wake(150)' --after-exec)" \
		$'make;[unknown] 5\nmake;[unknown];[waiting] 30'
}

@test "a recording that ends before its processes do is marked as cut" {
	has "$(data 'pipe(sample(1, 0x10), sample(2, 0x10))' | collapse-perf)" ' cut=1'
	lacks "$(data 'pipe(sample(1, 0x10), sample(2, 0x10), patch(fork(3, PID), 0, 4, 4))' | collapse-perf)" ' cut=1'
}

@test "--weight auto counts samples of CPU time, and periods of other events" {
	data 'pipe(sample(1, 0x10, period=500))' >clock.data
	data 'pipe(sample(1, 0x10, period=500), event=patch(attr(), 8, 2))' >faults.data
	same "$(collapse-perf --weight auto clock.data | total)" 1
	same "$(collapse-perf --weight auto faults.data | total)" 500
	has "$(collapse-perf --weight auto faults.data)" 'unit=page-faults'
	same "$(printf 'app 7 1.000000: 9 cycles:uX:\n' | collapse-perf --weight auto | total)" 1
	same "$(printf 'app 7 1.000000: 9 page-faults:\n' | collapse-perf --weight auto | total)" 9
}

@test "--times gives the same times, threads and facts from perf.data and from its text" {
	need cc
	need_perf
	cc -O2 -pthread "$ROOT/tests/programs/unwind.c" -o app
	perf record -q -N --no-bpf-event -e cpu-clock -F 999 ./app spin thread-spin
	collapse-perf --times --weight samples --no-locations perf.data >from-data
	perf script --ns -F +pid | collapse-perf --times --weight samples >from-text
	has "$(cat from-data)" '# meta recording profiler=perf event=cpu-clock rate=999 span='
	same "$(grep '^# meta rec' from-data)" "$(grep '^# meta rec' from-text)"
	for file in from-data from-text; do
		grep -Eo ' pid=[0-9]+ tid=[0-9]+ name=[^ ]+' "$file" | sort -u >"$file.threads"
		folded-filter --to 0.05 "$file" | total >"$file.early"
	done
	same "$(grep -c name=app from-data.threads)" 2
	cmp from-data.threads from-text.threads
	cmp from-data.early from-text.early
}
