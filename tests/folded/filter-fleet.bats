#!/usr/bin/env bats
# Merging many profiles, and the manual's recipe with GNU parallel.

load ../support/helpers
load ../support/folded

# fleet COUNT: writes that many profiles of 100 stacks each to hosts/.
fleet() {
	mkdir hosts
	random_stacks 8 400 | awk -v count="$1" '{ stacks[NR] = $1 } END {
		srand(1)
		for (host = 1000; host < 1000 + count; host++) {
			file = "hosts/" host
			print "# meta profile unit=nanoseconds 0" >file
			print "# meta sampling samples=100 weight=100000 lost=1 0" >file
			for (i = 0; i < 100; i++)
				print stacks[1 + int(rand() * NR)], 1000 >file
			close(file)
		}
	}'
}

recordings() {
	need parallel
	export PARALLEL_HOME=$PWD/.parallel HOSTS=:
	mkdir recordings
	for name in a b c; do
		printf '%s 1 1.00000%s: 250000 cpu-clock:\n\t11 %s+0x1 (/no/app)\n\t22 main+0x1 (/no/app)\n\n' \
			app 1 work app 2 "only_$name" >"recordings/$name.txt"
	done
	cp "$FIXTURES/folded/inline.folded" app.folded
	gzip -dc "$FIXTURES/perf/threads.txt.gz" >perf.txt
}

@test "1,000 profiles merge alike in any order or grouping" {
	fleet 1000
	folded-filter hosts/* >all
	same "$(total <all)" 100000000
	has "$(cat all)" 'samples=100000 weight=100000000 lost=1000'
	printf '%s\n' hosts/* | sort -r | xargs folded-filter | cmp - all
	printf '%s\n' hosts/* | xargs -n 77 folded-filter | folded-filter | cmp - all
	cat hosts/* | sort | folded-filter | cmp - all
}

@test "ten times the profiles take no more memory" {
	need python3
	fleet 1000
	export ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0
	peak() {
		python3 -c 'import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:] + ["-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
child.stdin.write(b"a 1\n" * 100000)  # More than a pipe holds, so the files are done.
child.stdin.flush()
print(*[line.split()[1] for line in open(f"/proc/{child.pid}/status") if line.startswith("VmHWM")])
child.stdin.close()
sys.exit(child.wait())' folded-filter -q "$@"
	}
	[ -r /proc/self/status ] || skip "there is no /proc"
	few=$(peak hosts/10*)
	many=$(peak hosts/*)
	[ "$many" -le $((few + 1024)) ]
}

@test "the manual's examples run, and the fleet's give the serial result" {
	recordings
	examples folded-filter | bash -e >out
	collapse-guess --meta recordings/* | symbolize >serial
	same "$(total <serial)" 1500000
	cmp fleet.folded serial
	same "$(cat hosts.folded)" "$(folded-filter --root "$(uname -n)" serial)"
	has "$(cat main.svg)" long_function
}

@test "a bad recording fails the fleet recipe" {
	recordings
	echo 'not a profile' >recordings/d.txt
	run ! bash -e <(examples folded-filter)
	has "$output" d.txt
}
