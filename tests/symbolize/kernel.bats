#!/usr/bin/env bats
# The kernel's symbols, and JIT maps.

load ../support/symbolize

KERNEL='addr=kernel path=[kernel.kallsyms] anchor=_text'

write_kallsyms() {
	printf '%b\n' \
		'0000000000000000 A fixed_percpu_data' \
		'ffffffff81000000 T _text' \
		'ffffffff81000100 t __do_sys_read' \
		'ffffffff81000100 T __x64_sys_read' \
		'ffffffff81000200 T vfs_read' \
		'ffffffff81009000 T _etext' \
		'ffffffff82000000 D jiffies' \
		'ffffffffc0002000 t nft_last\t[nf_tables]' \
		'ffffffffc0001000 t nft_do_chain\t[nf_tables]' \
		'ffffffffc0100000 t bpf_prog_6deef7357e7b4530\t[bpf]' >"$1"
}

# named FIELDS ADDRESS NAME ARGUMENT...
named() {
	gives "app;$3 7" "${@:4}" <(located "$1" "$2")
}

@test "--kallsyms names functions, and nothing between or beyond them" {
	write_kallsyms saved
	same_boot="$KERNEL anchor-address=0xffffffff81000000"
	while read -r address name; do
		named "$same_boot" "$address" "$name" --kallsyms saved
	done <<-'END'
		0xffffffff81000100 __x64_sys_read
		0xffffffff810001ff __x64_sys_read
		0xffffffff81008fff vfs_read
		0xffffffffc0100040 bpf_prog_6deef7357e7b4530
		0xffffffff80000000 [app]
		0xffffffff81009010 [app]
		0xffffffff82000010 [app]
		0xffffffffc0001010 [app]
		0xffffffffc0200000 [app]
	END
}

@test "kallsyms may have CRLF or be cut short, but not be empty" {
	write_kallsyms saved
	same_boot="$KERNEL anchor-address=0xffffffff81000000"
	sed 's/$/\r/' saved >crlf
	named "$same_boot" 0xffffffff81000210 vfs_read --kallsyms crlf
	head -n 5 saved | head -c -3 >short
	named "$same_boot" 0xffffffff81000210 '[app]' --kallsyms short
	: >empty
	warns 'app;[app] 7' hidden --kallsyms empty <(located "$same_boot" 0xffffffff81000210)
}

@test "the anchor undoes the move of a kernel that has booted again" {
	write_kallsyms saved
	moved="$KERNEL anchor-address=0xffffffff9a000000"
	named "$moved" 0xffffffff9a000210 vfs_read --kallsyms saved
	named "$moved" 0xffffffffd9100040 '[app]' --kallsyms saved
}

@test "a kernel module is named only by its own symbols, of the same boot" {
	write_kallsyms saved
	module='addr=kernel path=/lib/modules/6.1.0/nf-tables.ko.xz anchor=_text'
	named "$module anchor-address=0xffffffff81000000" 0xffffffffc0001010 nft_do_chain --kallsyms saved
	named "$module anchor-address=0xffffffff81000000" 0xffffffffc0100040 '[app]' --kallsyms saved
	warns 'app;[app] 7' 'another kernel or boot' --kallsyms saved \
		<(located "$module anchor-address=0xffffffff9a000000" 0xffffffffc0001010)
}

@test "perf's saved kallsyms is found by the kernel's build id" {
	mkdir -p home/.debug/.build-id/ab/cdef
	write_kallsyms home/.debug/.build-id/ab/cdef/kallsyms
	fields="$KERNEL anchor-address=0xffffffff81000000 build-id=abcdef"
	gives 'app;vfs_read_[k] 7' <(located "$fields" 0xffffffff81000210 | sed 's/ 7$/_[k] 7/')
	# Its generated code is that of whichever run saved it.
	named "$fields" 0xffffffffc0100040 '[app]'
}

@test "a vmlinux with the kernel's build id gives inlined functions" {
	mkdir debug
	build debug/vmlinux -no-pie
	fields="addr=kernel path=[kernel.kallsyms] build-id=$(build_id debug/vmlinux)"
	address=$((0xffffffff81000000 + $(vaddr_of debug/vmlinux probe) - $(vaddr_of debug/vmlinux before)))
	gives "$INLINED" --debug-dir debug \
		<(located "$fields anchor=before anchor-address=0xffffffff81000000" "$address")
}

