#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

B=$FIXTURES/bpftrace
MAIN='__libc_start_call_main;main'
READ="$MAIN;__libc_read;entry_SYSCALL_64_after_hwframe;do_syscall_64;ksys_read;vfs_read;read_zero"

@test "other keys are roots, and the kernel is on top whatever the order" {
	has "$(collapse-bpftrace "$B/kstack-ustack-comm.txt")" "busy;$READ 9"
	has "$(collapse-bpftrace "$B/ustack-kstack.txt")" "$READ 16"
	gives "busy;24084;$MAIN;Box<long, 2>::fill 17
busy;24084;$MAIN;Sum::operator+ 9
busy;24084;$READ 12" collapse-bpftrace "$B/perf-mode.txt"
	has "$(collapse-bpftrace --no-threads "$B/perf-mode.txt")" $'\n'"$READ 12"
}

@test "totals are bpftrace's own" {
	for name in perf-mode ustack-kstack; do
		sums "$(sed -n 's/^@total: //p' "$B/$name.txt")" collapse-bpftrace "$B/$name.txt"
	done
}

@test "JSON gives the same kind of stacks, and a key that stands twice adds" {
	gives "busy;$MAIN;Box<long, 2>::fill 19
busy;$MAIN;Sum::operator+ 6
busy;$READ 10" collapse-bpftrace "$B/json.txt"
	printf '%s\n' '{"type": "attached_probes", "data": {"probes": 1}}' \
		'{"type": "map", "data": {"@a": {"\n    f+1\n": 2, "\n    f+1\n": 3, "\n    g+1\n": 40}}}' >in
	gives $'f 5\ng 40' collapse-bpftrace in
	head -c -5 in >cut.json
	warns "cut short" 'f 5' collapse-bpftrace cut.json
	printf '%s\n' '{"type": "stats", "data": {"@": {"\n    f+1\n": {"count": 2, "average": 4, "total": 8}}}}' >in
	gives 'f 8' collapse-bpftrace in
}

@test "entries with empty stacks count" {
	printf '@[]: 66\n@[\n    f+1\n]: 1\n' >in
	gives $'[unknown] 66\nf 1' collapse-bpftrace in
	printf '@[, , my app]: 3\n@[, \n    f+1\n, my app]: 1\n' >in
	gives $'my app 3\nmy app;f 1' collapse-bpftrace in
}

@test "raw addresses, source places and mangled names are read" {
	printf '@[\n\t401136\n, \n\tffffffff81000100\n]: 2\n' >in
	gives '401136;ffffffff81000100 2' collapse-bpftrace in
	printf 'Attached 1 probe\n@[\n        add+4@/src/c++/a.c:3\n        _ZN2ns1fEv+12\n        0x7f01\n]: 2\n' >in
	gives '0x7f01;ns::f;add 2' collapse-bpftrace in
	gives '0x7f01;_ZN2ns1fEv;add 2' collapse-bpftrace --no-demangle in
}

@test "frames that are not indented are frames" {
	printf '@[\n401136\n401200\n, \nffffffff81000100\n, app]: 2\n' >in
	gives 'app;401200;401136;ffffffff81000100 2' collapse-bpftrace in
	printf '@[\nread+16\n0x7f01\n]: 2\n' >in
	gives '0x7f01;read 2' collapse-bpftrace in
	id=$(printf 'e6b1%.0s' {1..10})
	printf '@[\n%s 0x10\n%s 0x2f\n]: 2\n' "$id" "$id" >in
	gives "$id 0x2f;$id 0x10 2" collapse-bpftrace in
	printf '@[\n    f+1\nWARNING: no symbols\n    g+1\n]: 2\n' >in
	warns 'in:3: expected a frame' 'g;f 2' collapse-bpftrace in
}

@test "frames in JSON keys are frames without their spaces" {
	printf '%s\n' '{"type": "map", "data": {"@": {"app,\nvfs_read+9\n,\n[inlined]get@a.c:3\nmain+4@a.c:9\n,7": 2}}}' >in
	gives 'app;7;main;get;vfs_read 2' collapse-bpftrace in
	printf '%s\n' '{"type": "map", "data": {"@": {"\n401136\n401200\n,two\nlines": 2}}}' >in
	gives 'two;lines;401200;401136 2' collapse-bpftrace in
}

