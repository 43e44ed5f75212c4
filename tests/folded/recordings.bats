#!/usr/bin/env bats
# Recordings as the input of the filters, and the filters for what they hold.

load ../support/helpers
load ../support/folded
load ../support/formats

@test "every format gives the stacks that pep-profile -i gives" {
	for file in backtrace/gdb.txt bcc/profile.txt bpftrace/ustack-kstack.txt callgrind/xdebug.out cpuprofile/node.cpuprofile \
		dtrace/ustack.txt ghc/ticks.prof gxprof/synthetic.out heapprofile/node.heapprofile instruments/time-profiler.txt \
		jemalloc/parked.raw jfr/jdk17.jfr.gz jstack/jcmd.txt perf/threads.txt.gz pprof/go-cpu.pb.gz sample/app.txt \
		samply/inline.json speedscope/pyspy.json svg/inline.svg trace/clang.json vsprof/sampling.csv vtune/top-down.csv \
		xctrace/time-profile.xml; do
		echo "$file"
		pep-profile -q -i "$FIXTURES/$file" -o out.svg --folded - | grep -v '^# ' >want
		folded-filter -q --plain --no-marks "$FIXTURES/$file" | diff - want
	done
}

@test "a recording may come through a pipe, and be added to folded stacks" {
	folded-filter -q "$FIXTURES/cpuprofile/node.cpuprofile" >one
	gzip <"$FIXTURES/cpuprofile/node.cpuprofile" | folded-filter -q --plain - one >two
	same "$(cat two)" "$(folded-filter --plain one one)"
}

@test "a recording gives plain names, and its lines with --locations" {
	for filter in --no-marks --own; do
		lacks "$(folded-filter "$filter" "$FIXTURES/pprof/go-cpu.pb.gz")" @
		has "$(folded-filter "$filter" --locations "$FIXTURES/pprof/go-cpu.pb.gz")" 'source=./profiles.go 0'
	done
}

@test "bytes in use are never added to allocated ones, whatever their formats" {
	for in_use in heapprofile/node.heapprofile jemalloc/parked.raw pprof/go-heap.pb.gz; do
		collapse-guess -q "$FIXTURES/$in_use" >in-use
		collapse-jfr -q --weight alloc "$FIXTURES/jfr/jdk17.jfr.gz" | refuses alloc_space collapse-guess in-use -
		collapse-ghc -q --weight bytes "$FIXTURES/ghc/ticks.prof" | refuses alloc_space folded-filter in-use -
		gzip -d <"$FIXTURES/pprof/go-allocs.pb.gz" | refuses alloc_space collapse-guess "$FIXTURES/$in_use" -
	done
}

@test "--demangle spells linker names, with their module, line and mark" {
	# shellcheck disable=SC2016 # DTrace's backquote
	lines 'a;_ZN3foo3barEi_[k] 1' 'b;libc.so`_ZN1a1bEv+0x12 2' 'c;_ZN4core3fmt5write17h0123456789abcdefE 3' \
		'd;_Z3fooi (a.cpp:3) 4' 'e;__Z3bazv 5' 'e;baz 6' >in
	# shellcheck disable=SC2016
	gives "$(lines 'a;foo::bar_[k] 1' 'b;libc.so`a::b 2' 'c;core::fmt::write 3' 'd;foo (a.cpp:3) 4' 'e;baz 11')" \
		folded-filter --demangle in
}

@test "--demangle leaves alone what only looks mangled" {
	lines '_PyEval_EvalFrameDefault;_PyRuntime;_Py_Dealloc;_Z;_Run;_Dispatch;f(int, char);work+0x10 1' >in
	gives "$(cat in)" folded-filter --demangle in
}

@test "--own gives library and kernel code to the user's nearest function" {
	lines 'app;main;std::sort;compare;std::swap 3' 'app;main;std::sort 2' 'app;main;sys_write_[k] 1' \
		'app;__libc_start_main;__GI_exit 4' >in
	gives "$(lines 'app;__libc_start_main;__GI_exit 4' 'app;main 3' 'app;main;compare 3')" folded-filter --own in
}

@test "--own tells a library by its source file" {
	jq -nc '{nodes: [{id: 1, callFrame: {functionName: "main", url: "file:///srv/app.js"}, children: [2]},
		{id: 2, callFrame: {functionName: "parse", url: "file:///srv/node_modules/yaml/index.js"}}], samples: [1, 2, 2]}' >in
	gives 'main 3' folded-filter --plain --own in
}

@test "adding samples of different rates is reported" {
	lines '# meta recording rate=99 0' 'a 1' >slow
	lines '# meta recording rate=999 0' 'b 1' >fast
	warns 'samples taken at 999 Hz to samples taken at 99 Hz' "$(lines 'a 1' 'b 1')" folded-filter --plain slow fast
	gives 'b 2' folded-filter --plain fast fast
}
