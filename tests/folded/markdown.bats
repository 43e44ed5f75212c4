#!/usr/bin/env bats
# --format markdown, of folded-top and folded-diff.
# shellcheck disable=SC2016 # backquotes are Markdown's

load ../support/helpers
load ../support/folded

@test "folded-top writes a heading and a table" {
	same "$(lines 'main;work 3' 'main 1' | folded-top --format markdown)" "$(lines \
		'**Hottest functions: 4 in all**' '' \
		'| SELF% | SELF | TOTAL% | TOTAL | FUNCTION |' \
		'|--:|--:|--:|--:|:--|' \
		'| 75.00% | 3 | 75.00% | 3 | `work` |' \
		'| 25.00% | 1 | 100.00% | 4 | `main` |')"
}

@test "it is short: ten rows, and names of 72 columns" {
	seq 50 | awk '{ printf "f%d_%0500d %d\n", $1, 0, $1 }' >wide
	run -0 folded-top --format markdown wide
	same "$(grep -c '`f' <<<"$output")" 10
	((${#output} < 1500))
}

@test "the gate's verdict comes first" {
	lines 'work 1000' 'rest 1000' >before
	lines 'work 2000' 'rest 1000' >after
	run -3 folded-diff --report --format markdown --fail-above 10 before after
	has "${lines[0]}" '**Failed: '
	has "$output" '| 1,000 | 2,000 | +1,000 | +100.00% |'
	run -0 folded-diff --report --format markdown --fail-above 10 after before
	same "${lines[0]}" '**Passed: no function grew past the limit**'
}

@test "rendered, names stay text in every place" {
	need cmark-gfm
	local name
	for name in 'operator|' 'a\|b' '`x` ``y' '<img src=x>' '[a](https://example.com)' 'www.example.com' \
		'__init__' '*a* ~~b~~' '@team #12' '&amp'; do
		echo "$name"
		lines "$name 1000" 'rest 1000' >before
		lines "$name 2000" 'rest 1000' >after
		folded-top --format markdown after >page
		folded-diff -q --report --format markdown --fail-above 10 before after >>page || true
		cmark-gfm --unsafe -e table -e autolink -e strikethrough page >html
		same "$(grep -oE '<[a-z]+' html | sort -u | paste -sd' ')" '<code <p <strong <table <tbody <td <th <thead <tr'
		sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' html >shown
		same "$(grep -cF "<td align=\"left\"><code>$name</code></td>" shown)" 2
		has "$(sed 's/<\/\?code>//g' shown)" "Failed: $name grew"
	done
}
