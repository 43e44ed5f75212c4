# Runs pep-build, and then samply, perf or sample, to make $recording.

find_program() {
	case $program in
	*.pep) [ -f "$program" ] || fail "$program: no such file" ;;
	*/*) ;;
	*) if is_program "./$program"; then program=./$program; else
		program=$(on_path "$program" || printf '%s\n' "$program")
	fi ;;
	esac
	case $program in *.pep) return ;; */*) is_program "$program" && return ;; esac
	[ -e "$program" ] || fail "$program: no such program"
	fail "$program is not executable; to draw a recording, use --input"
}

# shellcheck disable=SC2086 # $imports holds one word on each line.
build_program() {
	for builder in "$(dirname "$0")/pep-build" "$here/pep-build" "$(on_path pep-build)"; do
		is_program "$builder" && break
	done
	[ -n "$builder" ] || fail "cannot find pep-build, beside pep-profile or on PATH"
	mkdir "$scratch/build" || exit 1
	executable=$scratch/build/$name
	[ "$system" != windows ] || executable=$executable.exe
	IFS=$nl
	set -- "$builder" "$program" -O -g --frame-pointers -o "$executable" $imports
	unset IFS
	trace "$@"
	become "$@" >&2 &
	job=$!
	wait "$job" || fail "pep-build could not build $program"
	job=
	is_program "$executable" || fail "pep-build made no executable from $program"
}

# Tries a profiler on a program that does nothing, so that the user's own is
# never run twice. What it said is left in $scratch/probe.log.
# shellcheck disable=SC2086 # $perf_options holds several words.
can_record() {
	case $1 in
	samply) set -- "$2" record --save-only -o "$scratch/probe.json" ;;
	perf) set -- "$2" record -N -F "$frequency" -o "$scratch/probe.data" $perf_options ${3-} ;;
	esac
	"$@" -- /bin/sh -c : </dev/null >"$scratch/probe.log" 2>&1
}

paranoid_hint() {
	level=$(cat /proc/sys/kernel/perf_event_paranoid 2>/dev/null) && [ "$level" -gt 1 ] &&
		echo " (kernel.perf_event_paranoid is $level; to lower it: sudo sysctl kernel.perf_event_paranoid=1)"
}

choose_profiler() {
	if [ -n "$profiler" ]; then
		case $profiler in
		*/*) is_program "$profiler" && profiler_path=$profiler ;;
		*) profiler_path=$(on_path "$profiler") ;;
		esac || fail "cannot find the profiler $profiler"
	elif profiler_path=$(on_path samply); then
		kind=samply
		if [ "$system" = linux ] && perf=$(on_path perf) && ! can_record samply "$profiler_path"; then
			say "samply cannot record here, so using perf$(paranoid_hint)"
			kind=perf profiler_path=$perf
		fi
	elif [ "$system" = linux ] && profiler_path=$(on_path perf); then
		kind=perf
	elif [ "$system" = macos ] && profiler_path=$(on_path sample); then
		kind=sample
	elif [ "$system" = linux ]; then
		fail "no profiler found; install samply (cargo install --locked samply) or perf (apt install linux-perf)"
	else
		fail "no profiler found; install samply (cargo install --locked samply)"
	fi
	if [ "$system" = windows ] && ! net session >/dev/null 2>&1 && ! fltmc >/dev/null 2>&1; then
		fail "on Windows $kind needs an Administrator terminal; --input needs none"
	fi
}

announce_wait() { say "$duration s recorded; waiting for $name to end, since samply saves only then (Ctrl-C ends it)"; }

# timeout ends only the program itself, which orphans its children. Its clock
# starts later than ours, so watch them until it strikes.
note_stragglers() {
	# shellcheck disable=SC2086
	stragglers=$(family "$recorder" $stragglers)
	set_alarm 0.1
}

record_samply() {
	recording=$scratch/profile.json
	case $raw in *.gz) recording=$recording.gz ;; esac
	# symbolize reads ELF files itself, and more exactly than samply does.
	symbols_flag=
	if [ "$system" != linux ] || [ -n "$raw" ]; then
		symbols_flag=$("$profiler_path" record --help 2>&1 </dev/null |
			sed -n 's/^ *\(--[a-z-]*presymbolicate\).*/\1/p' | head -n 1)
	fi
	if [ -n "$pid" ]; then
		set -- -p "$pid"
	else
		# samply takes a first word with "=" for a variable.
		case $executable in *=*)
			ln -s "$(real_path "$executable")" "$scratch/program" || exit 1
			executable=$scratch/program ;;
		esac
		set -- -- "$executable" "$@"
	fi
	launch "$profiler_path" record --save-only ${symbols_flag:+"$symbols_flag"} \
		-r "$frequency" -o "$recording" "$@"
	recorder=$job limit=$duration
	# samply ignores its own --duration, so the time is kept here.
	if [ -n "$pid" ]; then
		# It prints a line once it has attached; before that SIGINT kills it.
		ticks=0
		while [ ! -s "$log" ] && [ $((ticks += 1)) -le 40 ]; do sleep 0.05; done
		supervise "$recorder" stop_recorder
	else
		# A samply that is killed orphans the program, so learn its id.
		while sleep 0.05 && stragglers=$(family "$recorder") && [ "$stragglers" = "$recorder" ]; do :; done
		supervise "$recorder" announce_wait
		[ ! -s "$recording" ] || stragglers=
	fi
}

