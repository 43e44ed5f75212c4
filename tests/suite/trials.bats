#!/usr/bin/env bats
# What every tool must survive, under a cap of 2 GB and 10 s; see trials.py.

load ../support/helpers

trial() {
	need python3
	"$ROOT/tests/support/trials.py" "$1"
}

@test "every tool is in the table, with fixtures" { trial every-tool; }
@test "empty input is refused" { trial empty-input; }
@test "random bytes are refused" { trial random-bytes; }
@test "a fixture cut anywhere gives output or a message" { trial cut-fixtures; }
@test "damaged gzip is refused" { trial cut-gzip; }
@test "a closed pipe ends a tool quietly" { trial closed-pipe; }
@test "a folder, a missing file and an unreadable one are named" { trial bad-files; }
@test "a gzip bomb is refused" { trial gzip-bomb; }
@test "input of the wrong kind names the tool that reads it" { trial wrong-kind; }
@test "escape sequences do not reach a terminal" { trial escapes; }
@test "help, version and wrong usage are alike everywhere" { trial usage; }

@test "a full disk is an error" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	trial full-disk
}

@test "a gzip bomb behind a good start is refused" {
	! grep -q __asan_init "$BIN/folded-top" || skip "the caps mean nothing under ASan"
	trial bomb-after-a-good-start
}
