# Chains the filters. They pass files in $scratch, not pipes, so that each one's
# status is known.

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
	filter own folded-filter -q --ignore "^timeout$ids" "$@"
}

# The same for a scratch file, whose path would tell the user nothing.
collapse_fresh() {
	collapse "$@" 2>"$scratch/notes"
	set -- $?
	sed '/holds no samples/d; /leaves nothing/d; s|: .*/pep-profile\.[^/]*/[^:]*: |: |' "$scratch/notes" >&2
	return "$1"
}

# collapse_copy STREAM OPTION...: the same for a copy; messages name the stream.
collapse_copy() {
	stream=$1
	shift
	[ "$stream" != - ] || stream='standard input'
	collapse "$@" 2>"$scratch/notes"
	set -- $?
	while IFS= read -r note; do
		case $note in *"$recording"*) note=${note%%"$recording"*}$stream${note#*"$recording"} ;; esac
		printf '%s\n' "$note"
	done <"$scratch/notes" >&2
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
