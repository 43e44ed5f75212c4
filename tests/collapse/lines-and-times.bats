#!/usr/bin/env bats
# Source lines, threads and the recording's facts, from formats that hold their own.
# shellcheck disable=SC2016 # $p is for jq

load ../support/helpers
load ../support/formats

# leaves NAME: the weight at each line of that leaf function, as "LINE WEIGHT".
leaves() {
	sed -n "s/.*[; ]$1@[0-9a-f]*+\(0x[0-9a-f]*\) \([0-9]*\)$/\1 \2/p" | while read -r line weight; do
		echo "$((line)) $weight"
	done | awk '{ sum[$1] += $2 } END { for (line in sum) print line, sum[line] }' | sort -n
}

# v8 [JQ-FILTER]: work, from line 5, has 8 samples and ticks on lines 6 and 9.
v8() {
	jq -c "${1:-.}" <<'JSON'
{"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
 {"id": 2, "callFrame": {"functionName": "main", "url": "https://a.test/app.js?key=secret", "lineNumber": 0}, "children": [3]},
 {"id": 3, "callFrame": {"functionName": "work", "url": "file:///srv/my%20app.js", "lineNumber": 4}, "hitCount": 4,
  "positionTicks": [{"line": 6, "ticks": 3}, {"line": 9, "ticks": 1}]}],
 "startTime": 0, "samples": [3, 3, 3, 3, 3, 3, 3, 3], "timeDeltas": [9, 2000, 2000, 2000, 2000, 2000, 2000, 2000]}
JSON
}

@test "V8's ticks share out a node's samples, or its hits" {
	v8 | collapse-cpuprofile --locations >out
	same "$(leaves work <out)" $'6 6\n9 2'
	has "$(cat out)" 'source=/srv/my%20app.js 0'
	has "$(cat out)" 'source=https://a.test/app.js 0'
	same "$(v8 'del(.samples, .timeDeltas)' | collapse-cpuprofile --locations | leaves work)" $'6 3\n9 1'
	same "$(v8 'del(.nodes[].positionTicks)' | collapse-cpuprofile --locations | leaves work)" '5 8'
}

@test "a trace gives each sample's line and thread" {
	v8 '. as $p | [{name: "thread_name", pid: 3, tid: 7, args: {name: "ui"}},
		{name: "Profile", pid: 3, tid: 7, id: 1, args: {data: {startTime: 1}}},
		({cpuProfile: {nodes: ($p.nodes | del(.[].positionTicks)), samples: [3]}, timeDeltas: [5]},
		 {cpuProfile: {samples: [3, 3]}, timeDeltas: [1000, 1000], lines: [8, 0]} |
		 {name: "ProfileChunk", pid: 3, tid: 8, id: 1, args: {data: .}})]' >in
	same "$(collapse-cpuprofile --locations in | leaves work)" $'5 2\n8 1'
	has "$(collapse-cpuprofile --times --no-threads in)" 'pid=3 tid=7 name=ui step=1000 each=1 at=0,1000,1000 0'
}

@test "a fresh recording of node has its hot line" {
	need node
	printf '%s\n' 'function spin() {' 'let n = 0;' 'for (let i = 0; i < 6e6; i++) n += i % 7;' 'return n; }' 'spin();' >app.js
	node --no-opt --cpu-prof --cpu-prof-name=app.cpuprofile app.js
	same "$(collapse-cpuprofile -q --locations app.cpuprofile | leaves spin | sort -k2nr | sed -n '1s/ .*//p')" 3
}

@test "Go's profiles keep their lines, inlined calls too" {
	collapse-pprof --locations --weight samples "$FIXTURES/pprof/go-cpu.pb.gz" >out
	has "$(cat out)" 'source=./profiles.go 0'
	has "$(leaves main.mix <out)" '23 '
	same "$(collapse-pprof --locations "$FIXTURES/pprof/go-heap.txt" | leaves main.keep)" '49 14786118'
	same "$(collapse-pprof --locations "$FIXTURES/pprof/go-heap.pb.gz" | leaves main.keep)" '49 14786118'
}

