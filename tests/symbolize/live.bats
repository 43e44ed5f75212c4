#!/usr/bin/env bats
# The files of a process that still runs, through /proc/PID.

load ../support/symbolize

setup() {
	enter_home
	[ -e /proc/self/maps ] || skip 'this system has no /proc'
	echo '#include <stdio.h>
#include <unistd.h>
__attribute__((constructor)) static void stay(void)
{
	char id[32] = "";
	if (readlink("/proc/self", id, 31) > 0 && puts(id) >= 0 && !fflush(stdout))
		sleep(30);
}' >stay.c
}

teardown() {
	[ -z "${pid:-}" ] || kill -9 "$pid"
}

# start COMMAND...: sets $pid to the id that its program has outside any container.
start() {
	"$@" >pid 3>&- &
	for _ in $(seq 200); do
		[ -s pid ] || sleep 0.05
	done
	pid=$(cat pid)
}

need_containers() {
	unshare --map-root-user --mount --pid --fork mount -t tmpfs none /tmp ||
		skip 'this user may not make namespaces'
}

@test "a program that a deploy has replaced is named while it runs" {
	build app stay.c
	fields="addr=offset build-id=$(build_id app) path=$PWD/app"
	offset=$(probe_offset app)
	start ./app
	rm app
	build app -DREBUILT
	warns 'app;[app] 7' changed <(located "$fields" "$offset")
	warns 'app;[app] 7' changed <(located "$fields pid=$$" "$offset")
	gives "$WITH_LINES" -l <(located "$fields pid=$pid" "$offset")
	gives "$WITH_LINES" -l --symbolizer llvm-symbolizer <(located "$fields pid=$pid" "$offset")
}

@test "so is one with no build id, by its inode" {
	build app stay.c -Wl,--build-id=none
	located "addr=offset inode=$(stat -c %i app) path=$PWD/app" "$(probe_offset app)" >in
	start ./app
	rm app
	build app -DREBUILT -Wl,--build-id=none
	gives "$INLINED" <(sed "s/ inode=/ pid=$pid&/" in)
}

@test "a container's program and its debug file are found inside it" {
	need_containers
	build app stay.c
	fields="addr=offset build-id=$(build_id app) path=$PWD/inside/app"
	offset=$(probe_offset app)
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	mkdir inside
	start unshare --map-root-user --mount sh -c \
		'mount -t tmpfs none inside && mv app app.debug inside && exec inside/app'
	gives "$WITH_LINES" -l <(located "$fields pid=$pid" "$offset")
}

@test "a container's JIT map is found under its own id, in its own /tmp" {
	need_containers
	build app stay.c
	start unshare --map-root-user --mount --pid --fork sh -c \
		'mount -t tmpfs none /tmp && echo 1000 20 compiled >/tmp/perf-1.map && exec ./app'
	gives 'app;compiled 7' <(located "addr=jit path=/tmp/perf-$pid.map" 0x1004)
}
