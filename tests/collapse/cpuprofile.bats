#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # $p is for jq; bats sets $stderr.

load ../support/helpers
load ../support/formats

DATA=$FIXTURES/cpuprofile

# small [JQ-FILTER]: samples in work, main, (idle) and work at 1, 2, 4 and 8 ms.
small() {
	jq -c "${1:-.}" <<'JSON'
{"nodes": [
 {"id": 9, "callFrame": {"functionName": "work", "url": "file:///srv/app.js", "lineNumber": 4}, "hitCount": 7},
 {"id": 1, "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1}, "children": [5, 2]},
 {"id": 5, "callFrame": {"functionName": "main", "url": "", "lineNumber": -1}, "children": [9]},
 {"id": 2, "callFrame": {"functionName": "(idle)", "url": "", "lineNumber": -1}}],
 "startTime": 1000000, "endTime": 1016000, "samples": [9, 5, 2, 9], "timeDeltas": [1000, 1000, 2000, 4000]}
JSON
}

@test "samples are counted, not hitCount, and idle ones only with --idle" {
	run -0 --separate-stderr collapse-cpuprofile "$DATA/node.cpuprofile"
	same "$(total <<<"$output")" 438
	has "$output" '(garbage collector) 97'
	has "$stderr" 'left out 91 samples'
	same "$(collapse-cpuprofile --idle "$DATA/node.cpuprofile" | total)" 529
}

@test "a fresh recording of node has each function's samples" {
	need node
	echo 'function spin() { const end = Date.now() + 150; while (Date.now() < end); } spin();' >app.js
	node --cpu-prof --cpu-prof-name=app.cpuprofile app.js
	collapse-cpuprofile --idle app.cpuprofile >got
	same "$(total <got)" "$(jq '.samples | length' app.cpuprofile)"
	same "$(grep ';(anonymous) (app.js:1);spin ' got | total)" \
		"$(jq '[.nodes[] | select(.callFrame.functionName == "spin").id] as $ids | [.samples[] | select(IN($ids[]))] | length' app.cpuprofile)"
	grep -q ';spin ' got
}

@test "Chromium's profile keeps every sample" {
	same "$(collapse-cpuprofile --idle "$DATA/chrome.cpuprofile" | total)" "$(jq '.samples | length' "$DATA/chrome.cpuprofile")"
}

@test "ids are keys, and links may be parents or children" {
	same "$(small | collapse-cpuprofile -q)" $'main 1\nmain;work 2'
	same "$(small 'del(.nodes[].children) | .nodes[0].parent = 5 | .nodes[2, 3].parent = 1' | collapse-cpuprofile -q)" $'main 1\nmain;work 2'
}

@test "hitCount stands in when there are no samples" {
	same "$(small 'del(.samples, .timeDeltas)' | collapse-cpuprofile)" 'main;work 7'
	small 'del(.samples, .timeDeltas)' | refuses 'has no time' collapse-cpuprofile --weight time
}

@test "the older nested form is read, with its timestamps" {
	same "$(collapse-cpuprofile -q "$DATA/nested.cpuprofile")" $'(anonymous) (app.js:1) 1\n(anonymous) (app.js:1);work 3'
	same "$(collapse-cpuprofile --idle --weight time "$DATA/nested.cpuprofile" | total)" 5000
}

@test "a profile inside the inspector's reply is found" {
	same "$(small '{id: 3, result: {profile: .}}' | collapse-cpuprofile -q | total)" 3
}

@test "--weight time gives a sample the gap that follows it" {
	run -0 collapse-cpuprofile --idle --meta --weight time <(small)
	has "${lines[0]}" 'unit=microseconds'
	same "$(grep -v '^# ' <<<"$output")" $'(idle) 4000\nmain 2000\nmain;work 9000'
}

@test "negative gaps are put in order" {
	small '.timeDeltas = [1000, 3000, -2000, 6000]' >p
	same "$(collapse-cpuprofile --no-meta --idle --time-order --weight time p)" $'main;work 1000\n(idle) 2000\nmain 4000\nmain;work 8000'
}

@test "--from and --to count from the first sample" {
	same "$(small | collapse-cpuprofile -q --idle --from 0.001 --to 0.007)" $'(idle) 1\nmain 1'
}

@test "anonymous functions are told apart, and --sources places all" {
	same "$(small '.nodes[0].callFrame.functionName = ""' | collapse-cpuprofile -q | tail -n 1)" 'main;(anonymous) (app.js:5) 2'
	same "$(small | collapse-cpuprofile -q --sources | tail -n 1)" 'main;work (/srv/app.js:5) 2'
}

@test "an anonymous function is placed by its script's name, whatever the URL" {
	local url want
	while read -r url want; do
		same "$(small ".nodes[0].callFrame += {functionName: \"\", url: \"$url\"}" | collapse-cpuprofile -q | tail -n 1)" \
			"main;(anonymous) ($want:5) 2"
	done <<-'END'
		https://example.com/ example.com
		https://example.com/shop/?q=a/b shop
		https://example.com/index.html#/cart/7 index.html
		file:///srv/my%20caf%C3%A9.js my café.js
		/srv/c#/100%25.js 100%25.js
		data:text/javascript;base64,Zm9v/YmFy data:text/javascript
	END
	has "$(small '.nodes[0].callFrame.url = "file:///my%20app/a.js"' | collapse-cpuprofile -q --sources)" 'work (/my app/a.js:5)'
}

@test "a function with no line is given none" {
	has "$(small 'del(.nodes[0].callFrame.lineNumber)' | collapse-cpuprofile -q --sources)" 'work (/srv/app.js) 2'
}

@test "names are left whole" {
	has "$(small '.nodes[0].callFrame.functionName = "RegExp: (a|b)*c;(d)"' | collapse-cpuprofile -q)" 'main;RegExp: (a|b)*c:(d) 2'
}

@test "a trace's chunks are joined under their thread" {
	collapse-cpuprofile --idle "$DATA/chrome-trace.json.gz" >got
	same "$(total <got)" 1102
	same "$(grep -c -v '^CrRendererMain;' got)" 0
	same "$(grep ';fib [0-9]*$' got | total)" 220
	gzip -dc "$DATA/chrome-trace.json.gz" | jq .traceEvents | collapse-cpuprofile --idle | cmp - got
	has "$(collapse-cpuprofile --idle --no-threads "$DATA/chrome-trace.json.gz")" $'\n(idle) 493'
}

@test "a trace's profiles have their own node ids and start times" {
	small '. as $p | {traceEvents: [(1, 2) as $n |
		{name: "thread_name", pid: $n, tid: 7, args: {name: "t\($n)"}},
		{name: "Profile", pid: $n, tid: 7, id: "0x1", args: {data: {startTime: ($n * 1000000)}}},
		{name: "ProfileChunk", pid: $n, tid: 8, id: "0x1", args: {data: {cpuProfile: ($p | {nodes, samples}), timeDeltas: $p.timeDeltas}}}]}' >trace.json
	same "$(collapse-cpuprofile -q trace.json | total)" 6
	same "$(collapse-cpuprofile -q --from 0.5 trace.json)" $'t2;main 1\nt2;main;work 2'
	# A trace promises no order, so a chunk may come before its profile.
	jq '.traceEvents |= reverse' trace.json >reversed.json
	same "$(collapse-cpuprofile -q --from 0.5 reversed.json)" $'t2;main 1\nt2;main;work 2'
}

