#!/usr/bin/env bats
# The driver's command line, and drawing from --input.
# shellcheck disable=SC2154 # bats sets $stderr.

load ../support/helpers
load ../support/pep-profile

stacks() {
	printf 'main;load 300\nmain;save 700\n' >"${1:-app.folded}"
}

# perf_text COUNT: that many samples of 1,000 cycles, each a second apart.
perf_text() {
	local i
	for ((i = 0; i < $1; i++)); do
		printf 'app 7 %d.000000: 1000 cycles:\n' $((100 + i))
		printf '\tffffffff81000010 vfs_read+0x10 ([kernel.kallsyms])\n'
		printf '\t%16x %s+0x4 (/nowhere/app)\n' 4352 work 4608 main
		echo
	done
}

@test "prints its help, and the version that the Makefile has" {
	run -0 --separate-stderr pep-profile --help
	has "$output" 'usage: pep-profile [options] <program.pep | executable>'
	same "$(pep-profile -h)" "$output"
	same "$(pep-profile --version)" "pep-profile $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
	same "$(pep-profile -V)" "$(pep-profile --version)"
}

@test "wants exactly one of a program, --pid and --input" {
	stacks
	run -2 pep-profile
	has "$output" 'give a program, --pid or --input'
	run -2 pep-profile -i app.folded true
	run -2 pep-profile -p 1 true
	run -2 pep-profile -p 1 -i app.folded
	run -2 pep-profile -i app.folded -i app.folded
	has "$output" 'only one of'
}

@test "refuses bad values and unknown options with status 2" {
	local words
	for words in --frequency={0,fast,1.5} --duration={0,0.0,-1,1s,1.2.3} \
		'--call-graph lbr' '--profiler gprof' '--renderer dot' --bogus -x --lines=3 -o --output=; do
		# shellcheck disable=SC2086
		run -2 --separate-stderr pep-profile true $words
		empty "$output"
		has "$stderr" "${words%%[ =]*}"
	done
	run -2 pep-profile -p -1
	run -2 pep-profile -p 0
	run -2 pep-profile true --port 80
	has "$output" 'the options of true go after --'
}

@test "takes values after =, straight after a letter, and letters together" {
	stacks
	run -0 pep-profile -qloa.svg --input=app.folded --title=a=b
	empty "$output"
	grep -q '>a=b<' a.svg
}

@test "names the graph and its title after the input, and ends with one line" {
	mkdir old
	stacks old/run.1.folded
	gzip old/run.1.folded
	run -0 --separate-stderr pep-profile -i old/run.1.folded.gz
	empty "$output"
	same "$stderr" 'pep-profile: 1,000 samples from folded, wrote run.1.svg'
	grep -q 'Flame graph: run.1<' run.1.svg
}

@test "draws every format that the suite reads, whatever the file is called" {
	local file count=0
	for file in "$FIXTURES"/*/*; do
		case $file in *.syms.json | *.md) continue ;; esac
		# The first few of each format show that the driver knows it.
		[ "${file%/*}" = "${folder-}" ] || taken=0
		folder=${file%/*}
		((taken++ < 2)) || continue
		cp "$file" recording
		pep-profile -q -i recording --symbolizer none -o out.svg --folded out.folded
		same "$(collapse-svg out.svg | total)" "$(total <out.folded)"
		count=$((count + 1))
	done
	((count > 0))
}

@test "reads standard input and pipes, and writes to standard output" {
	stacks
	pep-profile -q -i - <app.folded
	grep -q save profile.svg
	pep-profile -q -i <(gzip <app.folded) -o - --top 2>table | grep -c '</svg>'
	grep -q save table
	same "$(pep-profile -q -i app.folded -o /dev/null --folded /dev/stdout)" "$(cat app.folded)"
	[ -c /dev/null ]
	run -2 pep-profile -i app.folded -o - --folded -
}

@test "/dev/stdin, /dev/stderr and /dev/fd/N are streams even when they are files" {
	echo 'main;work 500' >stacks
	echo earlier | tee log >other
	pep-profile -q -i /dev/stdin --folded /dev/stderr <stacks 2>>log
	same "$(cat log)" $'earlier\nmain;work 500'
	pep-profile -q -i stacks --folded /dev/fd/7 7>>other
	same "$(cat other)" $'earlier\nmain;work 500'
}

@test "a file that is replaced keeps its permissions, and perf.data is private" {
	umask 022
	: >out.svg
	chmod 640 out.svg
	pep-profile -q -i "$(find "$FIXTURES/perf-data" -name '*.data*' | sort | head -n 1)" \
		-o out.svg --raw kept --folded new
	same "$(find out.svg -perm 640; find kept -perm 600; find new -perm 644)" $'out.svg\nkept\nnew'
}

@test "--debug-dir finds a binary that has moved" {
	need nm
	mkdir 'my copy' empty
	echo 'int main(void) { return 0; }' | "${TEST_CC:-cc}" -x c - -o 'my copy/app'
	printf '# module 0000000a addr=vaddr path=/gone/app 0\n[app]@0000000a+0x%s 500\n' \
		"$(nm 'my copy/app' | awk '$3 == "main" { print $1 }' | sed 's/^0*//')" >located
	run -0 pep-profile -i located
	has "$output" '--debug-dir finds a copy'
	same "$(pep-profile -q -i located --debug-dir 'my copy' --debug-dir empty --folded -)" 'main 500'
}

