#!/usr/bin/env bats
# Made-up perf.data: exact orders of records, and exact damage.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/helpers

# made EXPRESSION: writes ./made.data; see tests/programs/perf_data.py.
made() {
	need python3
	python3 "$ROOT/tests/programs/perf_data.py" "$1" >made.data
}

# gives EXPRESSION LINE...
gives() {
	made "$1"
	shift
	same "$(collapse-perf -q --no-meta --addrs made.data)" "$(printf '%s\n' "$@")"
}

# corrupt EXPRESSION MESSAGE
corrupt() {
	made "$1"
	run -1 --separate-stderr collapse-perf made.data
	empty "$output"
	has "$stderr" "made.data: corrupt at offset $2"
}

START='comm(1, "app"), mmap(2, 0x1000, "/no/a.so")'

@test "a-sample-may-precede-its-mapping-by-a-round" {
	gives "file(sample(5, 0x1010), end_round(), $START, end_round(), end_round())" \
		'app;[a.so <10>] 1'
}

@test "a-later-mapping-does-not-reach-back" {
	gives "pipe($START, mmap(9, 0x1000, '/no/b.so'), sample(10, 0x1020), sample(5, 0x1010))" \
		'app;[a.so <10>] 1' 'app;[b.so <20>] 1'
}

@test "a-mapping-replaces-only-what-it-overlaps" {
	gives 'pipe(comm(1, "app"), mmap(2, 0x1000, "/no/a.so", 0x3000, 0x5000), sample(3, 0x2000),
		mmap(4, 0x2000, "/no/b.so"), sample(5, 0x1fff), sample(6, 0x2000), sample(7, 0x3000), sample(8, 0x4000))' \
		'app;[a.so <5fff>] 1' 'app;[a.so <6000>] 1' 'app;[a.so <7000>] 1' 'app;[b.so <0>] 1' 'app;[unknown <4000>] 1'
}

@test "parent-and-child-map-apart-after-a-fork" {
	gives "pipe($START, fork(3, 7), mmap(4, 0x1000, '/no/b.so'), sample(5, 0x1001, pid=7), sample(6, 0x1002))" \
		'app;[a.so <1>] 1' 'app;[b.so <2>] 1'
}

@test "a-process-from-before-the-recording-inherits-no-mappings" {
	gives "pipe($START, fork(3, 7, synthetic=True), sample(5, 0x1001, pid=7))" 'app;[unknown <1001>] 1'
}

@test "a-reused-pid-forgets-its-past" {
	gives "pipe($START, comm(3, 'old', 7), mmap(4, 0x1000, '/no/b.so', pid=7), fork(5, 7), sample(6, 0x1001, pid=7))" \
		'app;[a.so <1>] 1'
}

@test "an-exec-forgets-mappings-but-for-its-own-caller" {
	gives "pipe($START, ksymbol(2, 0x9000, 'bpf_prog_1'), comm(3, 'new', is_exec=True),
		sample(4, KERNEL, 0x9000, USER, 0x1001), sample(5, 0x1002))" \
		'new;[a.so <1>];bpf_prog_1 1' 'new;[unknown <1002>] 1'
}

@test "a-repeated-chain-follows-what-changed-since" {
	local call='KERNEL, 0x9000, USER, 0x1001'
	gives "pipe($START, sample(3, $call), sample(4, $call), mmap(5, 0x1000, '/no/b.so'), sample(6, $call),
		ksymbol(7, 0x9000, 'k'), sample(8, $call), comm(9, 'renamed'), sample(10, $call))" \
		'app;[a.so <1>];[[kernel.kallsyms] <9000>] 2' 'app;[b.so <1>];[[kernel.kallsyms] <9000>] 1' \
		'app;[b.so <1>];k 1' 'renamed;[b.so <1>];k 1'
}

@test "one-chain-in-two-execs-has-each-ones-caller" {
	local call='KERNEL, 0x9000, USER, 0x1001'
	gives "pipe($START, ksymbol(2, 0x9000, 'k'), comm(3, 'new', is_exec=True), sample(4, $call),
		mmap(5, 0x1000, '/no/b.so'), comm(6, 'new', is_exec=True), sample(7, $call))" \
		'new;[a.so <1>];k 1' 'new;[b.so <1>];k 1'
}

