#!/usr/bin/env bats
# Real recordings, read directly and compared with what perf makes of them.

load ../support/helpers
load ../support/perf-data

@test "totals-equal-perfs-own" {
	record ./app spin fork
	agrees perf.data
	same "$(total <folded)" "$(perf_total perf.data)"
	same "$(total <folded)" "$(perf report --stdio -g none | sed -n 's/^# Event count.* //p')"
	same "$(collapse-perf --weight samples perf.data | total)" "$(perf script -G -F tid | wc -l)"
}

@test "located-frames-have-real-names-with-or-without-symbolize" {
	record ./app spin
	run -0 --separate-stderr collapse-perf perf.data
	# shellcheck disable=SC2154 # run sets it
	empty "$stderr"
	has "$output" "unit=nanoseconds"
	has "$output" "addr=offset build-id=$(perf buildid-list -i app) path=$PWD/app"
	has "$output" ";middle@"
	has "$(flamegraph <<<"$output")" "<title>middle ("
	same "$(symbolize --symbolizer none <<<"$output" | grep -v '^# ')" \
		"$(collapse-perf --no-meta perf.data)"
}

@test "a-caller-is-on-the-line-of-its-call" {
	need llvm-symbolizer
	record ./app spin
	collapse-perf perf.data | symbolize --lines >folded
	line=$(grep -n '^	LEAF();' "$ROOT/tests/programs/tasks.c" | cut -d: -f1)
	has_stack "app;.*;middle \(tasks.c:$line\);leaf \(tasks.c:[0-9]+\)"
}

@test "threads-inherit-a-name-until-they-are-renamed" {
	record ./app threads
	agrees perf.data
	has_stack 'app;.*;in_thread;middle;leaf'
	has_stack 'worker_1;.*;in_thread'
	has_stack 'worker:2;.*;in_thread'
	agrees perf.data --tid
	has_stack 'worker_1-[0-9]+/[0-9]+;.*'
	agrees perf.data --pid
	agrees perf.data --no-threads
}

@test "a-fork-keeps-the-mappings-and-an-exec-replaces-them" {
	build app -no-pie
	build other -no-pie -DLEAF=other_leaf
	record ./app exec:./other spin
	agrees perf.data
	has_stack 'app;.*;main;run_child;in_child'
	has_stack 'other;.*;main;middle;other_leaf'
	has_stack 'app;.*;main;middle;leaf'
}

@test "a-library-takes-the-place-of-a-closed-one" {
	build first.so -shared -fPIC -DPLUGIN=in_first
	build second.so -shared -fPIC -DPLUGIN=in_second
	record ./app dlopen:./first.so dlopen:./second.so
	agrees perf.data
	has_stack '.*;run_plugin;plugin_run;in_first'
	has_stack '.*;run_plugin;plugin_run;in_second'
}

@test "programs-linked-by-lld" {
	need ld.lld
	for kind in -pie -no-pie; do
		build app -fuse-ld=lld "$kind"
		record ./app spin
		agrees perf.data
		has_stack 'app;.*;main;middle;leaf'
	done
}

@test "kernel-frames-and-their-mark" {
	need_kernel
	record ./app kernel
	agrees perf.data --kernel
	has_stack 'app;.*;main;.*;vfs_read_\[k\];.*'
}

@test "a-tracepoint" {
	perf record -q --no-bpf-event -g -e sched:sched_process_fork ./app fork fork ||
		skip "tracepoints may not be recorded here"
	collapse-perf --no-locations perf.data >folded
	has_stack 'app;(.*;)?[_A-Za-z]*[Ff]ork;.*clone.*'
	same "$(total <folded)" 2
}

@test "a-return-to-the-start-of-a-function" {
	record ./app signal
	agrees perf.data
	has_stack 'app;.*;in_handler;middle;leaf'
}

@test "the-vdso" {
	record ./app clock
	agrees perf.data
	has_stack '.*;(__vdso_time|time|__kernel_[a-z_]+|\[\[?vdso\]\]?)'
}

@test "a-jit-map-and-its-mark" {
	record ./app jit
	agrees perf.data --jit
	has_stack 'app;.*;run_jit;hot \(a: b\) app.js:1_\[j\]'
}

@test "symbolize-reads-a-jit-map-that-came-later" {
	record ./app jit
	mv "$(cat jit-maps)" map
	collapse-perf perf.data >located
	mv map "$(cat jit-maps)"
	lacks "$(cat located)" "hot (a"
	symbolize located >folded
	has_stack 'app;.*;run_jit;hot \(a: b\) app.js:1'
}

@test "two-events-with-different-layouts" {
	record -e 'page-faults/period=5,call-graph=no/' ./app spin faults
	for event in cpu-clock page-faults; do
		agrees perf.data --event-filter "$event"
		same "$(total <folded)" "$(perf_total perf.data "$event")"
	done
	has_stack 'app;touch_pages'
	run -0 collapse-perf --event-filter cpu-clock perf.data
	has "$output" "$(($(perf_total perf.data page-faults) / 5))"
	has "$output" "page-faults"
	run -1 collapse-perf --event-filter cycles perf.data
	has "$output" "cpu-clock"
}

@test "a-group-that-is-read-with-its-leader" {
	perf record -q --no-bpf-event -g -e '{cpu-clock,page-faults}:S' ./app spin faults spin
	for event in cpu-clock page-faults; do
		agrees perf.data --event-filter "$event"
		same "$(total <folded)" "$(perf_total perf.data "$event")"
	done
}

