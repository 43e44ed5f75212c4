#!/usr/bin/env bats
# What folded-view shows, and its keys and mouse.

load tmux

@test "boxes are as wide as their weight, in the order of flamegraph" {
	view 'folded-view app.folded'
	selects all 'total 100.00% (100 samples)'
	has "$(row 1)" app.folded
	row_is 3 '|all'
	row_is 4 '|main'
	row_is 5 "$(printf '%-32s%s' '|parse' '|render')"
	row_is 6 "$(printf '%-32s%-40s%s' '|lex' '|draw' '|lex')"
}

@test "arrows and vi keys move alike" {
	local keys down up left right
	view 'folded-view app.folded'
	for keys in 'Down Up Left Right' 'j k h l'; do
		read -r down up left right <<<"$keys"
		press "$down" "$down" "$right"
		selects render 'total 60.00% (60 samples)'
		press "$left"
		selects parse 'total 40.00% (40 samples) · self 10.00% (10 samples)'
		press "$down"
		selects lex 'total 30.00% (30 samples)'
		press "$up" "$up" "$up"
		selects all 100.00%
	done
}

@test "Enter zooms, and Escape and 0 go back" {
	view 'folded-view app.folded'
	press j j h Enter
	soon row_is 5 '|parse'
	press j
	selects lex '75.00% of the zoom'
	press Escape
	sees render
	press Enter
	soon hides render
	press 0
	sees render
}

@test "a search gives the matched share, and n goes through the matches" {
	view 'folded-view app.folded'
	press / L
	sees 'no match'
	press BSpace '^l.x' Enter
	sees 'matched 40.00% (40 samples)'
	press n
	selects lex 'total 30.00%'
	press n
	selects lex 'total 10.00%'
	press 3
	selects lex '1 of 1'
	press Escape
	sees '1 of 5'
}

@test "a search finds a name as it is typed, and its matches can grow again" {
	lines 'f(int) 1' 'Fun 2' 'g 5' >names.folded
	view 'folded-view names.folded'
	press / f
	sees 'matched 37.50%'
	press '(' i
	sees 'matched 12.50%'
	press BSpace BSpace u
	sees 'matched 25.00%'
	press '|' g
	sees 'matched 87.50%'
}

@test "bottom-up adds a function's calls, and lists its callers" {
	view 'folded-view app.folded'
	press 2
	soon row_is 4 "$(printf '%-40s%-32s%s' '|draw' '|lex' '|parse')"
	press j l
	selects lex 'self 40.00% (40 samples)'
	press j
	selects parse 'on this path 30.00% (30 samples)'
}

@test "the table has the figures of folded-top, and leads to the graph" {
	random_stacks 1 300 >random.folded
	view 'folded-view random.folded'
	press 3
	sees '1 of 9'
	same "$(screen | sed -n 4,12p | tr -d , | awk '{ print $2, $4, $NF }')" \
		"$(folded-top --format tsv random.folded | awk 'NR > 1 { print $1, $2, $3 }')"
	press q
	enter 'folded-view app.folded'
	sees render
	press 3 o
	selects main '1 of 5'
	press j Enter
	selects render 'total 60.00%'
	sees 'Enter zoom'
}

@test "s shows the source of the selected function" {
	numbered 60 >app.c
	profile "$PWD/app.c" 'main:5;work:40 75' 'main:5;work:42 5' 'main:7 20' >lines.folded
	view 'folded-view lines.folded'
	press j j s
	sees 'line 40'
	screen | grep -E '^ 75.00% +75.00% > +40 +line 40$'
	press s k s
	sees 'line 5'
	screen | grep -E '^ +80.00% . +5 +line 5$'
}

@test "a span of time and a thread choose the samples of every view" {
	timed >timed.folded
	view 'folded-view timed.folded'
	press t 3-4.5 Enter
	sees '150 samples, 18.75% of all: 3 s to 4.5 s'
	press 3
	selects early 'self 66.67% (100 samples)'
	press T j Enter
	sees '38 samples, 4.75% of all: 3 s to 4.5 s, thread ui'
	press a 1
	selects all '(800 samples)'
	press t 9- Enter
	sees 'Expected a span within the recording'
	press ']'
	soon hides late
}

@test "without times, their keys say what is missing" {
	view 'folded-view app.folded'
	press t
	sees 'collapse with --times'
}

@test "? shows the keys, and goes back" {
	view 'folded-view app.folded'
	press '?'
	sees 'zoom into the selected box'
	press '?'
	sees render
}

check_mouse() {
	timed >timed.folded
	view "TERM=$1 folded-view timed.folded"
	click 60 6
	selects late 'total 50.00%'
	click 60 6
	soon hides early
	click 60 6 2
	sees early
	mouse 0 1 3
	mouse 0 20 3 release
	sees '0 s to 1.9 s'
	click 30 1
	selects early '1 of 2'
	mouse 65 10 10
	selects main '2 of 2'
}

@test "the mouse selects, zooms, drags a span and scrolls: in xterm" {
	check_mouse xterm-256color
}

@test "the mouse works with the older reports of screen and tmux" {
	check_mouse screen-256color
}

@test "a differential profile shows the change" {
	sed 's/draw 50/draw 100/' app.folded >after.folded
	view 'folded-diff app.folded after.folded | folded-view'
	press G
	selects draw 'before 50 samples (+100.00%)'
}

@test "a recording is read as it is, and its warnings stay in view" {
	{ cat app.folded && echo 'damaged'; } >damaged.folded
	view 'folded-view damaged.folded'
	sees 'Warning (w): '
	press w
	sees 'damaged.folded:5'
	press q
	enter "folded-view '$FIXTURES/pprof/go-cpu.pb.gz'"
	sees 'runtime.main'
}

@test "a stack of 100,000 frames scrolls to its leaf" {
	deep_stack 100000 >deep.folded
	view 'folded-view deep.folded'
	press G
	selects leaf 'self 100.00%'
	row_is 21 '|leaf'
}
