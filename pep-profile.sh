#!/bin/sh
# Runs a program under a profiler and chains the suite's filters to draw it.
# It parses no profile. The steps are at the end, and are defined in lib/driver.

# The variables below would replace exported ones of the same name.
: "${pep_profile_environment=$(export -p)}"

set -uf

version=1.0.0
# make fills this in, so that a copy of this file still finds the filters.
tools_dir=

nl='
'

complain() { printf 'pep-profile: %s\n' "$*" >&2; }

fail() {
	complain "$@"
	exit 1
}

# Prints an absolute path with no links in it. The file need not exist.
real_path() (
	case $1 in /* | ?:/*) path=$1 ;; *) path=./$1 ;; esac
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

# flamegraph and symbolize are common names, so PATH's are never run.
find_tools() {
	for tools in "$here" "$here/build/bin" "$tools_dir"; do
		[ -n "$tools" ] && is_program "$tools/collapse-guess" && return
	done
	tools=$(on_path collapse-guess) && tools=$(real_path "$tools") &&
		tools=${tools%/*} && return
	fail "cannot find collapse-guess and the other filters; run make, or put them on PATH"
}

here=$(real_path "$0") && here=${here%/*}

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
. "$here/lib/driver/jobs.sh"
. "$here/lib/driver/messages.sh"
. "$here/lib/driver/options.sh"
. "$here/lib/driver/record.sh"
. "$here/lib/driver/stages.sh"
# END PARTS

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
check_replaceable "$output"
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
