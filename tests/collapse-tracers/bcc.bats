#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

B=$FIXTURES/bcc

# stack LINE...: indented, under profile's first line.
stack() {
	echo 'Sampling at 49 Hertz of all threads by user + kernel stack for 5 secs.'
	printf '    %s\n' "$@"
}

@test "profile's equal stacks add up under their process" {
	gives $'demo;main;emit;write;vfs_write;copy_page 4\ndemo;main;parse 30' collapse-guess "$B/profile.txt"
	has "$(collapse-bcc --no-threads "$B/profile.txt")" $'\nmain;parse 30'
}

@test "the unit comes from the first line, from --unit, or from the scheduler's frames" {
	run -0 collapse-guess "$B/offcputime.txt"
	has "$output" 'taking microseconds'
	has "$output" 'unit=microseconds'
	has "$output" 'bash;wait4;entry_SYSCALL_64_after_hwframe;'
	{ echo 'Tracing off-CPU time (us) of all threads by user stack for 5 secs.' && sed 1d "$B/profile.txt"; } >off
	has "$(collapse-guess off)" unit=microseconds
	has "$(sed 1d off | collapse-bcc 2>&1)" 'taking samples'
	sed 1d off | sums 34 collapse-bcc --unit bytes
	cat off "$B/profile.txt" | refuses 'different units' collapse-bcc
}

@test "every spelling of a frame gives its name" {
	stack 'ffffffff81000010 vfs_read' -- '#2  0x7f10 read+0x12 (/lib/libc.so.6+0x1012)' '0x7f20 (/lib/libz.so+0x20)' 0x7f30 \
		'[unknown] [libm.so.6]' 'add+0x4 [app]' "b'_Z4workv'" 'f(int) [clone .cold]' add '-                a (b) c (410)' '    7' |
		gives 'a (b) c;add;f;work;add;[libm.so.6];[unknown];[libz.so];read;vfs_read 7' collapse-guess
}

@test "stacks that are empty or missed still count" {
	stack '-  idle (0)' 3 '[Missed Kernel Stack]' '[Missed User Stack] -14' '-  app (4)' 2 |
		gives $'app;[Missed User Stack];[Missed Kernel Stack] 2\nidle 3' collapse-bcc
	{ stack '-  app (4)' 2 && echo 'WARNING: 5 stack traces could not be displayed.'; } | warns '5 stack traces' 'app 2' collapse-bcc
}

@test "stackcount, offwaketime and an old offcputime are read" {
	printf 'Tracing 1 functions for "f"... Hit Ctrl-C to end.\n^C\n  f\n  main\n    app [41]\n    5\n\n  f\n    2\n\nDetaching...\n' >count
	gives $'app;main;f 5\nf 2' collapse-guess --no-meta count
	has "$(collapse-guess count)" unit=calls
	printf '%s\n' 'Tracing blocked time (us) by user + kernel off-CPU and waker stack for 5 secs.' '    waker:           kworker/0 12' \
		'    wake' '    --               --' '    schedule' '    -' '    read' '    target:          my app 41' '        9' |
		gives 'my app;read;schedule;--;wake;kworker/0 9' collapse-guess --no-meta
	printf 'Tracing off-CPU time (us) by kernel stack\n    schedule\n    sshd\n        9\n' |
		gives 'schedule 9' collapse-guess --no-meta --no-threads
}

@test "a cut inside a stack is noticed" {
	head -n -2 "$B/profile.txt" >part
	has "$(collapse-bcc part 2>&1)" 'cut short'
	has "$(head -c -3 "$B/profile.txt" | collapse-bcc 2>&1)" 'may be cut short'
	stack f '-  app (4)' g '-  app (4)' 2 | warns 'input:4: the stack before this line has no value' 'app;g 2' collapse-bcc
	stack main | refuses 'no stacks' collapse-bcc
}

@test "the way that it was saved makes no difference" {
	saved_ways collapse-bcc "$B/profile.txt"
}