@test "no-call-chains" {
	perf record -q --no-bpf-event -e cpu-clock -c 500000 ./app spin
	agrees perf.data
	has_stack 'app;leaf'
}

@test "compressed-records" {
	record -z -m 4 ./app threads exec:./app
	agrees perf.data
	same "$(total <folded)" "$(perf_total perf.data)"
	has_stack 'app;.*;main;middle;leaf'
}

@test "a-live-pipe" {
	record -o - ./app threads jit | tee piped.data | collapse-perf | symbolize --symbolizer none >folded
	same "$(total <folded)" "$(perf_total piped.data)"
	has_stack 'app;.*;in_thread;middle;leaf'
	has_stack 'app;.*;run_jit;hot .*'
	agrees piped.data
}

@test "a-file-reads-the-same-piped-or-gzipped" {
	record ./app spin fork
	collapse-perf perf.data >want
	collapse-perf <perf.data | cmp - want
	gzip <perf.data | collapse-perf | cmp - want
	same "$(collapse-perf perf.data perf.data | total)" "$(($(total <want) * 2))"
}

@test "a-process-that-was-already-running" {
	# shellcheck disable=SC2046 # one word for each round
	./app $(yes spin | head -n 500) &
	record -p $! -- sleep 0.1 || true
	kill $!
	agrees perf.data
	has_stack 'app;.*;main;middle;leaf'
}

@test "options-that-choose-samples-and-frames" {
	record ./app spin fork
	twentieth=$(perf script -G --ns -F time | awk 'NR == 1 { first = $1 } NR == 20 { printf "%.6f", $1 - first - 1e-5 }')
	agrees perf.data --from "$twentieth"
	for filter in --no-threads --event-filter=cpu-clock; do
		same "$(collapse-perf "$filter" --weight samples --to "$twentieth" perf.data | total)" 19
	done
	agrees perf.data --skip-after middle
	has_stack 'middle;leaf'
	collapse-perf --time-order --no-locations perf.data >folded
	same "$(total <folded)" "$(perf_total perf.data)"
	same "$(grep -Eo ';(leaf|in_child) ' folded | uniq | tr -d '\n')" ";leaf ;in_child "
}

@test "a-stripped-program-shows-its-functions-starts-or-with-addrs-an-offset" {
	build app -s
	record ./app spin
	agrees perf.data
	has_stack 'app;.*(;\[app\+0x[0-9a-f]+\]){3}'
	collapse-perf --no-meta --addrs perf.data >folded
	has_stack 'app;.*;\[app <[0-9a-f]{4}>\]'
}

@test "cpp-names-are-demangled-unless-told-not-to" {
	need c++
	printf '%s\n' 'namespace ns { template <class T> void f(T n) { for (volatile T i = 0; i < n; i = i + 1); } }' \
		'int main() { ns::f(20000000); }' | c++ -x c++ -o app -
	record ./app
	agrees perf.data
	has_stack 'app;.*;main;ns::f<int>'
	collapse-perf --no-locations --no-demangle perf.data >folded
	has_stack 'app;.*;main;_ZN2ns1fIiEEvT_'
}

@test "a-killed-perf-gives-what-it-wrote" {
	# shellcheck disable=SC2016 # the parent of that shell is perf
	record -m 1 sh -c './app spin spin spin spin; kill -KILL $PPID' || true
	collapse-perf --no-locations --meta perf.data >folded 2>errors
	has "$(cat errors)" "perf did not finish this recording"
	has "$(cat folded)" "unit=nanoseconds"
	has_stack 'app;.*;main;middle;leaf'
}

@test "lost-samples-are-reported" {
	# shellcheck disable=SC2016 # the parent of that shell is perf
	record -m 1 sh -c 'kill -STOP $PPID; ./app spin spin spin spin; kill -CONT $PPID; ./app spin'
	# There is no such record if the program never returns to the core that lost them.
	lost=$(perf script --show-lost-events -G | awk '/RECORD_LOST/ { sum += $NF } END { print sum + 0 }')
	collapse-perf perf.data >folded 2>errors
	ours=$(sed -n 's/.*perf lost \([0-9]*\) samples.*/\1/p' errors)
	[ "$ours" -ge "$lost" ]
	[ "$ours" -gt 0 ]
	has "$(cat folded)" "lost=$ours"
	same "$(total <folded)" "$(perf_total perf.data)"
}

@test "from-and-to-need-times" {
	record --per-thread ./app spin
	agrees perf.data
	for option in --from --to; do
		run -1 collapse-perf "$option" 0.001 perf.data
		has "$output" "have no times"
	done
}

@test "samples-with-no-period-are-counted" {
	record --no-period ./app spin
	has "$(collapse-perf perf.data)" "unit=samples"
	record --no-period -e page-faults/period=5/ ./app faults
	has "$(collapse-perf --event-filter page-faults perf.data)" "unit=page-faults"
}

@test "events-that-lost-their-names-stay-apart" {
	record -e cpu-clock/period=1000000/ ./app spin
	head -c "$(od -An -tu8 -j40 -N16 perf.data | awk '{ print $1 + $2 }')" perf.data >cut.data
	collapse-perf cut.data >folded 2>errors
	has "$(cat errors)" "cpu-clock/index=1/"
	same "$(total <folded)" "$(collapse-perf -q perf.data | total)"
}
