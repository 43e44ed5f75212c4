#!/usr/bin/env bats
# pep-record and pep-save by themselves.

load ../support/helpers
load ../support/pep-profile

setup_file() {
	compile subject subject.c
}

@test "pep-record writes to a pipe, and the program's output goes to standard error" {
	local profiler
	for profiler in perf samply; do
		need_recorder "$profiler"
		pep-record --profiler "$profiler" -- "$SUBJECT" spin 100 echo x 2>said | collapse-guess | symbolize >out
		has "$(cat out)" 'main;spin'
		same "$(cat said)" '[x]'
	done
}

@test "pep-record replaces a file only with a recording, and reports for later stages" {
	need_recorder perf
	echo old >kept
	run -1 pep-record -e no-such-event -o kept -- "$SUBJECT"
	same "$(cat kept)" old
	run -7 pep-record --call-graph fp --exit-status -o kept --report report -- "$SUBJECT" spin 100 exit 7
	same "$(collapse-guess --print kept)" perf-data
	grep -qx 'status 7' report
	between 95 "$(sed -n 's/^samples .*://p' report)" 150
}

@test "pep-record wants one thing to record, and a program only after --" {
	run -2 pep-record -o kept
	run -2 pep-record -o kept -a -p 1
	run -2 pep-record sort data -o data
	has "$output" 'go after --'
	run -2 pep-record --wall --heap -- true
	run -2 pep-record -p 1,,2
	run -1 pep-record -p 2147483647 -o kept
	has "$output" 'there is no process 2147483647'
	empty "$(ls)"
}

@test "pep-record --choose names the profiler and runs nothing" {
	need_recorder perf
	has "$(pep-record --choose --wall -- "$SUBJECT")" $'name subject\nprofiler perf\n'
	[ ! -e runs ]
}

@test "pep-save keeps the old file and its permissions when the disk is full" {
	echo old >file
	chmod 640 file
	run -1 bash -c 'ulimit -f 1; head -c 100000 /dev/zero | pep-save file'
	same "$(cat file; ls -A)" $'old\nfile'
	echo new | pep-save file
	same "$(cat file; find file -perm 640)" $'new\nfile'
}

@test "pep-save --run numbers a name before its extensions" {
	local name
	for name in a.svg b c.json.gz .d; do echo x | pep-save --run 2 "$name"; done
	same "$(ls -A)" $'.d.2\na.2.svg\nb.2\nc.2.json.gz'
}
