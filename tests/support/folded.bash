# shellcheck shell=bash
# For the tests of the folded-* tools.

# lines LINE...: prints each on a line of its own.
lines() {
	printf '%s\n' "$@"
}

# rows ROW...: the same with a tab for each "|".
rows() {
	lines "$@" | tr '|' '\t'
}

# on_terminal COLUMNS COMMAND: prints what the command shows on a terminal.
on_terminal() {
	TERM=${TERM_NAME:-xterm} script -qec "stty cols $1; $2" /dev/null </dev/null | tr -d '\r'
}

# deep_stack FRAMES: one stack of that many frames.
deep_stack() {
	awk -v n="$1" 'BEGIN { for (i = 1; i < n; i++) printf "f%d;", i % 7; print "leaf 1" }'
}

# random_stacks SEED LINES: short stacks over few names, with much recursion.
random_stacks() {
	awk -v seed="$1" -v n="$2" 'BEGIN {
		srand(seed)
		while (n--) {
			for (depth = int(rand() * 7); depth; depth--)
				printf "f%d;", rand() * 5
			printf "f%d %d\n", rand() * 9, 1 + rand() * 50
		}
	}'
}

# examples TOOL: prints the commands under EXAMPLES in a manual page.
examples() {
	sed -n '/^\.Sh EXAMPLES/,$p' "$ROOT/man/$1.1" |
		awk '/^\.Ed/ { on = 0 } on; /^\.Bd/ { on = 1 } sub(/^\.Dl /, "")' | sed 's/\\e/\\/g'
}
