#!/usr/bin/env bats
# Real recordings of the Pepper program, whose loops have known shares.

load ../support/symbolize

# record FLAG...: with those flags for the linker.
record() {
	need clang llvm-symbolizer
	need_perf
	clang -O2 -Wno-override-module -Wl,--build-id "$ROOT/tests/programs/pepper.ll" -o main "$@"
	perf record -q -N --no-bpf-event -e cpu-clock:u -F 999 -g -o perf.data ./main
}

# hottest ARGUMENT...: the heaviest stack, from main on.
hottest() {
	symbolize "$@" | awk '$NF > most { most = $NF; line = $0 } END { print line }' |
		sed 's/ [0-9]*$//; s/.*;main\([; ]\)/main\1/'
}

check_recording() {
	local want='main (main.pep:32);work (main.pep:22);Box<int>.get (main.pep:9)'
	collapse-perf perf.data >from-data
	perf script -i perf.data | collapse-perf --locations >from-text
	same "$(hottest -l from-data)" "$want"
	same "$(hottest -l from-text)" "$want"
	same "$(hottest --symbolizer none from-data)" 'main;work'
	same "$(symbolize from-data | total)" "$(total <from-data)"
}

@test "a recorded PIE is hottest in its inlined function" {
	record -pie -fPIE
	check_recording
}

@test "so is a fixed program from lld" {
	need ld.lld
	record -no-pie -fuse-ld=lld
	check_recording
}
