#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# What is drawn, where, and with which numbers.

load ../support/helpers
load ../support/flamegraph

setup() {
	enter_scratch
	need xmllint
	stacks 'main;save;write 40' 'main;load 30' 'main;save 30'
}

@test "draws each frame once, by name, as wide as its stacks" {
	draw
	same "$(tooltips)" 'all (100 samples, 100%)
main (100 samples, 100.00%)
load (30 samples, 30.00%)
save (70 samples, 70.00%)
write (40 samples, 40.00%)'
	same "$(rect load x) $(rect load width) $(rect save x) $(rect write x)" '10 354 364 364'
	same "$(($(rect all y) - $(rect write y)))" 48
}

@test "gives the same bytes for any order of lines and files" {
	draw
	printf 'main;save 10\nmain;load 30' >a
	printf 'main;save;write 40\r\nmain;save 20\r\n' >b
	flamegraph --no-sort a - <b | cmp - out.svg
}

@test "names its format in the first kilobyte, whatever the notes are" {
	draw --notes "$(printf '%2000s' x)"
	has "$(head -c 1024 out.svg)" 'xmlns:pep="urn:pep-profile"'
}

@test "has a default title for each kind of graph" {
	draw
	same "$(captions | head -n 1)" 'Flame Graph'
	draw --inverted
	same "$(captions | head -n 1)" 'Icicle Graph'
	draw --flamechart
	same "$(captions | head -n 1)" 'Flame Chart'
}

@test "keeps titles, notes and words as text" {
	text=$'<b>&"--> ]]> \x01\xff-'
	draw --title "$text" --subtitle "$text" --notes "$text" --countname "$text" --nametype "$text" --fonttype "$text"
	want='<b>&"--> ]]> \x01\xff-'
	same "$(xpath '//*[@id="title"]')" "$want"
	same "$(xpath '//*[@id="subtitle"]')" "$want"
	same "$(xpath '//*[@id="pep-picture"]/@font-family')" "$want"
	same "$(xpath 'count(//comment())') $(xpath 'count(//*[local-name()="b"])')" '1 0'
	has "$(tooltips)" "load (30 $want, 30.00%)"
}

@test "--inverted puts the root at the top" {
	draw -i
	same "$(($(rect write y) - $(rect all y)))" 48
}

@test "--reverse merges from the innermost frame" {
	stacks 'a;x;malloc 1' 'b;malloc 2'
	draw --reverse
	same "$(names)" 'all malloc b x a'
	has "$(tooltips)" 'malloc (3 samples'
}

@test "--flamechart starts at the left and merges only neighbours" {
	stacks 'm;z 1' 'm;z 1' 'm 1' 'm;a 1' 'm;z 1'
	draw --flamechart --width 520
	same "$(names)" 'all m z a z'
	same "$(rect z x | xargs) $(rect z width | xargs) $(rect a x)" '10 410 200 100 310'
	draw --flamechart --reverse
	same "$(names)" 'all z m m a m z m'
}

@test "--base finds its frame first, last and innermost, also with --reverse" {
	stacks 'f;a 1' 'm;f 2' 'm;f;x;f;b 4' 'm;g 8' 'other 16'
	draw --base f
	same "$(names)" 'all f a b'
	has "$(tooltips)" 'f (7 samples, 100.00%)'
	draw --base f --base g --reverse
	same "$(names)" 'all a f b f f g'
	run -1 --separate-stderr flamegraph --base none in.folded
	has "$stderr" 'no stack holds a frame named "none"'
}

@test "--total sets the full width, unless it is too small" {
	draw --total 200
	same "$(tooltips | head -n 2)" $'all (200 samples, 100%)\nmain (100 samples, 50.00%)'
	same "$(rect main width)" 590
	run -0 --separate-stderr flamegraph --total 99 in.folded
	has "$stderr" 'ignored --total 99'
	has "$output" 'all (100 samples, 100%)'
}

@test "--total may have more decimals than the counts" {
	stacks 'a 2'
	draw --total 2.50
	same "$(tooltips)" $'all (2.5 samples, 100%)\na (2 samples, 80.00%)'
	collapse-svg out.svg | cmp - in.folded
	run -0 --separate-stderr flamegraph --total 1.6 in.folded
	has "$stderr" 'ignored --total 1.6'
	flamegraph --total 10000000000000000000.0 in.folded >out.svg
	run -1 --separate-stderr flamegraph --total 10000000000000000000.5 in.folded
	has "$stderr" '2^64'
}