@test "a-chain-of-markers-alone-gives-each-sample-its-own-address" {
	local rest='trailer(3) + words(1, 2, USER, USER), 2'
	gives "pipe($START, record(9, words(0x1001) + $rest), record(9, words(0x1002) + $rest))" \
		'app;[a.so <1>] 1' 'app;[a.so <2>] 1'
}

@test "a-chain-with-no-marker-follows-the-samples-mode" {
	local body='words(0x1001) + trailer(3) + words(1, 1, 0x1001)'
	gives "pipe($START, ksymbol(2, 0x1000, 'k'), record(9, $body, 1), record(9, $body, 2))" 'app;[a.so <1>] 1' 'app;k 1'
}

@test "unnamed-threads-and-guests" {
	gives "pipe($START, sample(3, GUEST, 0x1001), sample(4, 0x10, pid=0), sample(5, 0x10, pid=9))" \
		':9;[unknown <10>] 1' 'app;[unknown <1001>] 1' 'swapper;[unknown <10>] 1'
}

@test "only-return-addresses-are-moved-back" {
	made "pipe($START, ksymbol(2, 0x9000, 'k'), sample(3, KERNEL, 0x9000, USER, 0x1010, 0x1020))"
	same "$(collapse-perf made.data | tail -n 1 | sed 's/@[0-9a-f]*//g')" 'app;[a.so]+0x1f;[a.so]+0x10;k 1'
}

@test "deferred-user-frames-join-their-samples" {
	gives "pipe($START, ksymbol(2, 0x9000, 'k'), sample(3, KERNEL, 0x9000, DEFERRED, 77),
		sample(4, KERNEL, 0x9000, DEFERRED, 77), deferred(5, 77, 0x1001, 0x1002), sample(6, KERNEL, 0x9000, DEFERRED, 78))" \
		'app;[a.so <2>];[a.so <1>];k 2' 'app;k 1'
	run -0 collapse-perf --no-meta made.data
	has "$output" "the user frames of 1 sample"
}

@test "a-record-may-straddle-compressed-records-of-either-kind" {
	for kind in 81 83; do
		gives "pipe($START, compressed(sample(3, 0x1001) + sample(4, 0x1001), [3, 70], $kind))" 'app;[a.so <1>] 2'
	done
}

@test "unknown-records-and-data-outside-a-record-are-skipped" {
	gives "pipe($START, record(55, b'odd'), record(66, words(8)), bytes(8), record(99), sample(3, 0x1001))" \
		'app;[a.so <1>] 1'
}

@test "losses-that-are-counted-twice-are-reported-once" {
	made "pipe($START, sample(3, 0x1001), lost(4, 5), lost(5, 6), record(13, words(11) + trailer(0)))"
	run -0 collapse-perf made.data
	has "$output" "perf lost 11 samples"
}

@test "a-truncated-recording-gives-the-samples-before-the-cut" {
	for form in file pipe; do
		for cut in 1 60; do
			gives "$form($START, sample(3, 0x1001), sample(4, 0x1002))[:-$cut]" 'app;[a.so <1>] 1'
			run -0 collapse-perf --no-meta made.data
			has "$output" "truncated at offset"
		done
	done
	gives "file($START, sample(3, 0x1001), sample(4, 0x1002))[:-64]" 'app;[a.so <1>] 1'
	made "pipe($START, compressed(sample(3, 0x1001) + sample(4, 0x1001)[:20], []))"
	run -0 collapse-perf --no-meta made.data
	has "$output" "truncated at offset"
}

@test "a-real-recording-cut-anywhere-warns-or-fails" {
	file=$FIXTURES/perf-data/tasks.data
	whole=$(collapse-perf -q "$file" | total)
	before=0
	for ((size = 9; size < $(wc -c <"$file"); size += size / 3)); do
		head -c "$size" "$file" >cut.data
		if collapse-perf cut.data >folded 2>errors; then
			has "$(cat errors)" "truncated at offset"
			[ "$(total <folded)" -ge "$before" ]
			before=$(total <folded)
		else
			same "$? $before" "1 0"
		fi
	done
	head -c -1 "$file" >cut.data
	collapse-perf cut.data >folded 2>errors
	has "$(cat errors)" "after its last sample"
	same "$(total <folded)" "$whole"
}

@test "no-samples-is-an-error" {
	made "pipe($START)"
	run -1 --separate-stderr collapse-perf made.data
	empty "$output"
	has "$stderr" "no samples"
}

