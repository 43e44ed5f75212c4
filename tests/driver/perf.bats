#!/usr/bin/env bats
# The driver with the real perf.
# shellcheck disable=SC2154 # start sets $driver.

load ../support/helpers
load ../support/pep-profile
load ../support/pep-profile-live

export profiler=perf

@test "draws a program, with options before and after it" { check draws; }
@test "draws and reports a program that fails or crashes" { check survives; }
@test "the program keeps its input, also a terminal" { check shares_streams; }
@test "--threads names each thread" { check names_threads; }
@test "Ctrl-C at a terminal still gives a graph" { check stops_on_ctrl_c; }
@test "so does SIGINT to the driver alone" { check stops_on_sigint; }
@test "Ctrl-C also ends a program that ignores it" { check ends_a_deaf_program; }
@test "SIGTERM leaves nothing running" { check cleans_up_on_sigterm; }
@test "--pid attaches for the duration, and the process lives on" { check attaches; }
@test "--pid draws a process that ends early" { check outlives_its_target; }
@test "with no samples, gives the likely cause" { check explains_no_samples; }
@test "--portable draws the same with the binary gone or rebuilt" { check travels; }
@test "--pid takes the workers that exist already, unless told not to" { check takes_workers; }
@test "--pid takes several processes, each under its name" { check takes_several; }
@test "another program than the one named stands under its name" { check names_programs; }
@test "threads too short to be sampled are drawn as [unsampled]" { check accounts_for_short_threads; }
@test "graphs keep times, for --from, --to and --thread" { check selects_spans_and_threads; }
@test "works for a user who is not root" { check works_for_another_user; }

@test "--duration ends the program and its children, even if it ignores SIGTERM" {
	need_recorder perf
	profile -q -d 0.5 "$SUBJECT" fork ignore 15 spin 60000
	started+=("$(cat pid)" "$(cat child)")
	gone "$(cat pid)"
	gone "$(cat child)"
	between 85 "$(share '(^|;)main;spin' out)" 100
}

@test "stacks are whole by default, without frame pointers too" {
	need_recorder perf
	compile bare subject.c -fomit-frame-pointer
	run -0 profile "$BATS_FILE_TMPDIR/bare" spin 200 thread 100
	lacks "$output" 'cut short'
	between 55 "$(share '^_start;.*;main;spin' out)" 75
	between 0 "$(share truncated out)" 2
}

@test "--debug-dir finds a moved program for unwinding too" {
	need_recorder perf
	compile moved subject.c -fomit-frame-pointer
	mkdir built kept
	cp "$BATS_FILE_TMPDIR/moved" built
	perf record -q -N --no-bpf-event -e cpu-clock:u -F 499 --call-graph dwarf built/moved spin 200
	mv built/moved kept
	profile -q -i perf.data --debug-dir kept
	between 85 "$(share '^_start;.*;main;spin' out)" 100
}

@test "by default no copy of the stack reaches the disk, or --raw" {
	need_recorder perf
	(ulimit -f 4000 && TOKEN=swordfish profile -q --raw kept.data "$SUBJECT" spin 300)
	run -1 grep -c swordfish kept.data
	has "$(perf script -i kept.data | collapse-perf)" ';main;spin'
	run -0 profile -F 49 --call-graph dwarf --raw kept.data "$SUBJECT" -- spin 100
	has "$output" 'holds copies of the stack'
}

@test "--call-graph fp overrides perf's configuration" {
	need_recorder perf
	printf '[call-graph]\nrecord-mode = dwarf\n' >config
	PERF_CONFIG=$PWD/config profile -q --call-graph fp --raw kept.data "$SUBJECT" -- spin 50
	lacks "$(perf evlist -v -i kept.data)" STACK_USER
}

@test "--wall counts sleeping and waiting for a lock, and chooses perf" {
	need_recorder perf
	perf_records -e context-switches:k || skip "only root may record here"
	run -0 pep-profile --wall --thread '^subject$' --folded out --raw kept "$SUBJECT" -- spin 100 sleep 500 block 300
	has "$output" ' from perf, wrote'
	# Under load the time to compute varies, but not the waits.
	between 490 "$(grep 'main;.*sleep.*;.waiting. ' out | grep -v block | total | sed 's/......$//')" 550
	between 240 "$(grep 'main;block;.*;.waiting. ' out | total | sed 's/......$//')" 350
	has "$(cat out)" 'unit=nanoseconds'
	run -0 pep-profile -i kept --folded cpu
	has "$output" '--wall counts elapsed time'
	between 70 "$(share 'main;spin' cpu)" 100
}

