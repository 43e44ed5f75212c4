#compdef @TOOLS@
# zsh completion for the pep-profile suite. It reads each tool's --help, so it
# knows the options of whichever version is installed.

local line letter name value help action MATCH MBEGIN MEND
local row='^ {1,7}((-[[:alnum:]]), )?(--[[:alnum:]-]+)( ([^ ]+))?(  +(.*))?$'
local -a specs match mbegin mend

for line in ${(f)"$(_call_program options ${words[1]} --help 2>/dev/null)"}; do
	[[ $line =~ $row ]] || continue
	letter=$match[2] name=$match[3] value=$match[5]
	help=${match[7]//(#m)[][:\\]/\\$MATCH}
	case $value in
	'') specs+=("*${name}[$help]" ${letter:+"*${letter}[$help]"}) && continue ;;
	DIR) action='_files -/' ;;
	FILE | PATH) action=_files ;;
	*\|*) action="(${value//\|/ })" ;;
	*) action=' ' ;;
	esac
	action=":${value//:/\\:}:$action"
	specs+=("*$name=[$help]$action" ${letter:+"*$letter+[$help]$action"})
done

_arguments -s -S $specs '*:file:_files'