@test "a-corrupt-header-names-the-offset" {
	good="file(sample(3, 1))"
	corrupt "patch($good, 8, 105)" "8: the header's size"
	corrupt "patch($good, 16, 0)" "16: the table of events"
	corrupt "patch($good, 32, 144 << 40)" "24: the events lie outside"
	corrupt "patch($good, 48, 2**64 - 1)" "40: the records lie outside"
	corrupt "patch($good, 248, 2**60)" "240: an event's ids"
}

@test "a-corrupt-record-names-the-offset" {
	good="file(sample(3, 1), sample(4, 1))"
	corrupt "patch($good, 326, 0, 2)" "320: a record is smaller"
	corrupt "patch($good, 326, 72, 2)" "320: a record runs past"
	corrupt "patch($good, 360, 2**61)" "320: a call chain is longer"
	corrupt "file(record(9, words(1)))" "256: a sample is too short"
	corrupt "file(record(10, b'x' * 80))" "256: a mapping's name"
	corrupt "file(record(81, b'not zstd at all'))" "256: compressed records"
	corrupt "file(record(83, words(9)))" "256: compressed data is longer"
	corrupt "file(sample(3, 1), record(0x5a5a5a5a))" "320: a record has an impossible type"
	corrupt "b'PERFILE2' + words(16) + sample(3, 1)" "16: a sample belongs to no event"
}

@test "a-corrupt-table-names-the-offset" {
	with_ids="patch(file(sample(3, 1)), 72, 4)"
	corrupt "$with_ids + words(336, 2**40)" "320: the list of tables"
	corrupt "$with_ids + words(336, 8) + record(0, bytes(50))" "336: a build id runs past"
}

@test "periods-that-overflow-are-an-error" {
	made "pipe(sample(3, 1, period=2**63), sample(4, 1, period=2**63))"
	run -1 collapse-perf made.data
	has "$output" "2^64 - 1"
}

@test "what-only-perf-can-read-asks-for-perf" {
	for recording in 'pipe(event=attr(SAMPLE_TYPE | 1 << 11, 1 << 11))' 'pipe(record(70, words(1)))' \
		'patch(file(sample(3, 1)), 72, 1 << 18)' 'b"2ELIFREP" + bytes(200)'; do
		made "$recording"
		run -1 env PATH="$BIN" collapse-perf made.data
		has "$output" "perf is needed"
	done
}

@test "an-unfinished-compressed-record-does-not-cost-the-tables" {
	records="file($START, compressed(sample(3, 0x1001) + sample(4, 0x1001)[:20], []))"
	made "patch($records, 72, 1 << 12) + words(len($records) + 16, 24, 1, 8 << 32) + string('named')"
	run -0 collapse-perf made.data
	has "$output" "truncated at offset"
	has "$output" "unit=named"
}

@test "compressed-records-expand-only-so-far" {
	made "pipe($START, sample(3, 0x1001), bomb(5000))"
	run -1 collapse-perf made.data
	has "$output" "more than 500 times"
}

@test "mappings-in-any-order-agree-with-a-plain-list" {
	made "(spans := [(n * n * 7919 % 5003, n * 31 % 97 + 1) for n in range(1, 400)]) and pipe(
		*[mmap(0, start, f'/no/{n}', size) + fork(0, 1000 + n) for n, (start, size) in enumerate(spans)],
		*[sample(1, at, pid=1000 + n) for n in (50, 200, 398) for at in range(5100)])"
	same "$(collapse-perf -q --no-meta --no-threads --addrs made.data)" "$(python3 - <<-'END'
		from collections import Counter
		seen, at = Counter(), [f"[unknown <{a:x}>]" for a in range(5100)]
		for n in range(1, 400):
		    start, size = n * n * 7919 % 5003, n * 31 % 97 + 1
		    at[start : start + size] = [f"[{n - 1} <{a:x}>]" for a in range(size)]
		    seen.update(at if n - 1 in (50, 200, 398) else [])
		print(*(f"{name} {count}" for name, count in sorted(seen.items())), sep="\n")
	END
	)"
}

@test "many-mappings-and-forks-take-little-time" {
	made "pipe(*[mmap(0, 0x2000 * n, '/no/a.so') for n in range(150000, 0, -1)],
		(fork(0, 7) + mmap(0, 0x1000, '/no/b.so', pid=7)) * 50000, sample(1, 0x2001, 0x1002, pid=7))"
	same "$(ulimit -t 8 && collapse-perf -q --no-meta --addrs made.data)" ':7;[b.so <2>];[a.so <1>] 1'
}
