# shellcheck shell=bash
# Shared by the tests that build or install the suite.

load ../support/helpers
JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

need_history() {
	need git
	[ -e "$ROOT/.git" ] || skip "this is not a git checkout"
}

# The main job, with only the suite in this folder and the system's own PATH.
does_the_main_job() {
	local PATH=$1:${PATH#"$BIN":} tool
	for tool in "$BIN"/*; do
		has "$("$1/${tool##*/}" --version)" "pep-profile"
	done
	printf '%s\n' 'app 7 1.0: cycles:' '	1 _ZN3app4workEi+0x4 (/app)' '	2 main+0x8 (/app)' '' >perf.txt
	collapse-perf perf.txt | flamegraph >piped.svg
	grep -F '<title>app::work (1 sample' piped.svg
	pep-profile --input perf.txt -o driven.svg
	grep -F '<title>app::work (1 sample' driven.svg

	# Nothing but a link to the driver is on PATH, as beside a front command.
	mkdir front
	ln -s "$1/pep-profile" front/
	PATH=${PATH#"$1":}
	front/pep-profile --input perf.txt -o linked.svg
	cmp driven.svg linked.svg

	perf_records --user-callchains || return 0
	cc -O2 -g -fno-omit-frame-pointer -o demo "$ROOT/tests/demo/demo.c"
	front/pep-profile --profiler perf -d 1 ./demo
	grep -F '<title>count_collisions (' demo.svg
}

files_under() {
	(cd "$1" && find . ! -type d | sort)
}
