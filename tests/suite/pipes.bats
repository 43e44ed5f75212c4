#!/usr/bin/env bats
# Large streams through pipes, which on Linux pass by the page.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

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

@test "pages that a reader keeps in pipes of its own never change" {
	python3 -c 'import os; os.splice' 2>/dev/null || skip 'only Linux has splice'
	cat >hoard.py <<-'END'
		import os, sys
		held = []
		while not held or held[-1][1]:
		    out, into = os.pipe()
		    held.append((out, os.splice(0, into, 1 << 16)))
		    os.close(into)
		for out, size in held:
		    sys.stdout.buffer.write(os.read(out, size))
	END
	folded-filter in.folded | python3 hoard.py | cmp - in.folded
}

@test "a reader that leaves late ends the tool quietly" {
	run --separate-stderr bash -o pipefail -c 'folded-filter in.folded | head -c 8000000 | wc -c'
	same "$status $((output))" '1 8000000'
	empty "$stderr"
}
