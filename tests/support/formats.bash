# shellcheck shell=bash
# Checks that the tests of several collapsers share.

# saved_ways TOOL FILE: the text, as editors and shells save it, gives the same.
saved_ways() {
	local want way
	sed '1s/^\xef\xbb\xbf//; s/\r$//' "$2" >clean
	want=$("$1" -q clean)
	[ -n "$want" ]
	sed 's/$/\r/' clean >crlf
	tr '\n' '\r' <clean >cr
	{ printf '\357\273\277' && cat crlf; } >bom
	{ printf '\377\376' && iconv -f UTF-8 -t UTF-16LE crlf; } >utf16
	{ printf 'me@host:~$ cat profile\n\n' && cat clean; } >prompt
	sed 's/$/ /' clean >trailing-space
	sed 's/ *$//' clean >stripped
	perl -pe '1 while s/^((?:\xc2\xa0)*) /$1\xc2\xa0/' clean >no-break-spaces
	sed G clean >blank-lines
	gzip <clean >gzipped
	for way in crlf cr bom utf16 prompt trailing-space stripped no-break-spaces blank-lines gzipped; do
		same "$way: $("$1" -q - <"$way")" "$way: $want" || return
	done
}

# refuses TEXT COMMAND...: it exits with 1, writes nothing and says TEXT.
# What it left in a pipe is read away, or else the pipe's writer would fail
# whenever it is the slower of the two.
refuses() {
	local text=$1 status=0
	shift
	"$@" >refused.out 2>refused.err || status=$?
	[ ! -p /dev/stdin ] || cat >/dev/null
	has "$(cat refused.err)" "$text" && same "$status" 1 && empty "$(cat refused.out)"
}

# warns TEXT WANT COMMAND...: it exits with 0, writes WANT and says TEXT.
warns() {
	local text=$1 want=$2
	shift 2
	"$@" >warned.out 2>warned.err || return
	has "$(cat warned.err)" "$text" && same "$(cat warned.out)" "$want"
}

# gives WANT COMMAND...: it exits with 0, writes WANT and says nothing.
gives() {
	local want=$1
	shift
	warns "" "$want" "$@" && empty "$(cat warned.err)"
}

# sums WANT COMMAND...: it exits with 0, says nothing, and its counts add up to WANT.
sums() {
	local want=$1
	shift
	"$@" >summed.out 2>summed.err || return
	same "$(total <summed.out)" "$want" && empty "$(cat summed.err)"
}
