# Starting, timing and ending children, and Ctrl-C. Every child runs in the
# background, since a shell acts on a signal only while it sits in `wait`.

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
	# What a program prints could pass for stacks, or break the SVG.
	[ -z "$piped" ] || exec >&2
	command eval "$pep_profile_environment" 2>/dev/null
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
