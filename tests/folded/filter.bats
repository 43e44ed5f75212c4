#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded

setup() {
	enter_scratch
	lines 'app;main;parse;malloc 10' 'app;main;parse 20' 'app;main;draw;malloc 5' \
		'app;main;draw;write;sys_write_[k] 64' 'app;idle 1' >in
	LOCATED=$FIXTURES/folded/located.folded
}

@test "merges files and standard input, sorted" {
	lines 'b 1' 'a;b 2' >one
	printf 'a.x 4\r\nb 3' | gzip >two.gz
	same "$(echo 'a 7' | folded-filter one - two.gz)" "$(lines 'a 7' 'a.x 4' 'a;b 2' 'b 4')"
}

@test "focus keeps whole stacks" {
	same "$(folded-filter --focus '^(parse|idle)$' in)" \
		"$(lines 'app;idle 1' 'app;main;parse 20' 'app;main;parse;malloc 10')"
}

@test "focus twice keeps the stacks with both" {
	same "$(folded-filter --focus draw --focus alloc in)" 'app;main;draw;malloc 5'
}

@test "ignore drops whole stacks but not their callers' own" {
	same "$(folded-filter --ignore 'malloc|draw' in)" "$(lines 'app;idle 1' 'app;main;parse 20')"
}

@test "a pattern sees one name, without its mark or tag" {
	same "$(folded-filter --focus '^sys_write$' in)" 'app;main;draw;write;sys_write_[k] 64'
	run -1 folded-filter --focus 'main;parse' in
	run -1 folded-filter --focus '\[k' in
	run -1 folded-filter --focus 0x10a4 "$LOCATED"
}

@test "a pattern sees past a NUL in a name" {
	printf 'a 1\nb 1\nx\0tail 2\n' >nul
	same "$(folded-filter --focus 'tail$' nul | total)" 2
}

@test "hide gives the weight to the caller" {
	same "$(folded-filter --hide 'malloc|main|write' in)" \
		"$(lines 'app;draw 69' 'app;idle 1' 'app;parse 30')"
	same "$(folded-filter --hide . in)" '[unknown] 100'
}

@test "base cuts at the innermost frame of that name, even the first or last" {
	same "$(lines 'f;a 1' 'x;f 2' 'x;f;y;f;a 4' 'x;ff 8' | folded-filter --base f)" "$(lines 'f 2' 'f;a 5')"
}

@test "fold-recursion merges neighbours, inlined or not, but not the kernel's" {
	same "$(lines 'a;a;b;a 1' 'a;a_[i];a;b;b;a 2' 'read;read_[k] 4' | folded-filter --fold-recursion)" \
		"$(lines 'a;b;a 3' 'read;read_[k] 4')"
}

@test "fold-recursion keeps the innermost location" {
	has "$(folded-filter --fold-recursion "$LOCATED")" 'demo;main@0a1b2c3d+0x10a4;walk@0a1b2c3d+0x1180 4000000'
}

@test "reverse turns stacks round" {
	same "$(lines 'a;b;c 1' 'a 2' | folded-filter --reverse)" "$(lines 'a 2' 'c;b;a 1')"
}

@test "rename replaces every match and merges what becomes equal" {
	same "$(lines 'w-1;f12g3_[k] 1' 'w-22;f1g_[k] 2' 'w-3;f4g5_[k] 4' | folded-filter --rename '[0-9]+=N')" \
		"$(lines 'w-N;fNgN_[k] 5' 'w-N;fNg_[k] 2')"
}

@test "rename agrees with sed on groups, anchors and empty matches" {
	while read -r re text; do
		same "$(echo 'aabcab 1' | folded-filter --rename "$re=$text")" \
			"$(echo aabcab | sed -E "s/$re/$text/g") 1"
	done <<-'END'
		^a x
		b$ x
		.* x
		a* x
		$ x
		^ x
		(a+)(b) \2\1
		(x)?c <\1\0>
		c \\
		a
	END
}

