#!/usr/bin/env bats
# collapse-perf on the text of perf script.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load ../support/helpers

PERF=$FIXTURES/perf

# sample HEADER [FRAME...], with frames as "SYMBOL (MODULE)", leaf first.
sample() {
	local frame
	printf '%s \n' "$1"
	shift
	for frame; do printf '\t%16x %s\n' 4660 "$frame"; done
	echo
}

HEAD='app 7/8 [001] 10.000000: 5 cycles:'

# Many pieces of input, so that threads have work.
many() {
	local i
	for ((i = 0; i < $1; i++)); do gzip -dc "$PERF/threads.txt.gz" "$PERF/node.txt.gz"; done
}

@test "counts every sample of real recordings" {
	local name want
	while read -r name want; do
		run --separate-stderr -0 collapse-perf --weight samples "$PERF/$name.txt.gz"
		same "$name $(total <<<"$output") $stderr" "$name $want "
	done <<-EOF
		inline 458
		inline.fields 458
		inline.header 458
		inline.srcline 458
		inline-buildid.mmap 230
		inline-nopie.mmap 216
		inline-flat 218
		inline-flat.fields 218
		inline-dwarf 217
		threads 492
		shapes-legacy 294
		shapes-v0.mangled 284
		node 592
		forker 346
	EOF
}

@test "gives the same stacks for every choice of fields from a real perf" {
	local mode fields
	need_perf
	cc -O2 -fno-omit-frame-pointer "$ROOT/tests/programs/inline.c" -o app
	for mode in -g --sample-cpu; do
		perf record -q -N --no-bpf-event -F 999 "$mode" -o perf.data ./app 1 >/dev/null
		perf script | collapse-perf --no-meta --weight samples --no-threads -q >want
		for fields in ip,sym,symoff,dso comm,ip,sym,dso comm,pid,ip,sym,dso period,ip,sym,dso \
			comm,tid,period,event,ip,sym,dso event,ip,sym,dso time,ip,sym,dso +misc,+pid \
			+insn,+insnlen comm,ip,sym,dso,insn +srccode; do
			perf script -F "$fields" | collapse-perf --no-meta --weight samples --no-threads >got 2>warnings
			same "$fields $(cat got warnings)" "$fields $(cat want)"
		done
		perf script --ns --header --show-mmap-events --show-task-events |
			collapse-perf --no-meta --weight samples --no-threads | cmp - want
		# With rounds shown, perf does not sort the records, and may name no frame.
		same "$(perf script --show-round-events | collapse-perf --weight samples | total)" "$(total <want)"
	done
}

@test "names agree whether or not perf demangled them" {
	local name
	for name in threads shapes-legacy shapes-v0; do
		same "$(collapse-perf "$PERF/$name.mangled.txt.gz")" "$(collapse-perf "$PERF/$name.txt.gz")"
	done
	has "$(collapse-perf --no-demangle "$PERF/threads.mangled.txt.gz")" ';_ZN12_GLOBAL__N_1'
}

@test "tells a period from an id by its width when there is no time" {
	same "$(sample 'app  4242' 'f (/a)' | collapse-perf --no-meta)" 'app;f 1'
	same "$(sample 'app       4242' 'f (/a)' | collapse-perf --no-meta)" 'app;f 4242'
	same "$(sample 'pool 12  4242 cycles:' 'f (/a)' | collapse-perf --no-meta)" 'pool_12;f 1'
	same "$(sample 'tmux: server  4242          9 cycles:' 'f (/a)' | collapse-perf --no-meta)" 'tmux:_server;f 9'
}

@test "the comments of --header -I are no samples when there is no time" {
	{
		printf '%s\n' '# CPU cache info:' '#    0 [24G]: 0-23'
		sample 'app  4242 cycles:' 'f (/a)'
		sample '# x  4243 cycles:' 'f (/a)'
	} >text
	same "$(collapse-perf text 2>&1)" $'#_x;f 1\napp;f 1'
}

@test "reads a time with few decimals" {
	same "$(sample 'app 7 1.5: 3 cycles:' 'f (/a)' | collapse-perf --no-meta)" 'app;f 3'
}

