#!/usr/bin/env bats
# collapse-heaptrack, on a recording of tests/programs/heap.c and on small texts.

load ../support/helpers

HEAP=$FIXTURES/heaptrack/heap.txt
STARTUP='_start;__libc_start_main_impl;__libc_start_call_main;main'

own() {
	collapse-heaptrack --no-meta "$@" | sed -n "s/^$STARTUP;//p"
}

# recording LINE...: kind 0 is 16 bytes from f, and kind 1 is 32 bytes from g.
recording() {
	printf '%s\n' 'v 10400 3' 's 1 f' 's 1 g' 'i 10 0 1' 'i 20 0 2' 't 1 0' 't 2 0' 'a 10 1' 'a 20 2' "$@" '# strings: 2'
}

@test "counts the bytes in use at the peak, with inlined frames in their order" {
	same "$(own "$HEAP")" $'leak;grab 3000\nspike;grab 1048576'
	has "$(collapse-guess "$HEAP")" 'unit=bytes'
}

@test "--weight counts leaks, bytes allocated or allocations" {
	same "$(own --weight leaked "$HEAP")" 'leak;grab 3000'
	same "$(own --weight allocated "$HEAP")" $'churn;grab 500\nleak;grab 3000\nspike;grab 1048576'
	same "$(own --weight allocations "$HEAP")" $'churn;grab 5\nleak;grab 3\nspike;grab 1'
}

@test "the peak is one moment, not each stack's own highest" {
	same "$(recording '+ 0' '+ 0' '+ 0' '- 0' '- 0' '+ 1' '+ 1' '- 1' '+ 0' | collapse-heaptrack --no-meta)" $'f 16\ng 64'
}

@test "agrees with heaptrack_print on the peak of a real program" {
	need heaptrack heaptrack_print python3
	heaptrack -o real sort -R "$ROOT/LICENSE" >/dev/null 2>&1
	heaptrack_print -F theirs --flamegraph-cost-type peak real.* >/dev/null
	same "$(collapse-heaptrack real.* | total)" "$(total <theirs)"
}

@test "allocations have times, and blocks in use have none" {
	same "$(own --weight allocations --from 0.1 -q "$HEAP")" 'churn;grab 5'
	same "$(collapse-heaptrack --weight allocated --times "$HEAP" | folded-filter --from 0.1 | grep churn | total)" 500
	run -2 collapse-heaptrack --times "$HEAP"
	has "$output" 'have no times'
	silent collapse-heaptrack --times-if-any "$HEAP"
}

@test "--locations keeps the lines" {
	has "$(collapse-heaptrack --locations "$HEAP" | symbolize --lines)" ';grab (heap.c:12) 3000'
}

@test "reads format 2, whose strings have no length" {
	same "$(recording '+ 1' | sed 's/^v .*/v 10200 2/; s/^s 1 /s /' | collapse-heaptrack --no-meta)" 'g 32'
}

@test "damage is reported with its line" {
	run -0 collapse-heaptrack <(recording '+ 0' '+ 7' '- 1')
	has "$output" ':11: '
	has "$output" 'not in use'
	run -1 collapse-heaptrack <(recording 't 9 0')
	has "$output" ':10: this line is damaged'
	run -1 collapse-heaptrack <(recording 'm 1 -')
	has "$output" heaptrack_interpret
	run -1 collapse-heaptrack <(recording '+ 0' && recording '+ 0')
	run -0 collapse-heaptrack <(recording '+ 0' | sed '$d')
	has "$output" 'cut short'
}

@test "a command with line breaks in its arguments is passed over" {
	local file=$FIXTURES/heaptrack/heap.txt
	sed 's/^X .*/X python3 -c import a\nimport json\n\na = 1\n+ 0\nI think/' "$file" >broken
	same "$(collapse-heaptrack broken 2>&1)" "$(collapse-heaptrack "$file")"
	same "$(collapse-guess broken 2>&1)" "$(collapse-heaptrack "$file")"
}

@test "spaces at the ends of lines change nothing" {
	same "$(sed 's/$/  /' "$HEAP" | collapse-heaptrack 2>&1)" "$(collapse-heaptrack "$HEAP")"
}
