# shellcheck shell=bash

# refuses PART COMMAND...: given our standard input, the command exits 1, writes
# nothing and says PART.
refuses() {
	local part=$1 status=0
	shift
	"$@" >refused.out 2>refused.err || status=$?
	has "$(<refused.err)" "$part" && same "status $status" 'status 1' && empty "$(<refused.out)"
}
