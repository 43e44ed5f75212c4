#!/usr/bin/env bats

load ../support/helpers

# check 'OPTION...' LINE...: runs folded-check on the lines.
check() {
	printf '%s\n' "${@:2}" >stacks
	# shellcheck disable=SC2086
	run -0 folded-check $1 stacks
}

@test "prints only the total of a healthy profile, in its unit" {
	check '--call-graph fp' '_start;main;work 1500'
	same "$output" '1,500 samples'
	check '' '# meta profile unit=bytes 0' 'main;grow 50'
	same "${#lines[@]}" 1
	lacks "$output" samples
}

@test "--unit prints what the weights count" {
	check --unit '# meta profile unit=bytes 0' 'main;grow 50'
	same "$output" bytes
	check --unit 'main 1'
	same "$output" samples
}

@test "gives the share of stacks that reach no entry point, from a tenth up" {
	check '--call-graph fp' 'main;work 900' 'qsort;compare 100'
	has "${lines[1]}" '10% of the stacks are cut short: record with --call-graph dwarf'
	check '--call-graph fp' 'main;work 901' 'qsort;compare 99'
	same "$output" '1,000 samples'
}

@test "does not advise dwarf when it was used" {
	check '--call-graph dwarf' 'f;g 100'
	has "$output" 'cut short'
	lacks "$output" dwarf
}

@test "looks for entry points only in machine code" {
	check '' '<module>;fib 90' '[GC] 20'
	same "$output" '110 samples'
}

@test "knows where processes and threads start" {
	local stack
	for stack in '__libc_start_call_main;f' 'main (a.c:3);f (a.c:9)' 'start_thread;f' \
		'[libc.so.6];worker' 'dyld`start;f' 'RtlUserThreadStart;f' 'runtime.goexit;main.f' \
		'app::main_[i];f' 'ret_from_fork_[k];kthread_[k]'; do
		check '--call-graph fp' "$stack 100"
		same "$output" '100 samples'
	done
}

@test "--threads keeps a thread called main from passing for the function" {
	check '--call-graph fp --threads' 'main;f;g 100'
	has "$output" '100% of the stacks are cut short'
}

@test "tells stacks at perf's depth limit, and a recording with no callers" {
	check '--call-graph fp' "$(printf 'f;%.0s' {1..126})f 100"
	has "$output" 'kernel.perf_event_max_stack'
	check '--call-graph fp' 'f;g_[i] 60' 'h 40'
	has "$output" "none has a caller; record with perf's -g"
}

@test "gives the share without names, and the library with most of it" {
	check '--call-graph fp' 'main;[libz.so.1] 30' 'main;f;[libz.so.1] 30' 'main;[app] 40' 'main;[app];f 100'
	has "$output" '50% of the profile is in code without names, chiefly in libz.so.1: build with -g'
	check '' 'main;0x1f40 50' 'main;[unknown] 25' 'main;??? 25'
	has "$output" '100% of the profile is in code without names: build'
	check '' '__libc_start_main;[app] 100'
	has "$output" 'chiefly in app'
	check '--call-graph fp' 'main;[vdso] 100'
	same "$output" '100 samples'
}

@test "has other remedies for the kernel and for a JIT" {
	check '--call-graph fp' 'main;[kernel.kallsyms]_[k] 100'
	has "$output" kptr_restrict
	check '--call-graph fp' 'main;[perf-12.map] 100'
	has "$output" --perf-basic-prof
}

@test "a library's name cannot send escape sequences" {
	check '' $'main;[lib\e[2J.so] 100'
	has "$output" 'lib\x1b[2J.so'
}

@test "reports lost samples" {
	check '' '# meta profile unit=samples 0' '# meta sampling samples=300 weight=300 lost=100 0' 'main 300'
	has "${lines[1]}" '100 samples (25%) lost in recording: record at a lower rate'
}

