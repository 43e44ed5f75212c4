#!/usr/bin/env bats
# Programs on the real Node, Java and Python, with each profiler that serves them.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets $stderr, and each test its own $started.

load ../support/helpers
load ../support/pep-profile

WORK=$ROOT/tests/programs/runtimes

# Runs a command. The maps of tests that run beside it go when those end.
leaves_no_map() {
	local map
	touch before
	"$@"
	for map in /tmp/perf-*.map; do
		[ ! "$map" -nt before ] || eventually not_ours "$map"
	done
	empty "$(find . -name '*.log')"
}

not_ours() {
	! grep -qs hot "$1"
}

# whole_share FUNCTION: its share, counting only stacks that reach a thread's start.
whole_share() {
	share "(^|;)(_start|_*clone3?|start_thread);.*$1" out
}

node_with() {
	need node
	need_recorder "$1"
	NODE_OPTIONS=--no-warnings run -3 --separate-stderr \
		pep-profile --profiler "$1" --exit-status --folded out node -- "$WORK/work.js" 1.5 3
	has "$output" ' --no-warnings'
	has "$stderr" 'Node: set NODE_OPTIONS'
	between 55 "$(whole_share ';hot ')" 80
}

java_with() {
	need javac java
	need_recorder "$1"
	javac -d . "$WORK/Work.java"
	JAVA_TOOL_OPTIONS=-Dmine=kept run -3 --separate-stderr \
		pep-profile --profiler "$1" --exit-status --folded out java -- Work 250 3
	same "$output" 'done kept'
	between 60 "$(whole_share ';Work.hot')" 80
}

# Sets $python to an interpreter that can write a map.
need_new_python() {
	for python in python3 python3.{12..15}; do
		python=$("$python" -c 'import sys; sys.activate_stack_trampoline; print(sys.executable)' 2>/dev/null) && return
	done
	skip "Python 3.12 or later is not installed"
}

python_with() {
	need_new_python
	need_recorder "$1"
	run -0 pep-profile --profiler "$1" --folded out "$python" -- "$WORK/work.py" 1
	has "$output" 'Python: set PYTHONPERFSUPPORT'
	between 60 "$(whole_share ';main .*;hot ')" 85
}

@test "Node with perf" { leaves_no_map node_with perf; }
@test "Node with samply" { leaves_no_map node_with samply; }
@test "Java with perf" { leaves_no_map java_with perf; }
@test "Java with samply" { leaves_no_map java_with samply; }
@test "Python with perf" { leaves_no_map python_with perf; }
@test "Python with samply" { leaves_no_map python_with samply; }

@test "Python gets py-spy, by a script's first line, and keeps its output and status" {
	need py-spy python3
	{ echo '#!/usr/bin/env python3' && cat "$WORK/work.py"; } >tool
	chmod +x tool
	run -3 --separate-stderr pep-profile --exit-status --folded out ./tool -- 1.5 3 'swordfish; "a"'
	same "$output" 'done'
	has "$stderr" 'samples from py-spy, wrote tool.svg'
	# py-spy reads a stack while it changes, and a busy machine tears more of them.
	grep -E '^<module> .tool.;main .tool.;(hot|cold) .tool. ' out >whole
	(($(total <whole) > $(total <out) / 2))
	between 60 "$(share hot whole)" 90
	run -1 grep -e swordfish -e process out
}

@test "the programs that Python runs are [unsampled] under py-spy, but its own workers are not" {
	need py-spy python3
	compile subject subject.c
	cp "$SUBJECT" subject
	run -0 pep-profile --folded out python3 -- -c \
		'import subprocess; sum(range(10**7)); subprocess.run(["./subject", "spin", "800"])'
	has "$output" 'py-spy does not see the other programs'
	between 700 "$(sed -n 's/^.unsampled. //p' out)" 1200
	pep-profile -q --folded out python3 -- -c \
		'import subprocess, sys; subprocess.run([sys.executable, sys.argv[1], "1"])' "$WORK/work.py"
	lacks "$(cat out)" unsampled
}

@test "a program that takes the place of Python is [unsampled], in a child too" {
	need py-spy python3
	compile subject subject.c
	cp "$SUBJECT" subject
	local code
	for code in 'os.execv(args[0], args)' 'subprocess.run(args, preexec_fn=lambda: time.sleep(0.2))'; do
		pep-profile -q --folded out python3 -- -c \
			"import os, subprocess, time; sum(range(3 * 10**7)); args = ['./subject', 'spin', '800']; $code"
		between 700 "$(sed -n 's/^.unsampled. //p' out)" 1200
	done
}

@test "Node that takes the place of Python is known as Node, and Python's map goes" {
	need python3 node
	need_recorder perf
	run -0 pep-profile --profiler perf python3 -- -E -c \
		'import os, sys, time; time.sleep(0.2); os.execvp("node", sys.argv[1:])' node "$WORK/work.js" 0.4
	has "$output" 'record with --runtime node'
	need_new_python
	pep-profile -q --profiler perf "$python" -- -c \
		'import os, time; time.sleep(0.2); os.execvp("node", ["node", "-p", "process.pid"])' >pid
	[ ! -e "/tmp/perf-$(cat pid).map" ]
}

@test "py-spy attaches for a user who is not root, and gives lines and threads" {
	need py-spy /usr/bin/python3
	lend "$WORK/work.py" "$(type -P py-spy)"
	as_user pep-profile -q --lines --threads --folded stacks /usr/bin/python3 -- work.py 1
	grep -q '^[A-Za-z]*[Tt]hread;<module> (work.py:[0-9]*);.*;hot (work.py:[0-9]*) ' "$lent/stacks"
}

@test "--pid asks jcmd for a JVM's names, and removes the map" {
	need javac java jcmd
	need_recorder perf
	javac -d . "$WORK/Work.java"
	java Work 100000 3>&- &
	started+=("$!")
	eventually jcmd "$!" VM.uptime
	run -0 pep-profile -p "$!" -d 1 --folded out
	has "$output" 'from perf'
	between 55 "$(share 'Work.hot' out)" 90
	[ ! -e "/tmp/perf-$!.map" ]
	run ! gone "$!"
}

@test "a missing map is reported with its remedy" {
	need node
	need_recorder perf
	# shellcheck disable=SC2016
	fake wrapper 'node "$@"; true'
	run -0 pep-profile --profiler perf "$OWN_PATH/wrapper" -- "$WORK/work.js" 0.4
	has "$output" 'record with --runtime node'
	pep-profile -q --profiler perf --runtime node --folded out "$OWN_PATH/wrapper" -- "$WORK/work.js" 0.4
	has "$(cat out)" ';hot '
	node "$WORK/work.js" 60 3>&- &
	started+=("$!")
	eventually grep -q node "/proc/$!/comm"
	run -0 pep-profile -p "$!" -d 0.5
	has "$output" 'Node wrote no JIT map, so its functions have no names; start it with --perf-basic-prof'
}

@test "a map that the user asked for stays" {
	need node
	need_recorder perf
	pep-profile -q --profiler perf node -- --perf-basic-prof-only-functions -p process.pid >pid
	rm "/tmp/perf-$(cat pid).map"
}
