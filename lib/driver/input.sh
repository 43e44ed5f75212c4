# Takes $recording from a file, a stream or a URL, and keeps it for --raw.

# fetch URL: into $recording. Sets $server to the URL in full.
fetch() {
	on_path curl >/dev/null || fail "fetching $1 needs curl"
	seconds=$(round_up "${duration:-30}")
	case ${1#*://} in
	*/pprof | */pprof/) server=${1%/}/profile ;;
	*/?*) server=$1 ;;
	*) server=${1%/}/pprof/profile ;;
	esac
	case $server in
	*[?\&]seconds=*)
		[ -z "$duration" ] || usage "give either --duration or seconds= in the URL"
		seconds=${server##*seconds=} && seconds=$(round_up "${seconds%%&*}") ;;
	*profile\?* | */wall\?*) server="$server&seconds=$seconds" ;;
	*profile | */wall) server="$server?seconds=$seconds" ;;
	*) seconds=0 ;;
	esac
	say "fetching $server"
	set -- curl --fail --silent --show-error --globoff --location --proto '=http,https' \
		--connect-timeout 10 --max-time $((seconds + seconds / 100 + 60)) --url "$server"
	trace "$@"
	run /dev/null "$recording" "$@" || fail "cannot fetch $server"
	[ -s "$recording" ] || fail "$server sent an empty reply"
}

# load SOURCE [SECONDS]: starts a pipeline with the stacks of a file or a URL.
load() {
	recording=$scratch/input server=''
	case $1 in
	http://* | https://*)
		fetch "$1"
		collapse_fresh || fail "$server sent no samples that can be drawn"
		return
		;;
	esac
	if is_stream "$1"; then
		cat "$1" >"$recording" || fail "cannot read $1"
		collapse_copy "$1" ${2:+--to "$2"}
	else
		recording=$1
		collapse ${2:+--to "$2"}
	fi && return
	[ $? -ne 2 ] || [ -z "${2-}" ] || usage "--duration: $1 has no times"
	exit 1
}

load_before() {
	load "$before"
	symbolize before --mark-inlined ${lines:+--lines} ${server:+--server "$server"} || exit 1
	end_pipeline "$last"
	server=''
}

keep_recording() {
	[ -n "$raw" ] || return 0
	if [ -s "$scratch/answers" ]; then
		# What pprof --raw writes: the server's names, then its bytes.
		{
			echo '--- symbol' && cat "$scratch/answers" && echo --- &&
				{ [ "$seconds" = 0 ] || echo '--- profile'; } && cat "$recording"
		} >"$scratch/raw" || fail "cannot write $raw"
		recording=$scratch/raw
	fi
	# As perf leaves it: it holds kernel addresses, and may hold stack memory.
	mask=$(umask)
	[ "$format" != perf-data ] || umask 077
	deliver "$recording" "$raw"
	umask "$mask"
	if [ "$format" = samply ] && [ -f "$(symbols_of "$recording")" ] && ! is_stream "$raw"; then
		deliver "$(symbols_of "$recording")" "$(symbols_of "$raw")"
	fi
}
