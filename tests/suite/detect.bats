#!/usr/bin/env bats
# shellcheck disable=SC2016 # the names hold dollars and backquotes

load ../support/helpers
load ../support/formats

# not_drawn TEXT: standard input is refused as that, by name and by flamegraph.
not_drawn() {
	cat >in
	refuses "$1" collapse-guess in && refuses "$1" flamegraph in
}

# is FORMAT: the format of standard input.
is() {
	same "$(collapse-guess --print)" "$1"
}

@test "a table is not folded stacks, whatever parts its columns" {
	local mark
	for mark in ', ' '; ' $'\t' ' | ' '   ' ','; do
		printf "%s${mark}%s${mark}%s\n" function calls 'ms' parse 3 120 emit 4 30 | not_drawn 'a table'
	done
	printf 'Report of today\n\nname, "a, b", ms\nparse, "x", 120\nemit, y, 30\n' | not_drawn 'a table'
	printf 'parse, 3, 120\nemit, 4, 30\nflush, 1, 7\n' | not_drawn table
}

@test "lists of values and logs are not folded stacks" {
	printf 'read(%s, "", 1) = 1\n' 3 4 5 | not_drawn 'list or table'
	printf '1 2 3\n4 5 6\n7 8 9\n' | not_drawn 'list or table'
	printf '2026-03-02 10:15:0%s INFO took 120\n' 1 2 3 | not_drawn 'a log'
	printf 'JOB "app"\nBEGIN_SAMPLE 0.1\nmain\t120\nMAIN\t5\nEND_SAMPLE 0.1\n' | not_drawn 'heap census'
}

@test "folded stacks under a title, or with commas, are still folded stacks" {
	printf 'stack\tcount\nmain;f\t3\nmain\t4\n' | is folded
	printf '$ cat a,b\nf<a, b> 3\n' | is folded
	printf 'main 1\nmain;-[A b:] 2\nmain;-[A c:] 2\nmain;operator= 2\n' | is folded
	printf '0x10 1\n0x20 2\n0x30 3\n' | is folded
	printf 'v 10400 3\n' | is folded
}

@test "a file of which most lines are not stacks is refused, wherever they stand" {
	printf 'Dear diary,\nit rained on day 3\nall day.\n' >prose
	refuses 'unknown format' collapse-guess prose
	refuses 'not' flamegraph prose
	{ printf 'main;f %s\n' {1..300} && printf 'line %s.\n' {a..z}{a..z}; } >late
	refuses 'not' flamegraph late
}

@test "a refusal names no collapser that would refuse the file too" {
	local text
	for text in $'java.lang.Error: x\n\tat A.f(A.java:2)\n\tat A.main(A.java:4)' \
		$'Error: x\n    at f (/srv/a.js:1:2)\n    at g (/srv/a.js:3:4)' \
		$'#0 /srv/a.php(12): f()\n#1 {main}' \
		'{"mode":"cpu","interval":1000,"samples":3,"gc_samples":0,"frames":{}}' \
		'{"meta":{"interval":1},"libs":[],"threads":[{"frameTable":{"schema":{}}}]}' \
		'{"nodes":[{"id":1}],"head":"main","threads":4,"profiles":["a"]}' \
		'Attaching 1 probe...' 'Function Name,Calls' $'Sampling at 49 Hertz\n^C'; do
		run -1 flamegraph <<<"$text"
		lacks "$output" collapse-
		run -1 collapse-guess --print <<<"$text"
	done
}

@test "columns are found in any order and case" {
	is vsprof <<<'Module Name,level,"Function Name",Exclusive Samples'
	is vtune <<<'MODULE;FUNCTION STACK;CPU TIME:SELF'
}

@test "JSON is told by keys that stand far into it" {
	{ printf '{"samples":[' && seq -s ',' 100000 && echo '],"timeDeltas":[]}'; } | is cpuprofile
	is heapprofile <<<'{"head":{"children":[{"children":[],"selfSize":1}]}}'
	is trace <<<'{"stackFrames":{},"samples":[{"sf":1}]}'
}

@test "heaptrack's and callgrind's lines end in numbers, but are no stacks" {
	printf 'v 10400 3\nX ./app 1\nI 1000 5\nt 1 0\n+ 0\n' | is heaptrack
	printf 'version: 1\npart: 1\nevents: Ir\nfn=a\n1 2\n2 3\n' | is callgrind
}

@test "a thread dump is found far down a program's log" {
	{ printf 'request %s done.\n' {1..9000} && cat "$FIXTURES/jstack/jcmd.txt"; } | is jstack
}

@test "a first line past the limit is refused by that name" {
	head -c 134218000 /dev/zero | tr '\0' a | refuses '128 MiB' collapse-guess
}
