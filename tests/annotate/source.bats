#!/usr/bin/env bats
# folded-annotate on profiles that hold their lines: sums, layout, and finding
# the source.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/annotate

@test "lines have self and total shares of the whole, and lines around them" {
	numbered 40 >a.c
	profile a.c 'main:5;work:20 60' 'main:5;work:21;puts 15' 'main:6 25' >p
	run -0 --separate-stderr folded-annotate -C 1 work p
	empty "$stderr"
	same "$output" "work: self 60.00%, total 75.00% (75 of 100 samples)
a.c
   self   total
                     19  line 19
 60.00%  60.00% >    20  line 20
         15.00%      21  line 21
                     22  line 22"
}

@test "distant lines have a gap between them, and cool ones are added up" {
	numbered 99 >a.c
	profile a.c 'f:10 600' 'f:50 397' 'f:70 2' 'f:90 1' >p
	run -0 folded-annotate -C 0 f p
	has "$output" "$(lines '10  line 10' '                    ...' ' 39.70%')"
	has "$output" 'Not shown: 2 cooler lines, with 0.30% self.'
	run -0 folded-annotate --min-share 0 f p
	has "$output" '0.10%      90  line 90'
	lacks "$output" 'Not shown'
}

@test "context stops at the end of a function" {
	lines 'int a(void)' '{' '}' '' 'int b(void) {' '	spin();' '}' 'int c;' >a.c
	profile a.c 'b:6 1' >p
	same "$(folded-annotate b p | sed '1,3d; s/^.\{22\}//')" "$(lines '5  int b(void) {' '6      spin();' '7  }')"
}

@test "recursion counts a stack once for each line" {
	profile a.c 'f:3;f:3;g:9;f:3;f:4 10' 'f:4 5' >p
	same "$(figures '^f$' p)" "$(lines '0 10 f - 3' '15 15 f - 4')"
}

@test "an inlined call counts on its own line and on the one that calls it" {
	profile a.c 'f:3;small:20_[i] 7' 'f:3;small:21_[i];far:30;small:20_[i] 2' 'g:9;small:20_[i] 100' >p
	same "$(figures '^f$' p)" "$(lines '0 9 f - 3' '7 7 f small 20' '0 2 f small 21')"
	same "$(figures small p)" "$(lines '109 109 small - 20' '0 2 small - 21')"
}

@test "the sums agree with a count over the stacks, on random profiles" {
	need python3
	python3 "$ROOT/tests/annotate/random_sums.py"
}

@test "a pasted name matches, though it is no pattern, and comes first" {
	profile a.go 'main.(*T).run:3 1' 'run:5 1' 'runner:7 8' >p
	same "$(figures 'main.(*T).run' p)" '1 1 main.(*T).run - 3'
	same "$(figures run p | cut -d' ' -f3)" "$(lines run runner 'main.(*T).run')"
	run -0 folded-annotate -n 1 run p
	has "$output" '2 more functions match; -n 0 lists all.'
}

@test "a wrong pattern, no match and no lines are errors" {
	profile a.c 'f:3 1' >p
	run -2 folded-annotate '(' p
	has "$output" 'missing closing parenthesis'
	run -2 folded-annotate
	run -1 folded-annotate nothing p
	has "$output" "no function matches 'nothing'"
	run -1 folded-annotate f <<<'main;f 3'
	has "$output" 'names only'
	run -1 folded-annotate --asm f p
	has "$output" 'needs addresses'
	run -2 folded-annotate --prefix-map nothing f p
	run -1 folded-annotate --source-dir nowhere f p
	has "$output" '--source-dir nowhere'
}

@test "lines in names count, except JavaScript's, which say where it starts" {
	same "$(figures work <<<'main (a.py:2);work (a.py:7) 3')" '3 3 work - 7'
	run -1 folded-annotate work <<<'work (a.js:7) 3'
}

@test "with no source it lists files and lines" {
	profile /gone/a.c 'f:3 1' 'f:8 3' >p
	run -0 folded-annotate f p
	has "$output" "$(lines '/gone/a.c (not found; try --source-dir)' '   self   total' ' 25.00%  25.00%   a.c:3' ' 75.00%  75.00% > a.c:8')"
}

@test "--source-dir and --prefix-map find source that has moved" {
	mkdir -p new/src
	numbered 9 >new/src/a.c
	echo wrong >new/a.c
	profile /build/x/../src/a.c 'f:3 1' >p
	has "$(folded-annotate --source-dir new f p)" '3  line 3'
	has "$(folded-annotate --prefix-map /build/=new f p)" '3  line 3'
	has "$(folded-annotate --prefix-map /bui=new f p)" 'not found'
	profile 'C:\build\src\a.c' 'f:3 1' >p
	has "$(folded-annotate --source-dir new f p)" '3  line 3'
	has "$(folded-annotate --prefix-map 'C:\build=new' f p)" '3  line 3'
}

@test "a file of the same name does not pass for another" {
	mkdir -p new/src
	numbered 9 | tee new/util.c >new/src/lib.rs
	{ profile /b/net/util.c 'f:3 1' && profile /b/disk/util.c 'g:3 1'; } >p
	lacks "$(folded-annotate --source-dir new . p)" 'line 3'
	profile /rustc/1f/library/core/src/lib.rs 'f:3 1' >p
	lacks "$(folded-annotate --source-dir new f p)" 'line 3'
}

@test "the home folder and file URLs are understood" {
	numbered 9 >'a b.c'
	# shellcheck disable=SC2088 # as a portable profile has it
	profile '~/a%20b.c' 'f:3 1' >p
	has "$(HOME=$PWD folded-annotate f p)" '3  line 3'
	profile "file://$PWD/a%2520b.c" 'f:3 1' >p
	has "$(folded-annotate f p)" '3  line 3'
}

@test "source that changed is reported" {
	numbered 9 >a.c
	profile a.c 'f:8 1' >p
	touch -t 202001010000 p
	run -0 --separate-stderr folded-annotate f p
	has "$stderr" 'a.c: changed since the build'
	has "$output" 'a.c (changed since the build'
	numbered 4 >a.c
	touch p
	run -0 --separate-stderr folded-annotate f p
	has "$stderr" 'lines past its end'
	lacks "$output" 'line 4'
}

@test "line ends and a byte order mark change nothing, and control bytes are text" {
	profile a.c 'f:1 1' 'f:2 1' >p
	want=$(printf 'a\n\tb\033[2J\n' >a.c && folded-annotate f <p)
	has "$want" '2      b\x1b[2J'
	for text in 'a\r\n\tb\033[2J\r\n' 'a\r\tb\033[2J' '\357\273\277a\n\tb\033[2J'; do
		# shellcheck disable=SC2059
		printf "$text" >a.c
		same "$(folded-annotate f <p)" "$want"
	done
}

@test "a FIFO, a device and a binary file are not read as source" {
	mkfifo fifo.c
	printf 'a\0b\n' >binary.c
	for file in fifo.c /dev/zero binary.c; do
		profile "$file" 'f:1 1' >p
		has "$(folded-annotate f p)" "> ${file##*/}:1"
	done
}

@test "a terminal gets colours, and lines cut to its width" {
	need script
	printf '%0200d\n' 0 >a.c
	profile a.c 'f:1 1' >p
	has "$(on_terminal 60 'folded-annotate f p')" $'\e[31m100.00%'
	has "$(NO_COLOR=1 on_terminal 60 'folded-annotate f p')" "1  $(printf '%034d' 0)…"
}
