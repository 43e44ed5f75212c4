#!/usr/bin/env bats
# --heap, with the real heaptrack.
# shellcheck disable=SC2154 # lend sets $lent.

load ../support/helpers
load ../support/pep-profile

setup_file() {
	compile heap heap.c
}

# weights FILE: the weight under each of main's callees.
weights() {
	awk -F'[; ]' '{ for (i = 1; i < NF; i++) if ($i == "main") sum[$(i + 1)] += $NF }
		END { for (name in sum) print name, sum[name] }' "$1" | sort | paste -sd ' ' -
}

heap() {
	pep-profile --heap --folded out "$BATS_FILE_TMPDIR/heap" "$@"
}

@test "draws the bytes in use at the peak, and keeps the program's output and status" {
	need heaptrack
	run -5 --separate-stderr heap --exit-status -- 5
	same "$output" out
	same "$(weights out)" 'leak 3000 spike 1048576'
	has "$(cat out)" unit=bytes
}

@test "--weight chooses leaks, bytes allocated or allocations, and is checked first" {
	need heaptrack
	heap -q --weight leaked
	same "$(weights out)" 'leak 3000'
	heap -q --weight allocated
	same "$(weights out)" 'churn 500 leak 3000 spike 1048576'
	heap -q --weight allocations
	same "$(weights out)" 'churn 5 leak 3 spike 1'
	run -2 heap --weight largest -- 0
	lacks "$output" $'out\n'
	run -2 heap --from 1
}

@test "--raw keeps a file that heaptrack opens, compressed as it is named" {
	need heaptrack heaptrack_print
	local name
	for name in kept kept.gz kept.zst; do
		heap -q --raw "$name"
		has "$(heaptrack_print "$name")" 'total memory leaked: 3.00K'
		pep-profile -q -i "$name" --folded again -o /dev/null
		same "$(weights again)" "$(weights out)"
	done
}

@test "a static program, a process and a missing heaptrack are refused" {
	need heaptrack
	compile static heap.c -static
	run -1 pep-profile --heap "$BATS_FILE_TMPDIR/static"
	has "$output" 'dynamically linked'
	run -2 pep-profile --heap -p $$
	run -1 alone --heap "$BATS_FILE_TMPDIR/heap"
	has "$output" 'apt install heaptrack'
}

@test "works for a user who is not root" {
	need heaptrack
	lend "$BATS_FILE_TMPDIR/heap"
	as_user pep-profile -q --heap --weight leaked --folded stacks ./heap
	same "$(weights "$lent/stacks")" 'leak 3000'
}

@test "a launcher's own heap never passes for the program's" {
	need heaptrack
	compile subject subject.c
	printf '#!/bin/sh\nexec %s\n' "$SUBJECT" >wrapper
	chmod +x wrapper
	run -1 pep-profile --heap ./wrapper
	has "$output" 'heaptrack would see only sh'
	[ ! -e runs ]
	run -0 pep-profile --heap timeout -- 60 "$SUBJECT" sleep 1000
	has "$output" 'did not see their memory'
	has "$(warnings_of timeout.svg)" kind=other-programs
	run pep-profile --heap env -- "$SUBJECT" sleep 1000
	has "$output" 'did not see their memory'
	run pep-profile --heap "$SUBJECT" -- sleep 300
	lacks "$output" 'did not see'
}

@test "the last allocations before the deadline or Ctrl-C are not lost" {
	need heaptrack
	cc -g -xc - -o late <<<'#include <stdlib.h>
		#include <fcntl.h>
		#include <unistd.h>
		void *volatile kept;
		void huge(void) { kept = malloc(1 << 28); }
		int main(void) { huge(); creat("ready", 0600); sleep(60); }'
	pep-profile -q --heap -d 1 --folded out ./late
	same "$(weights out)" 'huge 268435456'
	rm ready out
	set -m
	pep-profile -q --heap --folded out ./late 3>&- &
	set +m
	eventually test -e ready
	kill -INT -- "-$!"
	wait "$!"
	same "$(weights out)" 'huge 268435456'
}

@test "a graph cannot be counted anew" {
	need heaptrack
	pep-profile -q --heap --portable kept "$BATS_FILE_TMPDIR/heap" >/dev/null
	for file in kept heap.svg; do
		run -1 pep-profile --weight leaked -i "$file" -o new.svg
		has "$output" 'counted already, as peak_space'
		run -1 pep-profile --wall -i "$file" -o new.svg
		has "$output" 'holds no waits'
		pep-profile -q --weight peak -i "$file" -o /dev/null
	done
	[ ! -e new.svg ]
}
