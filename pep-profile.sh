#!/bin/sh
# Runs a program under a profiler and chains the suite's filters to draw it.
# It parses no profile: all that is known of formats lives in those filters.
#
# It is one file so that it can be copied. The last part tells the whole story:
#
#   Messages            errors, and what --verbose shows
#   Paths               finding the filters; outputs that are safe to write
#   Processes           starting, timing and ending children; Ctrl-C
#   Recording           pep-build, and samply, perf or sample -> $recording
#   Earlier recordings  a file, a stream or a URL -> $recording
#   Drawing             collapse, symbolize, draw: files in $scratch
#   Options             their values and defaults
#   Main                the command line, then each step in order

# The variables below would replace exported ones of the same name.
environment=$(export -p)

set -uf

version=1.0.0
# make fills this in, so that a copy of this file still finds the filters.
tools_dir=

nl='
'

help() {
	cat <<'END'
usage: pep-profile [options] <program.pep | executable> [-- arguments...]
       pep-profile [options] --pid PID
       pep-profile [options] --input FILE
Run a program under a profiler, or read a recording, and write a flame graph.

  -o, --output FILE        the SVG (default: NAME.svg)
  -F, --frequency HZ       sampling rate (default: 999)
  -d, --duration SECONDS   length of the recording (default: until the
                           program ends; 10 for a PID; 30 for a URL)
  -p, --pid PID            attach to a running process
  -i, --input FILE         draw a recording in any format, or a pprof URL
      --profiler NAME      samply, perf, sample, or a path to one of them
      --call-graph fp|dwarf
                           how perf walks stacks (default: fp)
  -I, --import-path DIR    passed to pep-build; repeatable
      --symbolizer PATH    which llvm-symbolizer, or none
      --debug-dir DIR      also look here for binaries and debug files;
                           repeatable
  -l, --lines              one frame per running line
      --threads            start each stack with its thread's name
      --idle               keep samply's samples that used no CPU
      --title TEXT         the heading (default: Flame graph: NAME)
      --renderer builtin|inferno|flamegraph.pl
                           what draws the SVG (default: builtin)
      --diff FILE          compare with this earlier recording or graph
      --top                also print the hottest functions
      --folded FILE        also write the folded stacks
      --raw FILE           also keep the profiler's own recording
      --portable FILE      also write the stacks with their symbols, in one
                           file that can be drawn anywhere
      --open               open the SVG afterwards
  -v, --verbose            print the equivalent pipeline
  -q, --quiet              print errors only
  -h, --help               print this help
  -V, --version            print the version
END
}

# Messages

complain() { printf 'pep-profile: %s\n' "$*" >&2; }
say() { [ -n "$quiet" ] || complain "$@"; }

fail() {
	complain "$@"
	exit 1
}

usage() {
	complain "$*; try 'pep-profile --help'"
	exit 2
}

# Prints its arguments as a shell would need them typed.
quoted() {
	gap=
	for word; do
		case $word in
		'' | *[!A-Za-z0-9_./:=,+@-]*)
			word=\'$(printf '%s\n' "$word" | sed "s/'/'\\\\''/g")\' ;;
		esac
		printf '%s%s' "$gap" "$word"
		gap=' '
	done
}

trace() { [ -z "$verbose" ] || printf '+ %s\n' "$(quoted "$@")" >&2; }

# Paths

