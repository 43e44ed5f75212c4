#!/usr/bin/env bats
# How folded-view treats the terminal.

load tmux

# The line discipline's modes, and those that escape sequences set.
modes() {
	stty -g <"$(mux display -p '#{pane_tty}')"
	mux display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{mouse_sgr_flag} #{keypad_cursor_flag}'
}

restored() { same "$(modes)" "$(<at-start)"; }
taken() { [ "$(modes)" != "$(<at-start)" ]; }

# Starts the viewer, which leaves its process id in a file.
start() {
	enter "clear; sh -c 'echo \$\$ >pid; ulimit -c 0; exec folded-view app.folded'"
	selects all 100.00%
	taken
}

@test "q restores the terminal, and exits 0" {
	open_terminal
	modes >at-start
	start
	press q
	soon restored
	enter 'echo "status $?"'
	sees 'status 0'
	hides render
}

@test "Ctrl-C, Ctrl-\\ and the signals that end it restore the terminal" {
	local way
	open_terminal
	modes >at-start
	for way in C-c "C-\\" TERM HUP USR1 ABRT; do
		echo "$way"
		start
		if [[ $way == C-* ]]; then press "$way"; else kill "-$way" "$(<pid)"; fi
		soon restored
		soon hides render
	done
}

@test "Ctrl-Z restores the terminal, and fg draws for its new size" {
	open_terminal
	modes >at-start
	start
	press C-z
	sees Stopped
	restored
	mux resize-window -x 40 -y 24
	enter fg
	soon row_is 5 "$(printf '%-16s%s' '|parse' '|render')"
	click 30 5
	selects render 60.00%
	press Left
	selects parse 40.00%
	press q
	soon restored
}

gone() { ! kill -0 "$(<pid)" || [[ $(ps -o stat= -p "$(<pid)") == Z* ]]; }

@test "it ends when the terminal goes away, even if it ignores the hang-up" {
	# LeakSanitizer stops the process at its exit, and waits for ever if the
	# hang-up's SIGCONT cancels that stop.
	ASAN_OPTIONS+=:detect_leaks=0
	view "sh -c 'trap \"\" HUP; echo \$\$ >pid; exec folded-view app.folded'"
	mux kill-server
	soon gone
}

@test "it follows the size of the terminal, down to one cell" {
	view 'COLUMNS=20 LINES=5 folded-view app.folded'
	soon row_is 5 "$(printf '%-32s%s' '|parse' '|render')"
	mux resize-window -x 120 -y 30
	soon row_is 5 "$(printf '%-48s%s' '|parse' '|render')"
	row_is 28 all
	mux resize-window -x 1 -y 1
	press 2 j 3 j 4 '?' / x Escape 1
	mux resize-window -x 80 -y 24
	soon row_is 5 "$(printf '%-32s%s' '|parse' '|render')"
}

@test "it reads a pipe, and takes its keys from the terminal" {
	view 'gzip <app.folded | folded-view --title piped'
	has "$(row 1)" piped
	press j j
	selects render 60.00%
}

@test "boxes have colours, and none under NO_COLOR" {
	view 'folded-view app.folded'
	sees render
	has "$(mux capture-pane -p -e)" '[48;5;'
	press q
	enter 'NO_COLOR=1 folded-view app.folded'
	soon row_is 5 "$(printf '%-31s]%-47s]' '[parse' '[render')"
	press / lex Enter
	sees matched
	run -1 grep -E '\[([0-9]+;)*[34][0-8][;m]' <(mux capture-pane -p -e)
}

@test "control bytes in names, titles and searches are shown as text" {
	printf 'a\033]2:owned\007\033[2Jb\302\233c\342\200\256d\377 1\n' >$'x\033[31m.folded'
	view 'folded-view x*.folded'
	press j
	selects 'a\x1b]2:owned\x07\x1b[2Jb\xc2\x9bc\xe2\x80\xaed\xff' 100.00%
	has "$(row 1)" 'x\x1b[31m.folded'
	press 3
	sees '1 of 1'
	has "$(row 4)" '\x07\x1b[2J'
}

@test "wide and combining characters keep the boxes in place" {
	printf '%s\n' '漢字漢字 1' $'é́e 1' '漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字漢字 1' 'z 1' >wide.folded
	view 'folded-view wide.folded'
	sees '漢字漢字漢字'
	same "$(row 4 | sed 's/|[^|]*$//' | LC_ALL=C.UTF-8 wc -L)" 60
}

@test "the screen is ASCII where the locale is not UTF-8" {
	echo 'é 1' >accent.folded
	view 'LC_ALL=C folded-view accent.folded'
	sees '|\xc3\xa9'
	run -1 grep '[^ -~]' <(screen)
}

@test "an unusable input or terminal is an error that stays on the screen" {
	open_terminal
	modes >at-start
	enter 'folded-view missing; echo "status $?"'
	sees 'status 1'
	shows 'folded-view: missing'
	enter 'folded-view; echo "status $?"'
	sees 'status 2'
	enter 'TERM=dumb folded-view app.folded'
	sees 'cannot move its cursor'
	enter 'TERM=unheard-of folded-view app.folded'
	sees 'is unknown here'
	soon restored
	run -1 folded-view app.folded
	has "$output" 'standard output is not a terminal'
}

@test "pep-profile --view opens it with the times" {
	timed >timed.folded
	view 'pep-profile -i timed.folded --view'
	sees '5 Threads'
	has "$(row 1)" 'Flame graph: '
	press q
	enter 'echo "status $?"'
	sees 'status 0'
	[ -s timed.svg ]
}

@test "with --diff, pep-profile --view shows the differential graph" {
	sed 's/draw 50/draw 100/' app.folded >after.folded
	view 'pep-profile -i after.folded --diff app.folded --view'
	press G
	selects draw 'before 50 samples (+100.00%)'
}
