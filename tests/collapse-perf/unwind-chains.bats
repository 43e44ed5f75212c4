#!/usr/bin/env bats
# Call chains beside stack copies: those that perf records, and those that we save.

load ../support/helpers
load ../support/perf-data
load ../support/unwind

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

@test "a chain never gives a function's work to another of its callers" {
	for flags in '-O2 100000' '-O0 100000' '-O0 20000000'; do
		cc "${flags% *}" -fno-omit-frame-pointer "$ROOT/tests/programs/huge-frames.c" -o app
		record -e "$CHAINS" -e "$COPIES" ./app "${flags#* }"
		count perf.data
		whole main_leaf 'app;([^;[]+;)*main;main_leaf'
		whole first_leaf '.*;main;first;huge;first_leaf'
		whole second_leaf '.*;main;second;huge;second_leaf'
		awk '/;first;.*;(second|third)_/ || /;second;.*;(first|third)_/ || /;third;.*_leaf/ { exit 1 }' folded
	done
}

@test "chains stand in for copies of deep and varied stacks, and shift no share" {
	cc -O2 -fno-omit-frame-pointer "$ROOT/tests/programs/deep-frames.c" -o app
	record -e "$CHAINS" -e "$COPIES" ./app
	count --save-chains saved.data perf.data
	same "$(total <folded)" "$(perf script -G -F event | grep -c dwarf)"
	awk '/;leaf / { all += $NF; depth = gsub(/;[abc]/, "&") }
		/;main;work;first;a;.*;leaf / && depth == 30 { first += $NF }
		/;main;work;second;b;.*;leaf / && depth == 30 { second += $NF }
		/;main;work;shallow;c;.*;leaf / && depth == 3 { shallow += $NF }
		function near(part, share) { return part > all * (share - 0.08) && part < all * (share + 0.08) }
		END { exit !(first + second + shallow > all * 0.95 && near(first, 0.5) && near(second, 0.25) && near(shallow, 0.25)) }' folded
	same "$(collapse-perf -q --no-meta --weight samples saved.data)" "$(cat folded)"
	perf script -i saved.data -F ip -G | awk '{ print $1 ~ /^ffff/ }' >sampled
	perf script -i saved.data -F ip | awk -v RS= '{ print $1 ~ /^ffff/ }' | cmp - sampled
}

@test "chains lead from a signal handler's own stack to the root" {
	cc -O2 -fno-omit-frame-pointer "$ROOT/tests/programs/deep-frames.c" -o app
	record -e "$CHAINS" -e "$COPIES" ./app in-handler
	count perf.data
	awk '/;leaf / { all += $NF } /;main;.*;work;.*;leaf / { good += $NF } END { exit !(good > all * 0.95) }' folded
}

@test "chains lead from Go's system stack to the goroutine" {
	need go
	cat >main.go <<-'GO'
		package main

		import (
			"runtime"
			"time"
		)

		func main() {
			var stats runtime.MemStats
			for start := time.Now(); time.Since(start) < time.Second; {
				runtime.ReadMemStats(&stats)
			}
		}
	GO
	GOCACHE=${GOCACHE:-${TMPDIR:-/tmp}/pep-profile-go-$(id -u)} go build -ldflags '-s -w' -o app main.go
	GOMAXPROCS=1 record -e "$CHAINS" -e "$COPIES" ./app
	count perf.data
	awk '/readmemstats_m/ { all += $NF; if (/^app;runtime.goexit;runtime.main;main.main;/) good += $NF }
		END { exit !(all > 20 && good > all * 0.8) }' folded
}

@test "chains through code with no frame pointers complete nothing" {
	record -e "$CHAINS" -e "$COPIES" ./app huge
	count perf.data
	whole huge 'app;.truncated.;huge'
}

@test "--save-chains keeps the stacks, and nothing that lay on them" {
	build app -fno-omit-frame-pointer
	TOKEN=swordfish4711 record --buildid-mmap -e "$CHAINS" -e "$COPIES" -o - ./app signal huge >piped.data
	TOKEN=swordfish4711 record -e cpu-clock/call-graph=dwarf,stack-size=24000/ ./app spin large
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