# Prints an absolute path with no links in it. The file need not exist.
real_path() (
	case $1 in /* | ?:*) path=$1 ;; *) path=./$1 ;; esac
	hops=0
	while cd -P "${path%/*}/" 2>/dev/null || exit 1; do
		path=./${path##*/}
		if [ ! -L "$path" ] || [ $((hops += 1)) -gt 40 ]; then break; fi
		path=$(readlink "$path")
		case $path in /*) ;; *) path=./$path ;; esac
	done
	printf '%s\n' "${PWD%/}/${path#./}"
)

is_program() { [ -f "$1" ] && [ -x "$1" ]; }

# Like command -v, but never answers with a builtin.
on_path() (
	IFS=:
	for folder in $PATH; do
		is_program "${folder:-.}/$1" && printf '%s\n' "${folder:-.}/$1" && exit
	done
	exit 1
)

# Prints a path as a tool's operand: never like an option, and on Windows in
# the form that both the shell and native programs take.
operand() {
	case $system:$1 in
	*:- | *://*) printf '%s\n' "$1" ;;
	*:-*) printf './%s\n' "$1" ;;
	windows:*[/\\]*) cygpath -m "$1" 2>/dev/null || printf '%s\n' "$1" ;;
	*) printf '%s\n' "$1" ;;
	esac
}

# flamegraph and symbolize are common names, so PATH's are never run.
find_tools() {
	here=$(real_path "$0") && here=${here%/*}
	for tools in "$here" "$here/build/bin" "$tools_dir"; do
		[ -n "$tools" ] && is_program "$tools/collapse-guess" && return
	done
	tools=$(on_path collapse-guess) && tools=$(real_path "$tools") &&
		tools=${tools%/*} && return
	fail "cannot find collapse-guess and the other filters; run make, or put them on PATH"
}

same_file() {
	[ -n "$1" ] && [ -n "$2" ] || return 1
	# shellcheck disable=SC3013 # POSIX has had -ef since 2024, shells long before.
	if [ -e "$1" ]; then
		[ -f "$1" ] && [ "$1" -ef "$2" ]
	else
		[ "$(real_path "$1" || echo 1)" = "$(real_path "$2" || echo 2)" ]
	fi
}

# samply replaces the last extension of a profile's name to name its symbols.
symbols_of() {
	case ${1##*/} in
	'') ;;
	?*.*) printf '%s\n' "${1%.*}.syms.json" ;;
	*) printf '%s\n' "$1.syms.json" ;;
	esac
}

is_input() {
	[ -e "$1" ] && for source in "$input" "$(symbols_of "$input")" "$before" "$program"; do
		same_file "$1" "$source" && return
	done
	return 1
}

# What can be read only once, and written but never replaced.
is_stream() {
	case $1 in - | /dev/std* | /dev/fd/*) return 0 ;; esac
	[ -e "$1" ] && [ ! -f "$1" ] && [ ! -d "$1" ]
}

# Finds every problem with the outputs before any time is spent on recording.
check_outputs() {
	while [ $# -gt 0 ]; do
		file=$1
		shift
		[ -n "$file" ] || continue
		! is_input "$file" || usage "$file is an input, and would be overwritten"
		for other; do
			! same_file "$file" "$other" || usage "two outputs would both be written to $file"
		done
		[ ! -d "$file" ] || fail "cannot write $file: it is a folder"
		case $file in - | /dev/stdout)
			[ -z "$piped" ] || usage "two outputs would both be written to standard output"
			piped=1 ;;
		esac
		is_stream "$file" && continue
		start_file "$file"
		rm -f "$partial"
	done
}

# Makes $partial, beside the $final file that it is to replace.
start_file() {
	final=$(real_path "$1") || fail "cannot write $1: its folder does not exist"
	partial=${final%/*}/.${scratch##*/}
	[ ! -e "$final" ] || [ -w "$final" ] || fail "cannot write $1: permission denied"
	(set -C && : >"$partial") 2>/dev/null || fail "cannot write $1: its folder is not writable"
}

# deliver FROM TO: all of it, or else an existing file stays as it was.
deliver() {
	case $2 in
	'') ;;
	- | /dev/stdout) cat "$1" || fail "cannot write to standard output" ;;
	*)
		if is_stream "$2"; then
			cat "$1" >>"$2"
		else
			start_file "$2"
			# The portable way to take over its permissions.
			[ ! -e "$final" ] || cp -p "$final" "$partial" 2>/dev/null
			cat "$1" >"$partial" && mv -f "$partial" "$final"
		fi || fail "cannot write $2"
		;;
	esac
}

# Processes. Every child runs in the background, since a shell acts on a signal
# only while it sits in `wait`.

# Prints "PID PARENT GROUP TERMINAL-GROUP" for each living process.
processes() {
	if [ -r /proc/self/stat ]; then
		(set +f && cat /proc/[0-9]*/stat 2>/dev/null) |
			awk '{ pid = $1; sub(/.*\) /, "") } $1 != "Z" { print pid, $2, $3, $6 }'
	else
		ps -A -o pid= -o ppid= -o pgid= -o tpgid= -o state= | awk '$5 !~ /^Z/'
	fi
}