@test "an inlined function is one frame, whatever its line" {
	for line in 3 4; do
		printf '@[\n        [inlined] get@/go/m@v1/a.c:%s\n        [inlined] add\n        main+4@a.c:9\n]: 1\n' $line
	done >in
	gives 'main;add;get 2' collapse-bpftrace in
	printf '@[\n\t401136 get (inlined)\n\t401136 main+4 (/app)\n\t1 0x1 ([unknown])\n]: 1\n' >in
	gives '0x1;main;get 1' collapse-bpftrace in
}

@test "maps are never added together, and --map chooses one" {
	printf '@by[sh]: 9\n@cpu[\n    f+1\n]: 1\n@[\n    g+1\n]: 500\n@total: 1\n' >in
	warns "using the map @cpu; --map chooses @ instead" 'f 1' collapse-bpftrace in
	gives 'g 500' collapse-bpftrace --map @ in
	gives 'f 1' collapse-bpftrace --map @cpu in
	gives 'sh 9' collapse-bpftrace --map by in
	refuses "--map takes @by, @cpu, @" collapse-bpftrace --map off in
	has "$(collapse-bpftrace --map @ --meta --unit bytes in)" "unit=bytes"
}

@test "stats() counts its total, and a histogram is refused" {
	sums $((3 * 49)) collapse-bpftrace --map s "$B/hist-stats.txt"
	same "$(collapse-bpftrace -q "$B/hist-stats.txt")" "$(cat summed.out)"
	gives 'f 6' collapse-bpftrace <<<$'@[\n    f+1\n]: { .count = 3, .average = 2, .total = 6 }'
	refuses "the values of @h are not numbers" collapse-bpftrace --map h "$B/hist-stats.txt"
}

@test "output survives being saved in other ways" {
	for name in kstack-ustack-comm perf-mode json; do
		saved_ways collapse-bpftrace "$B/$name.txt"
	done
}

@test "whatever is left out is reported" {
	printf '@[\n    f+1\n]: 3\n' >good
	for cut in '@' '@[\n    g+1\n' '@[\n    g+1\n]' '@[\n    g+1\n]: '; do
		{ cat good && printf '%b' "$cut"; } >in
		warns "cut short" 'f 3' collapse-bpftrace in
	done
	{ printf '@[\n    g+1\n' && cat good; } >in
	warns "in:3: the entry before this one has no value" 'f 3' collapse-bpftrace in
	{ printf '    g+1\n]: 4\n' && cat good; } >in
	warns "in:2: the end of an entry" 'f 3' collapse-bpftrace in
	{ printf '@[\n    g+1\n]: -4\n' && cat good; } >in
	warns "in:3: the value -4" 'f 3' collapse-bpftrace in
	{ echo 'Lost 12 events' && cat good; } >in
	warns "Lost 12 events" 'f 3' collapse-bpftrace in
}

@test "input with no stacks is refused" {
	refuses "is empty" collapse-bpftrace /dev/null
	refuses "no map;" collapse-bpftrace <<<"Attaching 1 probe..."
	refuses "no map has a stack" collapse-bpftrace <<<"@[sh]: 4"
}

@test "the fields of a record are keys, and its syntax is not" {
	cat >in <<-'END'
		@cpu[{ .comm = cron, .stack =
		        tick+9
		        main+31
		 }]: 2
		@cpu[7, { .stack =
		        parse+18
		, .who = { .comm = a b, .uid = 0 } }]: 7
		@cpu[{x}, .a = 1,
		        main+1
		]: 1
	END
	gives $'7;a b;0;parse 7\ncron;main;tick 2\n{x};.a = 1;main 1' collapse-bpftrace in
	printf '%s\n' '{"type": "map", "data": {"@": {"{ .comm = app, .stack = \n    main+1\n }": 3}}}' >in
	gives 'app;main 3' collapse-bpftrace in
}
