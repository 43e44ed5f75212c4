#!/usr/bin/env bats
# What cannot run here, through stand-ins: pep-build, macOS, Windows, and
# profilers that are missing or refuse.
# shellcheck disable=SC2154,SC2016 # bats sets $stderr; fakes are shell text.

load ../support/helpers
load ../support/pep-profile

setup_file() {
	compile subject subject.c
	export PEPPER_PROGRAM=$SUBJECT
}

linux() {
	fake uname 'echo Linux'
	offer "$STAND_INS/samply"
}

macos() {
	fake uname 'echo Darwin'
	offer "$STAND_INS/sample"
}

# C:\ is the root, and a path in the "mixed" form is the shell's own.
windows() {
	fake uname 'echo MINGW64_NT-10.0-22631'
	fake net '[ -n "$ADMINISTRATOR" ]'
	fake cygpath 'case $1 in
-m) printf "%s\n" "$2" | tr \\\\ / | sed "s/^C://" ;;
-w) printf "C:%s\n" "$2" | tr / \\\\ ;;
esac'
}

@test "builds a .pep file into the scratch folder, with each -I" {
	linux
	offer "$STAND_INS/pep-build"
	mkdir src
	: >'src/my app.pep'
	run -0 --separate-stderr alone -I 'a b' 'src/my app.pep' --import-path "c'*" -- echo x
	same "$output" '[x]'
	has "$stderr" compiling
	same "$(sed "1d; s|^/.*/pep-profile\.[^/]*/|SCRATCH/|" pep-build.args | tr '\n' '|')" \
		"src/my app.pep|-O|-g|--frame-pointers|-o|SCRATCH/build/my app|-I|a b|-I|c'*|"
	grep -q 'Flame graph: my app<' 'my app.svg'
}

@test "prefers the pep-build beside it, linked or copied" {
	linux
	offer "$STAND_INS/pep-build"
	offer_basics
	mkdir linked copied
	ln -s "$BIN/pep-profile" "$STAND_INS/pep-build" linked/
	cp "$BIN/pep-profile" "$STAND_INS/pep-build" copied/
	: >main.pep
	local folder
	for folder in linked copied; do
		PATH=$OWN_PATH "$folder/pep-profile" -q main.pep
		same "$(head -n 1 pep-build.args)" "$folder/pep-build"
	done
}

@test "a failed build or a missing pep-build gives status 1" {
	linux
	echo 'syntax error' >main.pep
	run -1 alone main.pep
	has "$output" 'cannot find pep-build'
	offer "$STAND_INS/pep-build"
	run -1 alone main.pep
	has "$output" 'main.pep:1: syntax error'
	[ ! -e samply.calls ]
}

@test "finds a program here, then on PATH, and reports a missing one" {
	linux
	fake tool 'echo on PATH'
	same "$(alone -q tool)" 'on PATH'
	cp "$SUBJECT" tool
	same "$(alone -q -- tool echo -q)" '[-q]'
	run -1 alone missing
	has "$output" 'missing: no such program'
	run -1 alone missing.pep
	run -1 alone tool.svg
	has "$output" 'to draw a recording, use --input'
	run -1 alone -p 2147483647
	has "$output" 'there is no process'
}

@test "finds a bad output, --diff or --symbolizer before it runs the program" {
	linux
	run -1 alone "$SUBJECT" -o missing/out.svg
	run -1 alone "$SUBJECT" --raw missing/out.json
	run -1 alone "$SUBJECT" --diff missing
	run -1 alone "$SUBJECT" --symbolizer missing
	run -2 alone "$SUBJECT" --raw out.json --folded out.syms.json
	[ ! -e runs ]
}

@test "the program and pep-build get the environment as it was given" {
	linux
	fake show 'echo "$name|$version|$output|${title-unset}"'
	fake pep-build 'echo "built $name" && cp "${0%/*}/show" "$6"'
	: >main.pep
	unset title
	name=$'it\'s\n$(x)' version=7 output='' alone -q main.pep >out 2>&1
	same "$(cat out)" $'built it\'s\n$(x)\nit\'s\n$(x)|7||unset'
}

