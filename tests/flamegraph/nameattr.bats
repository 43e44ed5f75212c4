#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/flamegraph

setup() {
	enter_scratch
	need xmllint
	stacks 'main;read_[k] 1' 'main;save 1'
}

# attributes LINE...: writes attrs, with a tab for each "|".
attributes() {
	printf '%s\n' "$@" | tr '|' '\t' >attrs
}

@test "gives a box its tooltip, link and attributes" {
	attributes 'read_[k]|title=<Reads> & more|href=a.html?x=1&y="2"|id="r"|class=io slow' \
		$'save|href=b.html|target=_blank|a_extra=rel=help data-a="1 2"|g_extra=style=\'opacity: .5\'\r'
	draw --nameattr attrs
	frames='//*[@id="frames"]'
	same "$(xpath "$frames//*[@id='r']/*[1]")" '<Reads> & more'
	same "$(xpath "$frames//*[@id='r']/@class") $(xpath "$frames//*[@id='r']/../@target")" 'io slow _top'
	same "$(xpath "$frames//*[@id='r']/../@*[local-name()='href']")" 'a.html?x=1&y="2"'
	same "$(xpath "$frames/*[@rel='help'][@data-a='1 2'][@target='_blank']/*/@style")" 'opacity: .5'
}

@test "a later value replaces an earlier one" {
	attributes 'save|class=a id=|id=one|g_extra=id="two" class=""' 'save|id=three|href=x|a_extra=xlink:href="y"'
	draw --nameattr attrs
	has "$(box save)" '<a target="_top" xlink:href="y"><g class="" id="three">'
}

@test "refuses what could run code or load something" {
	while read -r field; do
		attributes 'main|title=fine' "save|$field"
		run -1 --separate-stderr flamegraph --nameattr attrs in.folded
		has "$stderr" 'attrs:2: refused'
		empty "$output"
	done <<-END
		href=javascript:alert(1)
		href=" JaVa$(printf '\001')Script:alert(1)"
		href=data:text/html,x
		a_extra=xlink:href="javascript:alert(1)"
		g_extra=HREF='vbscript:x'
		g_extra=onclick="alert(1)"
		a_extra=OnMouseOver=x
		a_extra=ping=x
		g_extra=style="fill: URL(x.svg)"
		g_extra=style="fill: u\\72l(x.svg)"
		g_extra=mask="url(x.svg)"
	END
}

@test "a value that is only a name may hold any word" {
	attributes 'save|href=a.png|target=images|class=image|a_extra=download="image.png"'
	draw --nameattr attrs
	has "$(box save)" 'target="images" download="image.png"'
}

@test "refuses what is not an attribute" {
	for field in 'g_extra=><script a=b' 'g_extra=xmlns="x"' 'g_extra=a:b=c' 'g_extra=a="cut' 'g_extra=word' 'hre'; do
		attributes "save|$field"
		run -1 --separate-stderr flamegraph --nameattr attrs in.folded
		has "$stderr" 'attrs:1: '
	done
}

@test "warns of an unknown key and of a line with no tab" {
	attributes 'save|colour=red' 'main title=x'
	run -0 --separate-stderr flamegraph --nameattr attrs in.folded
	has "$stderr" 'attrs:1: ignored the key "colour"'
	has "$stderr" 'attrs:2: '
}

@test "an empty file changes nothing, and a missing one fails" {
	: >attrs
	draw
	flamegraph --nameattr attrs in.folded | cmp - out.svg
	run -1 --separate-stderr flamegraph --nameattr none in.folded
	has "$stderr" none
}
