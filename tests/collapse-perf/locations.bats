#!/usr/bin/env bats
# From the text of a real perf to source lines, for each way of linking and each
# kind of address that perf prints. The answer is known from inline.c.

load ../support/helpers

setup() {
	enter_scratch
	need python3 llvm-symbolizer
	need_perf
	cp "$ROOT/tests/programs/inline.c" .
}

build() {
	cc -O2 -g -fno-omit-frame-pointer inline.c "$@"
}

record() {
	perf record -q -N --no-bpf-event -F 2999 -o perf.data "$@" >/dev/null
}

line_of() {
	grep -n -F "$1" inline.c | cut -d: -f1
}

# Reads perf's text. The hot line must be hottest in its function, and the
# loop's helpers must show as inlined in theirs.
check_lines() {
	collapse-perf --locations 2>warnings | symbolize --lines >stacks 2>>warnings
	empty "$(grep -F "$PWD" warnings)"
	grep -w long_function stacks | awk '{ print $NF, $0 }' | sort -rn >hottest
	has "$(head -n 1 hottest)" "long_function (inline.c:$(line_of 'the hot line'))"
	grep -q "checksum (inline.c:$(line_of 'h = hash_block(data'));hash_block (inline.c:$(line_of 'h = mix(h, p[i])'));mix " stacks
}

check_every_form() {
	local form
	perf script --no-inline --show-mmap-events >mapped
	for form in offset runtime dsoff; do
		echo "$form"
		"$ROOT/tests/support/readdress.py" "$form" <mapped >text
		check_lines <text
		grep -v PERF_RECORD text | check_lines
		# A return address lies after its call, often on the next line.
		if grep -q 'main (inline.c:[0-9]*);checksum' stacks; then
			same "$(grep -o 'main (inline.c:[0-9]*);checksum' stacks | sort -u)" \
				"main (inline.c:$(line_of 's += checksum'));checksum"
		fi
	done
	"$ROOT/tests/support/readdress.py" runtime <mapped | sed '/^\t/s/+0x[0-9a-f]* (/ (/' | check_lines
}

@test "places the frames of a PIE" {
	build -fPIE -pie -o app
	record -g ./app 1
	check_every_form
}

@test "places the frames of a program at a fixed address" {
	build -no-pie -o app
	record -g ./app 1
	check_every_form
}

@test "places the frames of a PIE that lld linked" {
	need ld.lld
	build -fPIE -pie -fuse-ld=lld -o app
	record -g ./app 1
	check_every_form
}

@test "places the frames of a fixed program that lld linked" {
	need ld.lld
	build -no-pie -fuse-ld=lld -o app
	record -g ./app 1
	check_every_form
}

@test "places the frames of a shared object" {
	build -fPIC -shared -fno-semantic-interposition -o libwork.so
	cc -o app -L. -lwork -Wl,-rpath,"$PWD"
	record -g ./app 1
	check_every_form
}

@test "places samples that have no call chain, in processes loaded apart" {
	build -o app
	record sh -c './app 1; ./app 1'
	perf script | check_lines
	perf script -F ip,sym,symoff,dso | check_lines
}

@test "does not repeat the inlined frames that perf has printed" {
	build -o app
	record -F 999 --call-graph dwarf,2048 ./app 3
	perf script >text
	grep -q '(inlined)' text || skip "this perf prints no inlined frames"
	check_lines <text
	same "$(grep -c 'hash_block.*hash_block' stacks)" 0
	collapse-perf --locations text | symbolize --symbolizer none >stacks
	grep -q 'checksum;hash_block;mix[ ;]' stacks
	same "$(grep -c 'hash_block.*hash_block' stacks)" 0
}

@test "--inline and --context need no symbolize program" {
	build -o app
	record -g ./app 1
	perf script --no-inline >text
	mkdir alone
	cp "$BIN/collapse-perf" alone
	PATH=$(dirname "$(command -v llvm-symbolizer)") alone/collapse-perf --inline perf.data >stacks
	grep -q ';checksum;hash_block;mix [0-9]' stacks
	alone/collapse-perf --inline text >stacks
	grep -q ';checksum;hash_block;mix [0-9]' stacks
	same "$(grep -c '^# module\|@.*+0x' stacks)" 0
	same "$(total <stacks)" "$(collapse-perf text | total)"
	collapse-perf --no-meta --context text | grep -c ";long_function:inline.c:$(line_of 'the hot line') "
	collapse-perf --no-meta --inline --skip-after hash_block text | grep -c '^hash_block;mix '
	collapse-perf --no-meta --context --skip-after hash_block text | grep -c '^hash_block:inline.c:[0-9]*;mix:'
}

@test "--inline heeds --no-demangle" {
	need nm
	echo 'void _ZN2ns1fEv(void) {} int main(void) { return 0; }' | cc -no-pie -x c - -o app
	printf 'app 7 1.000000: 5 cycles:\n\t%16s _ZN2ns1fEv+0x0 (%s)\n' \
		"$(nm app | awk '$3 == "_ZN2ns1fEv" { print $1 }')" "$PWD/app" >text
	same "$(collapse-perf --no-meta --inline text)" 'app;ns::f 5'
	same "$(collapse-perf --no-meta --inline --no-demangle text)" 'app;_ZN2ns1fEv 5'
}

@test "a rebuilt program keeps perf's names, with a warning" {
	local form
	build -o app
	record -g ./app 1
	perf script --no-inline --show-mmap-events >mapped
	build -O0 -o app
	for form in offset runtime; do
		"$ROOT/tests/support/readdress.py" "$form" <mapped | grep -v PERF_RECORD >text
		collapse-perf --locations text 2>warnings | symbolize --lines >stacks 2>>warnings
		same "$(grep -c "$PWD/app" warnings)" 1
		lacks "$(cat stacks)" inline.c
		grep -q 'long_function [0-9]' stacks
	done
}

@test "locations can be written where the program is not, and used where it is" {
	build -o app
	record -g ./app 3
	perf script --no-inline --show-mmap-events | "$ROOT/tests/support/readdress.py" runtime >text
	mv app away
	collapse-perf --locations text >located
	mv away app
	has "$(symbolize located)" ';checksum;hash_block;mix '
}
