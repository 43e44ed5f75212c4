# shellcheck shell=bash
# For the tests that record tests/programs/tasks.c with the real perf.

# build OUTPUT [FLAG...]
build() {
	cc -O0 -g -fno-omit-frame-pointer -pthread "$ROOT/tests/programs/tasks.c" \
		-o "$@" -ldl
}

# Gives the test ./app, and a home folder of its own for perf's copies.
setup() {
	enter_scratch
	need cc
	need_perf
	[ -e "$BATS_FILE_TMPDIR/app" ] || build "$BATS_FILE_TMPDIR/app"
	cp "$BATS_FILE_TMPDIR/app" app
	export HOME=$PWD
}

teardown() {
	[ ! -e jit-maps ] || xargs rm -f <jit-maps
}

# record [OPTION...] COMMAND...: into perf.data, unless an option says -o.
record() {
	perf record -q --no-bpf-event -e cpu-clock -F 4000 -g "$@"
}

need_kernel() {
	[ "$(id -u)" = 0 ] || skip "only root is sure to see kernel addresses"
}

# perf_total FILE [EVENT]: the sum of the periods, as perf prints them.
perf_total() {
	perf script -i "$1" -G -F event,period 2>/dev/null |
		awk -v event="${2-}" 'index($2 $1, event) || !event { sum += $1 }
			END { printf "%.0f\n", sum }'
}

# agrees FILE [OPTION...]: collapses the file into ./folded. Its total must be
# perf's, and its stacks those of perf's text, but for the differences that the
# manual page lists. The usual ones are undone; the rest hit the odd sample.
agrees() {
	local file=$1
	shift
	collapse-perf --no-meta "$@" "$file" >folded
	sed -E 's/\+0x[0-9a-f]+\]/]/g' folded | folded-filter | grep -v "^# " >by-module
	perf script -i "$file" --no-inline --ns -F +pid 2>/dev/null | collapse-perf --no-meta "$@" |
		sed -E 's/@@?GLIBC_[A-Z0-9.]+//g; s/_dl_start_user/_start/' >from-text
	same "$(total <folded)" "$(total <from-text)"
	diff by-module from-text >&2 || true
	awk '{ weight = $NF; sub(/ [0-9]+$/, "") }
		NR == FNR { ours[$0] = weight; all += weight; if (!least || weight + 0 < least) least = weight + 0; next }
		{ both = ours[$0] < weight + 0 ? ours[$0] : weight; shared += both; ours[$0] -= both }
		END { exit !(all && (shared >= all * 0.97 || all - shared <= 3 * least && shared > all / 2)) }' by-module from-text
}

# has_stack PATTERN: a whole stack in ./folded matches it.
has_stack() {
	grep -Eq "^$1 [0-9]+\$" folded && return
	printf 'want a stack:\n%s\ngot:\n' "$1" >&2
	cat folded >&2
	return 1
}
