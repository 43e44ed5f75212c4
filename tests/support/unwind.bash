# shellcheck shell=bash disable=SC2034
# For the tests that record tests/programs/unwind.c. Load it after perf-data.

MAIN='app;_start;[^;]+;[^;]+;main'
CHAINS=cpu-clock/call-graph=fp/
COPIES=cpu-clock/call-graph=dwarf,stack-size=65528/

build() {
	cc -O2 -g -fomit-frame-pointer -pthread "$ROOT/tests/programs/unwind.c" -o "$@"
}

# record OPTION... COMMAND...
record() {
	perf record -q -N --no-bpf-event -F 999 -m 512 "$@"
}

count() {
	collapse-perf --no-meta --weight samples "$@" >folded 2>errors
}

# whole FUNCTION PATTERN: nearly all samples in the function have such a stack.
whole() {
	awk -v name=";$1[; ]" -v want="^$2[; ]" '$0 ~ name { all += $NF; if ($0 ~ want) good += $NF }
		END { exit !(all >= 20 && good >= all * 0.97) }' folded && return
	printf 'want in %s:\n%s\ngot:\n' "$1" "$2" >&2
	cat folded >&2
	return 1
}