# Prints those of the processes that still live, and all their descendants.
family() {
	[ $# -eq 0 ] || processes | awk -v roots=" $* " '
		{ parent[$1] = $2 }
		END {
			for (pid in parent) {
				p = pid
				for (n = 0; p in parent && !index(roots, " " p " ") && n < 999; n++)
					p = parent[p]
				if (p in parent && index(roots, " " p " "))
					print pid
			}
		}'
}

# Gives the processes two seconds to end. False if some did not.
settle() {
	ticks=0
	while [ -n "$(family "$@")" ]; do
		[ $((ticks += 1)) -le 40 ] || return 1
		sleep 0.05
	done
}

# shellcheck disable=SC2046 # Lists of process ids are meant to split.
end() {
	set -- $(family "$@")
	[ $# -gt 0 ] || return 0
	kill -TERM "$@" 2>/dev/null
	settle "$@" || kill -KILL $(family "$@") 2>/dev/null
}

# Becomes the command, in the user's own environment. For the background only.
become() {
	command eval "$environment" 2>/dev/null
	exec "$@"
}

# Starts a child that keeps our standard input and can be stopped by Ctrl-C. A
# shell takes both away from background commands, and dash cannot undo the latter.
launch() {
	trace "$@"
	if env --default-signal=INT true 2>/dev/null; then
		set -- env --default-signal=INT,QUIT /bin/sh -c 'exec "$@"' sh "$@"
	elif on_path perl >/dev/null; then
		# shellcheck disable=SC2016
		set -- perl -e '@SIG{"INT", "QUIT"} = ("DEFAULT") x 2; exec { $ARGV[0] } @ARGV; exit 127' -- "$@"
	fi
	if [ -n "$log" ]; then
		become "$@" >"$log" 2>&1 &
	else
		# The fallback is for a closed standard input.
		{ become "$@" <&9 9<&- & } 9<&0 || { become "$@" & }
	fi
	job=$!
}

# run FROM TO COMMAND...: returns its status.
run() {
	from=$1 to=$2
	shift 2
	"$@" <"$from" >"$to" &
	job=$!
	wait "$job" 2>/dev/null
	set -- $?
	job=
	return "$1"
}

# shellcheck disable=SC2086
clean_up() {
	trap '' INT TERM HUP QUIT ALRM PIPE
	end $job $target $timer $stragglers
	rm -rf "$scratch" ${partial:+"$partial"}
}

die_of() {
	clean_up
	trap - EXIT "$1"
	kill "-$1" $$
	exit 1
}

signal_program() {
	for process in $(family "$recorder" "$target"); do
		[ "$process" = "$recorder" ] || kill "-$1" "$process" 2>/dev/null || :
	done
}

# A second SIGINT would make samply give up saving.
stop_recorder() {
	[ "$kind" = samply ] && { [ -z "$pid" ] || [ -e "$recording" ]; } && return
	kill -INT "$recorder" 2>/dev/null
}

# The first Ctrl-C asks the program to end, and a second one makes it.
on_interrupt() {
	[ $((interrupts += 1)) -eq 1 ] || { signal_program KILL && return; }
	if [ -z "$(processes | awk -v pid=$$ '$1 == pid && $3 == $4')" ]; then
		# No terminal sent it, so the others may not have had it.
		settle "$recorder" "$target" || { signal_program INT && stop_recorder; }
	fi
	settle "$recorder" "$target" || signal_program TERM
}

set_alarm() {
	trap 'due=1' ALRM
	{ sleep "$1" && kill -ALRM $$; } >/dev/null 2>&1 &
	timer=$!
}

# supervise PID [ACTION]: waits for a child, through any Ctrl-C, and calls
# ACTION when the duration is up.
# shellcheck disable=SC2086
supervise() {
	[ $# -eq 1 ] || [ -z "$duration" ] || set_alarm "$duration"
	while kill -0 "$1" 2>/dev/null; do
		if [ -n "$interrupted" ]; then
			interrupted=
			on_interrupt
		elif [ -n "$due" ]; then
			due='' timer=''
			[ "$interrupts" -gt 0 ] || "$2"
		else
			wait "$1" 2>/dev/null
			ended=$?
		fi
	done
	end $timer
	timer=
}

# Recording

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
can_record() {
	case $1 in
	samply) set -- "$2" record --save-only -o "$scratch/probe.json" ;;
	perf) set -- "$2" record -N -F "$frequency" -o "$scratch/probe.data" ;;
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
	if [ "$call_graph" = fp ]; then set -- -g "$@"; else set -- --call-graph dwarf "$@"; fi
	case $("$profiler_path" record -h 2>&1 </dev/null) in
	*bpf-event*) set -- --no-bpf-event "$@" ;;
	esac
	launch "$profiler_path" record -F "$frequency" -o "$recording" "$@"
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
	elif ! grep -q 'no samples' "$scratch/notes"; then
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

# Earlier recordings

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
	if is_stream "$1"; then cat "$1" >"$recording" || fail "cannot read $1"; else recording=$1; fi
	collapse ${2:+--to "$2"} && return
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

# Drawing. Stages pass files, not pipes, so that each one's status is known.

# stage NAME COMMAND...: runs a command on the last stage's output.
stage() {
	result=$scratch/$1
	shift
	[ -z "$verbose" ] || pipeline="${pipeline:+$pipeline | }$(quoted "$@")"
	run "$last" "$result" "$@"
	set -- $? "$1"
	last=$result
	[ "$1" -le 2 ] || complain "${2##*/} ended with status $1"
	return "$1"
}

# filter NAME TOOL ARGUMENT...: the same for a tool of the suite.
filter() {
	result=$1 tool=$tools/$2
	shift 2
	stage "$result" "$tool" ${quiet:+-q} "$@"
}

# Ends the pipeline that --verbose shows; its result is known as $1.
end_pipeline() {
	[ -z "$pipeline" ] || printf '+ %s > %s\n' "$pipeline" "$(quoted "$1")" >&2
	pipeline='' last=/dev/null
}

# collapse OPTION...: starts a pipeline with $recording, and sets its $format.
collapse() {
	format=$("$tools/collapse-guess" --print "$recording") || return
	set -- "$@" --meta "$recording"
	[ -n "$threads$wrapped" ] || set -- --no-threads "$@"
	case $format in
	perf*) filter located collapse-perf --locations --weight samples --kernel ${wrapped:+--tid} "$@" ;;
	sample) filter located collapse-sample --locations --idle --no-modules "$@" ;;
	samply) filter located collapse-samply --kernel ${idle:+--idle} "$@" ;;
	folded | svg) filter located collapse-guess ${before:+--weight after} "$@" ;;
	*) filter located collapse-guess ${idle:+--idle} "$@" ;;
	esac || return
	[ -n "$wrapped" ] || return 0
	# Only a thread's frame ends in its ids, so no function can match.
	ids='-[0-9?]+/[0-9]+$'
	if [ -n "$threads" ]; then set -- "--rename=$ids="; else set -- "--hide=$ids"; fi
	filter own folded-filter --ignore "^timeout$ids" "$@"
}

