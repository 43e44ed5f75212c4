#!/bin/sh
# Runs a program under a profiler and chains the suite's filters to draw it.
# It parses no profile. The steps are at the end, and are defined in lib/driver.

# The variables below would replace exported ones of the same name.
: "${pep_profile_environment=$(export -p)}"

set -uf

version=1.0.0
# make fills this in, so that a copy of this file still finds the filters.
tools_dir=

# Lists hold one word on each line, and are split where they stand unquoted.
nl='
' && IFS=$nl

# Prints a line on standard error, with control bytes shown as \xNN.
show() {
	printf '%s\n' "$*" | LC_ALL=C awk '{
		for (c = 1; c < 128; c += c == 31 ? 96 : 1) gsub(sprintf("%c", c), "\\x" sprintf("%02x", c))
		printf "%s%s", (NR > 1 ? "\\x0a" : ""), $0
	} END { print "" }' >&2
}

complain() { show "pep-profile: $*"; }
fail() { complain "$@"; exit 1; }
is_program() { [ -f "$1" ] && [ -x "$1" ]; }

# Like command -v, but never answers with a builtin.
on_path() (
	IFS=:
	for folder in $PATH; do
		is_program "${folder:-.}/$1" && printf '%s\n' "${folder:-.}/$1" && exit
	done
	exit 1
)

# flamegraph and symbolize are common names, so PATH's are never run.
find_tools() {
	for tools in "$here" "$here/build/bin" "$tools_dir"; do
		[ -n "$tools" ] && is_program "$tools/collapse-guess" && return
	done
	tools=$(on_path collapse-guess) && tools=$(readlink -f "$tools") &&
		tools=${tools%/*} && return
	fail "cannot find collapse-guess and the other filters; run make, or put them on PATH"
}

here=$(readlink -f -- "$0") && here=${here%/*}

# BEGIN PARTS. make puts their text in place of this block, so that the built
# driver is one file and can be copied.
if [ ! -f "$here/lib/driver/stages.sh" ]; then
	# This is a copy of the source alone, so the built driver takes over.
	find_tools
	grep -qs '^tools_dir=.' "$tools/pep-profile" ||
		fail "this copy lacks lib/driver; copy build/bin/pep-profile instead"
	# shellcheck source=/dev/null
	. "$tools/pep-profile"
	exit
fi
. "$here/lib/driver/files.sh"
. "$here/lib/driver/input.sh"
. "$here/lib/driver/messages.sh"
. "$here/lib/driver/options.sh"
. "$here/lib/driver/record.sh"
. "$here/lib/driver/stages.sh"
# END PARTS

output='' duration='' input='' program='' forms='' profiler='' call_graph=auto repeat=''
folded='' raw='' portable='' before='' title='' titled='' renderer=builtin weight='' source=''
lines='' idle='' threads='' wall='' top='' view='' open='' verbose='' quiet='' exit_status=''
# The lists of options for the tools that are run.
imports='' recorder_options='' selection='' naming='' debug_dirs='' source_dirs=''
kind='' format='' server='' piped='' pipeline='' last=/dev/null stream=''
job='' recorder='' interrupted='' status=0 run=0

case $(uname -s) in
Linux) system=linux opener=xdg-open ;;
Darwin) system=macos opener=open ;;
MINGW* | MSYS* | CYGWIN*) system=windows opener=explorer ;;
*) system=other opener=xdg-open ;;
esac

# Each word is shifted off, and the program's arguments come back at the end.
left=$# literal='' late_option='' bare_argument=''
while [ $((left -= 1)) -ge 0 ]; do
	word=$1
	shift
	[ -z "$program" ] || [ -n "$literal" ] || check_late_word "$word"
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

scratch=$(mktemp -d "${TMPDIR:-/tmp}/pep-profile.XXXXXX") || fail "cannot make a scratch folder"
trap clean_up EXIT
for signal in INT TERM HUP QUIT PIPE; do
	# shellcheck disable=SC2064 # Each trap keeps its own signal.
	trap "die_of $signal" "$signal"
done
scratch=$(operand "$(readlink -f -- "$scratch")")

[ -n "$input" ] || choose_profiler "$@"
name_outputs
check_outputs
check_stages
[ -z "$before" ] || load_before
while [ $((run += 1)) -le "${repeat:-1}" ] && [ -z "$interrupted${exit_status:+$(failure)}" ]; do
	if [ -n "$input" ]; then load "$input" "$duration"; else record "$@"; fi
	# A recording cannot be made again, so it is kept as soon as it is whole:
	# a server's only with its names.
	[ -n "$server" ] || keep_recording
	name_stacks
	[ -z "$server" ] || keep_recording
	check_health
	draw
	deliver_results
	if [ -n "$piped" ]; then report >&2; else report; fi
done
[ -z "$before" ] && shown=named || shown=changes
[ -z "$view" ] || { trap : INT && "$tools/folded-view" "--title=$title" "$scratch/$shown"; } || status=1
[ -z "$open" ] || open_graph
finish "$status"