@test "--event weighs by period and names the unit" {
	need_recorder perf
	run -0 pep-profile -e page-faults --folded out --raw kept "$SUBJECT" -- spin 100 touch 60000
	has "$output" 'page-faults from perf, wrote'
	between 50000 "$(grep 'main;touch' out | total)" 61000
	run -0 pep-profile -i kept --folded again
	has "$output" 'page-faults from perf-data'
	same "$(total <again)" "$(total <out)"
}

@test "an unknown event is refused before the program runs" {
	need_recorder perf
	run -1 pep-profile -e no-such-event "$SUBJECT"
	has "$output" "it has no event no-such-event, and 'perf list'"
	run -2 pep-profile -e page-faults,cycles "$SUBJECT"
	[ ! -e runs ]
}

@test "--all puts each program under its name" {
	need_recorder perf
	perf_records -a || skip "only root may record here"
	"$SUBJECT" spin 60000 3>&- &
	await_subject
	pep-profile -q -a -d 0.7 -F 299 --symbolizer none --folded out
	grep -q '^subject;.*main;spin' out
	[ -s machine.svg ]
}

@test "a perf that is killed takes the program with it, and the rest is drawn" {
	need_recorder perf
	need python3
	start pep-profile --profiler perf "$SUBJECT" spin 60000
	await_subject
	kill -KILL "$(profiler_pid)"
	finish
	has "$(cat messages)" 'perf was killed'
	gone "$(cat pid)"
}

@test "--raw keeps a perf.data that perf opens, and leaves no .old file" {
	need_recorder perf
	echo old >kept.data
	profile -q --raw kept.data --idle "$SUBJECT" spin 100
	same "$(perf script -i kept.data -F tid | wc -l)" "$(total <out)"
	[ ! -e kept.data.old ]
	pep-profile -q -i kept.data --folded again
	cmp out again
}

@test "--call-graph dwarf mends stacks that frame pointers cut short" {
	need_recorder perf
	compile bare subject.c -fomit-frame-pointer
	run -0 profile --call-graph fp "$BATS_FILE_TMPDIR/bare" spin 150
	has "$output" 'cut short'
	has "$output" '--call-graph dwarf'
	run -0 profile "$BATS_FILE_TMPDIR/bare" --call-graph dwarf -F 299 -- spin 150
	lacks "$output" 'cut short'
	between 80 "$(share 'main;spin' out)" 100
}

@test "says which program lacks symbols" {
	need_recorder perf
	compile stripped subject.c -s
	run -0 profile "$BATS_FILE_TMPDIR/stripped" spin 150
	has "$output" 'without names, chiefly in stripped: build with -g'
}

@test "--symbolizer none gives symbol names, with no inlined frames or lines" {
	need_recorder perf
	profile -q --symbolizer none --lines "$SUBJECT" spin 100
	between 80 "$(share 'main;spin [0-9]+$' out)" 100
	run -1 profile --symbolizer ./missing "$SUBJECT" spin 50
	has "$output" ./missing
}

@test "finds llvm-symbolizer through PEPPER_LLVM_PREFIX" {
	need_recorder perf
	need_symbolizer
	mkdir -p llvm/bin
	fake wrapper ": >used; exec $(type -P llvm-symbolizer) \"\$@\""
	mv "$OWN_PATH/wrapper" llvm/bin/llvm-symbolizer
	offer perf
	# Only llvm-symbolizer reads split DWARF.
	compile split subject.c -gsplit-dwarf
	PEPPER_LLVM_PREFIX=$PWD/llvm alone -q --folded out "$BATS_FILE_TMPDIR/split" spin 100
	[ -e used ]
	has "$(cat out)" 'main;spin;heavy '
}

