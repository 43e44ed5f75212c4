#!/usr/bin/env bats
# shellcheck disable=SC2016 # DTrace puts a backquote after a module

load ../support/helpers
load ../support/formats

D=$FIXTURES/dtrace

frames() { printf '              %s\n' "$@"; }
value() { printf '%17s\n' "$1"; }

@test "stacks that differ in offsets add, and an empty one counts" {
	gives '[unknown] 2
app`main 20
app`main;0x7fff5fc01000;app`0x401200;app`Sum<int, long>::operator+ 12
app`main;app`flush;libc.so.1`write 7' collapse-dtrace "$D/ustack.txt"
}

@test "kernel frames stand on user frames, and Rust's names are decoded" {
	gives 'libc.so.1`_lwp_start;app`<app::Job as app::Run>::run;app`app::parse 1
libc.so.1`_lwp_start;libc.so.1`__write;unix`sys_syscall;genunix`write;zfs`zfs_write 7
unix`thread_start;unix`idle;unix`mach_cpu_idle 5' collapse-dtrace "$D/kernel-and-user.txt"
	{ frames 'libc`read+0x1' 'app`main+0x2' && echo && frames 'zfs`zfs_read+0x3' 'unix`sys_syscall+0x4' && value 3; } >in
	gives 'app`main;libc`read;unix`sys_syscall;zfs`zfs_read 3' collapse-dtrace in
}

@test "no frame is lost when there is no banner or blank line on top" {
	{ frames 'a`leaf+0x1' 'a`main+0x2' && value 3 && value 4 && frames 'a`main' && value 5; } >in
	gives $'[unknown] 4\na`main 5\na`main;a`leaf 3' collapse-dtrace in
}

@test "other keys become root frames, and Java's inlined calls are split" {
	gives 'java;4242;libjvm.so`thread_entry;com/example/App:.run;java/util/HashMap.hash;java/lang/String.hashCode_[i] 6
my app;77;app`main 9' collapse-dtrace "$D/keys.txt"
	has "$(collapse-dtrace --no-threads "$D/keys.txt")" $'app`main 9\nlibjvm'
	{ printf '\n  %-30s %16s\n\n' sh 2 && frames 'a`main' && printf '  %-30s %16s\n' vi 3; } >after
	gives $'sh 2\nvi;a`main 3' collapse-dtrace after
}

@test "takes inferno's --nthreads" {
	gives "$(collapse-dtrace "$D/keys.txt")" collapse-dtrace -n 4 "$D/keys.txt"
	run -2 collapse-dtrace --nthreads many "$D/keys.txt"
}

@test "a pid before a stack is not taken for a value" {
	{
		printf '\n %8d\n' 41 && value 2
		printf ' %8d\n\n' 42 && frames 'a`main' && value 3
		printf ' %8d\n' 43 && frames 'a`main' && value 4
	} >in
	gives $'41 2\n42;a`main 3\n43;a`main 4' collapse-dtrace in
}

@test "a key between two stacks is neither a value nor a frame" {
	between() { echo && frames 'unix`sys_syscall+0x1' && echo "$1" && frames 'a`main+0x2' && value 3; }
	between '     4242' >in
	gives '4242;a`main;unix`sys_syscall 3' collapse-dtrace in
	between '  bash      ' >in
	gives 'bash;a`main;unix`sys_syscall 3' collapse-dtrace in
	between '  bash          4242' >in
	gives 'bash;4242;a`main;unix`sys_syscall 3' collapse-dtrace in
	{ echo && frames 'a`main' && echo '  bash' && frames 'unix`sys_syscall' && value 3; } >in
	gives 'bash;a`main;unix`sys_syscall 3' collapse-dtrace in
}

@test "a kernel stack that has lost its root still stands on the user's" {
	{ frames 'a`main+0x2' && echo && frames 'unix`mutex_enter+0x4' 'zfs`zfs_read+0x3' && value 3; } >in
	gives 'a`main;zfs`zfs_read;unix`mutex_enter 3' collapse-dtrace in
}

@test "blank lines between all frames do not part a stack" {
	{ frames 'zfs`zfs_read' 'genunix`read' 'unix`sys_syscall' && value 3; } | sed G >in
	gives 'unix`sys_syscall;genunix`read;zfs`zfs_read 3' collapse-dtrace in
}

@test "frames of a ustack helper stay whole, even when they end in a number" {
	{ frames '<< adaptor >>' 'handle at /srv/app.js line 7' 'node`It::operator->()+0x2' && value 1; } >in
	gives 'node`It::operator->;handle at /srv/app.js line 7;<< adaptor >> 1' collapse-dtrace in
}

@test "--includeoffset keeps all offsets but the leaf's" {
	has "$(collapse-dtrace --includeoffset "$D/ustack.txt")" 'app`main+0x2a;app`flush+0x31;libc.so.1`write 3
app`main+0x2a;app`flush+0x44;libc.so.1`write 4'
}

@test "--no-modules, --no-demangle and --unit" {
	{ frames 'a`_ZN2ns1fEv+0x1' && value 3; } >in
	gives 'ns::f 3' collapse-dtrace --no-modules in
	gives 'a`_ZN2ns1fEv 3' collapse-dtrace --no-demangle --weight value in
	has "$(collapse-dtrace --meta --unit nanoseconds in)" "unit=nanoseconds"
}

@test "output survives being saved in other ways" {
	saved_ways collapse-dtrace "$D/ustack.txt"
	saved_ways collapse-dtrace "$D/kernel-and-user.txt"
}

@test "whatever is left out is reported" {
	{ frames 'a`main' && value 3 && echo; } >good
	{ cat good && frames 'a`leaf'; } >in
	warns "in:4: cut short" 'a`main 3' collapse-dtrace in
	{ cat good && frames 'a`leaf' && value -4; } >in
	warns "in:5: the value -4" 'a`main 3' collapse-dtrace in
	{ cat good && printf '  %-30s %16s\n' sh 2; } >in
	warns "1 row of an aggregation with no stack" 'a`main 3' collapse-dtrace in
	{ printf '\n  %-30s %16s\n\n' 'unix`idle' 2 && cat good; } >in
	warns "1 row of an aggregation with no stack" 'a`main 3' collapse-dtrace in
	{ echo 'dtrace: 12 aggregation drops on CPU 0' && cat good; } >in
	warns "samples were lost" 'a`main 3' collapse-dtrace in
	head -c -2 good >in
	warns "value may be cut short" 'a`main 3' collapse-dtrace in
}

@test "input with no stacks, a histogram or too much weight is refused" {
	refuses "is empty" collapse-dtrace /dev/null
	head -n 3 "$D/ustack.txt" >in
	refuses "no stacks" collapse-dtrace in
	{ frames 'a`main' && echo '           value  ------------- Distribution ------------- count'; } >in
	refuses "in:2: a quantize() histogram" collapse-dtrace in
	{ frames 'a`f' && value ' 18446744073709551615' && frames 'a`g' && value 1; } >in
	refuses "2^64 - 1" collapse-dtrace in
	seq 200001 | sed 's/.*/ a`f/' >in
	refuses "limit of 200000 frames" collapse-dtrace in
}

@test "text that lost its indentation says what it may lack" {
	has "$(sed 's/^ *//' "$FIXTURES/dtrace/keys.txt" | collapse-dtrace 2>&1)" 'has lost its indentation'
}