@test "--raw keeps the recording even if naming its frames fails" {
	linux
	offer_basics
	mkdir bin
	ln -s "$BIN"/{collapse-*,pep-record,pep-save,folded-check} bin/
	cp "$BIN/pep-profile" bin/
	fake symbolize 'exit 1'
	mv "$OWN_PATH/symbolize" bin/
	run -1 env PATH="$OWN_PATH" bin/pep-profile "$SUBJECT" --raw kept.json
	[ -s kept.json ]
}

@test "runs with standard input closed" {
	linux
	offer_basics
	PATH=$OWN_PATH "$BIN/pep-profile" -q "$SUBJECT" <&-
	[ -s subject.svg ]
}

@test "what the program prints stays out of an output on standard output" {
	linux
	fake subject 'echo result 42'
	run -0 --separate-stderr alone -q --folded - subject
	same "$output" 'main;spin 150'
	same "$stderr" 'result 42'
}

@test "the scratch folder is private" {
	linux
	fake look "$(type -P ls) -ld \"\$TMPDIR\"/pep-profile.*"
	has "$(alone -q look)" 'drwx------'
}

@test "with no profiler, says what to install" {
	fake uname 'echo Linux'
	offer "$STAND_INS/sample"
	run -1 alone "$SUBJECT"
	has "$output" 'install samply (cargo install --locked samply) or perf'
	run -1 alone "$SUBJECT" --profiler perf
	has "$output" 'cannot find the profiler perf'
}

@test "samples at 999 Hz, with the flag for symbols that this samply has" {
	macos
	offer "$STAND_INS/samply"
	alone -q "$SUBJECT"
	has "$(cat samply.calls)" 'record --save-only --unstable-presymbolicate -r 999 -o '
	SAMPLY_FLAG=--presymbolicate alone -q --frequency 50 "$SUBJECT"
	has "$(cat samply.calls)" 'record --save-only --presymbolicate -r 50 -o '
	SAMPLY_FLAG='' alone -q --profiler "$STAND_INS/samply" "$SUBJECT"
	has "$(cat samply.calls)" 'record --save-only -r 999 -o '
}

@test "--idle keeps samply's samples that used no CPU" {
	linux
	alone -q "$SUBJECT" --folded busy
	same "$(cat busy)" 'main;spin 150'
	alone -q "$SUBJECT" --folded all --idle
	same "$(cat all)" $'main;spin 150\nmain;wait 50'
}

@test "macOS: says so when Ctrl-C makes samply quit without saving" {
	need python3
	macos
	fake samply 'case $* in *--help*) exit ;; esac
echo $$ >pid
sleep 60'
	offer_basics
	start env PATH="$OWN_PATH" "$BIN/pep-profile" "$SUBJECT"
	await_subject
	kill -INT -- "-$driver"
	finish
	same "$status" 1
	has "$(cat messages)" 'samply quit on Ctrl-C before it had saved'
}

@test "a profiler that was asked for and refuses is not replaced" {
	linux
	fake perf 'echo "Access to performance monitoring is limited." >&2; exit 255'
	SAMPLY_REFUSES=1 run -1 alone --profiler samply "$SUBJECT"
	has "$output" 'samply cannot record here'
	run -1 alone --profiler perf "$SUBJECT"
	has "$output" 'monitoring is limited'
	[ ! -e runs ]
}

@test "macOS: sample attaches to the program, and waiting is kept" {
	macos
	run -0 --separate-stderr alone -v "$SUBJECT" -F 250 --folded out --raw report -- cat sleep 100 <<<hello
	same "$output" 'read hello'
	has "$stderr" 'pep-profile: 300 samples from sample, wrote subject.svg'
	# The report disguises the program's path.
	has "$stderr" "--debug-dir ${SUBJECT%/*} "
	has "$(cat sample.args)" "$(cat pid) 604800 4 -mayDie -file "
	same "$(cat out)" $'main;__semwait_signal 100\nmain;spin 200'
	has "$(cat report)" 'Analysis of sampling'
}

