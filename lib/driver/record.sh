# Runs pep-build and pep-record, and collapses what was recorded.
# shellcheck disable=SC2046,SC2086 # Lists are meant to split.

# Becomes the command, in the user's own environment. For the background only.
become() {
	# What a program prints could pass for stacks, or break the SVG.
	[ -z "$piped" ] || exec >&2
	# Opened here, the FIFO tells its reader of the end, however that comes.
	[ -z "$stream" ] || exec 8>"$stream"
	command eval "$pep_profile_environment" 2>/dev/null
	exec "$@"
}

# Starts $recorder. It keeps our standard input, unless that is closed.
start_recorder() {
	{ become "$@" <&9 9<&- & } 9<&0 || { become "$@" & }
	recorder=$!
}
await_recorder() { job=$recorder recorder='' && await; }

start_recording() {
	start_recorder "$tools/pep-record" --as pep-profile --system "$system" --report "$scratch/report" \
		${quiet:+-q} ${verbose:+-v} ${lines:+-l} ${idle:+--idle} ${threads:+--threads} ${wall:+--wall} \
		${duration:+"--duration=$duration"} ${profiler:+"--profiler=$profiler"} \
		--call-graph "$call_graph" $recorder_options "$@"
}

# reported KEY: prints those values of pep-record's report.
reported() { sed -n "s/^$1 //p" "$scratch/report" 2>/dev/null; }

# Adds the facts and the warnings in it to the last stage's output.
add_records() { sed -n '/^# /p' "$scratch/report" >>"$last" || exit 1; }

# Refuses what cannot be recorded, before any output is touched.
choose_profiler() {
	[ -n "$raw" ] || to_recorder "--no-symbols$nl--split"
	start_recording --choose ${exit_status:+--exit-status} -- ${program:+"$program"} "$@"
	await_recorder || exit
	kind=$(reported profiler) profiler=$(reported path) name=$(reported name)
	format=$(reported format) collapser_options=$(reported option)
	case $program in *.pep) ;; *) program=$(reported program) ;; esac
}

build_program() {
	for builder in "$(dirname "$0")/pep-build" "$here/pep-build" "$(on_path pep-build)"; do
		is_program "$builder" && break
	done
	[ -n "$builder" ] || fail "cannot find pep-build, beside pep-profile or on PATH"
	executable=$scratch/build/$name
	[ "$system" != windows ] || executable=$executable.exe
	set -- "$builder" "$program" -O -g --frame-pointers -o "$executable" $imports
	[ -z "$verbose" ] || show "+ $(quoted "$@")"
	mkdir "$scratch/build" && become "$@" >&2 &
	job=$!
	{ await && is_program "$executable"; } || fail "pep-build could not build $program"
	# It has frame pointers, which are the cheapest to walk.
	[ "$kind:$call_graph" != perf:auto ] || call_graph=fp
	program=$executable
}

record() {
	case $program in *.pep) build_program ;; esac
	recording=$scratch/recording
	case $raw in *.gz | *.zst) recording=$recording.${raw##*.} ;; esac
	# What may be large is collapsed as it comes.
	case $kind:$call_graph:${raw:+kept} in
	perf:auto:* | perf:*: | heaptrack:*:)
		stream=$scratch/stream last=$scratch/stream && rm -f "$stream" && mkfifo "$stream" || exit 1
		set -- -o /dev/fd/8 -- ${program:+"$program"} "$@" ;;
	*) set -- -o "$recording" -- ${program:+"$program"} "$@" ;;
	esac
	# Ctrl-C stops the recording. After that it is ignored, as it would lose it.
	trap 'woken=1 interrupted=1 && kill -INT "${recorder:-$job}" 2>/dev/null' INT
	start_recording "$@"
	if [ -p "$last" ]; then
		collapse $collapser_options ${raw:+"--save-chains=$recording"}
		set -- $? 'standard input'
		if await_recorder; then trap '' INT; else finish 1; fi
	else
		if await_recorder; then trap '' INT; else finish 1; fi
		collapse $collapser_options $(reported recording)
		set -- $? "$recording"
	fi
	[ "$1" = 0 ] || ! grep -q -e 'no samples' -e 'is empty' "$scratch/notes" || { complain "$(reported empty)"; finish 1; }
	show_notes "$2" 'the recording'
	[ "$1" = 0 ] || { complain "cannot draw what $kind recorded"; finish 1; }
	# shellcheck disable=SC2094 # It reads all of the file before it writes.
	[ -z "$(reported samples)" ] || "$tools/folded-check" --expect "$(reported samples)" "$last" >>"$last" || exit 1
	add_records
}

# The JIT maps that runtimes wrote for our sake.
remove_maps() { rm -f -- $(reported map); }

# Prints the program's status, unless that is 0.
failure() { reported status | grep -vx 0; }

# finish STATUS: exits. With --exit-status, the program's failure comes first.
finish() { set -- ${exit_status:+$(failure)} "$1" && exit "$1"; }