@test "--folded has sample counts, and no thread, tag, mark or record" {
	perf_text 3 >perf.txt
	pep-profile -q -i perf.txt --folded out
	same "$(cat out)" 'main;work;vfs_read 3'
	has "$(collapse-svg perf.svg)" 'main;work;vfs_read_[k] 3'
}

@test "--threads starts each stack with its thread" {
	perf_text 3 >perf.txt
	pep-profile -q -i perf.txt --threads --folded out
	same "$(cat out)" 'app;main;work;vfs_read 3'
}

@test "reads perf script text that has no sample headers" {
	perf_text 3 | sed 's/^app.*//' >perf.txt
	pep-profile -q -i perf.txt --folded out
	same "$(cat out)" 'main;work;vfs_read 3'
}

@test "--duration with --input draws the start of a recording that has times" {
	perf_text 10 >perf.txt
	pep-profile -q -i perf.txt -d 2.5 --folded out
	same "$(total <out)" 3
	stacks
	run -2 pep-profile -i app.folded -d 1
	has "$output" 'pep-profile: --duration: app.folded has no times'
}

@test "warns of a recording that is too small, cut short or unnamed" {
	{
		perf_text 6
		printf 'app 7 200.000000: 1000 cycles:\n\t            1100 [unknown] (/nowhere/libz.so.1)\n\n'
	} >perf.txt
	run -0 pep-profile -i perf.txt
	has "$output" 'pep-profile: 14% of the stacks are cut short: record with --call-graph dwarf'
	has "$output" 'chiefly in libz.so.1: build with -g'
	has "$output" 'only 7 samples, too few to trust'
	same "${lines[-1]}" 'pep-profile: 7 samples from perf, wrote perf.svg'
	run -0 pep-profile -i perf.txt --quiet
	empty "$output"
}

@test "an input that cannot be drawn gives status 1, and the old graph stays" {
	echo old >out.svg
	: >empty
	echo 'Dear diary' >prose
	printf '{"meta":{"interval":1' >cut.json
	local input
	for input in missing empty prose cut.json "$BIN" "$BIN/flamegraph"; do
		run -1 pep-profile -q -i "$input" -o out.svg --folded out.folded
		has "$output" "$input"
	done
	same "$(cat out.svg)" old
	[ ! -e out.folded ]
}