@test "a command that looks like an address is a command" {
	printf '%16s  77 1.000000: 3 cycles:  %16x f+0x1 (/a)\n' dd 1 cafe 2 >text
	same "$(collapse-perf --no-meta text)" $'cafe;f 3\ndd;f 3'
}

@test "a sample with no frames still counts" {
	same "$({ sample "$HEAD" && sample "$HEAD" 'f (/a)'; } | collapse-perf --no-meta)" $'app 5\napp;f 5'
	same "$(sample "$HEAD" | collapse-perf --no-meta --no-threads)" '[unknown] 5'
	printf '\n\t%16x f (/a)\n\n\n\n\n\t%16x f (/a)\n\n' 1 1 >text
	same "$(collapse-perf --no-meta text)" $'[unknown] 1\nf 2'
}

@test "the address of a sample's data is not one of its frames" {
	same "$(sample "$HEAD     7f0000001000 [unknown] (//anon)" 'f (/a)' | collapse-perf --no-meta)" 'app;f 5'
}

@test "fields that perf prints after the frames are neither names nor samples" {
	local head tail
	for head in "$HEAD" 'app'; do
		for tail in ' ABI:2    AX:0x1    BX:0x2 ' ' ilen: 3 insn: 48 89 c1' ' insn: 55' \
			'               0' '       1b2c3d4e5 4K' ' N/A 2M' ' 0x4a(/a)/0x9c(/a)/P/-/-/0 '; do
			printf '%s \n\t%16x f (/a)\n%s\n' "$head" 1 "$tail" "$head" 2 "$tail" >text
			same "$tail $(collapse-perf --no-meta --weight samples text 2>&1)" "$tail app;f 2"
			printf '%s  %16x f+0x1 (/a (b) c)%s\n' "$HEAD" 1 "$tail" >text
			same "$tail $(collapse-perf --no-meta text 2>&1)" "$tail app;f 5"
		done
		printf '%s \n\t%16x f (/a)\n\n|15       h *= 3;\n' "$head" 1 "$head" 2 >text
		same "$(collapse-perf --no-meta --weight samples text 2>&1)" 'app;f 2'
	done
	same "$(printf 'app  %16x f (/a) ilen: 1 insn: c3\n' 1 | collapse-perf --no-meta)" 'app;f 1'
	same "$(printf '%s  %16x f insn: 55\n' "$HEAD" 1 | collapse-perf --no-meta)" 'app;f 5'
}

@test "finds the frame of a line that has no module" {
	same "$(printf '%16s  4242 [001]  %16x f\n' 'my app' 4660 | collapse-perf --no-meta 2>&1)" 'my_app;f 1'
	same "$(printf '%s %16x %16x f\n' "$HEAD" 0 4660 | collapse-perf --no-meta 2>&1)" 'app;f 5'
}

@test "a frame with no module is not taken for a source line" {
	local name
	for name in '[unknown]' 'JS:*h a.js:1:2'; do
		printf '%16s  %16x %s\n' app 1 f 'fourteen-chars' 2 "$name" app 3 "$name" >text
		same "$(collapse-perf text 2>&1 | total)" 3
		printf '%s\n    11f2 f\n    11f3 %s\n    11f4 main\n' "$HEAD" "$name" >text
		same "$(collapse-perf --no-meta text 2>&1)" "app;main;$name;f 5"
	done
}

@test "reads modules with odd parentheses" {
	sample "$HEAD" '[unknown] (/a (x)/one)' '[unknown] (/a :)/two)' '[unknown] (/three (deleted)+0x12)' >text
	same "$(collapse-perf --no-meta text)" 'app;[three];[two];[one] 5'
}

@test "--pid and --tid add ids to the root" {
	same "$(sample "$HEAD" | collapse-perf --no-meta --pid)" 'app-7 5'
	same "$(sample "$HEAD" | collapse-perf --no-meta --tid)" 'app-7/8 5'
	same "$(sample 'app 8 1.000000: cycles:' | collapse-perf --no-meta --tid)" 'app-?/8 1'
}

@test "--kernel, --jit, --all and --addrs mark frames" {
	sample "$HEAD" 'k ([kernel.kallsyms])' 'm (/lib/xfs.ko.xz)' 'j (/tmp/perf-7.map)' '[unknown] ([heap])' >text
	same "$(collapse-perf --no-meta --kernel text)" 'app;[[heap]];j;m_[k];k_[k] 5'
	same "$(collapse-perf --no-meta --jit text)" 'app;[[heap]];j_[j];m;k 5'
	same "$(collapse-perf --no-meta --all --addrs text)" 'app;[[heap] <1234>];j_[j];m_[k];k_[k] 5'
}

@test "counts the first event, and says what it left out" {
	run --separate-stderr -0 collapse-perf --weight samples "$PERF/two-events.txt.gz"
	same "$(total <<<"$output")" 126
	has "$stderr" 'left out 262 samples of cpu-clock/freq=999/'
}

@test "one event on several kinds of core is one event" {
	local pmus pmu
	for pmus in 'cpu_atom cpu_core' 'armv8_cortex_a53 armv8_cortex_a72'; do
		for pmu in $pmus; do
			sample "app 7 1.000000: 5 $pmu/cycles/P:"
			sample "app 7 1.000000: 5 $pmu/instructions/P:"
		done >text
		run --separate-stderr -0 collapse-perf --no-meta text
		same "$output" 'app 10'
		has "$stderr" "counting only ${pmus% *}/cycles/P, on every kind of core; left out 1 sample of ${pmus% *}/instr"
	done
	for event in cycles/period=9/ instructions/period=9/; do sample "app 7 1.000000: 5 $event:"; done >text
	same "$(collapse-perf --no-meta -q text)" 'app 5'
}

@test "--event-filter takes a whole name or its first part" {
	for event in cycles:u cycles:k cycles2 cpu_atom/cycles/P; do sample "app 7 1.000000: 5 $event:"; done >text
	same "$(collapse-perf --no-meta -q --event-filter cycles:k text)" 'app 5'
	same "$(collapse-perf --no-meta -q --event-filter cycles text)" 'app 15'
	same "$(collapse-perf --no-meta -q --event-filter cpu_atom text)" 'app 5'
	run -1 collapse-perf --event-filter cyc text
	has "$output" '1 sample of cycles:k'
	has "$output" 'no sample is of that event'
}

@test "--skip-after drops the callers of the innermost match" {
	{ sample "$HEAD" 'c (/a)' 'b(int) (/a)' 'b(int) (/a)' 'a (/a)' && sample "$HEAD" 'a (/a)'; } >text
	same "$(collapse-perf --no-meta --skip-after 'b(int)' text)" $'app;a 5\nb;c 5'
	same "$(collapse-perf --no-meta --skip-after b --skip-after a text)" $'a 5\nb;c 5'
}

@test "--skip-after finds a function whose frames have places" {
	{
		echo "$HEAD"
		printf '\t%16x %s\n  %s\n' 1 'b::c (/a)' c.c:3 2 'b ([kernel.kallsyms])' b.c:2 3 'a (/a)' a.c:1
	} >text
	same "$(collapse-perf --no-meta --srcline --kernel --skip-after b text)" 'b:b.c:2_[k];b::c:c.c:3 5'
}

@test "--srcline adds the places that perf knew" {
	run -0 collapse-perf --srcline "$PERF/inline.srcline.txt.gz"
	has "$output" ';long_function:inline.c:44 '
	has "$output" 'inline;_dl_start_user;_dl_sysdep_start:dl-sysdep.c:143;'
}

@test "--meta names the unit of the event" {
	has "$(collapse-perf --meta "$PERF/inline.txt.gz")" '# meta profile unit=nanoseconds 0'
	has "$(collapse-perf --meta "$PERF/inline.txt.gz")" '# meta sampling samples=458 '
	same "$(sample "$HEAD" | collapse-perf --meta --weight samples)" $'# meta profile unit=samples 0\n# meta recording profiler=perf event=cycles 0\napp 1'
	has "$(sample 'app 7 1.000000: 5 sched:sched_switch: a=b' | collapse-perf --meta)" 'unit=events'
}

@test "refuses to add periods to samples" {
	run -1 collapse-perf "$PERF/inline.txt.gz" <(sample 'inline 7 1.000000: cpu-clock:ppp:')
	has "$output" 'different units'
}

@test "--from, --to and --time-order follow the times" {
	for at in 10.0:b 10.5:a 11.0:a 12.0:b; do sample "app 7 ${at%:*}00000: 1 cycles:" "${at#*:} (/a)"; done >text
	same "$(collapse-perf --no-meta --time-order text)" $'app;b 1\napp;a 2\napp;b 1'
	run --separate-stderr -0 collapse-perf --no-meta --from 0.5 --to 2 text
	same "$output" 'app;a 2'
	has "$stderr" 'left out 2 samples outside'
	run -1 collapse-perf --from 9 text
	has "$output" 'no samples remain'
	run -1 collapse-perf --to 1 "$PERF/inline.fields.txt.gz"
	has "$output" 'the sample has no time'
}

@test "reports what perf lost" {
	{ sample "$HEAD" && echo 'app 7 11.000000: PERF_RECORD_LOST lost 12'; } >text
	run -0 collapse-perf --meta text
	has "$output" 'perf lost 12 records'
	has "$output" 'lost=12'
}

@test "output and messages do not depend on the number of threads" {
	many 4 | awk 'NR % 5000 == 0 { print "damaged" } { print }' >text
	collapse-perf -n 1 text >want 2>&1
	has "$(cat want)" 'text:5000: expected'
	has "$(cat want)" 'text:25004: expected'
	has "$(cat want)" 'more damaged lines'
	for n in 2 3 16; do collapse-perf -n "$n" text 2>&1 | cmp - want; done
}

@test "nor do locations and times" {
	# Threads are renamed along the way, and each file is first named further on.
	awk 'BEGIN {
		for (i = 0; i < 30000; i++) {
			if (i % 3000 == 0)
				printf "app 7/7 1.%06d: PERF_RECORD_MMAP2 7/7: [0x%x(0x1000) @ 0 <ab%02d>]: r-xp /no/lib%d\n",
					i, 4096 * (i + 1), i / 15000, (30000 - i) / 3000 % 4
			printf "t%d 7/%d 1.%06d: %d cycles:\n", i / 7000, 7 + (i < 20000 ? i % 3 : 0), i, 1 + i % 2
			printf "\t%16x f%d+0x1 (/no/lib%d)\n", 4096 + i % 500, i % 50, i % 6
			printf "\t    7f000000%04x g+0x2 (/no/far%d)\n", i % 7, (30000 - i) / 4000
			printf "\t%16x main+0x3 (/no/app)\n\n", 4100
		}
	}' >text
	collapse-perf -n 1 --locations --times text >want 2>&1
	has "$(cat want)" 'main@' && has "$(cat want)" 'tid=7 name=t4' && has "$(cat want)" 'tid=8 name=t2'
	has "$(cat want)" 'was replaced during the recording' && has "$(cat want)" 'more files'
	for n in 2 3 16; do collapse-perf -n "$n" --locations --times text 2>&1 | cmp - want; done
}

