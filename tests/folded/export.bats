#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded

setup() {
	enter_scratch
	LOCATED=$FIXTURES/folded/located.folded
}

# pprof OPTION...: Go's view of the stacks on standard input.
pprof() {
	folded-export --format pprof >out.pb.gz
	go tool pprof "$@" out.pb.gz
}

# Turns the output of pprof -traces into folded stacks.
from_traces() {
	awk '/^-----/ { if (stack) print stack, count; stack = ""; on = 1; next }
		on { if (!stack) count = $1; stack = substr($0, 14) (stack ? ";" stack : "") }' | sort
}

# Turns speedscope's JSON into folded stacks, in its own order.
from_speedscope() {
	python3 -c 'import json, sys
file = json.load(sys.stdin.buffer)
profile, = file["profiles"]
assert abs(profile["endValue"] - sum(profile["weights"])) < 1e-9
for stack, weight in zip(profile["samples"], profile["weights"], strict=True):
    print(";".join(file["shared"]["frames"][i]["name"] for i in stack), weight)'
}

@test "go tool pprof reads back every stack" {
	need go
	{
		random_stacks 5 300
		seq 20000 | sed 's/.*/wide;w& 1/'
		echo 'std::vector<int, A<int> >::at(unsigned long) const;(*T).m;read_[k] 3'
	} >in
	run -0 --separate-stderr pprof -traces <in
	empty "$stderr"
	same "$(from_traces <<<"$output")" "$(folded-filter in | sort)"
}

@test "pprof gets the unit and the period" {
	need go
	has "$(pprof -top <"$LOCATED")" 'of 12ms total'
	has "$(pprof -raw <"$LOCATED")" 'Period: 1000000'
	has "$(lines '# meta profile unit=bytes 0' 'a 2048' | pprof -top)" 'of 2kB total'
	has "$(lines '# meta profile unit=cycles 0' 'a 7' | pprof -raw)" 'cycles/count'
	has "$(echo 'a 7' | pprof -raw)" 'samples/count'
}

@test "pprof gets fractions exactly" {
	need go
	has "$(lines '# meta profile unit=seconds 0' 'a 0.01' 'b 0.25' | pprof -top)" 'of 260ms total'
	has "$(lines 'a 0.01' 'b 0.25' | pprof -top)" 'of 26x0.01 total'
}

@test "pprof gets a title and a sample type" {
	need go
	folded-export --title demo --sample-type cpu "$LOCATED" >out.pb.gz
	has "$(go tool pprof -top out.pb.gz)" "$(lines 'File: demo' 'Type: cpu')"
}

@test "pprof output is gzip, and its names are safe to print" {
	printf 'a\033[2J\377 1\n' | folded-export | gzip -d | grep -qaF 'a\x1b[2J\xff'
}

@test "a total past pprof's limit is refused" {
	run -1 --separate-stderr folded-export <<<'a 9223372036854775808'
	empty "$output"
	has "$stderr" '2^63'
}

@test "binary is not written to a terminal, but JSON is" {
	need script
	echo 'a 1' >in
	run -2 on_terminal 80 'folded-export --format pprof in'
	has "$output" 'not written to a terminal'
	run -0 on_terminal 80 'folded-export --format speedscope in'
}

