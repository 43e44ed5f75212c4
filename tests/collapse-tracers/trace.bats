#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

T=$FIXTURES/trace

# events EVENT...: each is "PHASE NAME TS [DUR [TID]]".
events() {
	local event phase name ts dur tid
	echo '['
	for event; do
		read -r phase name ts dur tid <<<"$event"
		printf '{"ph":"%s","name":"%s","ts":%s,"dur":%s,"pid":1,"tid":%s},\n' "$phase" "$name" "$ts" "${dur:-0}" "${tid:-1}"
	done
}

fold() {
	collapse-trace --no-threads --no-meta "$@"
}

@test "clang's trace adds up to its compilation, without the Total rows" {
	need clang++ jq
	clang++ -c -ftime-trace -ftime-trace-granularity=20 "$ROOT/tests/programs/parked.cpp" -o app.o
	sums "$(jq '.traceEvents[] | select(.name == "ExecuteCompiler").dur' app.json)000" collapse-guess app.json
	has "$(cat summed.out)" ';ExecuteCompiler;Frontend;Source;Source '
	lacks "$(cat summed.out)" Total
	has "$(fold --details app.json)" '/functional);'
	jq 'del(.traceEvents[].args)' app.json | fold | cmp - <(fold app.json)
}

@test "viztracer's calls nest, under their thread" {
	run -0 collapse-trace --no-meta "$T/viztracer.json"
	has "${lines[-1]}" "MainThread;builtins.exec;<module> (/srv/demo/fib.py:1);main (/srv/demo/fib.py:5)$(printf ';fib (/srv/demo/fib.py:1)%.0s' 1 2 3 4) "
}

@test "node's own trace is read, and its JavaScript samples are preferred where it has them" {
	need node
	node --trace-event-categories v8,node --trace-event-file-pattern events.json -e 'for (let i = 0; i < 1e6; i++) [i].concat(i)'
	same "$(collapse-guess --print events.json)" trace
	has "$(collapse-guess -q events.json)" 'JavaScriptMainThread;'
	same "$(collapse-guess --print "$FIXTURES/cpuprofile/chrome-trace.json.gz")" cpuprofile
	{ events 'X main 0 5' && printf '%100000s' '' && echo '{"ph":"P","name":"ProfileChunk"}]'; } >late.json
	same "$(collapse-guess --print late.json - < <(cat late.json))" $'cpuprofile\ncpuprofile'
	warns 'collapse-cpuprofile reads' 'main 5000' fold late.json
}

@test "self time is exact, in whatever order the events come" {
	local all=('X scan 100 10' 'X parse 100 40' 'B emit 150.0005' 'E - 2e2' 'X main 100 100' 'i mark 120' 'X other 110 5 2')
	local want=$'main 10001\nmain;emit 49999\nmain;parse 30000\nmain;parse;scan 10000\nother 5000'
	events "${all[@]}" >in.json
	gives "$want" fold in.json
	{ echo '[' && sed 1d in.json | tac; } | gives "$want" fold
	has "$(collapse-trace in.json)" 'unit=nanoseconds'
}

@test "linker names are demangled, and an id may have a point" {
	events 'B _Z4workv 0 0 2' 'E - 1 0 2.0' >in.json
	gives 'work 1000' fold in.json
	gives '_Z4workv 1000' fold --no-demangle in.json
}

@test "times since 1970 keep their nanoseconds" {
	events 'X a 1700000000000000.001 0.003' 'X b 1700000000000000.002 1e-3' | gives $'a 2\na;b 1' fold
}

@test "of two equal events, the caller is as the others suggest" {
	events 'X b 0 5' 'X a 0 5' 'X d 11 1' 'X c 10 5' | gives $'a;b 5000\nc 4000\nc;d 1000' fold
	events 'X a 0 5' 'X b 0 5' 'X c 10 5' 'X d 11 1' 'X e 20 5' 'X f 21 1' >in.json
	has "$(fold in.json)" 'a;b 5000'
	events 'B a 0' 'B b 0' 'E - 5' 'E - 5' 'B c 5' 'E - 6' | gives $'a;b 5000\nc 1000' fold
}

@test "events that do not pair or nest are counted once, and reported" {
	events 'B a 0' 'X b 2 3' | warns '1 event never ended' $'a 2000\na;b 3000' fold
	events 'E - 0' 'X b 2 3' | warns 'without having begun' 'b 3000' fold
	events 'X a 0 100' 'X b 90 30' | warns outlasted $'a 90000\na;b 10000\nb 20000' fold
	events 'X a 0 10' 'b fetch 1' 'e fetch 50' | warns asynchronous 'a 10000' fold
	events 'b fetch 1' 'e fetch 50' | refuses 'only asynchronous' fold
}