# The same for a scratch file, whose path would tell the user nothing.
collapse_fresh() {
	collapse "$@" 2>"$scratch/notes"
	set -- $?
	sed '/holds no samples/d; s|: .*/pep-profile\.[^/]*/[^:]*: |: |' "$scratch/notes" >&2
	return "$1"
}

# shellcheck disable=SC2086 # $naming holds one option on each line.
symbolize() {
	result=$1
	shift
	IFS=$nl
	set -- $naming "$@"
	unset IFS
	filter "$result" symbolize "$@"
}

# A slip in one of symbolize's paths must not cost a recording.
check_naming() {
	[ -n "$naming" ] || return 0
	echo 'f 1' >"$scratch/trial"
	last=$scratch/trial
	symbolize tried || exit 1
	pipeline='' last=/dev/null
}

name_stacks() {
	set --
	[ -z "$server" ] || set -- --server "$server" ${raw:+--save-symbols "$scratch/answers"}
	# sample disguises the path of the program.
	[ "$kind" != sample ] || [ -n "$pid" ] || set -- --debug-dir "${executable%/*}"
	if [ -n "$portable" ]; then
		symbolize portable --embed "$@" || exit 1
		set --
	fi
	symbolize named --mark-inlined ${lines:+--lines} "$@" || exit 1
}

draw() {
	if [ -n "$before" ]; then
		filter changes folded-diff -q ${threads:+--match-roots} "$scratch/before" - || exit 1
	fi
	if [ "$renderer" = builtin ]; then
		filter graph flamegraph "--title=$title"
	else
		# flamegraph.pl copies the title into its XML as it is.
		[ "$renderer" = inferno ] ||
			title=$(printf '%s\n' "$title" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g')
		unit=$("$tools/folded-check" --unit "$scratch/named") || exit 1
		filter plain folded-filter --plain &&
			stage graph "$renderer_path" "--title=$title" "--countname=$unit"
	fi || fail "could not draw the graph"
	[ -s "$last" ] || fail "$renderer drew nothing"
	end_pipeline "$output"
}

# aside NAME TOOL ARGUMENT...: one more result from the named stacks.
aside() {
	result=$scratch/$1 tool=$tools/$2
	shift 2
	run "$scratch/named" "$result" "$tool" ${quiet:+-q} "$@" || exit 1
}

check_health() {
	case $format in
	perf*) set -- --call-graph "$call_graph" ;;
	samply) set -- --call-graph dwarf ;;
	*) set -- ;;
	esac
	aside health folded-check ${threads:+--threads} "$@"
}

