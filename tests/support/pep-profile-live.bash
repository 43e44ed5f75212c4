# shellcheck shell=bash
# What must hold with both real profilers; $profiler says which. The subject
# counts CPU time, not wall time, so a busy machine changes no sample count.
# shellcheck disable=SC2154 # bats sets $stderr.

setup_file() {
	compile subject subject.c
}

# check BEHAVIOUR: runs one of the functions below, if the profiler works here.
check() {
	need_recorder "$profiler"
	"$1"
}

profile() {
	pep-profile --profiler "$profiler" --folded out "$@"
}

draws() {
	run -0 --separate-stderr profile "$SUBJECT" -F 499 -- spin 400 echo -o "it's" 'a "b"' '' '*'
	same "$output" "[-o][it's][a \"b\"][][*]"
	between 140 "$(total <out)" 300
	same "${stderr##*$'\n'}" "pep-profile: $(total <out) samples from $profiler, wrote subject.svg"
	lacks "$stderr" 'cut short'
	between 85 "$(share '(^|;)main;spin[; ]' out)" 100
	run -1 grep -E '^(#|subject)|@[0-9a-f]{8}|_\[' out
	grep -q 'Flame graph: subject<' subject.svg
	same "$(wc -l <runs)" 1
}

survives() {
	ulimit -c 0
	run -0 profile -q "$SUBJECT" spin 100 exit 7
	empty "$output"
	rm subject.svg
	run -0 profile -q "$SUBJECT" spin 100 crash
	empty "$output"
	grep -q spin subject.svg
}

shares_streams() {
	same "$(echo hello | profile -q -d 20 "$SUBJECT" cat spin 50)" 'read hello'
	need python3
	run -0 python3 "$ROOT/tests/support/type_at.py" $'hello\n' pid \
		pep-profile --profiler "$profiler" -d 20 "$SUBJECT" spin 50 cat
	has "$output" 'read hello'
}

names_threads() {
	profile -q --threads -d 20 "$SUBJECT" spin 100 thread 100
	between 30 "$(share '^helper;.*spin' out)" 70
	between 30 "$(share '^subject;.*spin' out)" 70
	run -1 grep timeout out
}

# The subject lingers, since samply gives up if it ends before samply has seen the key.
stops_on_ctrl_c() {
	need python3
	run -0 python3 "$ROOT/tests/support/type_at.py" $'\003' pid \
		pep-profile --profiler "$profiler" "$SUBJECT" linger 2 thread 100 spin 60000
	has "$output" 'wrote subject.svg'
	gone "$(cat pid)"
}

stops_on_sigint() {
	need python3
	start pep-profile --profiler "$profiler" "$SUBJECT" spin 60000
	await_subject
	kill -INT "$driver"
	finish
	same "$status" 0
	grep -q spin subject.svg
	gone "$(cat pid)"
}

ends_a_deaf_program() {
	need python3
	start pep-profile --profiler "$profiler" "$SUBJECT" ignore 2 spin 60000
	await_subject
	kill -INT -- "-$driver"
	finish
	same "$status" 0
	grep -q spin subject.svg
	gone "$(cat pid)"
}

cleans_up_on_sigterm() {
	need python3
	start pep-profile --profiler "$profiler" "$SUBJECT" fork spin 60000
	await_subject
	kill -TERM "$driver"
	finish
	same "$status" 143
	[ ! -e subject.svg ]
	empty "$(ps -A -o pgid= -o state= | awk -v group="$driver" '$1 == group && $2 !~ /^Z/')"
}

attaches() {
	"$SUBJECT" spin 60000 3>&- &
	await_subject
	run -0 profile -p "$(cat pid)" -d 0.5
	has "$output" 'wrote subject.svg'
	between 10 "$(total <out)" 1500
	between 85 "$(share 'main;spin' out)" 100
	run ! gone "$(cat pid)"
}

outlives_its_target() {
	need python3
	"$SUBJECT" spin 60000 3>&- &
	await_subject
	start pep-profile --profiler "$profiler" -p "$(cat pid)"
	eventually grep -q 'for 10 s' messages
	eventually recorder_has_attached
	sleep 0.5
	kill "$(cat pid)"
	finish
	same "$status" 0
	grep -q spin subject.svg
}

parent() {
	ps -o ppid= -p "$1" | tr -d ' '
}

# True once the profiler is the driver's only child, and it sleeps.
driver_waits() {
	[ "$(ps -o pid= --ppid "$driver" | wc -l)" = 1 ] && [ "$(ps -o state= -p "$driver")" = S ]
}

recorder_has_attached() {
	local child
	for child in $(ps -o pid= --ppid "$driver"); do
		[ -z "$(find "/proc/$child/fd" -lname '*perf_event*' 2>/dev/null)" ] || return 0
	done
	return 1
}

explains_no_samples() {
	"$SUBJECT" sleep 60000 3>&- &
	await_subject
	run -1 profile -p "$(cat pid)" -d 0.2
	has "$output" 'no samples: subject probably used no CPU'
	run -1 profile -F 1 "$SUBJECT"
	has "$output" 'no samples: subject probably ended too soon'
	[ ! -e subject.svg ]
	[ ! -e out ]
}

travels() {
	need_symbolizer
	cp "$SUBJECT" 'my=app'
	profile -q 'my=app' --lines --portable portable -o first.svg --title t -- spin 150
	has "$(cat out)" 'heavy (subject.c:'
	rm 'my=app'
	pep-profile -q -i portable --lines -o second.svg --title t
	cmp first.svg second.svg
	compile other inline.c
	cp "$BATS_FILE_TMPDIR/other" 'my=app'
	pep-profile -q -i portable --lines -o third.svg --title t
	cmp first.svg third.svg
}
