#!/usr/bin/env bats
# The real samply, on a program whose hot spots are known.

load ../support/helpers

setup() {
	enter_scratch
	need samply cc llvm-symbolizer
	cc -O2 -g -fno-omit-frame-pointer "$ROOT/tests/programs/inline.c" -o inline
}

# record FILE PROGRAM...
record() {
	local file=$1
	shift
	samply record --save-only -o "$file" "$@" >/dev/null 2>samply.err ||
		skip "samply may not record here: it needs kernel.perf_event_paranoid at 1 or lower"
}

# share PATTERN: the percentage of the weight that is in matching stacks.
share() {
	awk -v pattern="$1" '{ all += $NF } $0 ~ pattern { part += $NF } END { printf "%.0f\n", 100 * part / all }'
}

# The samples of each function of ours that is a leaf, or calls the kernel.
leaves() {
	sed -E 's/;[^;]*_\[k\]//g' | awk -F'[; ]' '{ n[$(NF - 1)] += $NF } END { for (f in n) print f, n[f] }' |
		grep -E '^(rotl|mix|hash_block|checksum|long_function|fib|compare) ' | sort
}

@test "an imported recording has exactly the samples that perf's own has" {
	need_perf
	perf record -q -N --no-bpf-event -e cpu-clock:u -F 999 -g -o perf.data ./inline 3 >/dev/null
	samply import --save-only -o imported.json perf.data 2>/dev/null
	collapse-samply --idle --kernel imported.json | symbolize -q >samply.folded
	collapse-perf --weight samples --kernel perf.data | symbolize -q >perf.folded
	same "$(total <samply.folded)" "$(total <perf.folded)"
	has "$(leaves <samply.folded)" 'long_function '
	same "$(leaves <samply.folded)" "$(leaves <perf.folded)"
}

@test "live runs of samply and perf agree on the inlined frames and their shares" {
	local pattern ours theirs
	need_perf
	record live.json.gz ./inline 8
	perf record -q -N --no-bpf-event -F 999 -g -o perf.data ./inline 8 >/dev/null
	collapse-samply -q live.json.gz | symbolize -q >samply.folded
	collapse-perf --weight samples perf.data | symbolize -q >perf.folded
	for pattern in ';checksum;hash_block;mix' ';long_function' ';fib'; do
		ours=$(share "$pattern" <samply.folded)
		theirs=$(share "$pattern" <perf.folded)
		echo "$pattern: samply $ours%, perf $theirs%"
		((ours > 0 && ours - theirs <= 12 && theirs - ours <= 12))
	done
	grep -q ';main;checksum;hash_block;mix' samply.folded
}

@test "saved symbols name a program that has been deleted" {
	local flag=--presymbolicate
	grep -q -e --unstable-presymbolicate <(samply record --help) && flag=--unstable-presymbolicate
	record live.json "$flag" ./inline 2
	rm inline
	collapse-samply -q live.json | symbolize -q >got
	grep -q ';main;long_function ' got
}

@test "a program that is not PIE, and a small one linked by lld, get the right names" {
	local link
	need ld.lld
	for link in -no-pie -fuse-ld=lld; do
		cc -O2 -g -fno-omit-frame-pointer $link "$ROOT/tests/programs/inline.c" -o inline
		record live.json ./inline 2
		collapse-samply -q live.json | symbolize -q >got
		(($(share ';long_function ' <got) > 10))
		(($(share ';checksum;hash_block' <got) > 5))
	done
}
