#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded

setup() {
	enter_scratch
	lines 'main;fib 10' 'main;fib;fib;fib 30' 'main;fib;fib;alloc 5' 'main;parse;alloc 35' \
		'main;parse 15' 'main 5' >in
}

tsv() {
	folded-top --format tsv "$@" | tail -n +2
}

@test "lists self and total, as counts and shares" {
	same "$(folded-top in)" "$(lines \
		'Hottest functions: 100 in all' \
		' SELF%  SELF   TOTAL%  TOTAL  FUNCTION' \
		'40.00%    40   45.00%     45  fib' \
		'40.00%    40   40.00%     40  alloc' \
		'15.00%    15   50.00%     50  parse' \
		' 5.00%     5  100.00%    100  main')"
}

@test "uses the profile's unit" {
	run -0 folded-top -q "$FIXTURES/folded/located.folded"
	same "${lines[0]}" 'Hottest functions: 12 ms in all'
	same "${lines[2]}" '75.00%  9.00 ms   75.00%  9.00 ms  walk'
}

@test "tsv has a header and exact counts" {
	same "$(lines 'a;b 18446744073709551614' 'a 1' | folded-top --format tsv)" \
		"$(rows 'self|total|name' '18446744073709551614|18446744073709551614|b' '1|18446744073709551615|a')"
	same "$(lines 'a;b 0.25' 'a 1.5' | tsv)" "$(rows '1.5|1.75|a' '0.25|0.25|b')"
}

@test "text shows one screen and data shows all, unless -n is given" {
	seq 50 | sed 's/.*/f& &/' >many
	run -0 folded-top many
	same "${#lines[@]}" 23
	same "${lines[22]}" '30 more; -n 0 shows all'
	same "$(folded-top -n 0 many | wc -l)" 52
	same "$(tsv many | wc -l)" 50
	same "$(tsv --limit 1 many)" "$(rows '50|50|f50')"
}

@test "sorts by total" {
	same "$(tsv --sort total in | cut -f3 | xargs)" 'main parse fib alloc'
}

@test "occurrences counts recursion each time" {
	same "$(tsv --occurrences -n 1 in)" "$(rows '40|110|fib')"
	has "$(folded-top --occurrences in)" '110.00%'
}

@test "occurrences past 64 bits are refused" {
	run -1 folded-top --occurrences <<<'a;a 18446744073709551615'
	has "$output" '2^64'
}

@test "agrees with a count line by line" {
	random_stacks 2 800 >random
	for occurrences in '' --occurrences; do
		same "$(tsv $occurrences random | sort)" "$(awk -v all="$occurrences" '{
			n = split($1, frames, ";")
			self[frames[n]] += $2
			for (i = 1; i <= n; i++)
				if (all || !seen[NR, frames[i]]++)
					total[frames[i]] += $2
		} END { for (f in total) printf "%d\t%d\t%s\n", self[f], total[f], f }' random | sort)"
	done
}

@test "inlined frames count for their function, and the kernel's stay apart" {
	same "$(lines 'read;read_[i] 4' 'read_[j] 2' 'read;read_[k] 1' | tsv)" "$(rows '6|7|read' '1|1|read_[k]')"
}

@test "takes the second count of a differential profile" {
	same "$(lines 'a 5 2' 'b 9 0' | tsv)" "$(rows '2|2|a')"
	run -1 folded-top <<<'b 9 0'
}

@test "callers lists who calls a match" {
	same "$(tsv --callers alloc in)" "$(rows '35|35|parse' '5|5|fib')"
	same "$(tsv --callers '^fib$' in)" "$(rows '10|45|main' '30|35|fib')"
	has "$(folded-top --callers fib in)" 'Callers of fib: self 40.00%, total 45.00% of 100'
}

@test "callees lists what a match calls" {
	same "$(tsv --callees main in)" "$(rows '15|50|parse' '10|45|fib')"
	same "$(tsv --callees 'fib|parse' in)" "$(rows '40|40|alloc' '30|35|fib')"
}

@test "says when there are no callers, and fails when nothing matches" {
	has "$(folded-top --callers main in)" 'There are none'
	run -1 folded-top --callees typo in
	has "$output" "--callees 'typo' matches no function"
}

@test "the tree indents only at branches" {
	same "$(folded-top --tree in | cut -c 31- | tail -n +3)" "$(lines \
		'main' '|- parse' '|  alloc' '`- fib' '   fib' '   |- fib' '   `- alloc')"
}

@test "a short tree keeps the heaviest nodes" {
	same "$(tsv --tree -n 3 in)" "$(rows '5|100|main|0' '15|50|parse|1' '10|45|fib|1')"
}

@test "the tree elides chains to reach the hot leaves" {
	lines "start;$(seq -s ';' 40);fork;left 60" "start;$(seq -s ';' 40);fork;right 40" >deep
	same "$(folded-top --tree deep | cut -c 31- | tail -n +3)" \
		"$(lines start '... 40 frames' fork '|- left' '`- right')"
	same "$(folded-top --tree -n 0 deep | wc -l)" 46
}

