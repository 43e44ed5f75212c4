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
