# shellcheck shell=bash
# Shared by the driver's tests. After each of them the scratch folder is gone.
# shellcheck disable=SC2034 # The tests use these variables.

STAND_INS=$ROOT/tests/support/stand-ins
SUBJECT=$BATS_FILE_TMPDIR/subject

setup() {
	enter_scratch
	mkdir "$BATS_TEST_TMPDIR/tmp" "$BATS_TEST_TMPDIR/path"
	export TMPDIR=$BATS_TEST_TMPDIR/tmp HOME=$BATS_TEST_TMPDIR
	OWN_PATH=$BATS_TEST_TMPDIR/path
	started=() lent=''
}

# show_heaviest FILE...: a share that is out of range says little without its stacks.
show_heaviest() {
	cat "$@" 2>/dev/null | awk '!/^# / { print $NF, substr($0, 1, 300) }' | sort -rn | sed -n 1,5p || true
}

teardown() {
	local pid
	for pid in "${started[@]}"; do { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true; done
	[ -n "${BATS_TEST_COMPLETED-}" ] || show_heaviest out "$lent/stacks"
	rm -rf "$lent"
	empty "$(find "$TMPDIR" . -name '*pep-profile.??????' -o -name '.pep-record.*')"
}

# compile NAME SOURCE FLAG...: builds a program of tests/programs for this file.
compile() {
	"${TEST_CC:-cc}" -O2 -g -fno-omit-frame-pointer -pthread -w "${@:3}" \
		-o "$BATS_FILE_TMPDIR/$1" "$ROOT/tests/programs/$2"
}

# Skips the test unless samply may record here.
need_samply() {
	need samply
	samply record --save-only -o "$BATS_TEST_TMPDIR/probe.json" true >/dev/null 2>&1 ||
		skip "samply may not record here; it needs kernel.perf_event_paranoid at 1 or lower"
}

# need_recorder perf|samply: the same, probing once for each file.
need_recorder() {
	[ "$1" = samply ] || { need_bare_perf && return; }
	[ -e "$BATS_FILE_TMPDIR/$1.works" ] || need_samply
	: >"$BATS_FILE_TMPDIR/$1.works"
}

need_symbolizer() {
	need llvm-symbolizer
}

# offer PROGRAM...: puts these, by name or path, on the PATH that `alone` uses.
offer() {
	local program
	for program; do ln -s "$(type -P "$program")" "$OWN_PATH/"; done
}

# fake NAME BODY: the same for a small shell script.
fake() {
	rm -f "$OWN_PATH/$1"
	printf '#!/bin/sh\n%s\n' "$2" >"$OWN_PATH/$1"
	chmod +x "$OWN_PATH/$1"
}

# Fills $OWN_PATH up with the basic utilities.
offer_basics() {
	local name
	for name in awk cat cp dirname env grep head ln mkdir mkfifo mktemp mv ps readlink \
		rm sed sleep tr true uname; do
		[ -e "$OWN_PATH/$name" ] || ! type -P "$name" >/dev/null || offer "$name"
	done
}

# Runs the driver with nothing on PATH but basic utilities and what was offered.
alone() {
	offer_basics
	PATH=$OWN_PATH "$BIN/pep-profile" "$@"
}

# Starts a command in a process group of its own with SIGINT at its default, as
# a terminal's shell would. Its id is $driver, and its messages go to ./messages.
start() {
	python3 -c 'import os, signal, sys
os.setsid()
signal.signal(signal.SIGINT, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])' "$@" 2>messages 3>&- &
	driver=$!
	started+=("$driver")
}

# Waits for what `start` started, and sets $status.
finish() {
	eventually gone "$driver"
	status=0
	wait "$driver" || status=$?
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
	local tries=0
	until "$@"; do
		((tries++ < 600)) || { echo "never held: $*" >&2 && return 1; }
		sleep 0.05
	done
}

gone() {
	[[ $(ps -o state= -p "$1") =~ ^(Z|$) ]]
}

# Waits until the subject is under way and has had time for some samples.
await_subject() {
	eventually test -s pid
	started+=("$(cat pid)")
	sleep 0.4
}

# as_user COMMAND...: runs it in the folder $lent, which holds copies of the tools
# and the subject, as a user who is not root. Root's folders may be closed to it.
as_user() {
	local switch=()
	if [ "$(id -u)" = 0 ]; then switch=(setpriv --reuid 65534 --regid 65534 --clear-groups); fi
	(cd "$lent" && HOME=$lent TMPDIR=$lent PATH=$lent:$PATH "${switch[@]}" "$@")
}

# Makes $lent.
lend() {
	[ "$(id -u)" != 0 ] || need setpriv
	lent=$(mktemp -d /tmp/pep-test.XXXXXX)
	cp "$BIN"/{pep-*,collapse-{guess,perf,samply,heaptrack},symbolize,flamegraph,folded-{check,filter}} "$@" "$lent"
	[ "$(id -u)" != 0 ] || chown 65534 "$lent"
}

# Prints the text of the warnings that a graph or a portable profile carries.
warnings_of() {
	collapse-guess --meta --locations "$1" | sed -n 's/^# meta warning //p' | sed 's/%20/ /g'
}

# share PATTERN FILE: the whole percentage of weight in stacks that match. Up to
# 100 of [unsampled] are left out, unless they match: a virtual machine may
# charge a program for a pause, in which no sample can be taken.
share() {
	awk -v pattern="$1" '/^# / { next } { all += $NF } $0 ~ pattern { part += $NF; next }
		/^.unsampled. / { all -= $NF < 100 ? $NF : 100 }
		END { printf "%.0f\n", 100 * part / all }' "$2"
}

# between LOW VALUE HIGH
between() {
	(($1 <= $2 && $2 <= $3)) && return
	echo "want $1 to $3, got $2" >&2
	return 1
}