@test "lines that differ in one byte are told apart, wherever it is" {
	awk 'BEGIN {
		for (i = 0; i < 400; i++) {
			name = ""
			for (k = 0; k < 200; k++) name = name (k == i % 200 ? "b" : "a")
			printf "app 7 1.%06d: 1 cycles:\n\t%16x %s (/a)\n\n", i, 1, name
		}
	}' >text
	same "$(collapse-perf --no-meta text | grep -c '^app;a*ba* 2$')" 200
}

@test "reads a long text whose empty lines were dropped or doubled" {
	many 2 >text
	collapse-perf text >want
	grep . text | collapse-perf -n 3 | cmp - want
	sed G text | collapse-perf -n 3 | cmp - want
	sed 's/^\t/    /' text | collapse-perf -n 3 | cmp - want
	sed 's/^[\t ]*//' text | collapse-perf -n 3 | cmp - want
}

@test "a damaged line costs only itself" {
	{ sample "$HEAD" 'f (/a)' 'g (/a)' | sed '2a bad line' && sample "$HEAD" 'f (/a)' | sed 1d; } >text
	run --separate-stderr -0 collapse-perf --no-meta text
	same "$output" 'app;g;f 5'
	has "$stderr" 'text:3: expected a frame'
	has "$stderr" "text:6: a frame with no sample's header"
}

