# shellcheck shell=bash
# Runs folded-view in a real terminal: a tmux server of the test's own.

load ../support/helpers
load ../support/annotate

setup() {
	enter_scratch
	need tmux folded-view
	lines 'main;parse;lex 30' 'main;parse 10' 'main;render;draw 50' 'main;render;lex 10' >app.folded
}

teardown() {
	[ ! -e "$BATS_TEST_TMPDIR/socket" ] || mux kill-server || true
}

mux() {
	LC_ALL=C.UTF-8 tmux -S "$BATS_TEST_TMPDIR/socket" -f /dev/null "$@"
}

# Opens a terminal of 80 by 24 whose shell, unlike bash, never mends its modes.
open_terminal() {
	need dash
	mux new-session -d -x 80 -y 24 env -u NO_COLOR ENV= 'PS1=$ ' TERM=xterm-256color dash -i
	sees '$'
}

# enter COMMAND
enter() {
	mux send-keys -l -- "$1"
	mux send-keys Enter
}

# view COMMAND: opens a terminal, and waits for the viewer that the command starts.
view() {
	open_terminal
	enter "$1"
	sees '1 Top-down'
}

press() {
	mux send-keys -- "$@"
}

screen() {
	mux capture-pane -p
}

# soon COMMAND...: waits until it succeeds.
soon() {
	local end=$((SECONDS + 30))
	until "$@" 2>/dev/null; do
		((SECONDS < end)) || { screen && "$@" && return; } || return
		sleep 0.03
	done
}

shows() { has "$(screen)" "$1"; }
hides() { lacks "$(screen)" "$1"; }
sees() { soon shows "$1"; }

# row NUMBER: that row of the screen, from 1, with a bar for a box's edge.
row() {
	screen | sed -n "$1{s/▏/|/g;p;}"
}

row_is() { same "$(row "$1")" "$2"; }

describes() { row_is 22 "$1" && has "$(row 23)" "$2"; }

# selects NAME FIGURES: waits until the rows under the view say so.
selects() { soon describes "$1" "$2"; }

# mouse BUTTON COLUMN ROW [release]: as the terminal was asked to report it.
mouse() {
	local final=M button=$1
	[ "$(mux display -p '#{mouse_any_flag}')" = 1 ]
	if [ "$(mux display -p '#{mouse_sgr_flag}')" = 1 ]; then
		[ -z "${4-}" ] || final=m
		mux send-keys -l "$(printf '\033[<%d;%d;%d%s' "$1" "$2" "$3" "$final")"
	else
		[ -z "${4-}" ] || button=3
		# shellcheck disable=SC2046
		mux send-keys -H 1b 5b 4d $(printf '%x ' $((32 + button)) $((32 + $2)) $((32 + $3)))
	fi
}

# click COLUMN ROW [BUTTON]
click() {
	mouse "${3:-0}" "$1" "$2"
	mouse "${3:-0}" "$1" "$2" release
}

# Two threads over 8 s: `early` runs in the first half, and `late` in the second.
timed() {
	awk 'BEGIN {
		for (i = 0; i < 800; i++)
			printf "%s 1/%d %d.%02d0000: 1 cpu-clock:\n\t1 %s (/app)\n\t2 main (/app)\n\n",
				i % 4 ? "pool" : "ui", i % 4 ? 2 : 1, 100 + i / 100, i % 100, i < 400 ? "early" : "late"
	}' | collapse-perf --times --weight samples --no-threads
}
