#!/usr/bin/env bats
# Heap, growth, contention and count profiles. The fixtures' totals are pprof's.

load ../support/helpers
load ../support/formats

P=$FIXTURES/pprof
MAP=$'MAPPED_LIBRARIES:\n1000-2000 r-xp 0 00:00 0 /nowhere/app'

# heap TAG: a profile with one small and one large object.
heap() {
	printf '%s\n' "heap profile: 2: 1048704 [2: 1048704] @ $1" \
		'1: 128 [1: 128] @ 0x11' '1: 1048576 [1: 1048576] @ 0x21' "$MAP"
}

@test "a heap profile has four sample types, and counts bytes in use" {
	sums 21188608 collapse-pprof "$P/gperf-full.heap"
	sums 100008 collapse-pprof --weight inuse_objects "$P/gperf-full.heap"
	sums 41668608 collapse-pprof --weight alloc_space "$P/gperf-full.heap"
	sums 105008 collapse-pprof --weight alloc_objects "$P/gperf-full.heap"
	has "$(cat summed.out)" "unit=objects"
	sums 22020096 collapse-pprof "$P/gperf-growth.heap"
}

@test "heap sampling is corrected by the header's scheme" {
	sums 21794040 collapse-pprof --no-meta "$P/gperf-sampled.heap"
	heap heap_v2/524288 >v2
	gives $'0x10 524352\n0x20 1212696' collapse-pprof --no-meta v2
	gives $'0x10 4096\n0x20 1' collapse-pprof --no-meta --weight alloc_objects v2
	heap heap/1048576 >old
	gives $'0x10 524288\n0x20 1048576' collapse-pprof --no-meta old
	heap heap_v2/1 >all
	gives $'0x10 128\n0x20 1048576' collapse-pprof --no-meta all
	heap heap_v9/2 >new
	refuses 'new:1: unknown kind of heap profile "heap_v9/2"' collapse-pprof new
}

@test "the allocator's frames go, unless --all-frames" {
	lacks "$(collapse-pprof --no-meta "$P/gperf-sampled.heap")" libtcmalloc
	has "$(collapse-pprof --no-meta --all-frames "$P/gperf-sampled.heap")" ";[libtcmalloc.so"
	printf '%s\n' '--- symbols' '0x10 tcmalloc::allocate(unsigned long)' '0x1f _Znwm' '0x2f grow' '---' \
		'heap profile: 1: 8 [1: 8] @ heapprofile' '1: 8 [1: 8] @ 0x10 0x20 0x30' \
		'MAPPED_LIBRARIES:' '10-28 r-xp 0 00:00 0 /lib/libtcmalloc.so.4' >named
	gives 'grow 8' collapse-pprof --no-meta named
	gives 'grow;operator new;tcmalloc::allocate 8' collapse-pprof --no-meta --all-frames named
}

@test "addresses that a server did not name show as they do without it" {
	printf '%s\n' '--- symbol' '0x1020 grow' '---' '--- profile' 'heap profile: 1: 8 [1: 8] @ heapprofile' \
		'1: 8 [1: 8] @ 0x3001 0x1021 0x1031 0x9001' "$MAP" '3000-4000 r-xp 0 00:00 0 /lib/libtcmalloc.so.4' >named
	gives '0x9000;[app];grow 8' collapse-pprof --no-meta named
}

@test "Go's heap text gives the stacks of its profile.proto" {
	sums 15834950 collapse-pprof "$P/go-heap.txt"
	has "$(cat summed.out)" "runtime.main;main.main;main.keep 14786118"
	same "$(cat summed.out)" "$(collapse-pprof "$P/go-heap.pb.gz")"
}

@test "contention is delay in nanoseconds, scaled by the sampling period" {
	sums 216452118 collapse-pprof --no-meta "$P/go-block.txt"
	same "$(collapse-pprof "$P/go-mutex.txt" 2>err | total)" "$(collapse-pprof "$P/go-mutex.pb.gz" | total)"
	has "$(cat err)" 'too few rows to tell'
	printf '%s\n' '--- contention' 'cycles/second = 2000000000' 'sampling period = 10' \
		'ms since reset = 5' '4000 3 @ 0x11 0x21' "$MAP" >locks
	gives '0x20;0x10 20000' collapse-pprof --no-meta locks
	gives '0x20;0x10 30' collapse-pprof --no-meta --weight contentions locks
	printf '%s\n' '--- Stacks:' '2800 @ 0x11' "$MAP" >old
	warns "assuming 2.8 GHz" '0x10 1000' collapse-pprof --no-meta old
}

# mutex LINE NUMBERS...: Go's text with a period of 10, and Unlock at that line.
mutex() {
	printf '%s\n' '--- mutex:' cycles/second=1000000000 'sampling period=10'
	printf "%s @ 0x11\n#\t0x10\tsync.(*Mutex).Unlock+0x3e\tsync/mutex.go:$1\n\n" "${@:2}"
}

@test "a mutex profile that Go has scaled is not scaled again" {
	sums 40 collapse-pprof --weight contentions <(mutex 65 '500 40')
	sums 570 collapse-pprof <(mutex 223 '500 40' '70 10')
	sums 5710 collapse-pprof <(mutex 223 '500 40' '71 10')
	sums 430 collapse-pprof --weight contentions <(mutex 223 '500 40' '70 3')
}

@test "Go's goroutine text counts goroutines" {
	sums 4 collapse-pprof --meta "$P/go-goroutine.txt"
	has "$(cat summed.out)" "unit=goroutines"
	has "$(cat summed.out)" ";time.Sleep 3"
}

@test "text profiles survive being saved in other ways" {
	for name in gperf-full.heap go-heap.txt go-mutex.txt; do
		saved_ways collapse-pprof "$P/$name"
	done
}

@test "a text profile that is cut short says how much is missing" {
	heap heapprofile | sed -n 1,2p >cut.heap
	warns "128 of the 1048704" '0x10 128' collapse-pprof --no-meta cut.heap
	head -n 4 "$P/go-mutex.txt" >cut.txt
	has "$(collapse-pprof --no-meta cut.txt 2>&1)" "no names and no memory map"
	head -n 5 "$P/go-mutex.txt" >cut.txt
	warns "may be cut short" 'sync.(*Mutex).Unlock 62698740' collapse-pprof --no-meta cut.txt
}

@test "a damaged row is skipped and named" {
	heap heapprofile | sed '2s/^1: 128/-1: -128/' >bad
	warns "bad:2: expected counts" '0x20 1048576' collapse-pprof --no-meta bad
}

@test "joined profiles, and a heap with nothing in use, are refused" {
	cat "$P/gperf-full.heap" "$P/gperf-growth.heap" >joined
	refuses "a second profile starts here" collapse-pprof joined
	printf '%s\n' 'heap profile: 0: 0 [1: 8] @ heapprofile' '0: 0 [1: 8] @ 0x11' >freed
	refuses "--weight alloc_space" collapse-pprof freed
}
