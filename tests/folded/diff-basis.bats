#!/usr/bin/env bats
# folded-diff: recordings of different rates, lengths and kinds.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded

# sampled FILE FACTS WORK REST: a recording with those counts of samples.
sampled() {
	lines '# meta profile unit=samples 0' "# meta recording $2 0" "main;work $3" "main;rest $4" >"$1"
}

# Prints the weights before and after, and the name, of the rows that are real.
changed() {
	folded-diff -q --report --format tsv "$@" | awk -F '\t' '$5 == "true" { print $1, $2, $6 }'
}

@test "two rates are compared in time" {
	sampled slow 'rate=200' 1000 200
	sampled fast 'rate=1000' 5000 1000
	run -0 folded-diff --report --fail-above 1 slow fast
	same "${lines[0]}" 'Changes in self weight; overall 6 s to 6 s (0.00%)'
	same "${lines[1]}" 'Compared in time (samples of 5 ms and 1 ms), whole run with whole run'
	run -0 --separate-stderr folded-diff slow fast
	has "$output" 'main;work 5000000000 5000000000'
	has "$stderr" 'compared in time'
	# flamegraph takes the noise from this: a sample weighs 3 ms on average.
	has "$output" '# meta sampling samples=2000 weight=6000000000 '
}

@test "a higher rate hides no growth, and the noise stays that of the samples" {
	sampled fast 'rate=1000' 5000 1000
	sampled slow 'rate=200' 1500 210
	same "$(changed fast slow)" '5000000000 7500000000 work'
	run -3 folded-diff --fail-above 20 fast slow
}

@test "samples are compared with nanoseconds" {
	sampled samples 'rate=1000' 5000 1000
	lines '# meta profile unit=nanoseconds 0' 'main;work 5000000000' 'main;rest 2000000000' >periods
	has "$(folded-diff -q samples periods)" "$(lines 'main;rest 1000000000 2000000000' 'main;work 5000000000 5000000000')"
}

@test "samples of one rate stay samples" {
	sampled a 'rate=1000 length=6' 5000 1000
	sampled b 'rate=1000 length=7' 6000 1000
	has "$(folded-diff a b)" 'main;work 5000 6000'
	silent folded-diff a b
}

@test "a recording that a duration cut is compared per second" {
	sampled short 'rate=1000 length=2 cut=1' 1000 200
	sampled long 'rate=1000 length=4 cut=1' 2000 400
	run -0 folded-diff --report --fail-above 1 short long
	same "${lines[0]}" 'Changes in self weight; overall 600 ms to 600 ms per second (0.00%)'
	same "${lines[1]}" 'Compared in time (each sample is 1 ms), per second of recordings of 2 s and 4 s'
	same "$(folded-diff --report --format json short long | jq -r .per)" second
	run -3 folded-diff --per run --fail-above 1 short long
}

@test "a shorter watch hides no growth" {
	sampled long 'rate=1000 length=4 cut=1' 2000 400
	sampled short 'rate=1000 length=2 cut=1' 1600 200
	same "$(changed long short)" '500000000 800000000 work'
}

@test "a program that ran to its end is compared whole, unless --per says otherwise" {
	sampled a 'rate=1000 length=2' 1000 1000
	sampled b 'rate=1000 length=4' 2000 2000
	run -3 folded-diff --report --fail-above 10 a b
	has "$output" 'whole run with whole run, of 2 s and 4 s; if a timer ended them, give --per second'
	run -0 folded-diff --per second --fail-above 10 a b
	sed -i.old 's/rate=/profiler=perf &/' a b
	lacks "$(folded-diff --report a b)" timer
}

@test "a missing rate or length is pointed out" {
	sampled known 'rate=1000 length=2 cut=1' 1000 200
	lines 'main;work 1000' 'main;rest 200' >bare
	run -0 folded-diff --report known bare
	has "$output" 'AFTER does not state its sampling rate'
	has "$output" 'AFTER does not state its length'
	run -1 folded-diff --per second known bare
	has "$output" 'needs the length of AFTER'
}

@test "the rate and the length survive an SVG and a portable profile" {
	sampled a 'rate=200 length=2 cut=1' 200 40
	sampled b 'rate=1000 length=4 cut=1' 2000 400
	flamegraph a >a.svg
	symbolize --embed b >b.portable
	same "$(folded-diff --report a.svg b.portable)" "$(folded-diff --report a b)"
}

@test "bytes in use are not compared with bytes allocated, through an SVG either" {
	local weight
	for weight in inuse_space alloc_space; do
		collapse-pprof --weight "$weight" "$FIXTURES/pprof/go-heap.pb.gz" | tee "$weight" | flamegraph >"$weight.svg"
	done
	run -1 folded-diff inuse_space alloc_space
	run -1 folded-diff --normalize inuse_space.svg alloc_space.svg
	has "$output" 'BEFORE counts inuse_space and AFTER counts alloc_space'
}

@test "bytes in use are not divided by the length" {
	local seconds
	for seconds in 2 4; do
		lines '# meta profile unit=bytes 0' '# meta weight type=inuse_space 0' \
			"# meta recording length=$seconds cut=1 0" 'main 4096' >"$seconds"
	done
	has "$(folded-diff 2 4)" 'main 4096 4096'
	run -1 folded-diff --per second 2 4
}

@test "CPU time is compared with wall time only as shares" {
	sampled cpu 'event=cpu-clock rate=1000' 100 20
	sampled wall 'event=wall rate=1000' 100 20
	run -1 folded-diff cpu wall
	has "$output" 'BEFORE measures CPU time and AFTER measures wall time'
	run -0 folded-diff --normalize cpu wall
}
