#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

# call NAME BYTES [CHILD...]
call() {
	local IFS=,
	printf '{"callFrame":{"functionName":"%s","url":"file:///srv/my%%20app.js","lineNumber":4},"selfSize":%s,"children":[%s]}' "$1" "$2" "${*:3}"
}

@test "node's profile adds up to its nodes' sizes, whatever the order of the keys" {
	need node jq
	echo 'function hold() { return new Array(1e6).fill(0); } globalThis.kept = hold();' >app.js
	node --heap-prof --heap-prof-name=app.heapprofile app.js
	sums "$(jq '[.. | .selfSize? // 0] | add' app.heapprofile)" collapse-guess app.heapprofile
	has "$(cat summed.out)" unit=bytes
	[ "$(grep ';hold[; ]' summed.out | total)" -ge 4000000 ]
	jq 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' app.heapprofile | collapse-guess | cmp - summed.out
}

@test "frames are named as in a CPU profile, also in the inspector's reply" {
	echo "{\"id\":1,\"result\":{\"profile\":{\"head\":$(call '(root)' 0 "$(call main 1 "$(call '' 20)" "$(call f 3e2)")")}}}" >in
	gives $'main 1\nmain;(anonymous) (my app.js:5) 20\nmain;f 300' collapse-guess --no-meta in
	has "$(collapse-heapprofile --sources in)" 'main (/srv/my app.js:5) 1'
}

@test "a stack may be deeper than other JSON" {
	awk 'BEGIN { printf "{\"head\":"; for (i = 0; i < 50000; i++) printf "{\"callFrame\":{\"functionName\":\"f\"},\"selfSize\":%d,\"children\":[", i == 49999
		for (i = 0; i < 50000; i++) printf "]}"; print "}" }' | sums 1 collapse-guess
	same "$(tail -1 summed.out | tr -cd f | wc -c | xargs)" 50000
}

@test "a cut, damaged or other file is refused" {
	head -c -2 "$FIXTURES/heapprofile/node.heapprofile" | refuses 'cut short' collapse-heapprofile
	echo "{\"head\":$(call f -5)}" | refuses '"selfSize" is "-5"' collapse-heapprofile
	echo '{"head":{"selfSize":5}}' | refuses 'no "callFrame"' collapse-heapprofile
	refuses collapse-cpuprofile collapse-heapprofile "$FIXTURES/cpuprofile/nested.cpuprofile"
	refuses collapse-heapprofile collapse-cpuprofile "$FIXTURES/heapprofile/node.heapprofile"
}