@test "--factor changes counts, not shares" {
	draw --factor 0.25
	has "$(tooltips)" 'load (7.5 samples, 30.00%)'
	draw --factor 1e3 --countname ticks
	has "$(tooltips)" 'load (30,000 ticks, 30.00%)'
	run -1 --separate-stderr flamegraph --factor 1e18 in.folded
	has "$stderr" '2^64'
}

@test "shows counts in the unit of a meta record" {
	stacks '# meta profile unit=nanoseconds 0' 'slow 1240000000' 'fast 2500'
	draw
	has "$(tooltips)" 'slow (1.24 s, 100.00%)'
	draw --countname ns
	has "$(tooltips)" 'slow (1,240,000,000 ns, 100.00%)'
	stacks '# meta profile unit=bytes 0' 'heap 39845888'
	draw
	has "$(tooltips)" 'heap (38 MiB, 100.00%)'
}

@test "is exact at the largest count" {
	stacks 'a 18446744073709551614' 'b 1'
	draw
	same "$(tooltips | head -n 1)" 'all (18,446,744,073,709,551,615 samples, 100%)'
}

@test "takes its sizes from the options" {
	draw --width 520 --height 20.5 --fontsize 10.5 --fonttype Courier
	same "$(xpath '/*/@width') $(rect all width) $(rect all height)" '520 500 19.5'
	same "$(xpath '//*[@id="pep-picture"]/@font-size') $(xpath '//*[@id="pep-picture"]/@font-family')" '10.5 Courier'
	lacks "$(xpath '/*/@class')" pep-fluid
	draw
	has "$(xpath '/*/@class')" pep-fluid
	draw --height 10
	same "$(label main) $(xpath '//*[@id="frames"]/@font-size')" 'main 9'
	draw --height 4
	empty "$(label main)"
}

@test "a bare --minwidth is pixels, and N% a share" {
	draw --width 120 --minwidth 40
	same "$(names)" 'all main save write'
	draw --minwidth 40
	same "$(names)" 'all main load save write'
	draw --minwidth 41%
	same "$(names)" 'all main save'
}

@test "shortens arguments, then directories and scopes" {
	while IFS=$'\t' read -r name columns want; do
		stacks "$name 1"
		flamegraph --fontsize 10 --fontwidth 1 --width $((columns * 10 + 27)) in.folded >out.svg
		same "$(label "$name")" "$want"
	done <"$ROOT/tests/support/labels.tsv"
}

@test "--truncate-text-right only cuts, and between characters" {
	stacks 'std::größe<int>::push_back 1'
	draw --fontsize 10 --fontwidth 1 --width 117 --truncate-text-right
	same "$(label 'std::größe<int>::push_back')" 'std::grö…'
}

@test "hides suffixes but keeps such frames apart" {
	stacks 'f 1' 'f_[i] 2' 'f_[j] 3' 'f_[k] 4' 'f_[w] 5' 'f_[10] 6'
	draw
	same "$(names)" 'all f f_[10] f f f f'
	same "$(box f | grep -c italic)" 1
}

@test "--encoding writes references for what is not ASCII" {
	stacks 'größe 1'
	draw --encoding ISO-8859-1 --title '→'
	same "$(head -n 1 out.svg)" '<?xml version="1.0" encoding="ISO-8859-1"?>'
	empty "$(tr -d '\0-\177' <out.svg)"
	same "$(xpath '//*[@id="title"]')" '→'
}

@test "--pretty-xml indents, and --no-javascript leaves the script out" {
	draw --pretty-xml --no-javascript
	grep -qx '    <title>load (30 samples, 30.00%)</title>' out.svg
	lacks "$(cat out.svg)" '<script'
}

@test "-v says how much was drawn" {
	run -0 --separate-stderr flamegraph -v --minwidth 50% in.folded
	same "$stderr" 'flamegraph: 4 frames, of which the static picture has 2'
}

@test "accepts the abbreviations of flamegraph.pl" {
	draw --colors java --title T --minwidth 2 --countname us
	flamegraph --color=java -title T --minw=2 --count us in.folded | cmp - out.svg
}

@test "a bad value exits 2 and says what is accepted" {
	while read -r option value accepted; do
		run -2 --separate-stderr flamegraph "$option" "$value" in.folded
		has "$stderr" "$accepted"
		empty "$output"
	done <<-'END'
		--colors pink hot, mem, io
		--bgcolors pink yellow, blue, green, grey
		--bgcolors #12345 #rrggbb
		--uicolor "/> #rrggbb
		--search-color red #rrggbb
		--stroke-color #ggg none
		--width 0 from 50
		--width 12px from 50
		--height -1 from 1
		--fontsize nan from 1
		--fontwidth 0 from 0.01
		--minwidth 101% 100%
		--factor 0 from 1e-18
		--factor nan from 1e-18
		--total x a count
		--max-frames 0 above 0
		--encoding UTF-16 UTF-8
		--encoding latin UTF-8
		--encoding ISO-8859-99 UTF-8
		--encoding latin"1 UTF-8
	END
	run -2 flamegraph --colordiffusion --colors hot in.folded
}