@test "macOS: --wall takes the waits from sample and from samply" {
	macos
	alone -q --wall -F 500 "$SUBJECT" --folded out
	same "$(grep -v '^# ' out)" $'main;__semwait_signal;[waiting] 200000000\nmain;spin 400000000'
	offer "$STAND_INS/samply"
	alone -q --wall "$SUBJECT" --folded out
	same "$(grep -v '^# ' out)" $'main;spin 150000000\nmain;wait;[waiting] 50000000'
	run -1 alone -e page-faults "$SUBJECT"
	has "$output" 'runs only on Linux'
}

@test "macOS: samply runs the program, so --duration waits for it and draws the start" {
	macos
	offer "$STAND_INS/samply"
	run -0 alone -d 0.1 --idle --folded out "$SUBJECT" -- sleep 500
	has "$output" 'waiting for subject to end'
	has "$(cat samply.calls)" " -- $SUBJECT sleep 500"
	has "$(cat out)" 'main;spin 150'
	lacks "$(cat out)" 'main;wait 50'
}

@test "macOS: samply comes before sample" {
	macos
	offer "$STAND_INS/samply"
	run -0 alone "$SUBJECT"
	has "$output" 'from samply'
}

@test "macOS: --duration ends the program afterwards, with no timeout command" {
	macos
	alone -q "$SUBJECT" -d 0.2 -F 5000 -- sleep 60000
	has "$(cat sample.args)" " 1 1 -mayDie"
	gone "$(cat pid)"
}

@test "macOS: a sample that outlives the program is stopped" {
	macos
	SAMPLE_OUTLIVES=1 alone -q "$SUBJECT"
	[ -s subject.svg ]
}

@test "macOS: --pid records for 10 s unless Ctrl-C comes" {
	need python3
	macos
	offer_basics
	"$SUBJECT" sleep 60000 3>&- &
	await_subject
	start env PATH="$OWN_PATH" "$BIN/pep-profile" -p "$(cat pid)"
	eventually test -s sample.args
	has "$(cat sample.args)" "$(cat pid) 10 1 "
	SECONDS=0
	sleep 0.2
	kill -INT -- "-$driver"
	finish
	same "$status" 0
	((SECONDS < 9))
	run ! gone "$(cat pid)"
}

@test "macOS: --open uses open" {
	macos
	fake open 'echo "$1" >opened'
	alone -q "$SUBJECT" --open
	eventually test -s opened
}

@test "Windows: without samply there is no profiler" {
	windows
	fake perf 'exit 0'
	run -1 alone "$SUBJECT"
	has "$output" 'install samply'
	lacks "$output" 'or perf'
}

@test "Windows: stops at once without an Administrator terminal, but for --input" {
	windows
	offer "$STAND_INS/samply" "$STAND_INS/pep-build"
	: >main.pep
	run -1 alone main.pep
	has "$output" 'needs an Administrator terminal'
	[ ! -e samply.calls ]
	[ ! -e pep-build.args ]
	echo 'main 5' >old.folded
	alone -q -i old.folded
}

@test "Windows: takes backslashes and drive letters, and builds an .exe" {
	windows
	offer "$STAND_INS/samply" "$STAND_INS/pep-build"
	fake explorer 'printf "%s\n" "$1" >opened'
	mkdir src out
	: >src/main.pep
	cp "$SUBJECT" src/app.exe
	export ADMINISTRATOR=1
	alone -q 'src\main.pep' -o "C:${PWD//\//\\}\\out\\a.svg" --open
	has "$(cat samply.calls)" /main.exe
	[ -s out/a.svg ]
	eventually test -s opened
	has "$(cat opened)" '\out\a.svg'
	alone -q '.\src\app.exe'
	[ -s app.svg ]
}