@test "the tree never has more rows than asked for" {
	random_stacks 3 40 | sed 's/^/a;b;c;d;e;/' >random
	for n in 1 2 3 5 8 13 21; do
		[ "$(folded-top --tree -n "$n" random | wc -l)" -le $((n + 3)) ]
	done
}

@test "the tree grows from a match, down or up" {
	same "$(tsv --tree --callees fib in)" "$(rows '10|45|fib|0' '0|35|fib|1' '30|30|fib|2' '5|5|alloc|2')"
	same "$(tsv --tree --callers alloc in)" \
		"$(rows '40|40|alloc|0' '35|35|parse|1' '35|35|main|2' '5|5|fib|1' '5|5|fib|2' '5|5|main|3')"
}

@test "the order of the input changes nothing" {
	random_stacks 4 300 | sed 's/ .*/ 1/' >random
	for view in --sort=self --tree --callers=f1; do
		same "$(sort -r random | folded-top "$view")" "$(folded-top "$view" random)"
	done
}

@test "a stack of 100,000 frames fits one screen" {
	deep_stack 100000 >deep
	has "$(folded-top --tree deep)" '... 99,998 frames'
	has "$(folded-top --tree --callers leaf deep)" '... 99,998 frames'
	has "$(tsv --occurrences deep)" "$(rows '0|14286|f1')"
}

@test "json holds the unit, the whole and any name" {
	need python3
	printf '# meta profile unit=bytes 0\nq"\\\033\302\233\303\251\377;b 3\n' | folded-top --format json --callers b >out
	python3 - <<-'END'
		import json
		assert json.load(open("out", encoding="utf-8")) == {
		    "unit": "bytes", "total": 3, "matched": {"self": 3, "total": 3},
		    "functions": [{"self": 3, "total": 3, "name": 'q"\\\x1b\x9b\xe9\\xff'}]}
	END
	lacks "$(cat out)" $'\033'
	lacks "$(cat out)" $'\302\233'
}

@test "no name is a formula or a second column in tsv" {
	lines '=1+1 9' '+[A b] 8' '-x 7' '@x 6' '"=1" 5' "'x 4" $'a\t=b 3' 'a=b 2' >evil
	same "$(tsv evil | cut -f3-)" "$(lines "'=1+1" "'+[A b]" "'-x" "'@x" "'\"=1\"" "''x" 'a\x09=b' 'a=b')"
}

@test "escape sequences in names and units are never printed" {
	printf '# meta profile unit=x%%1b[2J 0\nm;a\033]0;b\007\302\233 1\n' >evil
	for view in --width=0 --width=60 --tree --callers=a --callees=a --format=tsv --format=json; do
		folded-top "$view" evil >shown
		empty "$(tr -d '\n\t -~' <shown)"
	done
}

@test "a terminal gets colour and bars, and a pipe neither" {
	need script
	has "$(on_terminal 80 'folded-top in')" $'\033[31m####'
	has "$(on_terminal 80 'LC_ALL=C.UTF-8 folded-top in')" '━━━'
	lacks "$(folded-top in)" '#'
	has "$(folded-top --color always in)" $'\033[1m'
}

@test "colour can be turned off" {
	need script
	for command in 'NO_COLOR=1 folded-top' 'TERM=dumb folded-top' 'folded-top --color never'; do
		run -0 on_terminal 80 "$command in"
		lacks "$output" $'\033'
		has "$output" '####'
	done
}

@test "every line fits the terminal, and keeps the function's own name" {
	need script
	name='outer::inner::Table<std::basic_string<char, std::char_traits<char> >, std::vector<long> >::find'
	lines "main;$name 123456789" "main;b;$name 1234" 'main;b;c 1' >long
	for width in 40 60 80 120; do
		for view in --sort=self --tree; do
			run -0 on_terminal "$width" "NO_COLOR=1 folded-top $view long"
			[ "$(LC_ALL=C.UTF-8 wc -L <<<"$output")" -le "$width" ]
			has "$output" find
		done
	done
	has "$(on_terminal 40 'folded-top --width 0 long')" "$name"
}

@test "a name of megabytes is cut to fit" {
	printf 'start%02000000d 1\n' 0 | folded-top --width 40 >out
	has "$(cat out)" start000
	[ "$(LC_ALL=C.UTF-8 wc -L <out)" -le 40 ]
}

@test "wrong usage exits 2" {
	run -2 folded-top --callers 'a(b' in
	has "$output" "'a(b'"
	for options in '--callers a --callees b' '--tree --occurrences' '--tree --sort self' '--sort name' \
		'--format xml' '--color red' '--width 5' '-n x'; do
		# shellcheck disable=SC2086
		run -2 folded-top $options in
	done
}

@test "the manual's examples run" {
	cp "$FIXTURES/folded/inline.folded" app.folded
	examples folded-top | bash -e
	has "$(cat functions.tsv)" long_function
}
