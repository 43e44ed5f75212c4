#!/usr/bin/env bats
# gperftools' binary profiles, and pprof --raw. The fixtures' totals are pprof's.

load ../support/helpers
load ../support/formats

P=$FIXTURES/pprof
MAIN='_start;__libc_start_main_impl;__libc_start_call_main;main'
MAP='00401000-00402000 r-xp 00001000 fe:01 0   /nowhere/my app'

words() {
	"$ROOT/tests/programs/pprof_file.py" words "$@"
}

# Prints located stacks with no records, and with each frame as its address.
addresses() {
	grep -v '^# ' | sed 's/[^;]*@[0-9a-f]\{8\}+//g'
}

@test "a CPU profile counts samples, or time by its period" {
	sums 59 collapse-pprof "$P/gperf-cpu.prof"
	sums 590000000 collapse-pprof --weight cpu "$P/gperf-cpu.prof"
	has "$(cat summed.out)" "unit=nanoseconds"
	sums 118 collapse-pprof "$P/gperf-cpu.prof" "$P/gperf-cpu.prof"
}

@test "every word size and byte order gives file offsets, callers less 1" {
	for format in '<Q' '>Q' '<I' '>I'; do
		{
			words "$format" 0 4 0 10000 0 99 2 2 0x401136 0x4011f2 3 2 0x401136 0x4011f2 1 1 0x5000 0 1 0
			echo "$MAP"
		} >cpu.prof
		collapse-pprof cpu.prof >out
		same "$(addresses <out)" $'0x5000 1\n0x11f1;0x1136 5'
		has "$(cat out)" "addr=offset path=/nowhere/my%20app bias=0x400000 0"
		has "$(cat out)" "addr=runtime"
	done
	gives $'0x5000 1\n[my app];[my app] 5' collapse-pprof --no-locations cpu.prof
	has "$(collapse-pprof --no-demangle cpu.prof)" "demangle=no"
}

@test "a leaf that every record repeats is dropped, but recursion is not" {
	{ words '<Q' 0 3 0 10000 0 1 3 16 16 33 1 2 48 48 0 1 0 && echo "$MAP"; } >old.prof
	gives $'0x20;0x10 1\n0x30 1' collapse-pprof --no-locations old.prof
	{ words '<Q' 0 3 0 10000 0 1 2 16 33 1 2 48 48 0 1 0 && echo "$MAP"; } >new.prof
	gives $'0x20;0x10 1\n0x2f;0x30 1' collapse-pprof --no-locations new.prof
}

@test "a record with no frames counts" {
	{ words '<Q' 0 3 0 10000 0 4 0 0 1 0 && echo "$MAP"; } >cpu.prof
	gives '[unknown] 4' collapse-pprof cpu.prof
}

@test "a CPU profile that is cut short gives its records with a warning" {
	words '<Q' 0 3 0 10000 0 2 1 16 5 3 32 >cut.prof
	warns "cut short" '0x10 2' collapse-pprof --no-locations cut.prof
	words '<Q' 0 3 0 10000 0 2 1 16 0 1 0 >cut.prof
	warns "no memory map" '0x10 2' collapse-pprof --no-locations cut.prof
	head -c 30 "$P/gperf-cpu.prof" >cut.prof
	refuses "cut short in its header" collapse-pprof cut.prof
}

@test "input that is empty, foreign, joined or too heavy is refused" {
	refuses "is empty" collapse-pprof /dev/null
	refuses "not a pprof profile" collapse-pprof <<<"Could not enable CPU profiling"
	words '<Q' 0 3 0 10000 0 0 1 0 >idle.prof
	refuses "holds no samples" collapse-pprof idle.prof
	cat "$P/gperf-cpu.prof" "$P/gperf-cpu.prof" >joined.prof
	refuses "name each file" collapse-pprof joined.prof
	words '<Q' 0 3 0 10000 0 0xffffffffffffffff 1 16 1 1 16 0 1 0 >heavy.prof
	refuses "2^64 - 1" collapse-pprof heavy.prof
	refuses "--weight takes samples, cpu" collapse-pprof --weight inuse_space "$P/gperf-cpu.prof"
	refuses "different units" collapse-pprof "$P/gperf-cpu.prof" "$P/gperf-full.heap"
	run -2 collapse-pprof --from 1 "$P/gperf-cpu.prof"
}

@test "--raw of a local file has its inlined calls and operator--" {
	sums 59 collapse-pprof "$P/gperf-cpu.raw"
	has "$(cat summed.out)" "$MAIN;Countdown::operator-- 6"
	same "$(grep ';spin;mix ' summed.out | total)" 47
	same "$(grep -F "$MAIN;Box<long, 2>::fill;spin" summed.out | total)" 34
	gives "$MAIN;keep_large 8388608
$MAIN;keep_small 12800000" collapse-pprof "$P/gperf-heap.raw"
	refuses "--weight takes samples here" collapse-pprof --weight cpu "$P/gperf-cpu.raw"
}

