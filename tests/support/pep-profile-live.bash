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
	run -0 profile -q "$SUBJECT" --portable kept -- spin 100 exit 7 secret
	same "$output" 'pep-profile: subject failed with status 7'
	has "$(warnings_of kept)" 'kind=failed text=subject failed with status 7'
	run -1 grep secret kept
	run -1 grep -Fw "$(uname -n)" kept
	run -7 profile -q --exit-status "$SUBJECT" -- spin 100 exit 7
	rm subject.svg
	run -0 profile -q "$SUBJECT" spin 100 crash
	has "$output" 'subject was killed by signal 11'
	has "$(warnings_of subject.svg)" 'kind=crashed'
	run -139 profile -q -F 1 --exit-status "$SUBJECT" crash
	has "$output" 'subject was killed by signal 11'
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
}

stops_on_ctrl_c() {
	need python3
	run -0 python3 "$ROOT/tests/support/type_at.py" $'\003' pid \
		pep-profile --profiler "$profiler" "$SUBJECT" thread 100 spin 60000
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

# Prints the id of the profiler that the driver's pep-record runs.
profiler_pid() {
	local child
	for child in $(ps -o pid= --ppid "$driver"); do
		ps -o pid= -o comm= --ppid "$child" | awk -v name="$profiler" '$2 == name { print $1 }'
	done | grep .
}

recorder_has_attached() {
	[ -n "$(find "/proc/$(profiler_pid)/fd" -lname '*perf_event*' 2>/dev/null)" ]
}

takes_workers() {
	# shellcheck disable=SC2016
	sh -c '"$0" spin 60000 & wait' "$SUBJECT" 3>&- &
	local master=$!
	started+=("$master")
	await_subject
	run -0 profile -p "$master" -d 0.5
	has "$output" "sh ($master) and 1 child process,"
	between 85 "$(share '^subject;.*main;spin' out)" 100
	run -1 profile -p "$master" -d 0.2 --no-children
	has "$output" 'no samples: sh probably used no CPU'
	run ! gone "$(cat pid)"
}

takes_several() {
	cp "$SUBJECT" other
	./other spin 60000 3>&- &
	await_subject
	mv pid first
	"$SUBJECT" spin 60000 3>&- &
	await_subject
	profile -q -p "$(cat first),$(cat pid)" -d 0.7
	between 15 "$(share '^other;.*main;spin' out)" 85
	between 15 "$(share '^subject;.*main;spin' out)" 85
}

names_programs() {
	cp "$SUBJECT" other
	# shellcheck disable=SC2016
	profile -q sh -- -c '"$0" spin 100; ./other spin 300; i=0; while [ $((i += 1)) -lt 20000 ]; do :; done' "$SUBJECT"
	between 10 "$(share '^subject;.*main;spin' out)" 30
	between 45 "$(share '^other;.*main;spin' out)" 80
	run -1 grep -E '^(sh|pep-record);' out
}

accounts_for_short_threads() {
	local cut
	run -0 profile "$SUBJECT" brief 1500 sleep 300 spin 200
	has "$output" 'of the CPU time has no samples'
	between 15 "$(share 'main;spin' out)" 45
	between 45 "$(share '^.unsampled. ' out)" 85
	has "$(warnings_of subject.svg)" kind=unsampled
	# The short threads ran before the spinning, and a cut there keeps their time.
	for cut in {0..59}.{0..9}5; do
		folded-filter --plain --to "$cut" subject.svg >early
		! grep -q 'main;spin' early || break
	done
	folded-filter --plain --from "$cut" subject.svg >late
	between 90 $((100 * $(grep unsampled early | total) / $(grep unsampled out | total))) 100
	same "$(cat early late | total)" "$(total <out)"
	# A sleep at the start has no samples, and moves no time.
	run -0 profile "$SUBJECT" sleep 700 spin 400 brief 1500
	folded-filter --plain --to 0.2 subject.svg >early
	between 0 "$(awk '/^.unsampled. / { n = $2 } END { print n + 0 }' early)" 60
}

selects_spans_and_threads() {
	profile -q "$SUBJECT" --portable kept -- spin 150 sleep 400 thread 150
	grep -q '^# meta recording .*length=' kept
	has "$(grep '^# meta recording' kept)" "profiler=$profiler"
	local file
	for file in kept subject.svg; do
		pep-profile -q -i "$file" --thread helper --folded helper -o /dev/null
		between 120 "$(total <helper)" 180
		pep-profile -q -i "$file" --to 0.1 --folded early -o /dev/null
		pep-profile -q -i "$file" --from 0.1 --folded late -o /dev/null
		lacks "$(cat early)" helper
		same "$(cat early late | total)" "$(grep -v unsampled out | total)"
	done
	profile -q --thread helper "$SUBJECT" -- spin 100 thread 100
	lacks "$(cat out)" 'main;spin'
	rm runs
	run -2 profile --from soon "$SUBJECT"
	[ ! -e runs ]
}

works_for_another_user() {
	lend "$SUBJECT"
	as_user pep-record --profiler "$profiler" -q -o probe -- true || skip "only root may record here"
	as_user pep-profile -q --profiler "$profiler" --folded stacks ./subject -- spin 200
	between 85 "$(share '^_start;.*main;spin' "$lent/stacks")" 100
	[ "$(id -u)" = 0 ] || return 0
	"$SUBJECT" spin 60000 3>&- &
	await_subject
	run -1 as_user pep-profile --profiler "$profiler" -p "$(cat pid)"
	has "$output" "is another user's; record as that user, or as root"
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
	run -1 grep -F "$PWD" portable
	rm 'my=app'
	pep-profile -q -i portable --lines -o second.svg --title t
	cmp first.svg second.svg
	compile other inline.c
	cp "$BATS_FILE_TMPDIR/other" 'my=app'
	pep-profile -q -i portable --lines -o third.svg --title t
	cmp first.svg third.svg
}
