#!/usr/bin/env bats
# The filters of another system must write what the native ones write.
# tests/cross/run runs this.

load ../support/helpers

# alike TOOL ARGUMENT...: both succeed, with the same bytes. Input is ./input.
alike() {
	echo "$*"
	[ -e input ] || : >input
	"$NATIVE/$1" -q "${@:2}" <input >want
	"$BIN/$1" -q "${@:2}" <input >got
	cmp want got
}

recordings() {
	find "$FIXTURES" -type f ! -name '*.syms.json' ! -name '*.md' | sort
}

@test "every recording collapses to the same bytes, through collapse-guess and its child" {
	local file
	while read -r file; do
		# Without the kernel's and this system's files, perf.data has fewer names.
		[[ $EMULATOR == wine && $file == */perf-data/* ]] || alike collapse-guess "$file"
	done < <(recordings)
}

@test "perf.data keeps its weight" {
	local file
	for file in "$FIXTURES"/perf-data/*.data*; do
		same "$(collapse-perf -q "$file" | total)" "$("$NATIVE/collapse-perf" -q "$file" | total)"
	done
}

@test "graphs are the same, and read back the same" {
	local file
	for file in "$FIXTURES"/folded/*; do
		[[ $file != *.md ]] || continue
		alike flamegraph "$file"
		cp got graph.svg
		alike collapse-svg graph.svg
	done
}

@test "the folded filters agree, patterns included" {
	cp "$ROOT/tests/demo/recording.folded" input
	alike folded-top
	alike folded-top --format json --callers '^merge(_sort)?$'
	alike folded-filter --focus 'count_[a-z]+' --hide '^[[:lower:]]{4}$' --rename '_(words)=-\1'
	cp got after
	alike folded-diff input after
	alike folded-diff --report input after
	alike folded-export --format speedscope
	# zlib notes the system in gzip's header.
	"$NATIVE/folded-export" --format pprof input | gzip -d >want
	folded-export --format pprof input | gzip -d | cmp want -
}

@test "symbolize gives the same fallback names" {
	"$NATIVE/collapse-samply" -q "$(recordings | grep -m 1 /samply/)" >input
	alike symbolize --symbolizer none
}

# Writes ./input, with a stack for each of the first bytes of a function.
locate_demo() {
	local start offset
	need cc nm llvm-symbolizer
	cc -O2 -g -no-pie -o demo "$ROOT/tests/demo/demo.c"
	start=$(nm demo | awk '$3 == "count_words" { print $1 }')
	echo "# module 0000000a addr=vaddr path=demo 0" >input
	for ((offset = 0; offset < 100; offset++)); do
		printf '[demo]@0000000a+0x%x 1\n' $((0x$start + offset))
	done >>input
}

@test "symbolize gets the same inlined frames and lines from its child" {
	locate_demo
	printf '#!/bin/sh\ntee question | llvm-symbolizer "$@" | tee reply\n' >noting
	chmod +x noting
	"$NATIVE/symbolize" --lines --symbolizer ./noting input >want
	grep -q ';hash_word (demo.c:' want
	if [ "$EMULATOR" != wine ]; then
		symbolize --lines input | cmp want -
		return
	fi

	# Wine has no llvm-symbolizer.exe, so a stand-in repeats the real answer.
	mkdir "a folder"
	x86_64-w64-mingw32-gcc -o "a folder/llvm-symbolizer.exe" "$ROOT/tests/cross/replying.c"
	WINEPATH="Z:$PWD/a folder" symbolize --lines input | cmp want -
	cmp question asked
	rm reply
	run -0 symbolize --symbolizer "a folder/llvm-symbolizer.exe" --timeout 1 input
	has "$output" "count_words 100"
}

@test "threads and pipes change nothing on a large input" {
	python3 "$ROOT/tests/bench/gen_workload.py" perf 8M >input
	alike collapse-perf -n 4
	gzip -1 <input | collapse-guess | cmp want -
}

@test "line ends and Ctrl-Z pass through the standard streams untouched" {
	printf 'a\032b;c 1\r\nd 2\r\n' >input
	alike folded-filter
	same "$(total <got)" 3
}

@test "paths and arguments may hold spaces, quotes and any script" {
	cp "$ROOT/tests/demo/recording.folded" "Größe 日本語 'x'.folded"
	alike flamegraph --title "ü \"日本\" \\\" end\\" "Größe 日本語 'x'.folded"
	alike collapse-guess "Größe 日本語 'x'.folded"
}

@test "the palette file is written, and replaced" {
	echo 'a;b 1' | flamegraph --cp >/dev/null
	echo 'a;c 1' | flamegraph --cp >/dev/null
	same "$(grep -c '^[bc]->' palette.map)" 2
	same "$(ls)" palette.map
}

@test "a missing file, a folder and a full disk are named as the cause" {
	mkdir folder
	run -1 folded-filter missing
	has "$output" "No such file"
	run -1 folded-filter folder
	has "$output" "directory"
	run -1 sh -c 'echo "a 1" | folded-filter >/dev/full'
	has "$output" "No space left"
}

@test "a closed pipe ends a tool quietly" {
	python3 "$ROOT/tests/bench/gen_workload.py" folded 4M >input
	{ folded-filter input 2>errors || true; } | head -c 1 >/dev/null
	empty "$(cat errors)"
}
