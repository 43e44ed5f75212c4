#!/usr/bin/env bats
# The dumps of jcmd PID Thread.dump_to_file.
# shellcheck disable=SC2016 # Java's names hold dollars

load ../support/helpers
load ../support/formats

J=$FIXTURES/jstack/to-file
BUSY='request;java.lang.VirtualThread.run;Virtual.lambda$start$0;Virtual.hash 1
worker;java.lang.Thread.run;Virtual.lambda$start$0;Virtual.hash 1'

@test "a virtual thread counts once, and neither its carrier nor the dump's writer does" {
	for file in "$J"-jdk2[15].*; do
		warns 'left out 1 sample of carrier threads' "$BUSY" collapse-jstack "$file"
		has "$(cat warned.err)" 'left out 1 sample of the thread that wrote the dump'
		same "$(collapse-guess -q "$file")" "$BUSY"
	done
}

@test "a dump with no states says what it cannot tell" {
	has "$(collapse-jstack "$J-jdk21.json" 2>&1)" 'gives no states'
	lacks "$(collapse-jstack "$J-jdk25.json" 2>&1)" 'gives no states'
}

@test "a state is believed, and --idle keeps unnamed virtual threads" {
	same "$(sed '/"worker-1"/s/RUNNABLE/BLOCKED/' "$J-jdk25.txt" | collapse-jstack -q)" "${BUSY%$'\n'*}"
	has "$(collapse-jstack -q --idle "$J-jdk25.json")" '[unnamed thread];java.lang.VirtualThread.run;'
}

@test "joined dumps add up, and have times" {
	for form in txt json; do
		sed 's/T[0-9][0-9]:/T23:/' "$J-jdk25.$form" | cat "$J-jdk25.$form" - >two
		same "$(collapse-jstack -q two)" "${BUSY// 1/ 2}"
		same "$(collapse-jstack -q --from 0.5 two)" "$BUSY"
	done
}

@test "the text survives being saved in other ways, and the JSON being sorted" {
	saved_ways collapse-jstack "$J-jdk25.txt"
	same "$(jq -Sc . "$J-jdk25.json" | collapse-jstack -q)" "$BUSY"
}

@test "a cut is noticed" {
	sed '/Virtual.hash/q' "$J-jdk25.txt" >part
	warns 'may be cut short' 'worker;Virtual.hash 1' collapse-jstack part
	head -c 9000 "$J-jdk25.json" >part
	refuses 'cut short' collapse-jstack part
}
