# Paths, and outputs that are safe to write.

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
		[ "$source" != - ] || source=/dev/stdin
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

# The graph replaces only an empty file, an SVG, or a file named like one.
check_replaceable() {
	case $1 in *.[sS][vV][gG]) return ;; esac
	if is_stream "$1" || [ ! -s "$1" ]; then return; fi
	# Only a declaration, a document type or comments may precede <svg.
	head -c 4096 "$1" | LC_ALL=C tr '\000\r\n\t' '    ' |
		LC_ALL=C grep -Eq '^[^ -~]{0,3} *(<[?!][^>]*> *)*<svg[ >]' ||
		usage "$1 exists and is not an SVG; remove it, or give -o another name"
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
	- | /dev/stdout)
		cat "$1" && return
		# A signal ended cat, so the reader has gone and needs no message.
		[ $? -le 128 ] || exit 1
		fail "cannot write to standard output"
		;;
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