@test "rename takes an equals sign on either side, and no semicolon" {
	same "$(echo 'operator== 1' | folded-filter --rename 'r\=\==r=a;b')" 'operator=a:b 1'
}

@test "a renamed frame loses its tag, and others keep theirs" {
	has "$(folded-filter --rename walk=run "$LOCATED")" 'demo;main@0a1b2c3d+0x10a4;run 5000000'
}

@test "rename replaces millions of matches in one name" {
	printf '%03000000d_ 1\n' 0 >huge
	folded-filter --rename 0=1 huge | cmp - <(tr 0 1 <huge)
}

@test "a pattern that passes the match limit is an error, not a miss" {
	printf '%050d_ 1\nmain 1\n' 0 >zeros
	for command in 'folded-filter --'{focus,ignore,hide} 'folded-top --callers'; do
		run -1 --separate-stderr "${command% *}" "${command#* }" '^(0+)+$|main' zeros
		has "$stderr" 'match limit exceeded'
		empty "$output"
	done
	run -1 folded-filter --rename '^(0+)+$=x' zeros
	has "$output" 'match limit exceeded'
}

@test "root adds a frame" {
	same "$(echo 'a;b 1' | folded-filter --root web1 --root 'eu;west')" 'eu:west;web1;a;b 1'
}

@test "min-share keeps the weight of small calls, apart from their caller's" {
	same "$(folded-filter --min-share 10 in)" "$(lines 'app;[other] 1' 'app;main;draw;[other] 5' \
		'app;main;draw;write;sys_write_[k] 64' 'app;main;parse 20' 'app;main;parse;malloc 10')"
	lacks "$(folded-filter --min-share 10.01% in)" malloc
}

@test "min-share weighs a function's locations together" {
	lines 'f@0a1b2c3d+0x1 6' 'f@0a1b2c3d+0x2 6' 'g 88' >tagged
	same "$(folded-filter --min-share 10 tagged)" "$(cat tagged)"
}

@test "filters apply in the order given" {
	same "$(folded-filter --focus malloc --hide malloc in)" "$(lines 'app;main;draw 5' 'app;main;parse 10')"
	run -1 folded-filter --hide malloc --focus malloc in
	same "$(echo 'a;b 1' | folded-filter --root r --reverse)" 'b;a;r 1'
	same "$(echo 'a;b 1' | folded-filter --reverse --root r)" 'r;b;a 1'
}

@test "reshaping conserves weight" {
	random_stacks 1 500 >random
	for filter in --hide=f1 --fold-recursion --reverse --rename='[12]=0' --root=r --min-share=3 --no-marks; do
		same "$(folded-filter "$filter" random | total)" "$(total <random)"
	done
	same "$(folded-filter <(folded-filter --focus f3 random) <(folded-filter --ignore f3 random))" \
		"$(folded-filter random)"
}

@test "tags and records pass through, unknown ones too" {
	same "$(folded-filter "$LOCATED")" "$(cat "$LOCATED")"
	has "$(echo '# later kind a=b 0' | cat - "$LOCATED" | folded-filter --focus walk)" '# later kind a=b 0'
}

@test "no-locations keeps only meta records, and plain none" {
	stacks=$(lines 'demo;main;read;ksys_read_[k] 3000000' 'demo;main;walk 5000000' 'demo;main;walk;walk 4000000')
	same "$(folded-filter --plain "$LOCATED")" "$stacks"
	same "$(folded-filter --no-locations "$LOCATED")" "$(head -2 "$LOCATED" && echo "$stacks")"
}

@test "no-marks merges what becomes equal, and keeps tags" {
	same "$(lines 'a;b_[i] 1' 'a;b 2' 'c@0a1b2c3d+0x1_[k] 4' | folded-filter --no-marks)" \
		"$(lines 'a;b 3' 'c@0a1b2c3d+0x1 4')"
}

