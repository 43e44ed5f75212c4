# shellcheck shell=bash
# For the tests of folded-annotate and folded-view.

load ../support/folded

# numbered COUNT: a source file whose lines read "line 1" and so on.
numbered() {
	seq "$1" | sed 's/^/line /'
}

# profile FILE STACK...: folded stacks in which "f:12" is f at that line of FILE.
profile() {
	local key
	key=$(printf %08x "$(cksum <<<"$1" | cut -d' ' -f1)")
	printf '# module %s addr=line source=%s 0\n' "$key" "$1"
	lines "${@:2}" | KEY=$key perl -pe 's/:(\d+)/sprintf "@%s+0x%x", $ENV{KEY}, $1/ge'
}

# figures ARGUMENT...: self, total, function, inlined function and line.
figures() {
	folded-annotate --format tsv "$@" |
		awk -F'\t' 'NR > 1 { print $1, $2, $3, ($4 == "" ? "-" : $4), $6 }'
}
