#!/usr/bin/env bats
# Debug files from a debuginfod server on loopback, and the advice without one.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/symbolize

setup() {
	enter_home
	export no_proxy=127.0.0.1
}

teardown() {
	[ -z "${server:-}" ] || kill "$server"
}

# Leaves app stripped, and it and its debug file in the folder "store".
make_store() {
	probed app >in
	stripped=$(unnamed app)
	mkdir -p store
	objcopy --only-keep-debug app store/app.debug
	objcopy --strip-all app
	cp app store/
}

start_debuginfod() {
	need debuginfod curl python3
	local port
	port=$(python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])')
	debuginfod -p "$port" -d :memory: -F store >log 2>&1 3>&- &
	server=$!
	for _ in $(seq 300); do
		if curl -s "http://127.0.0.1:$port/metrics" >metrics &&
			grep -q '^thread_work_total{role="traverse"} 1' metrics &&
			grep -q '^thread_work_pending{role="scan"} 0' metrics &&
			grep -q '^thread_busy{role="scan"} 0' metrics; then
			break
		fi
		sleep 0.1
	done
	export DEBUGINFOD_URLS=http://127.0.0.1:$port
}

# A server that accepts a request and never answers it.
start_mute_server() {
	need python3 debuginfod
	python3 -c 'import socket, time
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
time.sleep(60)' >port 3>&- &
	server=$!
	until [ -s port ]; do sleep 0.05; done
	DEBUGINFOD_URLS=http://127.0.0.1:$(cat port)
	export DEBUGINFOD_URLS
}

@test "a debug file is fetched, and so is a binary that is gone" {
	build app
	make_store
	build other -DREBUILT
	unknown=$(unnamed other intruder)
	located 'addr=vaddr path=other' "$(vaddr_of other intruder)" >not-served
	objcopy --strip-all other
	gives "$stripped" in
	start_debuginfod
	gives "$WITH_LINES" -l in
	gives "$unknown" not-served
	rm app
	gives "$WITH_LINES" -l in
}

@test "the file that dwz moved names to is fetched too" {
	need_libdw
	need gcc dwz
	gcc -O1 -g -Wl,--build-id "$KNOWN" -o app
	cp app second
	mkdir store
	dwz -m store/common.debug -M /nowhere/common.debug app second
	make_store
	start_debuginfod
	gives "$WITH_LINES" -l in
}

@test "a server that does not answer costs the time limit and a warning, with progress" {
	need script
	build app
	make_store
	start_mute_server
	# On a timeout libdebuginfod 0.188 prints to descriptor -1, and glibc's dprintf then leaks.
	echo leak:_IO_file_doallocate >known-leaks
	export LSAN_OPTIONS=suppressions=$PWD/known-leaks:print_suppressions=0
	run -0 script -qec 'symbolize --timeout 1.5 in >out' /dev/null
	has "$output" 'fetching the debug info of app'
	has "$output" 'app: not fetched in time'
	same "$(cat out)" "$stripped"
	# The library must not take that for a file that the server lacks.
	warns "$stripped" 'not fetched in time' --timeout 0.1 in
}

@test "a server that is down costs a warning" {
	build app
	make_store
	start_mute_server
	kill "$server"
	wait "$server" || server=
	warns "$stripped" 'no server in DEBUGINFOD_URLS could be asked' in
}

@test "the library is not loaded while no file is lacking" {
	build app
	DEBUGINFOD_URLS=file://$PWD LD_DEBUG=files run -0 symbolize <(probed app)
	has "$output" "$INLINED"
	lacks "$output" libdebuginfod
}

@test "the package that names the hottest stripped file is given" {
	need dpkg-query readelf
	program=$(readlink -f "$(command -v sed)")
	entry=$(readelf -h "$program" | awk '/Entry point/ { print $4 }')
	located "addr=vaddr path=$program" "$entry" >in
	for _ in first cached; do
		run -0 --separate-stderr symbolize in
		[[ $output == *+0x* ]] || skip "sed has symbols here"
		has "$stderr" "$program: 100% of the weight"
		has "$stderr" 'the package sed-dbgsym names them'
	done
	echo 'app;main 200' >>in
	silent symbolize in
}