choose_perf_options() {
	if [ "$call_graph" = fp ]; then perf_options=-g; else perf_options='--call-graph dwarf'; fi
	case $("$profiler_path" record -h 2>&1 </dev/null) in
	*bpf-event*) perf_options="--no-bpf-event $perf_options" ;;
	esac
	# For a user who may not see the kernel's frames, some kernels leave them
	# out, and others give no stacks unless perf asks for the user's alone.
	if [ ! -w /proc/sys/kernel/perf_event_paranoid ] && ! can_record perf "$profiler_path" &&
		can_record perf "$profiler_path" --user-callchains; then
		perf_options="$perf_options --user-callchains"
	fi
}

record_perf() {
	recording=$scratch/perf.data
	if [ -n "$pid" ]; then
		set -- -p "$pid" -- sleep "$duration"
	elif [ -n "$duration" ]; then
		on_path timeout >/dev/null || fail "--duration needs timeout, from coreutils"
		set -- -- timeout --foreground -k 2 "$duration" "$executable" "$@"
		[ "${executable##*/}" = timeout ] || wrapped=1
	else
		set -- -- "$executable" "$@"
	fi
	# Only a kept recording needs its binaries copied to ~/.debug.
	[ -n "$raw" ] || set -- -N "$@"
	[ -n "$log" ] || set -- -q "$@"
	choose_perf_options
	# shellcheck disable=SC2086
	launch "$profiler_path" record -F "$frequency" -o "$recording" $perf_options "$@"
	recorder=$job
	supervise "$recorder" note_stragglers
	# shellcheck disable=SC2086
	end $stragglers
	stragglers=
	# collapse-perf hands a dwarf recording to the perf on PATH.
	if [ -n "$profiler" ] && mkdir "$scratch/path"; then
		ln -s "$(real_path "$profiler_path")" "$scratch/path/perf" && PATH=$scratch/path:$PATH
	fi
}

# sample cannot launch a program, and takes whole seconds and milliseconds.
record_sample() {
	recording=$scratch/sample.txt
	seconds=$(round_up "${duration:-604800}")
	interval=$(((1000 + frequency / 2) / frequency))
	if [ -z "$pid" ]; then
		launch "$executable" "$@"
		target=$job
	fi
	log=$scratch/profiler.log
	launch "$profiler_path" "${pid:-$target}" "$seconds" "$((interval ? interval : 1))" \
		-mayDie -file "$recording"
	recorder=$job
	if [ -z "$duration" ]; then
		supervise "$target"
		settle "$recorder" || stop_recorder
	fi
	supervise "$recorder"
	# shellcheck disable=SC2086
	end $target
	target=
}

round_up() { awk -v n="$1" 'BEGIN { printf "%d\n", int(n) + (n > int(n)) }'; }

record() {
	choose_profiler
	executable=$program
	case $program in *.pep) build_program ;; esac
	if [ -n "$pid" ]; then
		log=$scratch/profiler.log
		say "recording $name ($pid) for $duration s; Ctrl-C stops sooner"
	fi
	trap 'interrupted=1' INT
	"record_$kind" "$@"
	trap 'die_of INT' INT
	job=
	[ -s "$recording" ] || explain_failure
	collapse_fresh ${limit:+--to "$limit"} || explain_failure
}

# A profiler's exit status says little: this runs when there are no samples.
explain_failure() {
	if [ "$system" = linux ] && [ "$kind" != sample ] && ! can_record "$kind" "$profiler_path"; then
		cat "$scratch/probe.log" >&2
		fail "$kind cannot record here$(paranoid_hint)"
	elif [ ! -s "$recording" ] && [ "$kind" = samply ] && [ "$interrupted$interrupts" != 0 ]; then
		fail "samply quit on Ctrl-C before it had saved, as it does at a second one or on a busy machine; record again"
	elif [ ! -s "$recording" ]; then
		[ -z "$log" ] || cat "$log" >&2
		fail "$kind recorded nothing${pid:+; is process $pid yours, and still running?}"
	elif ! grep -q -e 'no samples' -e 'leaves nothing' "$scratch/notes"; then
		fail "cannot read what $kind recorded"
	elif [ -n "$pid" ]; then
		fail "no samples: $name probably used no CPU in that time"
	fi
	case $kind:$ended in
	perf:0 | perf:124 | sampl*) ;;
	*) fail "no samples: $name probably could not start, or failed at once (status $ended)" ;;
	esac
	fail "no samples: $name probably ended too soon, or only waited; give it more work, or raise -F"
}
