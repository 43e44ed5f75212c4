#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# The times, places and records that a graph holds, and getting them back.

load ../support/helpers

STORED=$ROOT/tests/stored
THREADS=$ROOT/tests/fixtures/perf/threads.txt.gz

@test "the stored graph with times and source reads back whole" {
	collapse-svg --times --locations "$STORED/timed-graph.svg" | cmp - "$STORED/timed-graph.folded"
	flamegraph "$STORED/timed-graph.folded" | collapse-svg --times --locations | cmp - "$STORED/timed-graph.folded"
}

@test "collapse-svg --times gives back every sample, however the graph is drawn" {
	collapse-perf -q --times "$THREADS" >in.folded
	for option in --inverted --reverse --flamechart --no-javascript; do
		flamegraph "$option" in.folded | collapse-svg --times | cmp - in.folded
	done
}

@test "a span of the graph is that span of the recording" {
	collapse-perf -q --times "$THREADS" >in.folded
	flamegraph in.folded >out.svg
	want=$(folded-filter --from 0.02 --to 0.07 in.folded | grep -v '^#')
	some_text "$want"
	same "$(collapse-svg -q --no-meta --from 0.02 --to 0.07 out.svg)" "$want"
}

@test "a graph with no times says so, and damaged times are refused" {
	run -1 --separate-stderr collapse-svg --times "$STORED/graph.svg"
	has "$stderr" 'times'
	for edit in '/^<pep:samples>/{n;s/.*/AA/;}' '/^<pep:thread/s/count="/&9/' '/^<pep:times/s/ step="[0-9]*"//'; do
		sed "$edit" "$STORED/timed-graph.svg" >bad.svg
		run -1 --separate-stderr collapse-svg --times bad.svg
		has "$stderr" 'the times'
	done
}

@test "the times of a million samples add under 5 MB" {
	need python3
	# A tenth of that, on so many stacks that naming one takes most of the bits.
	python3 -B "$ROOT/tests/bench/gen_timed.py" 50000 100000 >in.folded
	with=$(flamegraph in.folded | wc -c)
	without=$(grep -v '^# times' in.folded | flamegraph | wc -c)
	[ $((with - without)) -lt 400000 ]
}

@test "sorting the lines does not change a chart that has times" {
	collapse-perf -q --times "$THREADS" >in.folded
	flamegraph --flamechart in.folded >want.svg
	sort in.folded | flamegraph --flamechart 2>&1 | cmp - want.svg
}

@test "a chart without times that was sorted says so, in the picture too" {
	collapse-perf -q --time-order "$THREADS" >in.folded
	run -0 --separate-stderr flamegraph --flamechart in.folded
	empty "$stderr"
	for locale in C "${LANG:-C}"; do
		LC_ALL=$locale sort in.folded >sorted.folded
		run -0 --separate-stderr flamegraph --flamechart sorted.folded
		has "$stderr" 'probably no time line'
		has "$output" 'Warning: the stacks are in sorted order'
	done
}
