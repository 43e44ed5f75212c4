# The options, their checks and their defaults.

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