@test "hidden addresses name nothing" {
	write_kallsyms saved
	sed 's/^[0-9a-f]*/0000000000000000/' saved >hidden
	warns 'app;[app] 7' hidden --kallsyms hidden \
		<(located "$KERNEL anchor-address=0xffffffff81000000" 0xffffffff81000210)
	warns 'app;[app] 7' hidden <(located "$KERNEL anchor-address=0x0" 0xffffffff81000210)
}

running() {
	awk -v name="$1" '$3 == name && !n++ { print "0x" $1 }' /proc/kallsyms
}

@test "the running kernel's symbols serve only a recording of that kernel" {
	[ -r /proc/kallsyms ] || skip 'this system has no /proc/kallsyms'
	text=$(running _stext)
	address=$(($(running vfs_read) + 1))
	((text)) || skip "the kernel's addresses are hidden"
	fields="addr=kernel path=[kernel.kallsyms] anchor=_stext anchor-address=$text"
	named "$fields release=$(uname -r)" "$address" vfs_read
	for other in release=0.1 "release=$(uname -r) build-id=0123456789abcdef"; do
		warns 'app;[app] 7' 'another kernel' <(located "$fields $other" "$address")
	done
	warns 'app;[app] 7' 'does not say which kernel' <(located "$fields" "$address")
	# The release alone cannot tell a reboot from a rebuilt kernel.
	warns 'app;[app] 7' 'another kernel' <(located \
		"${fields%=*}=0xffffffff10000000 release=$(uname -r)" "$address")
}

JIT='addr=jit path=perf-42.map'

@test "a JIT map's names are whole, and end where their code ends" {
	printf '%s\n' '1000 20 JS:*fib(n) /srv/a;b.js:3:13' '0x2000 0x10 Interpreter' \
		'3000 8 LazyCompile:~old a.js:1' >perf-42.map
	named "$JIT" 0x101f 'fib(n) /srv/a:b.js:3:13'
	named "$JIT" 0x101f 'JS:*fib(n) /srv/a:b.js:3:13' --no-demangle
	named "$JIT" 0x3000 'old a.js:1'
	named "$JIT" 0x2000 Interpreter
	named "$JIT" 0x1020 '[app]'
	gives 'app;Interpreter_[j] 7' <(located "$JIT" 0x2001 | sed 's/ 7$/_[j] 7/')
}

@test "Java's inlined methods in a JIT map get frames" {
	echo '1000 20 Ljava/util/Map;::get->Ljava/lang/String;::hashCode' >perf-42.map
	named "$JIT" 0x1000 'java/util/Map:::get;java/lang/String:::hashCode'
	named "$JIT" 0x1000 'java/util/Map:::get;java/lang/String:::hashCode_[i]' --mark-inlined
	named "$JIT" 0x1000 'java/util/Map:::get' --no-inline
	# collapse-perf asks so, and takes one frame for each address.
	named "$JIT" 0x1000 'java/util/Map:::get->java/lang/String:::hashCode' --no-demangle
}

@test "where a JIT used memory again the latest code has the name" {
	printf '%s\n' '1000 100 old' '1040 10 new' >perf-42.map
	named "$JIT" 0x1044 new
	named "$JIT" 0x1050 old
}

@test "a JIT map may be missing, empty, damaged or have CRLF" {
	named "$JIT" 0x1000 '[app]'
	: >perf-42.map
	named "$JIT" 0x1000 '[app]'
	printf 'junk\r\n1000 20 first\r\n2000 2' >perf-42.map
	named "$JIT" 0x1000 first
	named "$JIT" 0x2000 '[app]'
}

@test "a JIT map in --debug-dir comes before the one at the recorded path" {
	mkdir kept
	echo '1000 20 right' >kept/perf-42.map
	echo '1000 20 another process' >perf-42.map
	named "addr=jit path=$PWD/perf-42.map" 0x1000 right --debug-dir kept
}

@test "no other file is read as a JIT map" {
	echo '1000 20 secret' >notes
	named 'addr=jit path=notes' 0x1000 '[app]'
}
