# shellcheck shell=bash
# shellcheck disable=SC2154 # run sets $output and $stderr
# What the tests of symbolize share. They build tests/programs/known.c.

load ../support/helpers

KNOWN=$ROOT/tests/programs/known.c
INLINED='app;outer;middle;inner 7'
WITH_LINES='app;outer (known.c:39);middle (known.c:27);inner (known.c:22) 7'
export KNOWN INLINED WITH_LINES

# No test may see the user's ~/.debug.
enter_home() {
	enter_scratch
	export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
	export HOME=$PWD/home
	unset PERF_BUILDID_DIR
}

setup() {
	enter_home
}

# build OUTPUT FLAG...
build() {
	local flags=${*:2}
	local built=$BATS_FILE_TMPDIR/known${flags//[^[:alnum:]]/_}
	need clang llvm-symbolizer readelf nm objcopy
	[ -e "$built" ] || clang -O1 -g -Wl,--build-id "$KNOWN" -o "$built" "${@:2}"
	cp "$built" "$1"
}

build_id() {
	readelf -n "$1" | awk '/Build ID/ { print $3 }'
}

# Prints where "<probe>." is in a file, in decimal.
probe_offset() {
	grep -abo '<probe>\.' "$1" | awk -F: 'NR == 1 { print $1 }'
}

# vaddr_of FILE SYMBOL
vaddr_of() {
	nm "$1" | awk -v name="$2" '$3 == name { print "0x" $1 }'
}

# located FIELDS ADDRESS [NAME]: one stack of 7, with one located frame.
located() {
	printf '# module 0000000a %s 0\napp;%s@0000000a+0x%x 7\n' \
		"$1" "${3:-[app]}" "$2"
}

# probed FILE [NAME]: the same for a file's probe, as perf.data would give it.
probed() {
	located "addr=offset build-id=$(build_id "$1") path=$PWD/${1// /%20}" \
		"$(probe_offset "$1")" "${2:-}"
}

# by_id FOLDER FILE: makes FOLDER/.build-id/XX and prints it with "/REST".
by_id() {
	local id
	id=$(build_id "$2")
	mkdir -p "$1/.build-id/${id:0:2}"
	echo "$1/.build-id/${id:0:2}/${id:2}"
}

# gives STACKS ARGUMENT...: symbolize prints them, with no message.
gives() {
	run -0 --separate-stderr symbolize "${@:2}"
	same "$output" "$1"
	empty "$stderr"
}

# warns STACKS PART ARGUMENT...: it prints them, with one warning.
warns() {
	run -0 --separate-stderr symbolize "${@:3}"
	same "$output" "$1"
	has "$stderr" "$2"
	same "${#stderr_lines[@]}" 1
}

# shell_script FILE LINE...
shell_script() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
	chmod +x "$1"
}

# unnamed FILE [SYMBOL]: the stack of the probe, or SYMBOL, once FILE is stripped.
unnamed() {
	printf 'app;[%s+0x%x] 7' "$1" "$(vaddr_of "$1" "${2:-outer}")"
}

# all_of FILE FUNCTION...: a stack for each byte of the functions, led by its address.
all_of() {
	local start size
	echo "# module 0000000a addr=vaddr build-id=$(build_id "$1") path=$PWD/$1 0"
	nm -S "$1" | grep -E " [tTW] ($(IFS='|' && echo "${*:2}"))\$" | while read -r start size _; do
		seq $((16#$start)) $((16#$start + 16#$size - 1))
	done | awk '{ printf "%x;[app]@0000000a+0x%x 1\n", $1, $1 }'
}

# Skips the test unless symbolize reads DWARF by itself.
need_libdw() {
	need readelf
	[[ $(readelf -d "$BIN/symbolize") == *libdw* ]] || skip "built without libdw"
}
