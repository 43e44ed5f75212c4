# Chains the filters. They pass files in $scratch, not pipes, so that each one's
# status is known.
# shellcheck disable=SC2086 # Lists are meant to split.

# Waits for the child $job, through any Ctrl-C, and returns its status. Children
# run in the background, since a shell acts on a signal only while in `wait`.
await() {
	while woken='' && wait "$job" 2>/dev/null; set -- $?; [ -n "$woken" ]; do :; done
	job=
	return "$1"
}

# stage NAME COMMAND...: runs a command on the last stage's output.
stage() {
	result=$scratch/$1
	shift
	[ -z "$verbose" ] || pipeline="${pipeline:+$pipeline | }$(quoted "$@")"
	"$@" <"$last" >"$result" &
	job=$! last=$result
	await
	set -- $? "$1"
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
	[ -z "$pipeline" ] || show "+ $pipeline > $(quoted "$1")"
	pipeline='' last=/dev/null
}

# collapse ARGUMENT...: starts a pipeline with the collapser of $format. Those of
# the profilers take options that collapse-guess does not pass on.
collapse() {
	set -- --meta --locations --times-if-any ${weight:+"--weight=$weight"} ${idle:+--idle} "$@"
	[ -n "$threads" ] || set -- --no-threads "$@"
	case $format in
	perf*) set -- collapse-perf --weight=auto --kernel ${wall:+--wall} $debug_dirs "$@" ;;
	samply) set -- collapse-samply --kernel ${wall:+--wall} "$@" ;;
	sample) set -- collapse-sample --idle --no-modules ${wall:+--wall} "$@" ;;
	heaptrack) set -- collapse-heaptrack "$@" ;;
	folded | svg) set -- collapse-guess --defaults ${before:+--weight=after} "$@" ;;
	*) set -- collapse-guess --defaults "$@" ;;
	esac
	filter located "$@" 2>"$scratch/notes"
}

# show_notes FILE NAME: the collapser's messages, with NAME for a scratch FILE.
show_notes() {
	file=$1 name=$2 awk '{ at = index($0, ENVIRON["file"]) }
		at { $0 = substr($0, 1, at - 1) ENVIRON["name"] substr($0, at + length(ENVIRON["file"])) } 1' \
		"$scratch/notes" >&2
}

# A slip in an option of a later stage must not cost a recording.
check_stages() {
	[ -z "$kind" ] || [ -z "$weight" ] || collapse /dev/null || refuse_usage $?
	case $kind:$weight in perf:* | samply:* | heaptrack:alloc* | :*) ;; *)
		[ -z "$selection" ] || usage "$kind records no times here, which --from, --to and --thread need" ;;
	esac
	[ -z "$selection" ] || "$tools/folded-filter" $selection </dev/null 2>"$scratch/notes" || refuse_usage $?
	[ -z "$naming" ] || echo 'f 1' | "$tools/symbolize" $naming >/dev/null || exit 1
	pipeline='' last=/dev/null
}

# Of empty input, a filter's other complaints mean nothing.
refuse_usage() { [ "$1" -ne 2 ] || { cat "$scratch/notes" >&2; exit 2; }; }

name_stacks() {
	[ -z "$selection" ] || filter selected folded-filter $selection || exit
	[ -z "$server" ] || set -- --server "$server" ${raw:+"--save-symbols=$scratch/answers"}
	# sample disguises the path of the program.
	[ "$kind" != sample ] || [ -z "$program" ] || set -- --debug-dir "${program%/*}"
	if [ -n "$portable" ]; then
		name_frames portable "$source" --embed "$@"
		name_frames named '' --locations --mark-inlined ${lines:+--lines}
	else
		name_frames named "$source" --locations --mark-inlined ${lines:+--lines} "$@"
	fi
	remove_maps
}

# name_frames NAME SOURCE OPTION...: symbolize; and if SOURCE, add the hot lines.
name_frames() {
	named=$1 with_source=$2
	shift 2
	filter "$named${with_source:+.bare}" symbolize $naming "$@" || exit 1
	[ -z "$with_source" ] || filter "$named" folded-annotate --embed $source_dirs || exit 1
}

# Finds the reasons to doubt the graph, and adds them to it as records.
check_health() {
	case $kind:$format:$call_graph in
	:perf*:auto) set -- --call-graph fp ;;
	*:perf*) set -- --call-graph "$call_graph" ;;
	*:samply:*) set -- --call-graph dwarf ;;
	esac
	"$tools/folded-check" ${quiet:+-q} ${threads:+--threads} "$@" --records "$scratch/doubts" \
		"$scratch/named" >"$scratch/health" || exit 1
	for file in named ${portable:+portable}; do cat "$scratch/doubts" >>"$scratch/$file" || exit 1; done
}

draw() {
	[ -z "$before" ] || filter changes folded-diff -q ${threads:+--match-roots} "$scratch/before" - || exit 1
	if [ "$renderer" = builtin ]; then
		filter graph flamegraph "--title=$title"
	else
		# flamegraph.pl copies the title into its XML as it is.
		heading=$title
		[ "$renderer" = inferno ] || heading=$(printf '%s\n' "$title" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g')
		unit=$("$tools/folded-check" --unit "$scratch/named") && filter plain folded-filter --plain &&
			stage graph "$renderer_path" "--title=$heading" "--countname=$unit"
	fi || fail "could not draw the graph"
	[ -s "$last" ] || fail "$renderer drew nothing"
	end_pipeline "$output"
}

report() {
	[ -z "$top" ] || "$tools/folded-top" ${quiet:+-q} -n 15 "$scratch/named" || status=1
	[ -z "$before" ] || [ -n "$quiet" ] ||
		"$tools/folded-diff" --report --limit 10 ${threads:+--match-roots} "$scratch/before" "$scratch/named" >&2
	{ read -r total && while read -r finding; do say "$finding"; done; } <"$scratch/health"
	[ -z "$repeat" ] && written=$output || written=${output%.svg}.$run.svg
	say "$total from ${kind:-$format}, wrote $written"
}
