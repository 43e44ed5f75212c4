# Paths, the scratch folder, and the outputs, which pep-save checks and writes.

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

save() {
	"$tools/pep-save" --as pep-profile --input "$input" --input "$before" --input "$program" \
		${repeat:+"--run=$((run ? run : repeat))"} "$@"
}

# Finds every problem with the outputs before any time is spent on recording.
check_outputs() {
	case $nl$output$nl$folded$nl$portable$nl$raw$nl in *"$nl-$nl"* | *"$nl/dev/stdout$nl"*) piped=1 ;; esac
	save --check --svg "$output" ${folded:+"$folded"} ${portable:+"$portable"} ${raw:+"--raw=$raw"} || exit
}

# An output that cannot be written costs no other.
keep_recording() {
	[ -z "$raw" ] || save --recording "$recording" ${server:+"--names=$scratch/answers"} "$raw" || status=1
}

deliver_results() {
	if [ -n "$folded" ]; then
		# Records stay only to name a unit that is not samples.
		{ sed -n '/^# meta profile unit=samples /q; /^# meta profile unit=/p; /^# meta weight /p' "$scratch/named" &&
			"$tools/folded-filter" ${quiet:+-q} --plain --no-marks "$scratch/named"; } >"$scratch/folded" || exit 1
		save "$folded" <"$scratch/folded" || status=1
	fi
	[ -z "$portable" ] || save "$portable" <"$scratch/portable" || status=1
	save "$output" <"$scratch/graph" || exit 1
}

# shellcheck disable=SC2086 # Either id may be empty.
clean_up() {
	[ $? = 0 ] || echo 2>/dev/null >"$scratch/room" || complain "no space is left in ${scratch%/*}; free some, or set TMPDIR"
	trap '' INT TERM HUP QUIT PIPE
	[ -z "$job$recorder" ] || { kill $job $recorder; wait $job $recorder; } 2>/dev/null
	remove_maps
	rm -rf "$scratch"
}

die_of() {
	clean_up
	trap - EXIT "$1"
	kill "-$1" $$
	exit 1
}

open_graph() {
	file=$(readlink -f "$output")
	[ "$system" != windows ] || file=$(cygpath -w "$file")
	on_path "$opener" >/dev/null || { complain "cannot open $output: $opener is not installed"; return; }
	"$opener" "$file" </dev/null >/dev/null 2>&1 &
}
