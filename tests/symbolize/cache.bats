#!/usr/bin/env bats
# The cache of earlier lookups.

load ../support/symbolize

setup() {
	enter_home
	CACHE=$XDG_CACHE_HOME/pep-profile
	build app
	probed app >in
	shell_script spy "cat >asked" 'exec llvm-symbolizer "$@" <asked'
}

# asks ADDRESSES ARGUMENT...: symbolize asks the symbolizer about that many, after
# the one that shows where dropped code lies.
asks() {
	: >asked
	symbolize --symbolizer ./spy "${@:2}" >out
	same "$(tail -n +2 asked | wc -l)" "$1"
}

@test "a second run asks only about new addresses, and gives the same stacks" {
	all_of app outer >all
	asks 1 in
	asks 0 --lines in
	same "$(cat out)" "$WITH_LINES"
	asks $(($(wc -l <all) - 2)) --lines all
	symbolize --lines --no-cache all | cmp - out
	asks 0 --lines all
	symbolize --lines --no-cache all | cmp - out
}

@test "another debug file or symbolizer is asked anew" {
	asks 1 in
	echo >>spy
	asks 1 in
	objcopy --compress-debug-sections app
	asks 1 in
}

@test "a file with no build id, and a lookup that failed, are not cached" {
	build bare -Wl,--build-id=none
	symbolize <(located 'addr=offset path=bare' "$(probe_offset bare)")
	shell_script broken 'exit 1'
	symbolize --symbolizer ./broken in
	[ ! -e "$CACHE" ]
}

@test "it can be turned off, and is under the home folder by default" {
	gives "$INLINED" --no-cache in
	PEP_PROFILE_NO_CACHE=1 gives "$INLINED" in
	[ ! -e "$CACHE" ]
	mkdir "$HOME"
	XDG_CACHE_HOME='' gives "$INLINED" in
	has "$(ls -ld "$HOME/.cache/pep-profile")" drwx------
}

@test "a damaged entry, or a folder that cannot be written, changes nothing" {
	objcopy --compress-debug-sections app
	gives "$WITH_LINES" -l in
	for damage in 'sed -i s/middle/muddle/' 'truncate -s 20' 'truncate -s 0'; do
		$damage "$CACHE"/*
		gives "$WITH_LINES" -l in
	done
	XDG_CACHE_HOME=$PWD/app/cache gives "$WITH_LINES" -l in
}

# large PREFIX: a program whose symbols are enough to be cached; every other one is
# a label inside a function. `many` has a stack for some, and for a stub of the PLT.
large() {
	awk -v p="$1" 'BEGIN {
		for (i = 0; i < 6000; i++) {
			printf "%s%d:\n.zero 8\n", p, i
			if (i % 2) printf ".type %s%d, @function\n.size %s%d, 16\n", p, i, p, i
		}
		print ".zero 16\n.section .note.GNU-stack"
	}' >large.s
	echo 'int puts(const char *); int main(void) { return puts(""); }' >large.c
	clang -Wl,--build-id=0x1234 large.c large.s -o large
	echo "# module 0000000a addr=relative build-id=1234 path=$PWD/large 0" >many
	objdump -d large | sed -n 's/^0*\([0-9a-f]*\) <\(puts@plt\|[a-z]*5*[0-9]\)>:$/[large]@0000000a+0x\1 1/p' >>many
}

@test "a large symbol table is cached, and gives the same names" {
	need objdump
	large old
	symbolize --no-cache many >want
	has "$(cat want)" 'old5551 2'
	has "$(cat want)" 'puts@plt 1'
	symbolize many | cmp - want
	entry=$(grep -l 'symbols [0-9]' "$CACHE"/*)
	before=$(ls -i "$entry")
	symbolize many | cmp - want
	same "$(ls -i "$entry")" "$before"
	printf damage | dd of="$entry" bs=1 seek=5000 conv=notrunc 2>/dev/null
	symbolize many | cmp - want
	objcopy large before
	objcopy --redefine-sym old1=o1 --redefine-sym old3=older3 large after
	for version in before after; do
		cat "$version" >large
		touch -r large.c large
		symbolize many | cmp - <(symbolize --no-cache many)
	done
	large newer
	symbolize many >out
	has "$(cat out)" 'newer5551 2'
}

@test "so are the exported symbols of a stripped library" {
	need objdump strip
	large old
	sed 's/^old[0-9]*:$/.globl &\n&/' large.s | sed '/^.globl/s/://' >exported.s
	clang -shared -Wl,--build-id=0x1234 exported.s -o whole
	strip whole -o large
	objdump -d whole | sed -n 's/^0*\([0-9a-f]*\) <old5551>:$/[large]@0000000a+0x\1 1/p' | cat <(head -n 1 many) - >one
	for _ in 1 2; do gives 'old5551 1' one; done
	grep -q 'symbols [0-9]' "$CACHE"/*
}

@test "runs at once all give the right stacks" {
	objcopy --compress-debug-sections app
	all_of app outer main >all
	for i in $(seq 8); do
		head -n $((i * 5)) all | symbolize -l >"out$i" &
		jobs+=($!)
	done
	wait "${jobs[@]}"
	for i in $(seq 8); do
		head -n $((i * 5)) all | symbolize -l --no-cache | cmp - "out$i"
	done
}

@test "past its limit the least recently used entries go, and no other file" {
	mkdir -p "$CACHE"
	for day in 1 2 3; do
		truncate -s 200M "$CACHE/000000000000000$day"
		touch -d "2020-01-0$day" "$CACHE/000000000000000$day"
	done
	touch -d 2019-01-01 "$CACHE/notes"
	gives "$INLINED" in
	[ ! -e "$CACHE/0000000000000001" ]
	ls "$CACHE"/{0000000000000002,0000000000000003,notes}
}

@test "the kernel's names are the same from the cache" {
	[ -r /proc/kallsyms ] || skip 'this system has no /proc/kallsyms'
	text=$(awk '$3 == "_stext" { print $1 }' /proc/kallsyms)
	((16#$text)) || skip "the kernel's addresses are hidden"
	{
		echo "# module 0000000a addr=kernel path=[kernel.kallsyms] anchor=_stext anchor-address=0x$text release=$(uname -r) 0"
		awk 'NR % 50 == 0 { print $1 ";[k]@0000000a+0x" $1 " 1" }' /proc/kallsyms
	} >in
	symbolize --no-cache in >want
	symbolize in | cmp - want
	grep -q _stext "$CACHE"/*
	symbolize in | cmp - want
}
