#!/usr/bin/env bats
# From a git clone, with gcc. These test the last commit.

load helpers

setup_file() {
	need_history
	need gcc
	export CLONE=$BATS_FILE_TMPDIR/clone
	git clone -q "file://$ROOT" "$CLONE"
	make -C "$CLONE" -j"$JOBS" CC=gcc CFLAGS=-O0
}

@test "building leaves the checkout clean" {
	empty "$(git -C "$CLONE" status --porcelain)"
}

@test "a second make does nothing, and new flags build again" {
	lacks "$(make -C "$CLONE" CC=gcc CFLAGS=-O0)" "CC "
	cp -Rp "$CLONE" copy
	has "$(make -C copy CC=gcc CFLAGS='-O0 -g' build/obj/lib/base/mem.o)" "CC build/obj/lib/base/mem.o"
}

@test "install puts programs, pages, completion and notices under DESTDIR and PREFIX" {
	local tool
	make -C "$CLONE" install DESTDIR="$PWD/a stage" PREFIX=/opt/pep
	same "$(ls "a stage")" opt
	cd "a stage/opt/pep"
	same "$(ls bin)" "$(ls "$CLONE/build/bin")"
	for tool in bin/*; do
		[ -s "share/man/man1/${tool#bin/}.1" ]
		grep -qw "${tool#bin/}" "share/bash-completion/completions/${tool#bin/}"
		head -n 1 share/zsh/site-functions/_pep-profile | grep -qw "${tool#bin/}"
	done
	[ -s share/man/man5/folded.5 ]
	[ -s share/man/man7/collapse.7 ]
	grep -q libiberty share/doc/pep-profile/NOTICE
	grep -q MIT share/doc/pep-profile/LICENSE
}

@test "uninstall removes all that install put there, and nothing else" {
	mkdir -p prefix/bin
	touch prefix/bin/other
	make -C "$CLONE" install PREFIX="$PWD/prefix"
	make -C "$CLONE" uninstall PREFIX="$PWD/prefix"
	same "$(files_under prefix)" ./bin/other
	[ ! -e prefix/share/doc/pep-profile ]
}

@test "make demo records the bundled program" {
	need_bare_perf
	run -0 make -C "$CLONE" CC=gcc CFLAGS=-O0 demo
	lacks "$output" "bundled recording"
	grep -F '<title>count_collisions (' "$CLONE/demo.svg"
}

@test "make demo draws the bundled recording where it may not record, and says so" {
	mkdir refusing
	printf '#!/bin/sh\necho "Access to performance monitoring is limited." >&2\nexit 255\n' |
		tee refusing/perf >refusing/samply
	chmod +x refusing/*
	rm -f "$CLONE/demo.svg"
	PATH=$PWD/refusing:$PATH run -0 make -C "$CLONE" CC=gcc CFLAGS=-O0 demo
	has "$output" "shows a bundled recording"
	grep -F '<title>count_collisions (' "$CLONE/demo.svg"
	grep -qF 'a bundled recording' "$CLONE/demo.svg"
}

@test "without libiberty, C++ names are still demangled" {
	need g++
	cp -Rp "$CLONE" copy
	make -C copy -j"$JOBS" CC=gcc CFLAGS=-O0 LIBIBERTY=no build/bin/collapse-perf
	printf 'app 7 1.0: cycles:\n\t1 _ZN3app4workEi+0x4 (/app)\n\n' >perf.txt
	same "$(copy/build/bin/collapse-perf perf.txt)" "app;app::work 1"
	run -1 grep -q cplus_demangle copy/build/bin/collapse-perf
}

@test "the suite installed from a clone works with the clone gone" {
	make -C "$CLONE" install PREFIX="$PWD/it's mine"
	rm -rf "$CLONE"
	does_the_main_job "$PWD/it's mine/bin"
	run -1 grep -F "$CLONE" "it's mine/bin/pep-profile"

	cp "it's mine/bin/pep-profile" copy
	PATH=${PATH#"$BIN":} ./copy --input perf.txt -o copied.svg
	cmp driven.svg copied.svg
}