@test "a name that is cut short is not kept" {
	sample "$HEAD" 'leaf (/a)' 'caller (/a)' | head -c -11 >text
	run --separate-stderr -0 collapse-perf --no-meta text
	same "$output" 'app;leaf 5'
	has "$stderr" 'text:3: the input ends within this line'
}

@test "an overflow is an error" {
	run -1 collapse-perf <(sample 'a 7 1.000000: 18446744073709551616 cycles:')
	has "$output" ':1: the period overflows'
	run -1 collapse-perf <(for _ in 1 2; do sample 'a 7 1.000000: 9223372036854775808 cycles:'; done)
	has "$output" 'overflow'
}

@test "headers that differ only in their digits each keep their own fields" {
	{
		sample 'w1 17/18 [001] 10.000000: 15 cycles:' 'f+0x1 (/a)'
		sample 'w2 27/28 [002] 10.500000: 25 cycles:' 'f+0x2 (/a)'
		sample 'w1 17/19 [001] 12.000000: 35 cycles:' 'f+0x1 ([kernel.kallsyms])'
	} >text
	same "$(collapse-perf --no-meta --tid --kernel text)" $'w1-17/18;f 15\nw1-17/19;f_[k] 35\nw2-27/28;f 25'
	same "$(collapse-perf -q --no-meta --from 0.4 --to 1 text)" 'w2;f 25'
	run -1 collapse-perf <(sample 'a 7 1.000000: 00000000000000000001 cycles:' && sample 'a 7 1.000000: 18446744073709551616 cycles:')
	has "$output" ':3: the period overflows'
	for n in 99999999999 00000000001; do sample "a $n.000000: 7 1.000000: 5 cycles:"; done >text
	same "$(collapse-perf -q --no-meta text | total)" 5
}

