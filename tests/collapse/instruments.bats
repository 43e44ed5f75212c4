#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

I=$FIXTURES/instruments/time-profiler.txt
WANT=$'demo;main 20000000\ndemo;main;emit 30000000\ndemo;main;parse 1200000000'

# rows ROW...: "|" stands for a tab.
rows() {
	printf '%s\n' "$@" | tr '|' '\t'
}

fold() {
	collapse-guess --no-meta "$@"
}

@test "each row counts its self weight, in the unit of its cell" {
	gives "$WANT" fold "$I"
	has "$(collapse-instruments "$I")" unit=nanoseconds
	tr . , <"$I" | gives "$WANT" fold
	rows 'Weight|Self Weight|Symbol Names' '1.50 min  100.0%|1.50 min|   main' '2.50 µs  0.0%|2.50 µs|    Store.load(from:)' |
		gives $'main 90000000000\nmain;Store.load(from:) 2500' fold
}

@test "processes and threads are roots without their ids" {
	rows 'Weight|Self Weight||Symbol Name' '2.00 Gc  100.0%|-| |my app (41)' '2.00 Gc  100.0%|-| | Main Thread  0x1f2e' '2.00 Gc  100.0%|2.00 Gc| |  f(int)' >in
	gives 'my app;Main Thread;f 2000000000' fold in
	has "$(collapse-instruments --no-threads in)" $'\nf 2000000000'
	has "$(collapse-instruments in)" unit=cycles
}

@test "old releases' text and CSV count milliseconds" {
	rows 'Running Time|Self (ms)||Symbol Name' '5.0ms  100.0%|1,0| |main' '4.0ms   80.0%|4| | f' | gives $'main 1000000\nmain;f 4000000' fold
	rows 'Running Time,Self,,Symbol Name' '5.0ms  100.0%,1, ,main' '4.0ms   80.0%,4, , f<a, b>' | gives $'main 1000000\nmain;f<a, b> 4000000' fold
}

@test "allocations count what the children lack, beyond rounding" {
	rows 'Bytes Used|Count||Symbol Name' ' 3.01 MB  100.0%|9| |start' ' 3.00 MB  100.0%|9| | main' ' 512.00 KB  16.0%|1| |  f' |
		gives $'start;main 2621440\nstart;main;f 524288' fold
}

@test "an inverted tree is turned back" {
	rows 'Weight|Self Weight||Symbol Name' '9.00 ms|0 s| |demo (4)' '7.00 ms|7.00 ms| | scan' '4.00 ms|0 s| |  parse' '4.00 ms|0 s| |   main' \
		'3.00 ms|0 s| |  main' '2.00 ms|2.00 ms| | main' | gives $'demo;main 2000000\ndemo;main;parse;scan 4000000\ndemo;main;scan 3000000' fold
}

@test "missing rows, lost indentation and bad cells are noticed" {
	has "$(sed '$d' "$I" | fold - 2>&1)" '30 ms of the top rows'
	sed '/main/d' "$I" | refuses 'input:3: this row is more than one level' fold
	sed 's/demo/  demo/' "$I" | refuses 'input:3: this row is above the first one' fold
	sed 's/\t  */\t/g' "$I" | refuses 'no name is indented' fold
	sed 's/20.00 ms/20.00 apples/' "$I" | refuses 'input:3: expected a weight' fold
	sed 's/20.00 ms/20.00 Mc/' "$I" | refuses 'is not in nanoseconds' fold
}

@test "the way that it was saved makes no difference" {
	saved_ways collapse-instruments "$I"
	sed 's/ /\xc2\xa0/g; 1s/\xc2\xa0/ /g' "$I" | gives "$WANT" fold
}