@test "a thread that two profilers sampled at once is counted once" {
	# The second starts 4 ms into the first, and the third after both.
	small '. as $p | [([3, 1100000], [2, 1004000], [1, 1000000]) as [$id, $start] |
		{name: "Profile", pid: 1, tid: 7, id: $id, args: {data: {startTime: $start}}},
		{name: "ProfileChunk", pid: 1, tid: (7 + $id), id: $id, args: {data: {cpuProfile: ($p | {nodes, samples}), timeDeltas: $p.timeDeltas}}}]' >trace.json
	run -0 --separate-stderr collapse-cpuprofile --idle --no-threads trace.json
	same "$output" $'(idle) 2\nmain 2\nmain;work 5'
	has "$stderr" 'left out 3 samples that a second profiler took'
}

@test "a reformatted profile with CRLF gives the same stacks" {
	jq . "$DATA/node.cpuprofile" | sed 's/$/\r/' | collapse-cpuprofile -q >got
	collapse-cpuprofile -q "$DATA/node.cpuprofile" | cmp - got
}

@test "a broken tree is refused, with the cause" {
	small '.samples[1] = 4' | refuses 'samples[1] is out of range' collapse-cpuprofile
	small '.nodes[2].children += [4]' | refuses 'node 4, which is not in "nodes"' collapse-cpuprofile
	small '.nodes[1].children = [2] | .nodes[0].children = [5]' | refuses cycle collapse-cpuprofile
	small '.nodes[3].children = [9]' | refuses 'node 9 has two parents' collapse-cpuprofile
	small '.nodes[3].id = 9' | refuses 'two nodes have the id 9' collapse-cpuprofile
}

