# shellcheck shell=bash
# A small samply profile to vary. Its one thread has these samples:
#   0 ms: main;work   1 ms: main;work (weight 3)   2 ms: main (no CPU, weight 5)

# small [JQ-FILTER]: prints it, changed by the filter. $t is the thread's path.
small() {
	local filter=${1:-.}
	jq -c "${filter//\$t/.threads[0]}" <<'JSON'
{"meta": {"preprocessedProfileVersion": 49, "symbolicated": false,
          "categories": [{"name": "User"}, {"name": "Kernel"}]},
 "libs": [{"name": "other"},
          {"name": "app", "path": "/srv/my app", "debugName": "app",
           "breakpadId": "040302010605080709000000000000000", "codeId": "0102030405060708"}],
 "threads": [{"name": "app", "processName": "app", "pid": "7.1", "tid": "8",
  "stringArray": ["0x10", "0x20"],
  "resourceTable": {"length": 1, "lib": [1], "name": [0]},
  "nativeSymbols": {"length": 0, "name": []},
  "funcTable": {"length": 2, "name": [0, 1], "resource": [0, 0]},
  "frameTable": {"length": 2, "func": [0, 1], "address": [16, 32], "category": [0, 0]},
  "stackTable": {"length": 2, "prefix": [null, 0], "frame": [0, 1]},
  "samples": {"length": 3, "stack": [1, 1, 0], "time": [500.5, 501.5, 502.5],
              "weight": [1, 3, 5], "weightType": "samples", "threadCPUDelta": [9, 9, 0]}}]}
JSON
}

# named [JQ-FILTER]: the same, as if it had been symbolicated.
named() {
	# shellcheck disable=SC2016
	small '.meta.symbolicated = true | $t.stringArray = ["main", "work"] | '"${1:-.}"
}

# saved NAME NAME: prints a .syms.json that gives its two frames these names.
saved() {
	jq -nc --arg a "$1" --arg b "$2" '{string_table: ["UNKNOWN", $a, $b, "invented"], data: [{
		debug_name: "app", debug_id: "04030201-0605-0807-0900-000000000000",
		symbol_table: [{rva: 16, symbol: 1}, {rva: 32, symbol: 2, frames: [{function: 3}, {function: 2}]}],
		known_addresses: [[16, 0], [32, 1]]}]}'
}
