#!/usr/bin/env bats
# Large streams through pipes, which on Linux are read through a second pipe.

load ../support/helpers

setup() {
	enter_scratch
	awk 'BEGIN { for (i = 100000; i < 112000; i++) printf "f%d%01000d 1\n", i, i }' >in.folded
}

@test "a large profile passes through a chain of tools unchanged" {
	folded-filter in.folded | folded-filter | folded-filter | cmp - in.folded
}

@test "input may arrive in small pieces, or on a pipe that does not block" {
	dd if=in.folded bs=1001 2>/dev/null | folded-filter | cmp - in.folded
	unblocked='import os; os.set_blocking(0, False); os.set_blocking(1, False); os.execvp("folded-filter", ["folded-filter"])'
	{ head -c 70000 in.folded && sleep 0.2 && tail -c +70001 in.folded; } | python3 -c "$unblocked" | { sleep 0.5 && cmp - in.folded; }
}
