#!/usr/bin/env bats
# Fetching from a pprof server, which is a stand-in on the loopback interface.

load ../support/helpers
load ../support/pep-profile

serve() {
	need curl python3
	export no_proxy=127.0.0.1
	python3 "$STAND_INS/pprof_server.py" "$@" >port 3>&- &
	server=$!
	started+=("$server")
	eventually test -s port
	url=http://127.0.0.1:$(cat port)
}

@test "fetches a CPU profile and names its addresses through the server" {
	serve
	run -0 pep-profile -i "$url/pprof/profile" -d 2 --folded out
	has "$output" 'from pprof, wrote profile.svg'
	same "$(cat out)" $'main;serve 30\nmain;serve;parse 90'
	has "$(cat requests)" 'GET /pprof/profile?seconds=2'
	has "$(cat requests)" 'POST /pprof/symbol'
}

@test "asks for 30 seconds of CPU profile unless told otherwise" {
	serve
	pep-profile -q -i "$url"
	has "$(cat requests)" 'GET /pprof/profile?seconds=30'
	pep-profile -q -i "$url/pprof/profile?seconds=7"
	grep -qx 'GET /pprof/profile?seconds=7' requests
	run -2 pep-profile -i "$url/pprof/profile?seconds=7" -d 1
}

@test "fetches heap and contention profiles" {
	serve
	run -0 pep-profile -i "$url/pprof/heap" --folded out
	has "$output" 'KiB from pprof, wrote heap.svg'
	same "$(grep -v '^# ' out)" 'main;parse 4096'
	has "$(cat out)" '# meta profile unit=bytes '
	pep-profile -q -i "$url/pprof/contention" --folded out
	same "$(grep -v '^# ' out)" 'main;serve 5000'
}

@test "fetches from Go's /debug/pprof/, whose profiles have their names" {
	folded-export --format pprof >cpu.pb.gz <<<'main.main;main.spin 200'
	serve cpu.pb.gz
	pep-profile -q -i "$url/debug/pprof/" -d 1 --folded out --raw kept
	has "$(cat requests)" 'GET /debug/pprof/profile?seconds=1'
	same "$(cat out)" 'main.main;main.spin 200'
	cmp kept cpu.pb.gz
}

@test "--portable and --raw draw the same graph once the server has gone" {
	serve
	local kind
	for kind in profile heap contention; do
		pep-profile -q -i "$url/pprof/$kind" --portable "$kind.portable" --raw "$kind.raw"
	done
	kill "$server"
	for kind in {profile,heap,contention}.{portable,raw}; do
		pep-profile -q -i "$kind" -o again.svg
		same "$(collapse-svg --no-meta again.svg)" "$(collapse-svg --no-meta "${kind%.*}.svg")"
	done
}

@test "--diff takes a URL too" {
	serve
	pep-profile -q -i "$url/pprof/heap" --diff "$url/pprof/heap"
	has "$(collapse-svg heap.svg)" 'main;parse 4096 4096'
}

@test "pprof itself opens the --raw file" {
	need google-pprof
	serve
	pep-profile -q -i "$url/pprof/profile" --raw kept
	has "$(google-pprof --text kept)" parse
}

@test "an HTTP error, an empty reply or a web page gives status 1 and the URL" {
	serve
	local place
	for place in missing empty page; do
		run -1 pep-profile -q -i "$url/$place/pprof/profile"
		has "$output" "$url/$place/pprof/profile"
		lacks "$output" "$TMPDIR"
	done
	run -1 pep-profile -q -i "$url/mute/pprof/profile"
	has "$output" "$url/mute/pprof/symbol"
	[ ! -e profile.svg ]
}

@test "a time-out gives status 1 and the URL" {
	serve
	# The last --max-time counts, which spares this test a minute.
	fake curl "echo \"\$*\" >curl.args; exec $(type -P curl) \"\$@\" --max-time 0.3"
	run -1 alone -q -i "$url/slow/pprof/profile" -d 100
	has "$output" 'timed out'
	has "$output" "cannot fetch $url/slow/pprof/profile"
	has "$(cat curl.args)" '--max-time 161'
}

@test "a password is sent, but never shown" {
	serve
	run -0 pep-profile -v -i "${url/:\/\//://me:swordfish@}/pprof/profile" -d 1 --portable kept
	lacks "$output" swordfish
	run -1 grep -c swordfish kept profile.svg
	run -1 pep-profile -i "${url/:\/\//://me:swordfish@}/missing/pprof/heap"
	lacks "$output" swordfish
}

@test "the user's .curlrc does not get into the profile" {
	serve
	echo 'include' >.curlrc
	CURL_HOME=$PWD pep-profile -q -i "$url/pprof/heap" --folded out
	has "$(cat out)" 'main;parse 4096'
}

@test "says so when curl is missing" {
	serve
	run -1 alone -i "$url/pprof/heap"
	has "$output" 'needs curl'
}