@test "notices a failure in any stage, and runs its own filters, not PATH's" {
	stacks
	echo old >app.svg
	local tool
	for tool in collapse-guess symbolize flamegraph folded-check folded-filter; do
		mkdir "$tool"
		ln -s "$BIN"/* "$tool/"
		rm "$tool/$tool" "$tool/pep-profile"
		cp "$BIN/pep-profile" "$tool/"
		printf '#!/bin/sh\n"%s" "$@"\necho broken >&2\nexit 1\n' "$BIN/$tool" >"$tool/$tool"
		chmod +x "$tool/$tool"
		run -1 "$tool/pep-profile" -i app.folded --folded out
		has "$output" broken
		PATH=$PWD/$tool:$PATH "$BIN/pep-profile" -q -i app.folded -o fine.svg
	done
	same "$(cat app.svg)" old
}

@test "no output overwrites an input or another output" {
	stacks
	ln app.folded hard
	ln -s app.folded soft
	local option
	for option in -o --folded --raw --portable; do
		run -2 pep-profile -i app.folded "$option" ./app.folded
		has "$output" 'would be overwritten'
	done
	run -2 pep-profile -i app.folded -o hard
	run -2 pep-profile -i app.folded -o soft
	run -2 pep-profile -i app.folded -o same --folded ./same
	stacks before
	run -2 pep-profile -i app.folded --diff before -o before
	cp "$BIN/flamegraph" program
	run -2 pep-profile ./program -o program
	same "$(total <app.folded)" 1000
}

@test "options among the program's arguments are refused before anything runs" {
	seq 3 >data.txt
	run -2 pep-profile sort data.txt -o data.txt
	has "$output" 'pep-profile [options] sort -- [its arguments]'
	run -2 pep-profile grep -v x data.txt
	has "$output" 'whether -v is for grep'
	run -2 pep-profile touch made --folded data.txt -- more
	run -2 pep-profile touch made -h
	same "$(ls)" data.txt
	same "$(cat data.txt)" "$(seq 3)"
}

@test "-o replaces only an empty file, an SVG, or a file named .svg" {
	stacks
	local name
	echo precious >notes.txt
	echo '<html><svg width="1"></svg></html>' >page.html
	for name in notes.txt page.html; do
		cp "$name" kept
		run -2 pep-profile -i app.folded -o "$name"
		has "$output" "$name exists and is not an SVG"
		cmp "$name" kept
	done
	: >empty
	echo text >named.SVG
	flamegraph app.folded >graph
	printf '\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- a -->\r\n<svg\r\n/>' >saved
	for name in empty named.SVG graph saved; do
		pep-profile -q -i app.folded -o "$name"
		same "$(collapse-svg "$name" | total)" 1000
	done
}

@test "a full scratch folder is named, whichever stage meets it" {
	unshare --map-root-user --mount mount -t tmpfs none "$TMPDIR" || skip 'this user may not make namespaces'
	seq -f 'main;f%g 1' 3000 >app.folded
	for size in 4k 16k 64k; do
		# shellcheck disable=SC2016 # The inner shell expands them.
		run -1 unshare --map-root-user --mount sh -c \
			'mount -t tmpfs -o "size=$0" none "$TMPDIR" && pep-profile -i app.folded' "$size"
		has "$output" "no space is left in $TMPDIR; free some, or set TMPDIR"
		[ ! -e app.svg ]
	done
}

@test "an output that cannot be written gives status 1, and costs no other" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	stacks
	run -1 pep-profile -i app.folded --raw /dev/full
	has "$output" 'No space left'
	grep -q save app.svg
	run -1 bash -c 'pep-profile -i app.folded --top >/dev/full'
	run -1 pep-profile -i app.folded -o "$(printf %0260d 0).svg"
	pep-profile -q -i app.folded -o "$(printf %0250d 0).svg"
}

@test "control bytes in names reach a terminal, and messages, as text" {
	need python3
	local name=$'a\e[31m\n.folded'
	printf 'main;\033[2Jwork 500\n' >"$name"
	run -0 python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' pep-profile -v -i "$name" --folded - </dev/null
	has "$output" 'main;\x1b[2Jwork 500'
	has "$output" 'wrote a\x1b[31m\x0a.svg'
	lacks "$output" $'\e'
}

@test "perf's samples of an event other than time weigh their period" {
	perf_text 3 | sed 's/cycles/page-faults/' >perf.txt
	run -0 pep-profile -i perf.txt --folded out
	has "$output" '3,000 page-faults from perf'
	run -0 pep-profile -i perf.txt --weight samples
	has "$output" '3 samples from perf'
}

@test "--from, --to and --thread need times" {
	perf_text 10 >perf.txt
	pep-profile -q -i perf.txt --from 2 --to 5 --thread app --folded out
	same "$(cat out)" 'main;work;vfs_read 3'
	stacks
	run -1 pep-profile -i app.folded --from 1
	has "$output" --times
}

@test "--view opens the terminal viewer, and needs a terminal" {
	need python3
	stacks
	run -2 pep-profile -i app.folded --view
	[ ! -e app.svg ]
	run -0 env TERM=xterm python3 "$ROOT/tests/support/type_at.py" q app.svg pep-profile -i app.folded --view
	has "$output" save
}

@test "no output overwrites the file on standard input" {
	stacks
	# shellcheck disable=SC2094
	run -2 pep-profile -i - -o app.folded <app.folded
	# shellcheck disable=SC2094
	run -2 pep-profile -i /dev/null --diff - --folded app.folded <app.folded
	pep-profile -q -i - <app.folded
	run -0 pep-profile -i - <profile.svg
	has "$output" 'wrote profile.new.svg'
}

@test "draws its own SVG again, under another name" {
	stacks
	pep-profile -q -i app.folded
	cp app.svg first
	run -0 pep-profile -i app.svg --folded again
	has "$output" 'from svg, wrote app.new.svg'
	cmp first app.svg
	cmp again app.folded
}

@test "writes through a link, and reports an output that cannot be written" {
	stacks
	mkdir folder
	ln -s folder/real.svg link.svg
	pep-profile -q -i app.folded -o link.svg
	[ -L link.svg ]
	grep -q '</svg>' folder/real.svg
	run -1 pep-profile -i app.folded -o folder
	run -1 pep-profile -i app.folded -o missing/out.svg
	has "$output" 'cannot write missing/out.svg'
	[ ! -c /dev/full ] || run -1 pep-profile -i app.folded -o /dev/full
}

@test "takes spaces, quotes and dashes in any path or title" {
	local odd="it's \"a\" \$(b) *;x"
	mkdir "$odd"
	stacks "$odd/$odd.folded"
	TMPDIR=$PWD/$odd pep-profile -q -i "$odd/$odd.folded" --folded "$odd/-f" --title "-$odd <&>"
	same "$(total <"$odd/-f")" 1000
	grep -q '(b) \*;x &lt;&amp;&gt;' "$odd.svg"
	stacks ./-x.folded
	pep-profile -q -i -x.folded --raw -r
	[ -s ./-x.svg ]
	cmp ./-r ./-x.folded
}

@test "a colon after one character is no drive" {
	stacks 0:1.folded
	pep-profile -q -i 0:1.folded
	[ -s 0:1.svg ]
}

@test "works when linked or copied next to pepper, and in a checkout" {
	stacks
	mkdir linked copied 'check out' 'check out/build'
	ln -s "$BIN/pep-profile" linked/first
	ln -s first linked/pep-profile
	cp "$BIN/pep-profile" copied/
	cp "$ROOT/pep-profile.sh" 'check out/'
	ln -s "$ROOT/lib" 'check out/lib'
	ln -s "$BIN" 'check out/build/bin'
	offer_basics
	PATH=$OWN_PATH linked/pep-profile -q -i app.folded
	PATH=$OWN_PATH copied/pep-profile -q -i app.folded
	PATH=$OWN_PATH 'check out/pep-profile.sh' -q -i app.folded
	cp "$ROOT/pep-profile.sh" stray
	./stray -q -i app.folded
	run -1 env PATH="$OWN_PATH" ./stray -i app.folded
	has "$output" 'cannot find collapse-guess'
}

@test "a copy of the source alone needs the built driver, and says so" {
	stacks
	mkdir tools
	cp "$BIN/collapse-guess" tools/
	cp "$ROOT/pep-profile.sh" tools/pep-profile
	run -1 tools/pep-profile -i app.folded
	has "$output" 'copy build/bin/pep-profile instead'
}

@test "runs under bash as it does under sh" {
	stacks
	bash --posix "$BIN/pep-profile" -q -i app.folded -o bash.svg
	pep-profile -q -i app.folded
	cmp bash.svg app.svg
}

@test "--verbose prints a pipeline that gives the same graph" {
	perf_text 100 >'my perf.txt'
	run -0 pep-profile -v -i 'my perf.txt' --title "it's"
	mv 'my perf.svg' first.svg
	sh -c "$(sed -n 's/^+ //p' <<<"$output")"
	cmp first.svg 'my perf.svg'
}

@test "--renderer runs another tool from PATH on plain stacks, with the unit" {
	printf '# meta profile unit=bytes 0\nmain;grow 4096\n' >heap
	fake inferno-flamegraph 'printf "%s\n" "$@"; cat'
	fake flamegraph.pl 'printf "%s\n" "$@"; cat'
	alone -q -i heap --renderer inferno --title 'a<b'
	same "$(cat heap.svg)" $'--title=a<b\n--countname=bytes\nmain;grow 4096'
	alone -q -i heap --renderer flamegraph.pl --title 'a<b'
	has "$(cat heap.svg)" '--title=a&lt;b'
	fake inferno-flamegraph 'true'
	run -1 alone -i heap --renderer inferno
	rm "$OWN_PATH/flamegraph.pl"
	run -1 alone -i heap --renderer flamegraph.pl
	has "$output" 'cannot find flamegraph.pl on PATH'
}

@test "--renderer works with the real inferno and flamegraph.pl" {
	need inferno-flamegraph flamegraph.pl
	perf_text 3 >perf.txt
	local renderer
	for renderer in inferno flamegraph.pl; do
		pep-profile -q -i perf.txt --renderer "$renderer"
		grep -q 'vfs_read (3 samples, 100' perf.svg
	done
}

@test "--open hands the graph to the desktop, and only warns without one" {
	stacks
	fake uname 'echo Linux'
	run -0 alone -i app.folded --open
	has "$output" 'xdg-open is not installed'
	# shellcheck disable=SC2016
	fake xdg-open 'echo "$1" >opened'
	alone -q -i app.folded --open
	eventually test -s opened
	[ "$(cat opened)" -ef app.svg ]
}

@test "--top prints the hottest functions on standard output" {
	stacks
	run -0 --separate-stderr pep-profile -i app.folded --top
	same "$output" "$(folded-top -n 15 app.folded)"
	has "$output" save
	[ -s app.svg ]
}

@test "--diff compares with any recording, or with the graph it would replace" {
	printf 'main;load 300\nmain;save 200\nmain;gone 100\n' >app.folded
	pep-profile -q -i app.folded
	cp app.svg first
	stacks
	run -0 pep-profile -i app.folded --diff app.svg --folded after
	has "$output" save
	cmp first app.svg
	same "$(collapse-svg app.new.svg | grep -v '^# ')" $'main;gone 100 0\nmain;load 300 300\nmain;save 200 700'
	cmp after app.folded
	pep-profile -q -i app.new.svg --top -o again.svg
	perf_text 2 >before.txt
	perf_text 5 >after.txt
	pep-profile -q -i after.txt --diff before.txt
	has "$(collapse-svg after.svg)" 'main;work;vfs_read_[k] 2 5'
}

@test "--diff takes the later counts of a differential graph, on either side" {
	printf 'main;gone 100 0\nmain;save 200 700\n' | flamegraph >earlier.svg
	printf 'main;save 400\n' >now
	pep-profile -q -i now --diff earlier.svg
	same "$(collapse-svg now.svg | grep -v '^# ')" 'main;save 700 400'
	pep-profile -q -i earlier.svg --diff now -o back.svg
	same "$(collapse-svg back.svg | grep -v '^# ')" 'main;save 400 700'
}

@test "--diff names a portable profile from its own symbols" {
	printf '%s\n' '# module 0000000a addr=vaddr path=/gone/app 0' \
		'# symbol 0000000a+0x10 depth=0 name=work file=w.c line=4 0' '[app]@0000000a+0x10 300' >portable
	pep-profile -l -i portable --diff portable
	same "$(collapse-svg portable.svg | grep -v '^# ')" 'work (w.c:4) 300 300'
}

@test "--diff refuses another unit" {
	perf_text 2 >perf.txt
	printf '# meta profile unit=bytes 0\nmain;grow 4096\n' >heap
	run -1 pep-profile -q -i perf.txt --diff heap
	has "$output" bytes
	[ ! -e perf.svg ]
}

@test "--diff chooses the same span and threads from both sides" {
	local file=$ROOT/tests/stored/times.folded
	pep-profile -q --diff "$file" --thread pool --from 2 -i "$file" -o out.svg
	same "$(collapse-svg out.svg | grep -v '^# ')" 'pool;run;work 3 3'
}
