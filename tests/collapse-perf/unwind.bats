#!/usr/bin/env bats
# Stack copies from the real perf, of a program whose stacks are known.

load ../support/helpers
load ../support/perf-data

MAIN='app;_start;[^;]+;[^;]+;main'
CHAINS=cpu-clock/call-graph=fp/
COPIES=cpu-clock/call-graph=dwarf,stack-size=65528/

build() {
	cc -O2 -g -fomit-frame-pointer -pthread "$ROOT/tests/programs/unwind.c" -o "$@"
}

# record OPTION... COMMAND...
record() {
	perf record -q -N --no-bpf-event -F 999 -m 512 "$@"
}

count() {
	collapse-perf --no-meta --weight samples "$@" >folded 2>errors
}

# whole FUNCTION PATTERN: nearly all samples in the function have such a stack.
whole() {
	awk -v name=";$1[; ]" -v want="^$2[; ]" '$0 ~ name { all += $NF; if ($0 ~ want) good += $NF }
		END { exit !(all >= 20 && good >= all * 0.97) }' folded && return
	printf 'want in %s:\n%s\ngot:\n' "$1" "$2" >&2
	cat folded >&2
	return 1
}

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

@test "with chains too, samples count once and get past a frame of 200 KB" {
	build app -fno-omit-frame-pointer
	record -e "$CHAINS" -e "$COPIES" ./app huge thread-huge qsort
	count perf.data
	lacks "$(cat folded errors)" 'left out'
	same "$(total <folded)" "$(perf script -G -F event | grep -c dwarf)"
	whole compare "$MAIN;in_qsort;.+;compare;spin"
	awk '/;in_thread;in_huge;huge;leaf / { thread += $NF } /;_start;.*;main;in_huge;huge;leaf / { main += $NF }
		/;huge;leaf / { all += $NF } END { exit !(thread > 40 && main > 40 && thread + main >= all * 0.95) }' folded
}

@test "chains through code with no frame pointers complete nothing" {
	record -e "$CHAINS" -e "$COPIES" ./app huge
	count perf.data
	whole huge 'app;.truncated.;huge'
}

@test "--save-chains keeps the stacks, and nothing that lay on them" {
	build app -fno-omit-frame-pointer
	TOKEN=swordfish4711 record --buildid-mmap -e "$CHAINS" -e "$COPIES" -o - ./app signal huge >piped.data
	TOKEN=swordfish4711 record -e cpu-clock/call-graph=dwarf/ ./app spin large
	for file in piped.data perf.data; do
		grep -q swordfish4711 "$file"
		collapse-perf -q --times --save-chains saved.data <"$file" >direct
		same "$(grep -c swordfish4711 saved.data)" 0
		same "$(collapse-perf -q --times saved.data)" "$(cat direct)"
		same "$(stat -c %a saved.data)" 600
		same "$(perf evlist -i saved.data)" cpu-clock
		same "$(perf_total saved.data)" "$(total <direct)"
		has "$(perf report -i saved.data --stdio -g folded)" 'main;'
	done
	has "$(cat direct)" '[truncated];in_large'
}

@test "--save-chains of a tracepoint keeps its payload" {
	perf record -q --no-bpf-event -e sched:sched_process_fork/call-graph=dwarf/ -o - ./app fork >piped.data ||
		skip "tracepoints may not be recorded here"
	count --save-chains saved.data piped.data
	has_stack "$MAIN;in_child;.*"
	has "$(perf script -i saved.data)" 'child_comm=app'
	has "$(perf script -i saved.data -F ip,sym)" in_child
}

@test "a failure to save loses neither the stacks nor an existing file" {
	record -e "$COPIES" ./app recursion
	count perf.data
	run -1 --separate-stderr collapse-perf --no-meta --weight samples --save-chains absent/saved.data perf.data
	same "$output" "$(cat folded)"
	has "${stderr:?}" 'absent/saved.data: No such file'
	echo earlier >saved.data
	run -1 --separate-stderr sh -c 'trap "" XFSZ; ulimit -f 64; collapse-perf --no-meta --weight samples --save-chains saved.data perf.data 2>&1 | cat; exit 1'
	has "$output" 'the recording is not saved'
	has "$output" "$(cat folded)"
	same "$(cat saved.data*)" earlier
	run -1 collapse-perf --save-chains perf.data perf.data
	has "$output" 'would replace the recording itself'
	run -2 collapse-perf --save-chains - perf.data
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
	./app $(yes qsort | head -n 100) &
	sleep 0.2
	rm app
	build app -O0
	record -e "$COPIES" -p $! -o - -- sleep 0.5 | count || true
	kill $!
	whole compare "$MAIN;in_qsort"
}

@test "stacks from before a cut" {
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
