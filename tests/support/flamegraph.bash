# shellcheck shell=bash
# For the tests of flamegraph, which look at the static picture of out.svg.

# stacks LINE...: writes the input that `draw` reads.
stacks() {
	printf '%s\n' "$@" >in.folded
}

# draw OPTION...: draws in.folded, and checks that the result is XML.
draw() {
	flamegraph "$@" in.folded >out.svg
	xmllint --noout out.svg
}

# Prints the boxes, one to a line, with XML's escapes undone.
boxes() {
	sed -n -e 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g' \
		-e '/<g id="frames"/,$ { /<title>/p; }' out.svg
}

tooltips() {
	boxes | sed 's/.*<title>\(.*\)<\/title>.*/\1/'
}

# Prints the names of the boxes on one line.
names() {
	tooltips | sed 's/ ([^(]*$//' | paste -s -d ' ' -
}

# box NAME: prints its boxes.
box() {
	boxes | grep -F "<title>$1 ("
}

# rect NAME ATTRIBUTE
rect() {
	box "$1" | sed "s/.*<rect[^>]* $2=\"\\([^\"]*\\)\".*/\\1/"
}

label() {
	box "$1" | sed -n 's/.*<text [^>]*>\(.*\)<\/text>.*/\1/p'
}

# hue NAME: prints a word for the colour of its box.
hue() {
	rect "$1" fill | tr -c '0-9\n' ' ' | awk '{
		r = $1; g = $2; b = $3
		most = r > g ? r : g; if (b > most) most = b
		least = r < g ? r : g; if (b < least) least = b
		range = most - least
		if (range < 15) { print "grey"; next }
		if (most == r) angle = 60 * (g - b) / range
		else if (most == g) angle = 120 + 60 * (b - r) / range
		else angle = 240 + 60 * (r - g) / range
		print angle < 12 ? "red" : angle < 45 ? "orange" : angle < 70 ? "yellow" : \
			angle < 160 ? "green" : angle < 195 ? "aqua" : angle < 255 ? "blue" : "purple"
	}'
}

# Prints the text around the boxes, one piece to a line.
captions() {
	sed -n '/<g class="pep-ink"/,/^<\/g>/s/.*<text [^>]*>\(.*\)<\/text>.*/\1/p' out.svg
}

# xpath EXPRESSION
xpath() {
	xmllint --xpath "string($1)" out.svg
}
