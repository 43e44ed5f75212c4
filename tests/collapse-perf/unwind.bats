#!/usr/bin/env bats
# Stack copies from the real perf, of a program whose stacks are known.

load ../support/helpers
load ../support/perf-data
load ../support/unwind

@test "no frame pointers: qsort, a signal, recursion and a large frame, with no perf" {
	record -e "$COPIES" ./app qsort signal recursion large
	PATH=$BIN count perf.data
	same "$(total <folded)" "$(perf script -G -F tid | wc -l)"
	sed -Ei 's/(;down){400}/;every down/' folded
	whole compare "$MAIN;in_qsort;.+;compare;spin"
	whole handler "$MAIN;in_signal;(raise|gsignal);.+;handler;spin"
	whole in_recursion "$MAIN;in_recursion;every down;spin"
	whole in_large "$MAIN;in_large"
	lacks "$(cat folded)" ';down;'
	awk '/;\[truncated\];/ && /;(leaf|spin)[; ]/ { exit 1 }' folded
}

@test "the vDSO, the kernel, forks, threads, coroutines and an exec" {
	cp app other
	record -e "$COPIES" ./app vdso kernel fork thread-spin coroutine exec ./other spin
	count perf.data
	whole in_vdso "$MAIN;in_vdso"
	has_stack "$MAIN;in_vdso;[^;]*clock_gettime;[^;]*vdso.*"
	whole in_kernel "$MAIN;in_kernel"
	whole in_child "$MAIN;in_child"
	whole in_thread 'app;[^;]+;[^;]+;in_thread;spin'
	has_stack 'app;[^;]+;coroutine;spin;leaf'
	has_stack "other${MAIN#app};spin;leaf"
	awk '/\[truncated\]/ && !/;coroutine;/ { cut += $NF } END { exit cut > 12 }' folded
}

@test "a kernel sample has its user frames" {
	need_kernel
	record -e "$COPIES" ./app kernel
	count --kernel perf.data
	has_stack "$MAIN;in_kernel;[^;]*(getppid|clock_gettime).*;[^;]*syscall[^;]*_\\[k\\].*"
}

@test "samples within the system calls that start a thread and end a signal handler" {
	need_kernel
	record -F 4999 -e cpu-clock/call-graph=dwarf/ ./app churn churn
	count perf.data
	has_stack "$MAIN;in_churn;[^;]*pthread_create.*;[^;]*clone3?;[^;]*(SYSCALL|el0).*"
	# Within an exec there is no stack to copy.
	awk '{ all += $NF } /\[truncated\]/ && !/execve/ { cut += $NF } END { exit cut > all / 50 }' folded
}

@test "stubs of the PLT, with rules from ld and with none from lld" {
	need ld.lld
	for linker in bfd lld; do
		build app -fuse-ld="$linker"
		record -F 9999 -e cpu-clock/call-graph=dwarf,stack-size=2048/ ./app plt plt plt
		count perf.data
		whole in_plt "$MAIN;in_plt"
		awk '/\[truncated\].*strlen/ { exit 1 }' folded
	done
}

@test "a file, a pipe, gzip and perf's own compression give the same stacks" {
	record -z -e "$COPIES" -o zipped.data ./app qsort
	count zipped.data
	whole compare "$MAIN;in_qsort"
	record -e "$COPIES" -o - ./app qsort signal | tee piped.data | TMPDIR=$PWD/absent count
	whole handler "$MAIN;in_signal"
	cp folded streamed
	count piped.data
	cmp folded streamed
	gzip -1 <piped.data | count
	cmp folded streamed
}

@test "rules from .debug_frame, also in a separate and compressed debug file" {
	need objcopy
	build app -fno-asynchronous-unwind-tables
	objcopy --only-keep-debug --compress-debug-sections app kept.debug
	record -e "$COPIES" ./app large
	count perf.data
	whole leaf "$MAIN;in_large;spin"
	objcopy --strip-debug app
	record -e "$COPIES" ./app large
	count perf.data
	whole leaf 'app;.truncated.;leaf'
	mkdir debug
	mv kept.debug debug/app.debug
	count --debug-dir debug perf.data
	whole leaf "$MAIN;in_large;spin"
}