@test "speedscope output follows the published schema" {
	schema=$ROOT/node_modules/speedscope/dist/release/file-format-schema.json
	[ -f "$schema" ] || skip "npm ci has not been run"
	for python in python3 /usr/bin/python3 ''; do
		"$python" -c 'import jsonschema' 2>/dev/null && break
	done
	[ -n "$python" ] || skip "Python's jsonschema is not installed"
	lines '# meta profile unit=cycles 0' 'a 0.5' >cycles.folded
	for file in "$FIXTURES"/folded/*.folded cycles.folded; do
		folded-export --format speedscope "$file" >"${file##*/}.json"
	done
	"$python" - "$schema" ./*.json <<-'END'
		import json, sys, jsonschema
		schema, *files = (json.load(open(path, "rb")) for path in sys.argv[1:])
		for file in files:
		    jsonschema.validate(file, schema)
		del files[0]["profiles"][0]["unit"]
		assert not jsonschema.Draft7Validator(schema).is_valid(files[0])
	END
}

@test "speedscope output holds every stack" {
	need python3
	random_stacks 6 300 >in
	lines 'say "größe\n" 0.25' >>in
	same "$(folded-export --format speedscope in | PYTHONUTF8=1 from_speedscope | sort)" "$(folded-filter in | sort)"
}

@test "speedscope output keeps a time line, the unit and a title" {
	need python3
	file=$FIXTURES/folded/time-line.folded
	same "$(folded-export --format speedscope "$file" | from_speedscope)" "$(tail -n +2 "$file")"
	has "$(folded-export --format speedscope --title 'my "run"' "$LOCATED")" '"name":"my \"run\"","unit":"nanoseconds"'
}

# Two threads take turns: "ui" draws, lays out and draws, and "io" reads.
timed_trace() {
	jq -nc '[([1, "ui"], [2, "io"] | {ph: "M", name: "thread_name", pid: 7, tid: .[0], args: {name: .[1]}}),
		([1, "draw", 0], [2, "read", 1], [1, "layout", 2], [1, "draw", 3] |
		 {ph: "X", pid: 7, tid: .[0], name: .[1], ts: (.[2] * 1000), dur: 1000})]'
}

@test "speedscope gets each thread, the heaviest first, in order of time" {
	timed_trace >trace.json
	folded-export --format speedscope trace.json >out.json
	same "$(jq -r '.shared.frames as $f | .profiles[] | "\(.name): \([.samples[][] | $f[.].name] | join(" ")) \(.endValue)"' out.json)" \
		"$(lines 'ui (1): draw layout draw 3000000' 'io (2): read 1000000')"
}

@test "speedscope keeps the weight that has no time" {
	{ timed_trace | collapse-trace --times && echo 'other 5'; } | folded-export -q --format speedscope >out.json
	same "$(jq -c '.profiles[2] | [.name, .weights]' out.json)" '["[unknown thread]",[5]]'
}

@test "pprof chooses threads and spans by their labels" {
	need go
	timed_trace >trace.json
	has "$(pprof -top -tagfocus thread=io <trace.json)" 'accounting for 1ms, 25.00% of 4ms'
	has "$(pprof -top -tagfocus tid=1 <trace.json)" 'accounting for 3ms'
	same "$(pprof -traces -tagfocus time=1500us:9s -taghide . <trace.json | from_traces)" "$(lines 'draw 1ms' 'layout 1ms')"
}

@test "go tool pprof -list shows the lines of a profile that has its own" {
	need go
	run -0 pprof -source_path "$ROOT/tests/programs" -list 'main.mix$' <"$FIXTURES/pprof/go-cpu.pb.gz"
	has "$output" "23:$(sed -n 23p "$ROOT/tests/programs/profiles.go")"
	same "$output" "$(go tool pprof -source_path "$ROOT/tests/programs" -list 'main.mix$' "$FIXTURES/pprof/go-cpu.pb.gz")"
}

@test "go tool pprof -list shows the hot line of a perf recording" {
	need go cc llvm-symbolizer
	need_perf
	lines 'int main(void) {' 'volatile long n = 0;' 'while (n < 100000000) n++;' '}' >app.c
	cc -O1 -g app.c -o app
	perf record -q -N --no-bpf-event -e cpu-clock ./app
	folded-export perf.data >out.pb.gz
	same "$(go tool pprof -list '^main$' out.pb.gz | tail -n +4 | sort -nr | sed -n '1s/.* \([0-9]*:\)/\1/p')" \
		'3:while (n < 100000000) n++;'
}

@test "the order of the input changes no byte" {
	random_stacks 7 300 >in
	for format in pprof speedscope; do
		folded-export --format "$format" in >first
		sort -r in | folded-export --format "$format" >second
		[ -s first ]
		cmp first second
	done
}

@test "differential profiles and different units are refused" {
	run -1 folded-export <<<'a 1 2'
	run -1 folded-export "$LOCATED" "$FIXTURES/folded/time-line.folded"
	has "$output" 'different units'
}

@test "wrong usage exits 2" {
	run -2 folded-export --format svg "$LOCATED"
	run -2 folded-export --format speedscope --sample-type cpu "$LOCATED"
}

@test "the manual's examples run" {
	cp "$LOCATED" app.folded
	examples folded-export | bash -e
	gzip -t app.pb.gz
	has "$(cat app.speedscope.json)" walk
}