@test "a Pepper program's frames read as its source does" {
	need_recorder perf
	need_symbolizer
	need clang
	TEST_CC=clang compile pepper pepper.ll
	offer perf llvm-symbolizer "$STAND_INS/pep-build"
	: >main.pep
	PEPPER_PROGRAM=$BATS_FILE_TMPDIR/pepper alone -q main.pep --folded out --raw kept --portable portable
	has "$(cat out)" 'main;work;Box<int>.get '
	has "$(cat out)" 'closure at main.pep:14'
	has "$(collapse-svg main.svg)" 'work;Box<int>.get_[i] '
	# The executable has gone with the scratch folder.
	pep-profile -q -i kept --folded again
	cmp out again
	pep-profile -q -i portable -l --folded by-line
	has "$(cat by-line)" ';work (main.pep:'
}

@test "uses perf when samply cannot record, says so, and runs the program once" {
	need_recorder perf
	offer perf "$STAND_INS/samply"
	SAMPLY_REFUSES=1 run -0 alone "$SUBJECT" spin 100
	has "$output" 'samply cannot record here, so using perf'
	has "$output" 'from perf, wrote subject.svg'
	same "$(wc -l <runs)" 1
}

@test "records where the kernel gives a user no stacks but the user's own" {
	local mode
	need_recorder perf
	fake perf "case \$* in record*--user-callchains*) ;; record*' -- cat') exit 255 ;; esac; exec $(type -P perf) \"\$@\""
	lend "$SUBJECT" "$OWN_PATH/perf"
	as_user perf record -q -N -o probe true || skip "only root may record here"
	for mode in fp dwarf; do
		as_user pep-profile --profiler perf --call-graph "$mode" --folded stacks ./subject spin 200
		between 50 "$(share ';main;' "$lent/stacks")" 100
	done
	same "$(wc -l <"$lent/runs")" 2
}

@test "a user with little locked memory gets whole stacks" {
	need_recorder perf
	compile bare subject.c -fomit-frame-pointer
	lend "$BATS_FILE_TMPDIR/bare"
	as_user perf record -q -N -o probe true || skip "only root may record here"
	as_user bash -c 'ulimit -l 64 && pep-profile -q --profiler perf --folded stacks ./bare -- spin 200'
	between 85 "$(share '^_start;.*main;spin' "$lent/stacks")" 100
}

@test "a program that cannot start gives status 1" {
	need_recorder perf
	printf '#!/nowhere/interpreter\n' >broken
	chmod +x broken
	run -1 profile ./broken
	has "$output" 'cannot start broken: the interpreter that it names does not exist'
}

@test "--diff of inline.c against its -DFAST build points at long_function alone" {
	need_recorder perf
	compile slow inline.c
	compile fast inline.c -DFAST
	# This program counts work, so a machine that changes speed between the two
	# runs changes every function. That is worth another try.
	for _ in 1 2 3; do
		profile -q "$BATS_FILE_TMPDIR/slow" 6 >/dev/null
		run -0 profile --diff slow.svg "$BATS_FILE_TMPDIR/fast" 6
		[[ $output != *$'\n1 function changed'* ]] || break
	done
	has "$output" $'\n1 function changed by more than noise'
	grep -E ' -[0-9]+ .*[^~ ] +long_function$' <<<"$output"
	has "$(collapse-svg fast.svg)" 'main;long_function '
}

@test "two runs of one program pass folded-diff's gate" {
	need_recorder perf
	profile -q "$SUBJECT" --portable one -- spin 300
	profile -q "$SUBJECT" --portable two -- spin 300
	folded-diff --fail-above 10 <(symbolize one) <(symbolize two) >/dev/null
}

@test "SIGINT or SIGTERM to perf alone still gives a graph" {
	need_recorder perf
	need python3
	local signal
	for signal in INT TERM; do
		rm -f pid subject.svg
		start pep-profile --profiler perf "$SUBJECT" spin 60000
		await_subject
		kill "-$signal" "$(profiler_pid)"
		finish
		same "$status" 0
		grep -q spin subject.svg
		gone "$(cat pid)"
	done
}

@test "a second Ctrl-C kills a program that nothing else ends" {
	need_recorder perf
	need python3
	start pep-profile --profiler perf "$SUBJECT" ignore 2 ignore 15 spin 60000
	await_subject
	kill -INT -- "-$driver"
	sleep 0.5
	kill -INT -- "-$driver"
	finish
	same "$status" 0
	gone "$(cat pid)"
}
