# shellcheck shell=bash
# Loaded by every test file. Each test starts in an empty folder of its own,
# with the tools under test first on PATH.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BIN=${BIN:-$ROOT/build/bin}
FIXTURES=$ROOT/tests/fixtures
PATH=$BIN:$PATH
# A sanitizer's finding must not pass for the status of a refused input.
ASAN_OPTIONS=exitcode=99
UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
LC_ALL=C
# No test may touch the user's cache, or ask the user's symbol servers.
XDG_CACHE_HOME=${BATS_TEST_TMPDIR:-${BATS_FILE_TMPDIR:-$BATS_RUN_TMPDIR}}/cache
unset DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH
export ROOT BIN FIXTURES PATH ASAN_OPTIONS UBSAN_OPTIONS LC_ALL XDG_CACHE_HOME

# A file with a setup of its own calls this first.
enter_scratch() {
	set -o pipefail
	exec </dev/null
	mkdir "$BATS_TEST_TMPDIR/work"
	cd "$BATS_TEST_TMPDIR/work" || return
}

setup() {
	enter_scratch
}

# A tool that crashes inside "$(...)" leaves empty text and its status is lost.
# So the checks that empty text would satisfy refuse it.
some_text() {
	[ -n "$1" ] && return
	echo "${FUNCNAME[1]}: got no text; if none is right, check the status and use empty" >&2
	return 1
}

# empty TEXT: of a command whose status was checked.
empty() {
	[ -z "$1" ] && return
	printf 'want no text, got:\n%s\n' "$1" >&2
	return 1
}

# silent COMMAND...: it succeeds, and writes nothing to standard error.
silent() {
	local said
	said=$("$@" 2>&1 >/dev/null) || { printf 'failed: %s\n%s\n' "$*" "$said" >&2 && return 1; }
	empty "$said"
}

# same GOT WANT
same() {
	some_text "$1$2" || return
	[ "$1" = "$2" ] && return
	printf 'want:\n%s\ngot:\n%s\n' "$2" "$1" >&2
	return 1
}

# has TEXT PART
has() {
	[[ $1 == *"$2"* ]] && return
	printf 'want a part:\n%s\ngot:\n%s\n' "$2" "$1" >&2
	return 1
}

# lacks TEXT PART
lacks() {
	some_text "$1" || return
	[[ $1 != *"$2"* ]] && return
	printf 'want no part:\n%s\ngot:\n%s\n' "$2" "$1" >&2
	return 1
}

# Prints the sum of the counts of the folded stacks on standard input.
total() {
	awk '!/^# / { sum += $NF } END { printf "%.0f\n", sum }'
}

# need PROGRAM...: skips the test unless they are all installed.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# Keeps this test, and all that it starts from now on, on one core.
stay_on_one_core() {
	local shell=$BASHPID
	need taskset
	taskset -cp "$(taskset -cp "$shell" | grep -o '[0-9]*$')" "$shell" >/dev/null
}

perf_records() {
	perf record -q -N --no-bpf-event -g "$@" -o "$BATS_TEST_TMPDIR/probe.data" true >/dev/null 2>&1
}

# Skips the test unless perf may record stacks here, if only the user's part.
need_bare_perf() {
	need perf
	[ ! -e "$BATS_FILE_TMPDIR/perf-probed" ] || return 0
	if ! perf_records; then
		perf_records --user-callchains || skip "perf may not record here"
		mkdir "$BATS_FILE_TMPDIR/user-perf"
		# shellcheck disable=SC2016
		printf '#!/bin/sh\n[ "$1" != record ] || { shift; set -- record --user-callchains "$@"; }\nexec %q "$@"\n' \
			"$(type -P perf)" >"$BATS_FILE_TMPDIR/user-perf/perf"
		chmod +x "$BATS_FILE_TMPDIR/user-perf/perf"
	fi
	: >"$BATS_FILE_TMPDIR/perf-probed"
}

# The same, and `perf record` asks for no more than this user may have.
need_perf() {
	need_bare_perf
	PATH=$BATS_FILE_TMPDIR/user-perf:$PATH
}
