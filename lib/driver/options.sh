# The options, their checks and their defaults.

help() {
	cat <<'END'
usage: pep-profile [options] <program.pep | executable> [-- arguments...]
       pep-profile [options] --pid PID[,PID...] | --all | --input FILE
Run a program under a profiler, or read a recording, and write a flame graph.

  -o, --output FILE        the SVG (default: NAME.svg)
  -F, --frequency HZ       sampling rate (default: 999)
  -d, --duration SECONDS   length of the recording (default: until the
                           program ends; 10 if attached; 30 for a URL)
  -p, --pid PID            attach to processes and their descendants
      --no-children        leave out the descendants that they have already
  -a, --all                record the whole machine
  -i, --input FILE         draw a recording in any format, or a pprof URL
      --wall               count elapsed time, waiting included
  -e, --event EVENT        count a perf event, such as page-faults
      --heap               count memory, in bytes at its peak
      --weight NAME        what to count, where a recording has a choice
      --profiler NAME      samply, perf, sample, py-spy, or a path to one
      --call-graph auto|fp|dwarf  how perf walks stacks (default: auto)
      --runtime node|java|python|none  what the program runs on
      --repeat N           make N runs, and number their outputs
      --exit-status        exit with the program's status
  -I, --import-path DIR    passed to pep-build; repeatable
      --symbolizer PATH    which llvm-symbolizer, or none
      --debug-dir DIR      also look here for binaries and debug files
  -l, --lines              one frame per running line
      --threads            start each stack with its thread's name
      --idle               keep the samples that used no CPU
      --from SECONDS       draw from this time after the first sample
      --to SECONDS         draw up to this time
      --thread PATTERN     draw only these threads, by name or id
      --source             put the text of the hot lines in the graph
      --source-dir DIR     also look here for source files
      --title TEXT         the heading (default: Flame graph: NAME)
      --renderer builtin|inferno|flamegraph.pl  what draws the SVG
      --diff FILE          compare with this earlier recording or graph
      --top                also print the hottest functions
      --folded FILE        also write the folded stacks
      --raw FILE           also keep the profiler's own recording
      --portable FILE      also write a profile that can be drawn anywhere
      --view               also show the graph in the terminal
      --open               open the SVG afterwards
  -v, --verbose            print the equivalent pipeline
  -q, --quiet              print errors only
  -h, --help               print this help
  -V, --version            print the version
END
}

# set_option NAME VALUE: false for a name that takes no value.
set_option() {
	case $1 in
	-o | --output) output=$(operand "$2") ;;
	-F | --frequency) to_recorder "--frequency=$2" ;;
	-d | --duration) duration=$2 ;;
	-p | --pid) to_recorder "--pid=$2" && forms=$forms. ;;
	-i | --input) input=$(operand "$2") forms=$forms. ;;
	-e | --event) to_recorder "--event=$2" ;;
	-I | --import-path) imports=$imports$nl-I$nl$(operand "$2") ;;
	--weight) weight=$2 ;;
	--profiler) profiler=$(operand "$2") ;;
	--call-graph) call_graph=$2 ;;
	--runtime) to_recorder "$1=$2" ;;
	--symbolizer) naming=$naming$nl$1=$(operand "$2") ;;
	--debug-dir) naming=$naming$nl$1=$(operand "$2") debug_dirs=$debug_dirs$nl$1=$(operand "$2") ;;
	--from | --to | --thread) selection=$selection$nl$1=$2 ;;
	--source-dir) source_dirs=$source_dirs$nl$1=$(operand "$2") ;;
	--repeat) repeat=$2 ;;
	--title) title=$2 titled=1 ;;
	--renderer) renderer=$2 ;;
	--folded) folded=$(operand "$2") ;;
	--raw) raw=$(operand "$2") ;;
	--portable) portable=$(operand "$2") ;;
	--diff) before=$(operand "$2") ;;
	*) return 1 ;;
	esac
	[ -n "$2" ] || [ "$1" = --title ] || usage "$1 needs a value"
}

set_flag() {
	case $1 in
	-a | --all) to_recorder --all && forms=$forms. ;;
	--heap | --no-children) to_recorder "$1" ;;
	--wall) wall=1 ;;
	--exit-status) exit_status=1 ;;
	-l | --lines) lines=1 ;;
	--idle) idle=1 ;;
	--threads) threads=1 ;;
	--source) source=1 ;;
	--view) view=1 ;;
	--top) top=1 ;;
	--open) open=1 ;;
	-v | --verbose) verbose=1 quiet='' ;;
	-q | --quiet) quiet=1 verbose='' ;;
	-h | --help) help && exit || exit 1 ;;
	-V | --version) echo "pep-profile $version" && exit || exit 1 ;;
	*) return 1 ;;
	esac
}

to_recorder() { recorder_options=$recorder_options$nl$1; }
unknown() { usage "unknown option $1${program:+ (the options of $program go after --)}"; }

# Takes each word between the program and --. Where options stand among its
# arguments, as in "sort data -o data", nothing tells whose they are.
check_late_word() {
	case $1 in
	--) ;;
	-?*) late_option=$1 ;;
	*) bare_argument=1 ;;
	esac
	[ -z "$late_option" ] || [ -z "$bare_argument" ] ||
		usage "cannot tell whether $late_option is for $program or for pep-profile;" \
			"write: pep-profile [options] $(quoted "$program") -- [its arguments]"
}

# pep-record checks the values that are its own.
check_options() {
	case $forms in
	'') usage "give a program, --pid or --input" ;;
	..*) usage "give only one of a program, --pid, --all and --input" ;;
	esac
	case ${input:+$recorder_options${exit_status:+--exit-status}} in *--event* | *--heap* | *--no-children* | *--exit-status*)
		usage "--event, --heap, --no-children and --exit-status are for recording, not for --input" ;;
	esac
	case $repeat in *[!0-9]* | 0* | ?????*) usage "--repeat: expected a number from 1 to 9999, not '$repeat'" ;; esac
	[ -z "$repeat" ] || { [ -z "$input$view$open" ] && [ "${output%.svg}.svg" = "${output:-.svg}" ]; } ||
		usage "--repeat needs an output that ends in .svg, and no --input, --view or --open"
	[ -z "$view" ] || [ -t 1 ] || usage "--view needs a terminal on standard output"
	case $renderer in
	builtin) return ;;
	inferno) set -- inferno-flamegraph ;;
	flamegraph.pl) set -- flamegraph.pl ;;
	*) usage "--renderer: expected builtin, inferno or flamegraph.pl, not '$renderer'" ;;
	esac
	renderer_path=$(on_path "$1") || fail "cannot find $1 on PATH"
}

# Sets the defaults that follow from $name, and that for an input.
name_outputs() {
	if [ -n "$input" ]; then
		case $input in *://*) name=${input%%\?*} ;; *) name=$input ;; esac
		case $name in *://*/?*) ;; - | *://*) name=profile ;; esac
		name=${name%/} && name=${name##*/} && name=${name%.gz} && name=${name%.zst}
		case $name in ?*.*) name=${name%.*} ;; esac
	fi
	[ -n "$titled" ] || title="Flame graph: $name"
	[ -z "$output" ] || return 0
	output=$(operand "$name.svg")
	save --check "$output" 2>/dev/null || [ $? -ne 2 ] || output=${output%.svg}.new.svg
}