@test "a time line stays in order" {
	same "$(folded-filter --ignore '^fill' --hide main "$FIXTURES/folded/time-line.folded")" \
		"$(lines '# meta profile unit=samples order=time 0' 'parse 5' '[unknown] 1' 'draw 4')"
}

@test "both counts of a differential profile are filtered" {
	same "$(lines 'a;b 50 0' 'a;c 1 1' 'a;d 49 99' 'e 7 7' | folded-filter --focus a --min-share 5)" \
		"$(lines 'a;[other] 1 1' 'a;b 50 0' 'a;d 49 99')"
}

@test "a stack of 100,000 frames passes every filter" {
	deep_stack 100000 >deep
	same "$(folded-filter --focus leaf --reverse --root r --fold-recursion --min-share 1 --hide '^f' deep)" 'r;leaf 1'
}

@test "a bad pattern exits 2 and is shown" {
	for option in --focus --ignore --hide; do
		run -2 folded-filter "$option" 'a(b' in
		has "$output" "'a(b'"
	done
	run -2 folded-filter --rename '[a=b' in
	has "$output" '[a=b'
}

@test "other bad values exit 2" {
	for option in --focus= --base= --root= --rename=a --rename==a '--rename=(a)=\2' --min-share=101 --min-share=-1; do
		run -2 folded-filter "$option" in
		has "$output" expected
	done
}

@test "a filter that leaves nothing says which" {
	for option in --focus=nothing --ignore=app --base=mai; do
		run -1 --separate-stderr folded-filter -q --hide idle "$option" in
		empty "$output"
		has "$stderr" "${option%=*} '${option#*=}' leaves nothing"
	done
}

@test "a pattern that matches nothing gets a warning, unless quiet" {
	run -0 --separate-stderr folded-filter --hide typo in
	has "$stderr" "--hide 'typo' matches no frame"
	run -0 --separate-stderr folded-filter -q --hide typo in
	empty "$stderr"
}

@test "filtering frames that have no names yet gets a warning" {
	echo '[app]@0a1b2c3d+0x1;[app]@0a1b2c3d+0x2 1' >raw
	has "$(folded-filter --fold-recursion raw 2>&1)" 'run symbolize first'
	lacks "$(folded-filter --root host raw 2>&1)" symbolize
}

@test "different units are refused" {
	run -1 --separate-stderr folded-filter "$LOCATED" "$FIXTURES/folded/time-line.folded"
	empty "$output"
	has "$stderr" 'different units'
}

@test "escape sequences do not reach a terminal" {
	need script
	printf 'a\033[2Jb 1\n' >evil
	same "$(on_terminal 80 'folded-filter evil')" 'a\x1b[2Jb 1'
}

@test "keeps the fraction of a sampling record, in any order of the inputs" {
	lines '# meta sampling samples=500 weight=0.5 lost=0 0' 'a 0.5' >one
	lines '# meta sampling samples=25 weight=0.025 lost=0 0' 'a 0.025' >two
	same "$(folded-filter one)" "$(cat one)"
	same "$(folded-filter one two)" "$(lines '# meta sampling samples=525 weight=0.525 lost=0 0' 'a 0.525')"
	same "$(folded-filter two one)" "$(folded-filter one two)"
}

@test "--reverse drops tags, which symbolize would expand in the wrong order" {
	lines '# symbol 735b3751+0x20 depth=0 name=outer 0' '# symbol 735b3751+0x20 depth=1 name=inner 0' \
		'# module 735b3751 addr=offset path=/none 0' 'main;outer@735b3751+0x20 5' >located
	run -0 --separate-stderr folded-filter --reverse located
	has "$stderr" 'run symbolize first'
	same "$(symbolize <<<"$output")" 'outer;main 5'
	same "$(symbolize located | folded-filter --reverse 2>&1)" 'inner;outer;main 5'
}
