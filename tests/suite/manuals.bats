#!/usr/bin/env bats
# The manual pages and the docs: their options are real and their examples run.

load ../support/helpers
load ../support/folded

setup() {
	enter_scratch
	export HOME=$PWD
}

# The programs and files that the examples speak of.
furnish() {
	cp "$FIXTURES/bpftrace/perf-mode.txt" bpftrace.txt
	cp "$FIXTURES/dtrace/ustack.txt" dtrace.txt
	cp "$FIXTURES/jstack/three-dumps.txt" jstack.txt
	cp "$FIXTURES/pprof/gperf-cpu.prof" cpu.prof
	cp "$FIXTURES/pprof/go-heap.pb.gz" heap.pb.gz
	cp "$FIXTURES/vsprof/instrumentation.csv" vsprof.csv
	cp "$FIXTURES/vtune/top-down.csv" vtune.csv
	cp "$FIXTURES/xctrace/time-profile.xml" xctrace.xml
	cp "$FIXTURES/samply/inline.json" recording
	cp "$FIXTURES/folded/inline.folded" before.folded
	cp "$FIXTURES/folded/inline.folded" after.folded
	cp "$FIXTURES/backtrace/gdb.txt" dumps.txt
	cp "$FIXTURES/bcc/offcputime.txt" .
	cp "$FIXTURES/callgrind/callgrind.out.gz" callgrind.out
	cp "$FIXTURES/instruments/time-profiler.txt" copied.txt
	cp "$FIXTURES/jemalloc/parked.heap" app.heap
	cp "$FIXTURES/jfr/jdk17.jfr.gz" app.jfr
	mkdir recordings
	cp "$FIXTURES"/perf/inline{,-dwarf}.txt.gz recordings
}

furnish_live() {
	need_perf
	perf_records -e context-switches:k || skip "only root may record here"
	furnish
	cc -O2 -g -fno-omit-frame-pointer -Dmain=work -c "$ROOT/tests/programs/inline.c"
	echo 'int work(int, char **); int main(void) { return work(2, (char *[]){ "", "1" }); }' >main.c
	cc main.c inline.o -o app
	cp app server
	perf record -q -N --no-bpf-event -F 999 -g ./app >/dev/null
}

# blocks LANGUAGE FILE
blocks() {
	awk -v start="\`\`\`$1" '/^```$/ { on = 0 } on; $0 == start { on = 1 }' "$ROOT/$2"
}

# Runs the commands on standard input, which must draw or print something.
follow() {
	cat >commands
	[ -s commands ]
	rm -f ./*.svg
	bash -e -x -o pipefail commands </dev/null >printed
	[ -s printed ] || grep -q '</svg>' ./*.svg
}

options_in_help() {
	"$1" --help | sed -nE 's/^  (-[A-Za-z]), (--[a-z-]+).*/\1\n\2/p; s/^      (--[a-z-]+).*/\1/p' | sort -u
}

options_in_page() {
	sed -n '/^\.It Fl/s/ , -/ Fl -/g; /^\.It Fl/p' "$ROOT/man/$1" | tr ' ' '\n' |
		awk 'last == "Fl" { print "-" $0 } { last = $0 }' | sort -u
}

@test "each tool's manual page, with collapse(7), lists the options of its --help" {
	local tool
	for tool in "$BIN"/*; do
		tool=${tool##*/}
		echo "$tool"
		options_in_help "$tool" >in-help
		[ -s in-help ]
		options_in_page "$tool.1" >in-manual
		if [[ $tool == collapse-* ]]; then
			grep -q '^\.Xr collapse 7' "$ROOT/man/$tool.1"
			options_in_page collapse.7 | comm -12 - in-help >>in-manual
		fi
		sort -u in-manual | diff in-help -
	done
}

@test "collapse(7) lists only real options" {
	options_in_page collapse.7 >in-manual
	[ -s in-manual ]
	options_in_help collapse-perf | comm -12 - in-manual | diff in-manual -
}

@test "the examples on files run" {
	local tool
	furnish
	for tool in collapse-{bpftrace,dtrace,ghc,guess,gxprof,jstack,pprof,sample,speedscope,svg,vsprof,vtune,xctrace} \
		collapse-{backtrace,bcc,callgrind,instruments,jemalloc,jfr} flamegraph; do
		examples "$tool" | follow
	done
}

@test "the examples that need perf run" {
	local tool
	furnish_live
	for tool in collapse-perf symbolize folded-check pep-profile; do
		examples "$tool" | follow
	done
}

@test "the example that needs node runs" {
	need node
	examples collapse-cpuprofile | follow
}

@test "the examples that record with clang and node run" {
	need clang++ node
	echo 'int main() {}' >app.cpp
	echo 'globalThis.kept = new Array(1e6).fill(0);' >app.js
	examples collapse-trace | follow
	examples collapse-heapprofile | follow
}

@test "the example that needs samply runs" {
	need samply
	samply record --save-only -o probe.json true >/dev/null 2>&1 || skip "samply may not record here"
	examples collapse-samply | follow
}

@test "the README's examples run" {
	furnish_live
	blocks sh README.md | grep -v '^make ' | follow
}

@test "the recipes run" {
	need parallel heaptrack node py-spy
	furnish_live
	blocks sh docs/recipes.md | follow
}

@test "the collapser in the architecture page builds and works" {
	[ -f "$BIN/../libpep.a" ] || skip "the library is not beside the tools"
	! grep -q __asan_init "$BIN/folded-top" || skip "the library needs the sanitizers' flags"
	blocks c docs/architecture.md >main.c
	cc -I"$ROOT" main.c "$BIN/../libpep.a" -o collapse-demo -lz -lzstd -liberty -pthread
	same "$(printf '3 work main\n2 _Z4workv main\n' | ./collapse-demo)" 'main;work 5'
}

@test "the links in the docs lead somewhere" {
	local page link
	for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
		while read -r link; do
			echo "$page: $link"
			[ -e "${page%/*}/${link%%#*}" ]
		done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/)$//')
	done
}
