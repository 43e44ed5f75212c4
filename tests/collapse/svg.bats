#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers

STORED=$ROOT/tests/stored

# comes_back TEXT OPTION...
comes_back() {
	printf '%s\n' "$1" >in.folded
	shift
	flamegraph "$@" in.folded | collapse-svg | cmp - in.folded
}

# refused EDIT MESSAGE: the stored graph fails once sed has damaged it.
refused() {
	sed "$1" "$STORED/graph.svg" >bad.svg
	run -1 --separate-stderr collapse-svg bad.svg
	has "$stderr" "$2"
	empty "$output"
}

@test "reads the stored graph" {
	collapse-svg --meta "$STORED/graph.svg" | cmp - "$STORED/graph.folded"
}

@test "reads the example in the manual" {
	echo '<svg xmlns:pep="urn:pep-profile">' >example.svg
	sed -n '/^<pep:profile/,/^<\/pep:profile/p' "$ROOT/man/flamegraph.1" >>example.svg
	same "$(collapse-svg example.svg)" $'main 10\nmain;Box<int>::get 20\nmain;save 70'
}

@test "gives back every byte of a name" {
	names=$'m; a<&>"%41 ;\x01\x1b\x7f\xff\xc2\x85\xef\xbf\xbf;größe_[k];]]>;</pep:names> 1'
	comes_back "$names"
	comes_back "$names" --encoding US-ASCII --notes $'\n<pep:profile version="9">'
}

@test "gives back fractions, two counts and the largest count" {
	comes_back $'a 0.000000001\na;b 2.5'
	comes_back $'a 3 0\na;b 0 2.5\nc 1 1'
	comes_back 'gone 3 0'
	comes_back $'a 18446744073709551614\nb 1'
}

@test "gives back the time order of a flame chart" {
	comes_back $'m;z 1\nm 2\nm;a;b 3\nm;a 1\nm;z 4' --flamechart
	comes_back $'m;z 1 0\nm;a 0 3\nm;z 4 4' --flamechart --reverse
}

@test "what only changes the picture does not change the stacks" {
	comes_back $'a;b 1\na;c 1000000' --reverse --inverted --minwidth 50% --total 5000000 --factor 2 \
		--pretty-xml --no-javascript
}

@test "--meta gives back the unit and the sampling" {
	printf '%s\n' '# meta profile unit=nanoseconds 0' '# meta sampling samples=3 weight=3000 lost=1 0' 'a 3000' >in.folded
	flamegraph in.folded >out.svg
	collapse-svg --meta out.svg | cmp - in.folded
	same "$(collapse-svg --no-meta out.svg)" 'a 3000'
	same "$(collapse-guess --no-meta out.svg)" 'a 3000'
}

@test "reads lists that are spread over several elements" {
	awk 'BEGIN { for (i = 10000; i < 22000; i++) printf "f%d%0100d 1\n", i, 0 }' >in.folded
	flamegraph in.folded >out.svg
	same "$(grep -c '^<pep:names>' out.svg)" 2
	collapse-svg out.svg | cmp - in.folded
}

@test "adds graphs together, but not plain and differential ones" {
	flamegraph <<<'a 1' >whole.svg
	flamegraph <<<$'a 0.5\nb 1' >half.svg
	flamegraph <<<'a 1 2' >pair.svg
	same "$(collapse-svg whole.svg half.svg whole.svg)" $'a 2.5\nb 1'
	same "$(cat whole.svg half.svg | collapse-svg)" $'a 1.5\nb 1'
	run -1 --separate-stderr collapse-svg whole.svg pair.svg
	has "$stderr" 'cannot be added'
}

@test "reads a graph saved with CRLF, spaces and blank lines" {
	sed 's/$/ \r\n\r/' "$STORED/graph.svg" | collapse-svg --meta | cmp - "$STORED/graph.folded"
}

@test "reads a graph that an XML tool has rewritten, or a web page holds" {
	python3 -c 'import sys, xml.etree.ElementTree as T; T.parse(sys.argv[1]).write("tree.svg")' "$STORED/graph.svg"
	xmllint --c14n "$STORED/graph.svg" | sed "/<pep:profile/s/\" /\"\n/g" >canonical.svg
	{ echo '<p>A graph<br>' && sed 1d "$STORED/graph.svg" && echo '<hr>'; } >page.svg
	for file in tree.svg canonical.svg page.svg; do
		collapse-svg --meta "$file" | cmp - "$STORED/graph.folded"
	done
}

@test "reads every profile of a figure, however far apart they are" {
	flamegraph <<<'a 1' | sed 1d >a.svg
	flamegraph <<<'b 2' | sed 1d >b.svg
	for gap in 0 70000 5000000; do
		{ echo '<svg>' && cat a.svg && printf "%${gap}s" '' && cat b.svg && echo '</svg>'; } >figure.svg
		same "$(collapse-svg figure.svg)" $'a 1\nb 2'
	done
	sed 's/<pep:profile /<profile xmlns="urn:pep-profile" /; s/<\/pep:profile>/<\/profile>/' b.svg >bare.svg
	same "$(cat a.svg bare.svg | collapse-svg)" $'a 1\nb 2'
}

@test "damage after a profile matters only if another follows" {
	flamegraph <<<'a 1' >whole.svg
	sed 's/<\/metadata>/&<</' whole.svg >damaged.svg
	same "$(cat whole.svg damaged.svg | collapse-svg)" 'a 2'
	cat damaged.svg whole.svg >joined.svg
	run -1 --separate-stderr collapse-svg joined.svg
	has "$stderr" 'the XML is damaged'
	sed '/<pep:profile/,/<\/pep:profile/s/.*/</' whole.svg | cat whole.svg - >joined.svg
	run -1 --separate-stderr collapse-svg joined.svg
	has "$stderr" 'the XML is damaged'
}

@test "refuses a graph that is cut short or damaged" {
	refused '/^<\/pep:stacks>/q' 'cut short'
	refused '/^<pep:stacks>/{n;s/[0-9]*$/1/;}' 'fall short of the stated total'
	refused '/^<pep:stacks>/{n;s/$/000/;}' 'pass the stated total'
	refused '/^<pep:stacks>/{n;s/^0/5/;}' 'expected KEEP'
	refused '/^<pep:stacks>/{n;s/^0 /0 99 /;}' 'there is no name 99'
	refused '/^<pep:names>/{n;s/$/%G/;}' 'damaged escape'
	refused '/^<pep:names>/{n;s/$/</;}' 'the XML is damaged'
	refused 's/ counts="."/ counts="3"/' 'counts='
	refused 's/ decimals="."/ decimals="30"/' 'at most 9 decimals'
	refused '/<metadata>/,/<\/metadata>/d' 'no embedded profile'
	refused d 'is empty'
}

@test "refuses a later version, and ignores what it does not know" {
	refused 's/<pep:profile version="1"/<pep:profile version="2"/' 'has version 2'
	sed 's/<pep:profile /&new="x" /; s/^<pep:stacks>/<pep:new>\n1 2 3\n<\/pep:new>\n&/' "$STORED/graph.svg" |
		collapse-svg --meta | cmp - "$STORED/graph.folded"
}

@test "says that another renderer's SVG has no stacks" {
	run -1 --separate-stderr collapse-svg <<<'<svg xmlns="http://www.w3.org/2000/svg"></svg>'
	has "$stderr" 'another tool'
}