report() {
	[ -z "$piped" ] || exec >&2
	[ -z "$top" ] || "$tools/folded-top" ${quiet:+-q} -n 15 "$scratch/named"
	if [ -n "$before" ] && [ -z "$quiet" ]; then
		"$tools/folded-diff" --report --limit 10 ${threads:+--match-roots} \
			"$scratch/before" "$scratch/named" >&2
	fi
	{
		read -r total
		while IFS= read -r finding; do say "$finding"; done
	} <"$scratch/health"
	say "$total from ${kind:-$format}, wrote $output"
}

open_graph() {
	case $system in
	macos) set -- open ;;
	windows) set -- explorer ;;
	*) set -- xdg-open ;;
	esac
	on_path "$1" >/dev/null || { complain "cannot open $output: $1 is not installed" && return; }
	file=$(real_path "$output")
	[ "$system" != windows ] || file=$(cygpath -w "$file")
	"$1" "$file" </dev/null >/dev/null 2>&1 &
}

# Options

# set_option NAME VALUE: false for a name that takes no value.
set_option() {
	case $1 in
	-o | --output) output=$(operand "$2") ;;
	-F | --frequency) frequency=$2 ;;
	-d | --duration) duration=$2 ;;
	-p | --pid) pid=$2 forms=$forms. ;;
	-i | --input) input=$(operand "$2") forms=$forms. ;;
	-I | --import-path) imports=$imports$nl-I$nl$(operand "$2") ;;
	--profiler) profiler=$(operand "$2") ;;
	--symbolizer) naming=$naming$nl--symbolizer=$(operand "$2") ;;
	--debug-dir) naming=$naming$nl--debug-dir=$(operand "$2") ;;
	--title) title=$2 titled=1 ;;
	--renderer) renderer=$2 ;;
	--folded) folded=$(operand "$2") ;;
	--raw) raw=$(operand "$2") ;;
	--portable) portable=$(operand "$2") ;;
	--diff) before=$(operand "$2") ;;
	--call-graph) call_graph=$2 ;;
	*) return 1 ;;
	esac
	[ -n "$2" ] || [ "$1" = --title ] || usage "$1 needs a value"
}

set_flag() {
	case $1 in
	-l | --lines) lines=1 ;;
	--idle) idle=1 ;;
	--threads) threads=1 ;;
	--top) top=1 ;;
	--open) open=1 ;;
	-v | --verbose) verbose=1 quiet='' ;;
	-q | --quiet) quiet=1 verbose='' ;;
	-h | --help) help && exit || exit 1 ;;
	-V | --version) echo "pep-profile $version" && exit || exit 1 ;;
	*) return 1 ;;
	esac
}

unknown() { usage "unknown option $1${program:+ (the options of $program go after --)}"; }

check_options() {
	case $forms in
	'') usage "give a program, --pid or --input" ;;
	..*) usage "give only one of a program, --pid and --input" ;;
	esac
	case $frequency in
	*[!0-9]* | 0* | ??????????*) usage "--frequency: expected a positive whole number, not '$frequency'" ;;
	esac
	case $pid in *[!0-9]* | 0*) usage "--pid: expected a process id, not '$pid'" ;; esac
	case $duration in
	'') [ -z "$pid" ] || duration=10 ;;
	*[!0-9.]* | *.*.* | *.) false ;;
	*[1-9]*) ;;
	*) false ;;
	esac || usage "--duration: expected a positive number of seconds, not '$duration'"
	case $call_graph in fp | dwarf) ;; *) usage "--call-graph: expected fp or dwarf, not '$call_graph'" ;; esac
	case ${profiler##*/} in
	*samply*) kind=samply ;;
	*perf*) kind=perf ;;
	*sample*) kind=sample ;;
	*) [ -z "$profiler" ] || usage "--profiler: expected samply, perf, sample or a path to one, not '$profiler'" ;;
	esac
	[ -z "$input" ] || kind=''
	case $renderer in
	builtin) return ;;
	inferno) set -- inferno-flamegraph ;;
	flamegraph.pl) set -- flamegraph.pl ;;
	*) usage "--renderer: expected builtin, inferno or flamegraph.pl, not '$renderer'" ;;
	esac
	renderer_path=$(on_path "$1") || fail "cannot find $1 on PATH"
}