@test "writes nothing when there is nothing to draw" {
	for input in '' 'a 0' 'no count here'; do
		run -1 --separate-stderr flamegraph <<<"$input"
		empty "$output"
	done
}

@test "a large graph has few static boxes, and a bar for the rest" {
	awk 'BEGIN { for (i = 0; i < 6000; i++) print "top;f" i, 1 + i % 3; print "rest 3000" }' >in.folded
	draw
	count=$(boxes | wc -l)
	[ "$count" -gt 1000 ]
	[ "$count" -le 4000 ]
	grep -q '^<path stroke=' out.svg
	draw --minwidth 0
	same "$(boxes | grep -c .)" 6003
}

@test "a row of nothing but narrow boxes has its bar" {
	seq -f 'main;f%g 1' 20000 >in.folded
	draw
	same "$(xpath '//*[@id="frames"]/*/@d')" "M10 $(($(rect main y) - 9)).5h1180"
}

@test "narrow boxes with gaps between them still get their share of bars" {
	awk 'BEGIN { for (i = 0; i < 20000; i++) print "main;work 1\nmain 3"; print "rest 80000" }' >in.folded
	draw --flamechart --width 1020
	same "$(names)" 'all main rest'
	same "$(xpath '//*[@id="frames"]/*/@d' | tr M '\n' | awk -F '[ h]' '
		{ ink += $3; if ($1 + $3 > right) right = $1 + $3 }
		END { printf "%.0f %.0f", ink, right }')" '125 510'
}

@test "one very deep stack makes a small file that says what it lacks" {
	awk 'BEGIN { for (i = 1; i < 100000; i++) printf "frame%d;", i; print "leaf 1" }' >in.folded
	flamegraph in.folded >out.svg 2>errors
	has "$(cat errors)" 'stops after 1000 rows'
	has "$(captions)" 'Only the first 1000 rows'
	[ "$(wc -c <out.svg)" -lt 3000000 ]
	collapse-svg out.svg | cmp - in.folded
}

@test "a long name does not stand in full in every box" {
	awk 'BEGIN { s = "x"; while (length(s) < 100000) s = s s; for (i = 0; i < 50; i++) print "f" i ";" s, 1 }' >in.folded
	draw
	[ "$(wc -c <out.svg)" -lt 500000 ]
}

@test "the label of a long name still shows its end" {
	stacks "std::tuple<$(printf 'int, %.0s' {1..4000})int>::swap 1"
	draw
	same "$(boxes | sed -n '2s/.*<text [^>]*>\(.*\)<\/text>.*/\1/p')" 'std::tuple<…>::swap'
}

@test "pruning keeps the weight, and the page and standard error say so" {
	stacks 'm;a;x 1' 'm;big 50' 'm;c 2' 'm 7'
	flamegraph --max-frames 2 in.folded >out.svg 2>errors
	has "$(cat errors)" 'pruned: 3 narrow frames'
	has "$(captions)" 'pruned: 3 narrow frames'
	run -0 --separate-stderr collapse-svg out.svg
	same "$output" $'m 7\nm;[pruned] 3\nm;big 50'
	has "$stderr" 'the graph was pruned'
	same "$(flamegraph -q --max-frames 2 --flamechart in.folded | collapse-svg -q)" \
		$'m;[pruned] 1\nm;big 50\nm;[pruned] 2\nm 7'
}

@test "pruning keeps as many frames as it may, also of equal width" {
	stacks 'a;b;c;d 1' 'e 1' 'z 2'
	same "$(flamegraph -q --max-frames 3 in.folded | collapse-svg -q)" $'[pruned] 1\na;b;[pruned] 1\nz 2'
	same "$(flamegraph -q --max-frames 5 in.folded | collapse-svg -q)" $'[pruned] 1\na;b;c;d 1\nz 2'
}

@test "--flamechart warns of input that was sorted" {
	has "$(seq -f 'main;f%g 1' 10 30 | flamegraph --flamechart 2>&1 >/dev/null)" 'probably no time line'
	seq -f 'main;f%g 1' 1 30 | silent flamegraph --flamechart
}