@test "--raw of a server names callers, which pprof itself cannot" {
	gives "$MAIN;Box<long, 2>::fill;spin 60
$MAIN;Countdown::operator-- 11
$MAIN;descend;descend;descend;descend;descend;spin 31" collapse-pprof --no-meta "$P/gperf-remote-cpu.raw"
	gives "$MAIN;churn 20480000
$MAIN;keep_large 8388608
$MAIN;keep_small 12800000" collapse-pprof --no-meta --weight alloc_space "$P/gperf-remote-heap.raw"
	has "$(collapse-pprof --locations "$P/gperf-remote-cpu.raw")" ";main@"
}

@test "symbols are split at --, demangled, and stripped of pprof's tag" {
	{
		printf '%s\n' '%warn old' '--- symbol' 'binary=a' \
			'0x10 f(int)<0000000000401159>--It::operator----It::operator---operator_x' \
			'0x0020 make<10000000>' '0x30 _ZN2ns1gEv' '0x40 It::operator--(int)' '---' '--- profile'
		words '<Q' 0 3 0 1 0 3 5 0x10 0x20 0x30 0x40 0x50
	} >a.raw
	gives '0x50;It::operator--;ns::g;make<10000000>;f;It::operator--;It::operator-;operator_x 3' \
		collapse-pprof a.raw
	has "$(collapse-pprof --no-demangle a.raw)" ";_ZN2ns1gEv;"
}

@test "--raw files that are cut short, or made with --base, say so" {
	head -c 200 "$P/gperf-cpu.raw" >cut.raw
	refuses "cut short in the symbol section" collapse-pprof cut.raw
	{ printf -- '--- symbol\n0x10 f\n---\n--- profile\n' && words '<Q' 0 3 0 1 0 3 1 0x10; } >a.raw
	{ cat a.raw && words '<Q' 4 2 0x10; } >cut.raw
	warns "cut short" 'f 3' collapse-pprof cut.raw
	{ cat a.raw && words '<Q' 0xfffffffe 1 0x20; } >base.raw
	warns "--base" $'0x20 4294967294\nf 3' collapse-pprof base.raw
}

@test "a program that is deleted, or newer than the profile, is marked" {
	touch -d '2001-01-01' app
	{ words '<Q' 0 3 0 10000 0 1 1 0x1010 0 1 0 && echo "1000-2000 r-xp 0 00:00 7 $PWD/app"; } >cpu.prof
	lacks "$(collapse-pprof cpu.prof)" "changed=1"
	touch -d '2000-01-01' cpu.prof
	has "$(collapse-pprof cpu.prof)" "inode=7 changed=1"
	sed 's/app$/app (deleted)/' cpu.prof >deleted.prof
	has "$(collapse-pprof deleted.prof)" "/app bias=0x1000 inode=7 changed=1"
}

@test "a rebuilt program is refused even when its date and inode do not tell" {
	need g++
	local flags=(-O1 -g -fno-omit-frame-pointer '-Wl,--no-as-needed')
	g++ "${flags[@]}" "$ROOT/tests/programs/gperf.cpp" -o app -ltcmalloc 2>/dev/null ||
		skip "gperftools is not installed"
	HEAPPROFILE=hp ./app heap
	collapse-pprof hp.0001.heap >located
	mkdir copy
	cp app copy/
	echo '__asm__(".text; .fill 83, 1, 0x90");' >first.cpp
	g++ "${flags[@]}" first.cpp "$ROOT/tests/programs/gperf.cpp" -o other -ltcmalloc
	cat other >app
	run -0 symbolize located
	has "$output" 'app: changed since the recording'
	has "$output" ';[app];[app] '
	has "$(symbolize --debug-dir copy located)" ';main;keep_large 8388608'
	cp other copy/app
	has "$(symbolize --debug-dir copy located 2>&1)" 'app: changed since the recording'
}

@test "a fresh heap profile names the functions that hold the memory" {
	need g++
	g++ -O1 -g -fno-omit-frame-pointer -Wl,--no-as-needed "$ROOT/tests/programs/gperf.cpp" \
		-o app -ltcmalloc 2>/dev/null || skip "gperftools is not installed"
	HEAPPROFILE=hp ./app heap
	collapse-pprof hp.0001.heap | symbolize >out
	has "$(cat out)" ";main;keep_large 8388608"
	has "$(cat out)" ";main;keep_small 12800000"
}
