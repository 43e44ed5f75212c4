#!/usr/bin/env bats
# `make setup`, and what plain `make` says of missing packages. The package
# managers, sudo and the compiler are stand-ins, on a PATH that has little else.

load ../support/helpers

# stand_in NAME SCRIPT
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"path/$1"
	chmod +x "path/$1"
}

# manager NAME: it notes its calls.
manager() {
	stand_in "$1" "echo \"$1 \$*\" >>'$PWD/calls'"
}

# as_uid UID
as_uid() {
	stand_in id "echo $1"
}

make_there() {
	PATH=$PWD/path make -s -C checkout BUILD="$PWD/build" CC=cc SYSTEM=Linux "$@"
}

setup() {
	local group program
	enter_scratch
	mkdir path
	for program in make sh awk sed tr grep env cmp mkdir mktemp rm dirname uname; do
		ln -s "$(command -v "$program")" path/
	done
	# A probe for a file asks the real system, so those lines are left out.
	mkdir -p checkout/.ci
	cp "$ROOT/Makefile" checkout/
	cp "$ROOT/.ci/packages" checkout/.ci/
	awk '$2 !~ /^\//' "$ROOT/.ci/packages.txt" >checkout/.ci/packages.txt
	while read -r group program _; do
		[[ $group != @(run|test) || $program == -* ]] || stand_in "${program%%[|:]*}" ''
	done <checkout/.ci/packages.txt
	stand_in cc 'case "$*" in *-ljansson* | *-liberty*) exit 1 ;; esac'
	stand_in apt-cache 'echo "  Candidate: 1.0"'
	stand_in sudo "printf 'sudo ' >>'$PWD/calls'; exec \"\$@\""
	as_uid 0
}

@test "plain make names the missing packages and installs nothing" {
	manager apt-get
	run -2 make_there
	has "$output" "Missing packages: libjansson-dev libiberty-dev. \`make setup\` installs them."
	[ ! -e calls ]
}

@test "setup installs only what is missing, with apt" {
	manager apt-get
	rm path/bats
	make_there setup
	same "$(cat calls)" "apt-get update -qq
apt-get install -y -qq --no-install-recommends --no-upgrade libjansson-dev libiberty-dev bats"
}

@test "setup calls no package manager when nothing is missing" {
	manager apt-get
	stand_in cc ''
	run -0 make_there setup
	same "$output" "setup: nothing is missing"
	[ ! -e calls ]
}

@test "setup takes Ubuntu's name for perf where Debian's is unknown" {
	manager apt-get
	stand_in perf 'exit 2'
	stand_in apt-cache 'case "$*" in *linux-perf) ;; *) echo "  Candidate: 1.0" ;; esac'
	make_there setup
	has "$(cat calls)" "libiberty-dev linux-tools-generic"
}

@test "setup goes through sudo for a user who is not root, with dnf" {
	manager dnf
	as_uid 1000
	make_there setup
	same "$(cat calls)" "sudo dnf install -y --setopt=strict=0 jansson-devel binutils-devel"
}

@test "setup works with pacman" {
	manager pacman
	make_there setup
	same "$(cat calls)" "pacman -S --needed --noconfirm jansson binutils"
}

@test "setup runs Homebrew without sudo, and asks it for no libiberty" {
	manager brew
	as_uid 501
	make_there setup
	same "$(cat calls)" "brew install jansson"
}

@test "setup says what to ask for when it cannot become root" {
	manager apt-get
	as_uid 1000
	rm path/sudo
	run -2 make_there setup
	has "$output" "libjansson-dev libiberty-dev"
	has "$output" "there is no sudo"
	[ ! -e calls ]
}

@test "setup fails, naming the packages, under an unknown package manager" {
	run -2 make_there setup
	has "$output" "libjansson-dev"
	has "$output" "none of apt, dnf, pacman and Homebrew"
}

@test "a failed setup stops the goals after it" {
	stand_in apt-get 'exit 100'
	mkdir build
	run -2 make_there setup clean
	[ -d build ]
}

@test "setup leaves out the tests' packages when no goal needs them" {
	manager apt-get
	rm path/bats
	mkdir build
	make_there setup clean
	lacks "$(cat calls)" bats
	[ ! -e build ]
}