# Sets $name, and the defaults that follow from it.
name_subject() {
	if [ -n "$pid" ]; then
		name=$(cat "/proc/$pid/comm" 2>/dev/null || ps -p "$pid" -o comm= 2>/dev/null) ||
			[ "$system" = windows ] || fail "there is no process $pid"
		name=$(printf '%s' "${name##*/}" | tr -d '\000-\037\177')
		name=${name:-pid-$pid}
	elif [ -n "$program" ]; then
		find_program
		name=${program##*/} && name=${name%.pep} && name=${name%.exe}
	else
		case $input in *://*) name=${input%%\?*} ;; *) name=$input ;; esac
		case $name in *://*/?*) ;; - | *://*) name=profile ;; esac
		name=${name%/} && name=${name##*/} && name=${name%.gz} && name=${name%.zst}
		case $name in ?*.*) name=${name%.*} ;; esac
	fi
	[ -n "$titled" ] || title="Flame graph: $name"
	[ -z "$output" ] || return 0
	output=$(operand "$name.svg")
	! is_input "$output" || output=${output%.svg}.new.svg
}

# Main

output='' duration='' pid='' input='' program='' forms='' imports='' profiler=''
naming='' title='' titled='' folded='' raw='' portable='' before='' lines=''
idle='' threads='' top='' open='' verbose='' quiet=''
frequency=999 renderer=builtin call_graph=fp
kind='' server='' limit='' wrapped='' log='' piped='' partial='' pipeline='' last=/dev/null
job='' target='' timer='' stragglers='' interrupted='' due='' interrupts=0 ended=0

case $(uname -s) in
Linux) system=linux ;;
Darwin) system=macos ;;
MINGW* | MSYS* | CYGWIN*) system=windows ;;
*) system=other ;;
esac

# Each word is shifted off, and the program's arguments come back at the end.
left=$# literal=''
while [ $((left -= 1)) -ge 0 ]; do
	word=$1
	shift
	case $literal$word in
	--) literal=: ;;
	--*=*) set_option "${word%%=*}" "${word#*=}" || unknown "$word" ;;
	-[!-]?*)
		# "-F99" or "-lq"
		rest=${word#??}
		set_option "${word%"$rest"}" "$rest" && continue
		set_flag "${word%"$rest"}" || unknown "$word"
		set -- "-$rest" "$@"
		left=$((left + 1))
		;;
	-?*)
		set_flag "$word" && continue
		[ $((left -= 1)) -ge 0 ] || set -- ''
		set_option "$word" "$1" || unknown "$word"
		shift
		;;
	*)
		if [ -n "$program" ]; then
			set -- "$@" "$word"
		else
			[ -n "$word" ] || usage "the name of the program is empty"
			program=$(operand "$word") forms=$forms.
		fi
		;;
	esac
done
check_options
find_tools
name_subject

scratch=$(mktemp -d "${TMPDIR:-/tmp}/pep-profile.XXXXXX") || fail "cannot make a scratch folder"
trap clean_up EXIT
trap 'die_of INT' INT
trap 'die_of TERM' TERM
trap 'die_of HUP' HUP
trap 'die_of QUIT' QUIT
trap 'die_of PIPE' PIPE
scratch=$(operand "$(real_path "$scratch")")

check_outputs "$output" "$folded" "$portable" "$raw" "$(is_stream "$raw" || symbols_of "$raw")"
check_naming
[ -z "$before" ] || load_before
if [ -n "$input" ]; then load "$input" "$duration"; else record "$@"; fi
# A recording cannot be made again, so it is kept as soon as it is whole: a
# server's only with its names.
[ -n "$server" ] || keep_recording
name_stacks
[ -z "$server" ] || keep_recording
draw
check_health
[ -z "$folded" ] || aside folded folded-filter --plain --no-marks
deliver "$scratch/folded" "$folded"
deliver "$scratch/portable" "$portable"
deliver "$scratch/graph" "$output"
report
[ -z "$open" ] || open_graph