@test "takes a stack of 100,000 frames and refuses one past the limit" {
	deep() { echo "$HEAD" && awk -v n="$1" 'BEGIN { while (n--) printf "\t%16x f (/a)\n", 1 }'; }
	same "$(deep 100000 | collapse-perf | tr -cd ';' | wc -c)" 100000
	run -1 collapse-perf <(deep 200001)
	has "$output" 'limit of 200000 frames'
}

@test "points from a recording's folder to its file" {
	mkdir perf.data
	cp "$FIXTURES/perf-data/tasks.data" perf.data/data
	run -1 collapse-perf perf.data
	has "$output" 'give perf.data/data instead'
}

@test "wrong usage exits 2" {
	run -2 collapse-perf --weight bytes
	has "$output" 'expected period, samples or auto'
	run -2 collapse-perf -n 0
	run -2 collapse-perf --from 2 --to 1
	run -2 collapse-perf --inline --locations
}

@test "a thread or a function may be named like a record" {
	for name in PERF_RECORD_x PERF_RECORD_AUX '1 PERF_RECORD_' 'a: PERF_RECORD_'; do
		{
			echo "$name 7 9.000000: PERF_RECORD_LOST lost 12"
			echo "$name 7 9.000000: PERF_RECORD_AUX offset: 0 size: 0x10 flags: 0 []"
			sample "$name 7 10.000000: 5 cycles:" 'f (/a)'
		} >text
		run -0 --separate-stderr collapse-perf --no-meta text
		same "$output" "${name// /_};f 5"
		same "$stderr" 'collapse-perf: text: perf lost 12 records while recording'
	done
	same "$(sample 'app 7 10.000000: probe:log: PERF_RECORD_MMAP 7' 'f (/a)' | collapse-perf --no-meta)" 'app;f 1'
	same "$(printf 'app 7 10.000000: 5 cycles: %16x PERF_RECORD_MMAP (/a)\n' 4660 | collapse-perf --no-meta)" 'app;PERF_RECORD_MMAP 5'
}

@test "a record after a thread's name alone is no sample" {
	{
		echo 'app PERF_RECORD_COMM exec: app:7/7'
		sample app 'f (/a)'
		sample app 'f (/a)'
		echo 'app PERF_RECORD_EXIT(7:7):(6:6)'
	} >text
	same "$(collapse-perf text 2>&1)" 'app;f 2'
}
