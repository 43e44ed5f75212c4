#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr.

load ../support/helpers
load ../support/formats

FILE=$FIXTURES/gxprof/synthetic.out

@test "frames are turned root first, and equal samples add up" {
	same "$(printf '((fib fib main) (#f main) (fib fib main))' | collapse-gxprof)" $'main;#f 1\nmain;fib;fib 2'
}

@test "a recording's innermost frames are those that gxprof would count" {
	same "$(collapse-gxprof "$FILE" | sed -E 's/.*;//; s/ ([0-9]+)$/\t\1/' |
		awk -F'\t' '{ n[$1] += $2 } END { for (f in n) print f, n[f] }' | sort)" \
		$'demo/app#fib 25\ndemo/app#odd name:x 2\nloop 2'
}

@test "names between bars are decoded" {
	same "$(printf '%s' '((|a (b);| |a\|b\\| |g\xf6;| |a\nb| |#f| #f größe ##list->string))' | collapse-gxprof)" \
		'##list->string;größe;#f;|#f|;a b;gö;a|b\;a (b): 1'
}

@test "an object that has no name is one frame" {
	same "$(printf '((#<procedure #2 a->b> #!void main))' | collapse-gxprof)" 'main;#!void;#<procedure #2 a->b> 1'
}

@test "-k hides the kernel's frames only, and keeps their weight" {
	printf '((##car ##dynamic-wind f ##kernel-handlers) (##check-heap f) (##thread-sleep!))' >gxprof.out
	same "$(collapse-gxprof -k gxprof.out)" $'[unknown] 1\nf 1\nf;##car 1'
	same "$(collapse-gxprof --ignore-kernel-frames "$FILE" | total)" 29
}

@test "an empty sample counts" {
	same "$(printf '(() (f))' | collapse-gxprof)" $'[unknown] 1\nf 1'
}

@test "--time-order starts with the file's last sample, and there are no times" {
	same "$(printf '((a) (b) (b) (a) (c))' | collapse-gxprof --time-order)" $'c 1\na 1\nb 2\na 1'
	run -2 collapse-gxprof --from 1 "$FILE"
}

@test "a file reformatted with CRLF, or in UTF-16, gives the same stacks" {
	collapse-gxprof "$FILE" >want
	sed 's/) (/)\r\n  (/g' "$FILE" | collapse-gxprof | cmp - want
	iconv -f UTF-8 -t UTF-16 "$FILE" | collapse-gxprof | cmp - want
}

@test "names that straddle the reader's buffers stay whole" {
	python3 -c 'print("(" + "(|a b\\|c| longer#name) " * 200000 + "(" + "x" * 3000000 + "))")' | collapse-gxprof >got
	same "$(head -n 1 got)" 'longer#name;a b|c 200000'
	same "$(tail -n 1 got | wc -c)" 3000003
}

@test "a file that is cut short gives its whole samples, with a warning" {
	local text
	for text in '((f main)' '((f main) (g ma' '((f main) (|g'; do
		run -0 --separate-stderr collapse-gxprof <(printf %s "$text")
		same "$output" 'main;f 1'
		has "$stderr" 'cut short after 1 whole samples'
	done
}

@test "other input is refused, with its place" {
	refuses 'is empty' collapse-gxprof </dev/null
	printf '()' | refuses 'no samples' collapse-gxprof
	printf '((f)\n main)' | refuses ':2: byte 7: "main" stands outside a sample' collapse-gxprof
	printf '((f (g)))' | refuses 'byte 5: "(" opens a list inside a sample' collapse-gxprof
	printf '((f)))' | refuses 'byte 6: ")" closes nothing' collapse-gxprof
	python3 -c 'print("((" + "f " * 300000 + "))")' | refuses 'deeper than the limit' collapse-gxprof
}
