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

@test "it has a record for each function at each address, and no home folder" {
	build app
	run -0 env HOME="$ROOT" symbolize --embed <(probed app)
	id=$(awk '$2 == "module" { print $3 }' <<<"$output")+$(printf 0x%x "$(probe_offset app)")
	file='file=~/tests/programs/known.c'
	same "$(grep -v '^# module' <<<"$output")" "\
# symbol $id depth=0 name=outer $file line=39 0
# symbol $id depth=1 name=middle $file line=27 0
# symbol $id depth=2 name=inner $file line=22 0
app;outer@$id 7"
	has "$output" ' path=app code=own '
}

@test "it names no folder of a binary, of its debug file or of another user" {
	located 'addr=offset path=/home/ann/bin/app pid=7 inode=9 debug-path=/home/ann/app.pdb' 16 >in
	printf '# module 0000000b addr=line source=/Users/ann/a.js 0\nf@0000000b+0x3 1\n' >>in
	run -0 symbolize -q --embed in
	lacks "${output//warning/}" ann
	lacks "$output" pid=
	has "$output" 'source=~/a.js'
	has "$output" '# meta warning kind=unnamed text=app:%20missing'
}

@test "two builds at one path, with no build id, keep their own names when joined" {
	build app -Wl,--build-id=none
	located 'addr=offset path=app' "$(probe_offset app)" >in
	symbolize --embed in >first
	build app -DREBUILT -Wl,--build-id=none
	symbolize --embed in >second
	gives $'app;intruder 7\napp;outer 7' --no-inline <(cat first second)
}

@test "a portable profile may be joined with the stacks that it was made from" {
	build app
	probed app >in
	gives "${INLINED% 7} 14" <(cat in && symbolize --embed in)
}

@test "--locations keeps each frame's binary, file and line" {
	build app
	probed app | symbolize --locations >named
	has "$(cat named)" " addr=line build-id=$(build_id app) path=$PWD/app source=$KNOWN 0"
	rm app
	gives "$INLINED" named
	gives "$WITH_LINES" --lines named
	gives "$(cat named)" --locations named
	gives "$WITH_LINES" --lines <(symbolize --embed named)
	run -2 symbolize --locations --embed named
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
	gives $'# meta profile counts=1 0\napp;a b%20c d=e@0000000a+0x1 0 7' portable
}

@test "what the writer could not name stays unnamed, unless the reader asks" {
	build app
	probed app >in
	mkdir away
	mv app away
	symbolize -q --embed in >portable
	gives "$(grep '^# meta warning' portable)"$'\napp;[app] 7' portable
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