@test "empty, cut and unknown input is refused" {
	refuses 'is empty' collapse-cpuprofile </dev/null
	head -c 9000 "$DATA/node.cpuprofile" | refuses 'cut short' collapse-cpuprofile
	echo '{"a": 1}' | refuses 'unknown layout' collapse-cpuprofile
	echo '{"traceEvents": [{"name": "x"}]}' | refuses 'no JavaScript samples' collapse-cpuprofile
}

# trace JQ-EVENTS: with $p the small profile, `start(T)` and `chunk(TS; PROFILE)`.
trace() {
	small 'def start($t): {name: "Profile", pid: 1, tid: 7, id: "0x1", args: {data: {startTime: $t}}};
		def chunk($ts; $part): {name: "ProfileChunk", pid: 1, tid: 8, id: "0x1", ts: $ts,
			args: {data: {cpuProfile: $part, timeDeltas: [$part.samples[] | 1000]}}};
		. as $p | '"[$1]"
}

@test "members may come in any order" {
	for file in node nested; do
		collapse-cpuprofile -q --weight time "$DATA/$file.cpuprofile" >want
		jq -S . "$DATA/$file.cpuprofile" | collapse-cpuprofile -q --weight time | cmp - want
	done
}

@test "stacks that need a lost chunk start with [unknown]" {
	trace 'start(1000), chunk(9000; {nodes: [$p.nodes[1, 2], ($p.nodes[3] + {id: 20, parent: 15, callFrame: {functionName: "f"}})], samples: [5, 20, 15]})' >in
	run -0 --separate-stderr collapse-cpuprofile --no-threads in
	same "$output" $'[unknown] 1\n[unknown];f 1\nmain 1'
	has "$stderr" 'has lost chunks'
}

@test "the last chunks of an earlier profile go to no later one, even of the same id" {
	trace 'chunk(500; {samples: [9, 9]}), start(1000), chunk(9000; {nodes: $p.nodes, samples: [5, 9]})' >in
	run -0 --separate-stderr collapse-cpuprofile --no-threads --to 0.0005 in
	same "$output" 'main 1'
	has "$stderr" 'left out 2 samples of a profile whose call tree is not in the trace'
}

@test "each CpuProfile event is a profile of its own" {
	small '. as $p | [(1, 2) as $n | {name: "thread_name", pid: 1, tid: $n, args: {name: "t\($n)"}},
		{name: "CpuProfile", pid: 1, tid: $n, args: {data: {cpuProfile: $p}}}]' >in
	same "$(collapse-cpuprofile -q in)" $'t1;main 1\nt1;main;work 2\nt2;main 1\nt2;main;work 2'
}

@test "other events may hold anything, and a bare array may lack its end" {
	trace 'start(1000), chunk(9000; {nodes: $p.nodes, samples: [9]})' |
		sed 's/]$/,{"args":{"a":1,"a":2,"data":{"timeDeltas":"x","nodes":[3]}}},/' >in
	run -0 --separate-stderr collapse-cpuprofile --no-threads in
	same "$output" 'main;work 1'
	has "$stderr" 'may be cut short'
}

@test "a second list of samples or nodes is refused" {
	small | sed 's/}$/,"samples":[9]}/' | refuses 'duplicate object key' collapse-cpuprofile
	small | sed 's/}$/,"nodes":[]}/' | refuses 'duplicate object key' collapse-cpuprofile
	small '.samples[0] = 9.5' | refuses '"samples" holds a fraction' collapse-cpuprofile
	small '.timeDeltas[0] = null' | refuses '"timeDeltas" holds more than numbers' collapse-cpuprofile
}