@test "reports too few samples, whatever they weigh" {
	check '' 'main 99'
	has "${lines[1]}" 'only 99 samples, too few to trust'
	check '' '# meta profile unit=cycles 0' '# meta sampling samples=12 weight=9000 lost=0 0' 'main 9000'
	has "${lines[1]}" 'only 12 samples'
}

@test "adds files, reads CRLF, and takes the later count of a differential" {
	printf 'main 100\r\n' >one
	same "$(folded-check one - <<<'main 150')" '250 samples'
	same "$(folded-check <<<'main 100 400')" '400 samples'
}

@test "fails on empty input, another format and a bad option" {
	run -1 folded-check </dev/null
	run -1 folded-check <<<'Analysis of sampling app (pid 1) every 1 millisecond'
	has "$output" collapse-sample
	run -2 folded-check --call-graph lbr
	has "$output" 'fp or dwarf'
}

@test "counts the samples that a filter left, and losses against the whole recording" {
	check '' '# meta profile unit=cycles 0' '# meta sampling samples=10000 weight=10000000 lost=0 0' 'main 5000'
	has "${lines[1]}" 'only 5 samples'
	check '' '# meta profile unit=samples 0' '# meta sampling samples=9800 weight=9800 lost=200 0' 'main 200'
	has "${lines[1]}" '200 samples (2%) lost'
}

@test "adds up the unnamed frames of each library" {
	check '' 'liba`0x1 300' 'liba`0x2 300' 'libb`0x1 400'
	has "$output" 'chiefly in liba'
}

@test "does not take the [other] of --min-share for a library" {
	check '--call-graph fp' 'main;[other] 500' 'main;work 500'
	same "$output" '1,000 samples'
}

@test "--expect prints what is missing, if that is over a tenth and not chance or loss" {
	check '--expect 1000' 'main 600'
	same "$output" '[unsampled] 400'
	check '--expect 1000' 'main 900'
	empty "$output"
	check '--expect 30' 'main 15'
	empty "$output"
	check '--expect 1000' '# meta sampling samples=600 weight=600 lost=350 0' 'main 600'
	empty "$output"
}

@test "--expect with times puts what is missing where the samples fall short" {
	jq -nc '{nodes: [{id: 1, callFrame: {functionName: "f"}}], samples: [range(100) | 1], timeDeltas: [range(100) | 10000]}' |
		collapse-cpuprofile --times >timed
	folded-check --expect 1:100,2:100,3:400,4:500 timed >missing
	same "$(folded-filter --plain --to 2 timed missing)" 'f 100'
	same "$(folded-filter --plain --from 2 --to 3 timed missing)" '[unsampled] 300'
	same "$(folded-filter --plain --from 3.5 timed missing)" '[unsampled] 50'
	run -2 folded-check --expect 2:100,1:200 timed
	# The first sample came 2 s after the start.
	echo '# meta recording lead=2 0' >>timed
	folded-check --expect 1:200,2:300,3:400,4:400,5:500 timed >missing
	same "$(folded-filter --plain --to 0.001 missing)" '[unsampled] 300'
	same "$(folded-filter --plain --from 0.001 --to 2 timed missing)" 'f 99'
	same "$(folded-filter --plain --from 2 timed missing)" '[unsampled] 100'
}

@test "reports [unsampled] and [truncated], which are neither cut short nor unnamed" {
	check '--call-graph auto' '[unsampled] 400' '[truncated];f 200' 'g;[waiting] 400'
	has "${lines[1]}" '40% of the CPU time has no samples'
	has "${lines[2]}" '20% of the stacks did not reach their root'
	same "${#lines[@]}" 3
}

@test "--records writes each finding once, for the profile to carry" {
	check '--records found' 'main;[libz.so.1+0x40] 50'
	same "$(cut -d ' ' -f 1-4 found)" $'# meta warning kind=unnamed\n# meta warning kind=few'
	cat stacks found | folded-check --records again >/dev/null
	[ ! -s again ]
}
