#!/usr/bin/env bats
# Portable profiles.

load ../support/symbolize

@test "a portable profile gives the same stacks with the binary rebuilt or deleted" {
	build app
	probed app | symbolize --embed >portable
	for change in 'build app -DREBUILT' 'rm app'; do
		$change
		gives "$INLINED" portable
		gives "$WITH_LINES" --lines --symbolizer none portable
		gives 'app;outer 7' --no-inline portable
	done
}

@test "it has a record for each function at each address, and keeps its tags" {
	build app
	id=0000000a+$(printf 0x%x "$(probe_offset app)")
	run -0 symbolize --embed <(probed app)
	same "$(grep -v '^# module' <<<"$output")" "\
# symbol $id depth=0 name=outer file=known.c line=39 0
# symbol $id depth=1 name=middle file=known.c line=27 0
# symbol $id depth=2 name=inner file=known.c line=22 0
app;outer@$id 7"
}

@test "embedding again changes nothing, and neither do sort, gzip and CRLF" {
	build app
	probed app | symbolize --embed >portable
	rm app
	gives "$(cat portable)" --embed portable
	gives "$WITH_LINES" -l <(sort -r portable | sed 's/$/\r/' | gzip)
}

@test "names that need escapes survive" {
	echo '1000 20 JS:*a b%20c d=e@0000000a+0x1 0' >perf-1.map
	located 'addr=jit path=perf-1.map' 0x1000 | symbolize --embed >portable
	rm perf-1.map
	gives $'# meta profile counts=1 0\napp;JS:*a b%20c d=e@0000000a+0x1 0 7' portable
}

@test "what the writer could not name stays unnamed, unless the reader asks" {
	build app
	probed app >in
	mkdir away
	mv app away
	symbolize -q --embed in >portable
	gives 'app;[app] 7' portable
	gives "$INLINED" --debug-dir away portable
	symbolize --embed --debug-dir away portable >better
	gives "$INLINED" better
}

@test "of joined profiles the fuller records win, in any order" {
	build app
	probed app | symbolize --embed >full
	probed app | symbolize --embed --symbolizer none >thin
	rm app
	gives "${WITH_LINES% 7} 14" -l full thin
	gives "${WITH_LINES% 7} 14" -l thin full
}

@test "the stored located stacks still read" {
	run -0 --separate-stderr symbolize "$ROOT/tests/stored/located.folded"
	same "$(total <<<"$output")" "$(total <"$ROOT/tests/stored/located.folded")"
	lacks "$output" @
	has "$output" ';main;work;Point.length '
}

@test "the stored portable profile still reads" {
	run -0 --separate-stderr symbolize --lines "$ROOT/tests/stored/portable.folded"
	# shellcheck disable=SC2154 # set by run
	empty "$stderr"
	same "$(total <<<"$output")" "$(total <"$ROOT/tests/stored/portable.folded")"
	has "$output" ';main (main.pep:32);work (main.pep:22);Box<int>.get (main.pep:9) '
	has "$output" ';closure at main.pep:14 (main.pep:15) '
}
