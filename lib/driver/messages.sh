# What the driver says, and what --verbose shows.

say() { [ -n "$quiet" ] || complain "$@"; }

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