@test "--addresses gives one frame for each of Go's locations" {
	collapse-pprof --addresses --weight samples "$FIXTURES/pprof/go-cpu.pb.gz" >out
	same "$(total <out)" 60
	has "$(cat out)" 'addr=offset'
	has "$(cat out)" ';main.spin@'
	lacks "$(cat out)" 'main.mix'
	lacks "$(cat out)" 'addr=line'
}

@test "Java's and speedscope's frames keep their lines" {
	collapse-jstack -q --locations "$FIXTURES/jstack/three-dumps.txt" >out
	has "$(cat out)" 'source=java/lang/Thread.java 0'
	same "$(leaves Threads.count <out)" '14 3'
	has "$(collapse-speedscope --locations "$FIXTURES/speedscope/pyspy.json" | leaves fib)" '5 '
}

@test "lines and times leave every stack's weight as it was" {
	for file in cpuprofile/{node.cpuprofile,chrome-trace.json.gz} jstack/three-dumps.txt speedscope/py{spy,instrument}.json \
		xctrace/time-profile.xml; do
		"collapse-${file%/*}" -q "$FIXTURES/$file" | grep -v '^# ' >want
		"collapse-${file%/*}" -q --times --locations "$FIXTURES/$file" | folded-filter --plain | cmp - want
	done
}

@test "threads have their ids and whole names" {
	has "$(collapse-jstack -q --times --no-threads "$FIXTURES/jstack/three-dumps.txt")" \
		'tid=26210 name=worker-1 step=1000 each=1 at=0,4000000,3000000 0'
	has "$(collapse-xctrace -q --times "$FIXTURES/xctrace/time-profile.xml")" 'pid=42 tid=6699 name=Main%20Thread%20(app) '
	has "$(collapse-speedscope --times "$FIXTURES/speedscope/pyspy.json")" 'name=Thread%2032577%20"" step=1000 each=10000 '
}

@test "--times refuses a file that has none" {
	v8 'del(.timeDeltas)' >in
	refuses '--times' collapse-cpuprofile --times in
	grep -v '^20' "$FIXTURES/jstack/jcmd.txt" >in
	refuses '--times' collapse-jstack --times in
}

@test "--times-if-any does without them" {
	v8 'del(.timeDeltas)' >in
	same "$(collapse-cpuprofile --times-if-any in | grep -v '^# meta')" 'main;work 8'
	grep -v '^20' "$FIXTURES/jstack/jcmd.txt" >in
	same "$(collapse-jstack -q --times-if-any in | grep -v '^# meta')" "$(collapse-jstack -q in)"
	echo 'a 5' | folded-export --format speedscope >in
	same "$(collapse-speedscope --times-if-any in | grep -v '^# meta')" 'a 5'
}

@test "a cut and a loss are written as warnings" {
	head -n 40 "$FIXTURES/jstack/jcmd.txt" >in
	has "$(collapse-jstack -q --idle --meta in)" '# meta warning kind=incomplete '
	printf 'Lost 5 events\n@[\n    main+1\n]: 3\n' >in
	has "$(collapse-bpftrace -q --meta in)" '# meta warning kind=lost text=bpftrace%20reports:%20Lost%205%20events 0'
}

@test "the rate and the length are written where the format has them" {
	has "$(v8 | collapse-cpuprofile --meta)" '# meta recording profiler=v8 rate=500 span=0.014 0'
	has "$(collapse-pprof --meta "$FIXTURES/pprof/go-cpu.pb.gz")" '# meta recording event=cpu rate=100 length=2.598161106 0'
	has "$(collapse-pprof --meta "$FIXTURES/pprof/gperf-cpu.prof")" 'profiler=gperftools event=cpu rate=100 0'
	has "$(collapse-ghc -q --meta "$FIXTURES/ghc/ticks.prof")" 'profiler=ghc rate=1000 0'
	has "$(collapse-ghc -q --meta "$FIXTURES/ghc/json.prof")" 'profiler=ghc rate=1000 0'
}

@test "records that --locations or the unit bring are those of --meta" {
	has "$(v8 | collapse-cpuprofile --locations)" '# meta recording profiler=v8 rate=500 span=0.014 0'
	same "$(v8 | collapse-cpuprofile --weight time)" "$(v8 | collapse-cpuprofile --weight time --meta)"
}
