# What the driver says, and what --verbose shows.

say() { [ -n "$quiet" ] || complain "$@"; }
usage() { complain "$1${2:+ $2}; try 'pep-profile --help'"; exit 2; }

# Prints its arguments as a shell would need them typed, but no URL's password.
quoted() {
	gap=
	for word; do
		case $word in
		'' | *[!A-Za-z0-9_./:=,+-]*)
			word=\'$(printf '%s\n' "$word" | sed "s|://[^/]*@|://|; s/'/'\\\\''/g")\' ;;
		esac
		printf '%s%s' "$gap" "$word"
		gap=' '
	done
}
