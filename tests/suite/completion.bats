#!/usr/bin/env bats
# Completion for bash and zsh.

load ../support/helpers

SCRIPTS=$BIN/../completion

# offers WORD...: what bash offers for the last word of a command line.
offers() (
	# shellcheck source=/dev/null
	source "$SCRIPTS/pep-profile.bash"
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
	# Where the function leaves the files to readline, print that.
	# shellcheck disable=SC2317 # the function calls it
	compopt() { [ "$2" != default ] || echo "<files>"; }
	local word=${COMP_WORDS[-1]}
	[ "$word" != = ] || word=''
	_pep_profile "$1" "$word" "${COMP_WORDS[-2]}"
	((${#COMPREPLY[@]} == 0)) || echo "${COMPREPLY[*]}"
)

# typed SHELL TEXT: the command line after TEXT and a Tab, in a real terminal.
typed() {
	python3 "$ROOT/tests/support/press_tab.py" "$1" "$SCRIPTS" "$2"
}

@test "bash completes every tool, with each option of its --help" {
	local tool
	for tool in "$BIN"/*; do
		tool=${tool##*/}
		bash -c 'source "$1" && complete -p "$2"' bash "$SCRIPTS/pep-profile.bash" "$tool"
		same "$(offers "$tool" --)" \
			"$("$tool" --help | sed -n 's/^ \{1,6\}\(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' | paste -sd ' ' -)"
		has "$(offers "$tool" --)" --version
	done
}

@test "bash offers files for an operand, for an option that takes one, and after --" {
	same "$(offers flamegraph '')" "<files>"
	same "$(offers pep-profile -o '')" "<files>"
	same "$(offers pep-profile ./app -- --ti)" "<files>"
}

@test "bash offers no files for a number or a title" {
	empty "$(offers pep-profile -F '')"
	empty "$(offers flamegraph --title '')"
}

@test "bash offers only folders for an option that takes one" {
	mkdir "debug files"
	touch debug.txt
	same "$(offers symbolize --debug-dir deb)" "debug files"
}

@test "bash offers an option's choices, also after an equals sign" {
	same "$(offers pep-profile --call-graph '')" "auto fp dwarf"
	same "$(offers pep-profile --call-graph =)" "auto fp dwarf"
	same "$(offers pep-profile --call-graph = d)" "dwarf"
}

check_terminal() {
	need "$1" python3
	touch stacks.folded
	same "$(typed "$1" 'collapse-perf --event-f')" "collapse-perf --event-filter$2"
	same "$(typed "$1" 'pep-profile --call-graph dw')" "pep-profile --call-graph dwarf"
	same "$(typed "$1" 'pep-profile --call-graph=dw')" "pep-profile --call-graph=dwarf"
	same "$(typed "$1" 'flamegraph --title x sta')" "flamegraph --title x stacks.folded"
	same "$(typed "$1" 'flamegraph --title sta')" "flamegraph --title sta"
}

@test "Tab completes options, choices and files in bash" {
	check_terminal bash ""
}

@test "Tab completes options, choices and files in zsh" {
	check_terminal zsh "="
}
