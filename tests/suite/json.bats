#!/usr/bin/env bats
# The JSON reader in lib/, through collapse-speedscope.

load ../support/helpers
load ../support/formats

# document [NAME [WEIGHT [EXTRA-MEMBER]]]: one sample of one frame.
document() {
	printf '{%s"shared":{"frames":[{"name":"%s"}]},"profiles":[{"type":"sampled","unit":"none","samples":[[0]],"weights":[%s]}]}' \
		"${3:+$3,}" "${1:-f}" "${2:-1}"
}

@test "numbers are exact however they are written" {
	local number
	for number in 1200 1200.000 1.2e3 1.2E+3 120000e-2 ' 1200 '; do
		same "$(document f "$number" | collapse-speedscope)" 'f 1200'
	done
	same "$(document f 18446744073709551615 | collapse-speedscope)" 'f 18446744073709551615'
}

@test "a number past 64 bits never wraps round" {
	local number
	for number in 18446744073709551616 18446744073709551620 1e20 1e999999999999; do
		document f "$number" | refuses 'out of range' collapse-speedscope
	done
}

@test "a huge integer in a field that is not needed does no harm" {
	same "$(document f 1 '"x":99999999999999999999' | collapse-speedscope)" 'f 1'
}

@test "a lifted array is held to JSON's grammar" {
	local bad
	for bad in 01 1. .5 +1 1e '1,' ',1' '1 2' - nul NaN 0x1; do
		document f 1 "\"x\":[$bad]" | refuses 'invalid JSON' collapse-speedscope
	done
}

@test "so is a long one, at any place in a block of 64 bytes" {
	local bad shift before after
	after=$(printf ',20.5,0,0.01%.0s' {1..12})
	for shift in {0..66..3}; do
		before=1,2,3,4,1$(printf "%0$((shift + 1))d" 0),
		same "$(document f 1 "\"x\":[${before}0$after]" | collapse-speedscope)" 'f 1'
		for bad in 01 00.5 1. .5 1.2.3 1..2 '' 1/2; do
			document f 1 "\"x\":[$before$bad$after]" | refuses 'invalid JSON' collapse-speedscope
		done
	done
}

@test "a large file reads as it does through a pipe, whatever its length" {
	local length
	for length in 2097151 2097152 2097153; do
		{ printf '\xef\xbb\xbf' && document f 7; } >start
		{ cat start && head -c "$((length - $(wc -c <start)))" /dev/zero | tr '\0' ' '; } >large.json
		same "$(collapse-speedscope large.json)" 'f 7'
		{ printf '{"x":[' && yes 1, | tr -d '\n' | head -c "$((length - 6))"; } >cut.json || true
		refuses 'cut short' collapse-speedscope cut.json
	done
}

@test "arrays that only start like numbers are left to jansson" {
	same "$(document f 1 '"x":[1,null,"a",{"y":[[1],2,[[3]]]}]' | collapse-speedscope)" 'f 1'
}

@test "brackets, quotes and escapes in strings are text" {
	same "$(document 'a[1,2]\"]\\ \u00e9\ud83d\ude00' | collapse-speedscope)" 'a[1,2]"]\ é😀 1'
}

@test "half a surrogate pair becomes the replacement character" {
	same "$(document '\ud83d[1]\udc00\udc00' | collapse-speedscope)" '�[1]�� 1'
}

@test "an error after lifted arrays has the original line and column" {
	printf '{"a": [1,\n2,\n3], "é": [4, 5, 6], ?}' | refuses ':3: column 21: invalid JSON' collapse-speedscope
	printf '{"a": [1,\r\n2,\r\n3], "é": [4, 5, 6], ?}' | refuses ':3: column 21: invalid JSON' collapse-speedscope
}

@test "an error inside a lazy array has its line and column" {
	printf '{"profiles": [], "shared": {"frames": [{"name": "a"},\n{"name": ?}]}}' |
		refuses ':2: column 10: invalid JSON' collapse-speedscope
	printf '{"profiles": [], "shared": {"frames": [{"name": "a"},\n]}}' |
		refuses ':2: column 1: invalid JSON' collapse-speedscope
	printf '{"profiles": [], "shared": {"frames": [{"name": "a"}\n {"name": "b"}]}}' |
		refuses ':2: column 2: invalid JSON' collapse-speedscope
}

@test "a stray quote in a lazy array is not mistaken for a cut" {
	document 'a"b' | refuses ':1: column 33: invalid JSON' collapse-speedscope
}

@test "a cut at any byte is called a cut" {
	local text length
	text=$(document 'a\u00e9' 1.5e1 '"x":[null,{"y":true}]')
	for ((length = 1; length < ${#text}; length++)); do
		printf %s "${text:0:length}" | refuses 'cut short' collapse-speedscope
	done
}

@test "a second document or a repeated key is refused, not dropped" {
	{ document && document; } | refuses 'end of file expected' collapse-speedscope
	document f 1 '"profiles":[]' | refuses 'duplicate object key' collapse-speedscope
}

@test "a repeated key that loses no table has its last value" {
	document 'a","name":"b' 1 '"x":{"y":1,"y":2,"big":99999999999999999999}' >in
	same "$(collapse-speedscope in 2>err)" 'b 1'
	has "$(cat err)" 'repeats the key "y"'
	document f '1],"x":1,"x":1,"weights":[2' | refuses 'duplicate object key "weights"' collapse-speedscope
}

@test "text above the document is named" {
	{ echo '$ cat profile.json' && document; } | refuses 'starts with "$ cat profile.json"' collapse-speedscope
}

@test "a byte order mark and UTF-16 change nothing" {
	same "$({ printf '\xef\xbb\xbf' && document é; } | collapse-speedscope)" 'é 1'
	same "$(document é | iconv -f UTF-8 -t UTF-16 | collapse-speedscope)" 'é 1'
}

@test "nesting past the limit is refused" {
	python3 -c 'print("{\"x\":" + "[" * 100000)' | refuses 'limit of 2,048 levels' collapse-speedscope
}

@test "too many values are refused before they are built" {
	python3 -c 'print("{\"x\":[" + "{}," * 3000000 + "{}]}")' | refuses 'limit of 10 million values' collapse-speedscope
}