@test "a stack that is deeper than its copy stands under [truncated], with its share" {
	record -e cpu-clock/call-graph=dwarf/ ./app large spin
	count perf.data
	whole in_large 'app;.truncated.;in_large'
	has_stack "$MAIN;spin;leaf"
	grep -Eq '[3-6][0-9][0-9.]*% of the stacks did not reach their root' errors
	has "$(collapse-perf -q perf.data)" '# meta warning kind=truncated '
}

@test "a moved program is unwound through --debug-dir, and named as missing without it" {
	record -e "$COPIES" ./app spin
	record -e "$COPIES" -o - ./app spin >piped.data
	mkdir kept
	mv app kept
	for file in perf.data piped.data; do
		count "$file"
		has_stack 'app;\[truncated\];\[app\]'
		has "$(cat errors)" "unwinding needs the recorded $PWD/app (--debug-dir"
		count --debug-dir kept "$file"
		whole leaf "$MAIN;spin"
	done
}

@test "a build id that comes last, and disagrees, cuts the stacks" {
	record -e "$COPIES" ./app spin
	build rebuilt -Wl,--build-id=0x0123456789abcdef
	cat rebuilt >app
	count <perf.data
	has_stack 'app;\[truncated\];\[app\]'
	lacks "$(cat folded)" '[app];[app]'
}

@test "a program that a deploy has replaced is unwound through /proc" {
	# shellcheck disable=SC2046 # a hundred arguments
	./app $(yes qsort | head -n 100) &
	sleep 0.2
	rm app
	build app -O0
	record -e "$COPIES" -p $! -o - -- sleep 0.5 | count || true
	kill $!
	whole compare "$MAIN;in_qsort"
}

# perf writes one core's records after another's. If the program changed core,
# the cut could take its mappings and leave its samples.
@test "stacks from before a cut" {
	stay_on_one_core
	record -e cpu-clock/call-graph=dwarf/ ./app spin
	head -c $(($(wc -c <perf.data) * 2 / 3)) perf.data >cut.data
	count cut.data
	has "$(cat errors)" 'truncated at offset'
	whole leaf "$MAIN;spin"
}

@test "a stripped Go program, with the caller of a leaf that has no frame" {
	need go
	cat >main.go <<-'GO'
		package main

		var sink int

		//go:noinline
		func leaf() {
			for i := 0; i < 100000; i++ {
				sink += i
			}
		}

		//go:noinline
		func middle() {
			for i := 0; i < 2000; i++ {
				leaf()
			}
		}

		func main() { middle() }
	GO
	GOCACHE=${GOCACHE:-${TMPDIR:-/tmp}/pep-profile-go-$(id -u)} go build -ldflags '-s -w' -o app main.go
	record -e "$COPIES" ./app
	count perf.data
	whole main.leaf 'app;runtime.goexit;runtime.main;main.main;main.middle;main.leaf'
}

@test "a 32-bit program" {
	need clang ld.lld
	[ "$(uname -m)" = x86_64 ] || skip "this is not an x86-64 machine"
	cat >small.c <<-'C'
		volatile int sink;
		__attribute__((noinline)) void leaf(void) { for (int i = 0; i < 100000; i++) sink++; }
		__attribute__((noinline)) void middle(void) { for (int i = 0; i < 2000; i++) leaf(); }
		void _start(void) { __asm__(".cfi_undefined eip"); middle(); __asm__("int $128" : : "a"(1), "b"(0)); }
	C
	clang -m32 -O2 -fasynchronous-unwind-tables -nostdlib -static -fuse-ld=lld small.c -o app
	./app || skip "this kernel runs no 32-bit programs"
	record -e cpu-clock/call-graph=dwarf/ ./app
	count perf.data
	whole leaf 'app;_start;middle;leaf'
}
