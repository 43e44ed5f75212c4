# shellcheck shell=bash
# bash completion for the pep-profile suite. It reads each tool's --help, so it
# knows the options of whichever version is installed.

# _pep_profile_offer PREFIX CANDIDATE...
_pep_profile_offer() {
	local prefix=$1 candidate
	shift
	for candidate; do
		[[ $candidate != "$prefix"* ]] || COMPREPLY+=("$candidate")
	done
}

# _pep_profile_find ACTION PREFIX, where ACTION is one of compgen's.
_pep_profile_find() {
	local found
	compopt -o filenames 2>/dev/null
	while IFS= read -r found; do
		COMPREPLY+=("$found")
	done < <(compgen -A "$1" -- "$2")
}

_pep_profile() {
	local tool=${1/#\~/$HOME} word=$2 option=$3 line i
	local row='^ +((-[[:alnum:]]), )?(--[[:alnum:]-]+)( ([^ ]+))?(  |$)'
	local -a names choices
	COMPREPLY=()

	# bash splits --option=value into three words.
	if [[ $option == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	for ((i = 1; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			compopt -o default 2>/dev/null
			return
		fi
	done

	while IFS= read -r line; do
		[[ $line =~ $row && $line != '        '* ]] || continue
		names+=("${BASH_REMATCH[3]}")
		[[ -n ${BASH_REMATCH[5]} && -n $option ]] || continue
		[[ $option == "${BASH_REMATCH[2]}" || $option == "${BASH_REMATCH[3]}" ]] || continue
		case ${BASH_REMATCH[5]} in
		DIR) _pep_profile_find directory "$word" ;;
		FILE | PATH) compopt -o default 2>/dev/null ;;
		*\|*)
			IFS='|' read -ra choices <<<"${BASH_REMATCH[5]}"
			_pep_profile_offer "$word" "${choices[@]}"
			;;
		esac
		return
	done < <("$tool" --help 2>/dev/null)

	if [[ $word == -* ]]; then
		_pep_profile_offer "$word" "${names[@]}"
	else
		compopt -o default 2>/dev/null
	fi
}

complete -F _pep_profile @TOOLS@
