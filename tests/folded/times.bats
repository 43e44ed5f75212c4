#!/usr/bin/env bats
# The "# times" records of folded(5), and choosing spans and threads by them.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded
load ../support/formats

setup() {
	enter_scratch
	STORED=$ROOT/tests/stored/times.folded
}

# samples COUNT GAP: a V8 profile of three stacks that take turns, every GAP microseconds.
samples() {
	awk -v n="$1" -v gap="$2" 'BEGIN {
		printf "{\"nodes\":["
		for (i = 1; i <= 3; i++) printf "%s{\"id\":%d,\"callFrame\":{\"functionName\":\"f%d\"}}", (i > 1 ? "," : ""), i, i
		printf "],\"samples\":[1"
		for (i = 1; i < n; i++) printf ",%d", i % 3 + 1
		printf "],\"timeDeltas\":[0"
		for (i = 1; i < n; i++) printf ",%d", gap
		print "]}"
	}'
}

@test "a span has its start and not its end" {
	gives "$(lines 'app;main;load 2')" folded-filter --plain --to 1 "$STORED"
	gives "$(lines 'app;main;work 2' 'pool;run;work 4')" folded-filter --plain --from 1 "$STORED"
	gives "$(lines 'app;main;work 1' 'pool;run;work 1')" folded-filter --plain --from 1 --to 2 "$STORED"
}

@test "a second filter counts from the same origin" {
	folded-filter --from 1 "$STORED" >late
	gives "$(lines 'app;main;work 1' 'pool;run;work 1')" folded-filter --plain --to 2 late
}

@test "a thread is chosen by a part of its name, or by its whole id" {
	gives 'pool;run;work 4' folded-filter --plain --thread ool "$STORED"
	gives 'pool;run;work 1' folded-filter --plain --thread 42 "$STORED"
	gives 'pool;run;work 3' folded-filter --plain --thread 'l 2$' "$STORED"
	sums 5 folded-filter --thread 42 --thread '^app$' "$STORED"
	gives 'pool;run;work 3' folded-filter --plain --thread pool --from 2 "$STORED"
	refuses 'matches no thread; there are ' folded-filter --thread 4 "$STORED"
}

@test "a file without times names --times, and an empty span what the file covers" {
	echo 'a 1' >plain
	refuses --times folded-filter --from 1 plain
	refuses --times folded-filter --thread a plain
	refuses --times folded-filter --to 1 "$FIXTURES/pprof/go-cpu.pb.gz"
	refuses 'the input covers the span from 0 s to 3 s' folded-filter --from 4 "$STORED"
	refuses 'the chosen threads cover the span from 1.5 s to 2.5 s' folded-filter --thread pool --to 1 "$STORED"
	run -2 folded-filter --from 2 --to 1 "$STORED"
}

@test "choosing and filtering give the same in either order" {
	for filter in '--focus work' '--ignore load' '--hide main' '--base work' --fold-recursion --reverse '--rename work=w' \
		--demangle '--root host' '--min-share 1' --no-marks --own --no-locations; do
		read -ra options <<<"$filter"
		want=$(folded-filter --from 2 --thread 'app|2$' "$STORED" | folded-filter -q --plain "${options[@]}")
		folded-filter "${options[@]}" "$STORED" >filtered
		gives "$want" folded-filter --plain --from 2 --thread 'app|2$' filtered
	done
}

@test "stacks that a filter merges keep the times of all" {
	folded-filter --min-share 60 "$STORED" >merged
	gives '[other] 2' folded-filter --plain --from 1 --to 2 merged
}

@test "times survive sort, cat and symbolize" {
	folded-filter "$STORED" >want
	sort -r "$STORED" | symbolize | cmp - want
	cat "$STORED" "$STORED" | sort >twice
	gives 'app;main;load 4' folded-filter --plain --to 1 twice
	collapse-perf --times --locations "$FIXTURES/perf/inline-buildid.mmap.txt.gz" >located
	symbolize -q located >named
	sums "$(folded-filter --from 0.1 located | total)" folded-filter --from 0.1 named
}

@test "after grep or sed, what fits is used and the rest is told" {
	grep -v load "$STORED" >some
	warns 'left out the times of 2 samples' "$(lines 'app;main;work 1' 'pool;run;work 1')" folded-filter --plain --to 2 some
	sed s/load/read/ "$STORED" >renamed
	warns 'no times for 2 samples (25.00%)' 'app;main;work 1' folded-filter --plain --to 1.2 renamed
	grep -v 'tid=43' "$STORED" >thinned
	warns 'no times for 3 samples' 'pool;run;work 1' folded-filter --plain --thread pool thinned
}

@test "a damaged record is named by its line" {
	sed '/tid=42/s/at=/at=x/' "$STORED" >damaged
	warns "damaged:$(grep -n tid=42 damaged | cut -d: -f1): expected # times" 'app;main;load 2' folded-filter --plain --to 1 damaged
}

@test "--time-order takes the order from the times, even after sort" {
	sort "$STORED" >sorted
	same "$(collapse-guess --time-order --no-meta sorted)" \
		"$(lines 'app;main;load 2' 'app;main;work 1' 'pool;run;work 4' 'app;main;work 1')"
}

@test "a sample of equal weight takes at most 8 bytes, however far apart they lie" {
	for gap in 7 1001 999983 333333331; do
		samples 3000 "$gap" | collapse-cpuprofile --times >timed
		[ "$(wc -c <timed)" -le $((3000 * 8 + 400)) ]
		sums 3000 folded-filter --from 0 timed
	done
}

@test "past 10 million samples, times are coarser and weights exact" {
	samples 4000 1 | collapse-cpuprofile --times >one
	# 3,000 copies: 12 million samples, at 4,000 distinct times.
	awk '{ text = text $0 "\n" } END { while (n++ < 3000) printf "%s", text }' one >many
	run -0 --separate-stderr folded-filter --plain --to 0.003 many
	has "$stderr" 'more than 10 million samples'
	same "$output" "$(lines 'f1 3000000' 'f2 3000000' 'f3 3000000')"
}

@test "the records are harmless to a reader that takes them for stacks" {
	same "$(awk '{ sum += $NF } END { print sum }' "$STORED")" 8
}