@test "an overlap from rounding invents no stack" {
	events 'X a 0 11' 'X b 10 40' | gives $'a 11000\nb 39000' fold
	events 'X a 0 50' 'X b 10 41' | gives $'a 10000\na;b 40000' fold
}

@test "clang 19's asynchronous Source events are kept" {
	{
		events 'X Frontend 0 100'
		printf '{"cat":"Source","id":0,"name":"Source","ph":"%s","ts":%s,"pid":1,"tid":1},' b 20 e 30 b 10 e 50
	} | gives $'Frontend 60000\nFrontend;Source 30000\nFrontend;Source;Source 10000' fold
}

@test "parallel jobs on one thread are refused quickly" {
	awk 'BEGIN { print "["; for (i = 0; i < 50000; i++) printf "{\"ph\":\"X\",\"name\":\"j\",\"ts\":%d,\"dur\":900000},", i * 10 }' |
		refuses 'parallel jobs' fold
}

@test "the root is the thread's name, its id if that is text, or the process's name" {
	{
		events 'X a 0 1 1' 'X b 0 1 2' 'X c 0 1 "gpu"'
		printf '%s' '{"ph":"M","name":"thread_name","pid":1,"tid":"1","args":{"name":"ui"}},' \
			'{"ph":"M","name":"process_name","pid":1,"args":{"name":"app"}}]'
	} | gives $'app;b 1000\ngpu;c 1000\nui;a 1000' collapse-trace --no-meta
}

@test "spans cut events, and times keep their threads" {
	events 'X a 1e6 3e6' 'X b 2e6 1e6' 'X c 1e6 1e6 2' >in.json
	same "$(fold -q --from 0.5 --to 1.25 in.json)" $'a 500000000\na;b 250000000\nc 500000000'
	same "$(fold --time-order --to 2.5 in.json | grep '^a' | cut -d' ' -f1 | uniq | xargs)" 'a a;b a'
	collapse-trace --times --no-threads in.json >timed
	same "$(folded-filter --from 1 --to 2 timed | grep -v '^#')" 'a;b 1000000000'
	same "$(folded-filter --thread 2 timed | grep -v '^#')" 'c 1000000000'
}

@test "Hermes' samples count by their weight, and have times" {
	gives $'js;main 1\njs;main;emit 1\njs;main;parse 3' collapse-trace "$T/hermes.json"
	same "$(fold -q --from 0.002 --to 0.003 "$T/hermes.json")" 'main;emit 1'
	sed 's/"weight": "1"/"weight": 2/' "$T/hermes.json" | sums 10 fold
	sed 's/"parent": 1/"parent": 3/' "$T/hermes.json" | refuses 'its own caller' fold
	sed '/"ts": "/d' "$T/hermes.json" | refuses 'no "ts"' collapse-trace --times
	sed 's/"sf": 4/"sf": 9/' "$T/hermes.json" | refuses '"9" is not in' fold
}

@test "JSON is read as it is specified, across the reader's buffers" {
	printf '[{"args":{"x":[[{"y":"]\\""}],null]},"name":"\\u00e9\\ud83d\\ude00\\ud800\\n;\\\\","ph":"X","ts":-1,"dur":"2"},]' |
		gives 'é😀� :\ 2000' fold
	awk 'BEGIN { print "["; for (i = 0; i < 30000; i++) printf "{\"ph\" : \"X\",\"name\":\"a\\tb%*s\",\"ts\":%d,\"dur\":1.5},\n", 0, "", i * 2 }' |
		gives $'a\tb 45000000' fold
}

@test "a cut or invalid file is refused, with its place" {
	head -c 5000 "$T/clang.json" | refuses 'cut short' fold
	events 'X a 0 1' 'X b 0 1' | head -c -9 | refuses 'input:3: column 45: the JSON ends too early' fold
	echo '[{"ph":"X" "ts":1}]' | refuses "column 12: invalid JSON: expected ',' or '}'" fold
	events 'X a "soon" 1' | refuses '"ts" is "soon"' fold
	echo '[{"ph":"B"}]' | refuses 'no "ts"' fold
	cat "$T/clang.json" "$T/clang.json" | refuses 'instead of joining' fold
}
