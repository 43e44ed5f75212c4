# Takes $recording from a file, a stream or a URL, and collapses it.
# shellcheck disable=SC2086 # Lists are meant to split.

# load SOURCE [SECONDS]: starts a pipeline with its stacks.
load() {
	recording=$scratch/input origin=$1 server='' seconds=${2-}
	case $1 in
	http://* | https://*)
		start_recorder "$tools/pep-record" --as pep-profile ${quiet:+-q} ${verbose:+-v} --url "$1" \
			${duration:+"--duration=$duration"} -o "$recording" --report "$scratch/report"
		await_recorder || exit
		server=$1 origin=$(reported url) seconds=''
		;;
	-) origin='standard input' && cat >"$recording" ;;
	/dev/std* | /dev/fd/*) cat "$1" >"$recording" ;;
	*) if [ -p "$1" ] || [ -c "$1" ]; then cat "$1" >"$recording"; else recording=$1; fi ;;
	esac || fail "cannot read $origin"
	format=$("$tools/collapse-guess" --print "$recording" 2>"$scratch/notes") &&
		collapse ${seconds:+"--to=$seconds"} "$recording"
	set -- $?
	[ "$1" = 0 ] || [ -z "$seconds" ] || ! grep -q times "$scratch/notes" || usage "--duration: $origin has no times"
	show_notes "$recording" "$origin"
	[ "$1" = 0 ] || exit $(($1 == 2 ? 2 : 1))
	case $wall:$format in 1:perf* | 1:sampl* | :*) ;; *)
		grep -q -e '\[waiting\]' -e '^# meta .*event=wall' "$last" || fail "$origin holds no waits, which --wall needs" ;;
	esac
	[ -z "$server" ] || add_records
}

load_before() {
	set -- "$format"
	load "$before"
	[ -z "$selection" ] || filter selected folded-filter $selection || exit
	name_frames before '' --mark-inlined ${lines:+--lines} ${server:+"--server=$server"}
	end_pipeline "$last"
	server='' format=$1
}
