#!/usr/bin/env bats
# The streaming JSON reader in lib/, through the collapsers that use it.

load ../support/helpers
load ../support/formats

# profile [UNUSED-VALUE [NODE-MEMBERS [SAMPLES]]]: V8's, with one sample of f.
profile() {
	printf '{"x":%b,"nodes":[{"id":1,"callFrame":{"functionName":"f"}%s}],"samples":[%s]}' "${1:-0}" "${2:+,$2}" "${3:-1}" >in
}

@test "a value that is not needed is held to JSON's grammar" {
	for bad in 01 -01 1. .5 +1 1e 1e+ 1.2.3 12abc - --1 nul True NaN -Infinity 0x1 '[1,]' '[,1]' '{"a":1,}' '{"a"}' '[1}' \
		'"a\tb"' '"a long line\nand another"' '"\\x"' '"\\u12"' '"caf\xe9"' '"\xed\xa0\x80"' '{"\xff":1}'; do
		for value in "$bad" "{\"y\":[$bad]}"; do
			profile "$value"
			refuses 'invalid JSON' collapse-cpuprofile in
		done
	done
}

@test "all that the grammar allows is skipped" {
	for good in 0 -0 -0.5 10 1E+5 1e-05 99999999999999999999999 null '""' '"\\\\"' '"é \\" \\ud83d 😀\x7f"' '[[],{}]' '{"a":1,"a":[2]}'; do
		profile "$good"
		gives 'f 1' collapse-cpuprofile in
	done
}

@test "a number that is needed has no leading zero" {
	profile 0 '' 01
	refuses ':1: column 71: invalid JSON' collapse-cpuprofile in
}

@test "a string may span the reader's buffers" {
	long=$(awk 'BEGIN { while (n++ < 200000) printf "é\\\\n" }')
	profile "\"$long\""
	gives 'f 1' collapse-cpuprofile in
	profile "\"$long\\xe9\""
	refuses 'not UTF-8' collapse-cpuprofile in
}

@test "a repeated key is reported where its value is used" {
	profile 0 '"callFrame":{"functionName":"g"}'
	warns 'repeats the key "callFrame"' 'g 1' collapse-cpuprofile in
	profile 0 '"children":[],"children":[]'
	refuses 'duplicate object key "children"' collapse-cpuprofile in
	profile 0 '"y":1,"y":[2]'
	gives 'f 1' collapse-cpuprofile in
	echo '{"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1}],"traceEvents":[]}' >in
	refuses 'duplicate object key "traceEvents"' collapse-trace in
}

@test "a trace may hold what Python and home-made tracers write" {
	printf '[{"ph":"X","name":"caf\xe9","ts":0,"dur":1,"args":{"a":NaN,"b":[-Infinity]}}]' >in
	same "$(collapse-trace --no-meta --no-threads in)" $'caf\xe9 1000'
}
