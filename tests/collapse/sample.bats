#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # Backquotes are in frames; bats sets $stderr.

load ../support/helpers
load ../support/formats

APP=$FIXTURES/sample/app.txt

# report LINE...: a whole report with these lines under one thread of 12 samples.
report() {
	printf '%s\n' 'Analysis of sampling demo (pid 1) every 1 millisecond' 'Call graph:' '    12 Thread_1'
	printf '    + %s\n' "$@"
	printf '\nTotal number in stack (recursive counted multiple, when >=5):\n'
}

plain() {
	collapse-sample --no-modules --no-threads "$@"
}

@test "every sample is kept, and the summaries are not counted again" {
	same "$(plain --idle "$APP")" "$(
		cat <<-'END'
			start;main 3
			start;main;+[Cache shared] 4
			start;main;??? 3
			start;main;work 60
			start;main;work;??? 30
			thread_start;__psynch_cvwait 93
			thread_start;render_thread 7
		END
	)"
}

@test "frames are module\`function under the thread's line" {
	run -0 collapse-sample -q "$APP"
	has "$output" 'Thread_501   DispatchQueue_1: com.apple.main-thread  (serial);dyld`start;app`main;app`work;libz`??? 30'
	has "$output" ';app`main;My Kit (GPU)`+[Cache shared] 4'
	has "$output" 'Thread_502: io pool 2;libsystem_pthread`thread_start;app`render_thread 7'
}

@test "equal stacks add up" {
	same "$(report '7 f  (in a) + 1  [0x11]' '5 f  (in a) + 2  [0x12]' | plain)" 'f 12'
}

@test "what the children leave over is a function's own, or a thread's" {
	report '10 main  (in a) + 1  [0x1]' '  4 step  (in a) + 1  [0x2]' >r
	same "$(collapse-sample --no-modules r)" $'Thread_1 2\nThread_1;main 6\nThread_1;main;step 4'
	has "$(plain r)" '[unknown] 2'
}

@test "waiting leaves are matched by their whole name, and counted" {
	report '5 read  (in k) + 1  [0x1]' '4 fread  (in c) + 1  [0x2]' '2 mach_msg2_trap  (in k) + 1  [0x3]' \
		'1 read(int)  (in a) + 1  [0x4]' >r
	run -0 --separate-stderr plain r
	same "$output" $'fread 4\nread 1'
	has "$stderr" 'left out 7 samples of waiting threads'
	same "$(plain --idle r | total)" 12
}

@test "a thread in accept, or reading through stdio, is waiting" {
	report '5 __accept  (in k) + 1  [0x1]' '4 __read_nocancel  (in k) + 1  [0x2]' '3 work  (in a) + 1  [0x3]' >r
	same "$(plain -q r)" 'work 3'
}

@test "a waiting function's callees are not waiting" {
	same "$(report '12 poll  (in a) + 1  [0x1]' '  12 work  (in a) + 1  [0x2]' | plain)" 'poll;work 12'
}

@test "names lose only their argument list and hash" {
	report '3 (anonymous namespace)::compact(int)  (in a) + 1  [0x1]' '3 Slot<void (Event&)>::fire(Event&)  (in a) + 1  [0x2]' \
		'3 _$LT$a..Grid$u20$as$u20$core..fmt..Display$GT$::fmt::h0123456789abcdef (.llvm.12)  (in a) + 1  [0x3]' \
		'3 _PArray_3cint_3e.count  (in a) + 1  [0x4]  my (old).pep:3' >r
	same "$(plain r)" $'(anonymous namespace)::compact 3\n<a::Grid as core::fmt::Display>::fmt 3\nArray<int>.count 3\nSlot<void (Event&)>::fire 3'
	has "$(plain --no-demangle r)" '_PArray_3cint_3e.count 3'
}

@test "--locations finds images by address, and steps back from return addresses" {
	local app z
	run -0 --separate-stderr plain --locations "$APP"
	app=$(awk '/build-id=11111111222233334444555555555555 path=\/Users\/USER\/\*\/app 0$/ { print $3 }' <<<"$output")
	z=$(awk '/addr=relative build-id=0123456789abcdef0123456789abcdef path=\/usr\/lib\/libz.dylib/ { print $3 }' <<<"$output")
	has "$output" ";main@$app+0x3f27;work@$app+0x3e2f;???@$z+0x1a2c 30"
	has "$output" ";main@$app+0x3f27;work@$app+0x3e38 5"
	has "$output" ";main@$app+0x3f33;??? 3"
	has "$output" 'path=/Library/My%20Kit%20(GPU) 0'
	lacks "$output" runtime
	has "$stderr" '55 samples are on lines that list several addresses'
	has "$(plain -q --locations --no-demangle "$APP")" ' demangle=no 0'
}

@test "dropping the locations gives the plain output" {
	plain -q --locations "$APP" | sed -E '/^# /d; s/@[0-9a-f]{8}\+0x[0-9a-f]+//g' | folded-filter >got
	plain -q --no-locations "$APP" | cmp - got
}

@test "--locations without Binary Images says so and keeps the names" {
	run -0 --separate-stderr plain --locations <(report '12 f  (in a) + 1  [0x1]')
	same "${lines[-1]}" 'f 12'
	has "$stderr" 'no Binary Images'
}

@test "symbolize finds an inlined call in a Mach-O file from a report" {
	local uuid address
	need clang lld dsymutil llvm-dwarfdump llvm-nm llvm-symbolizer
	printf '%s\n' 'static inline int inner(volatile int *p) { return *p; }' \
		'int outer(volatile int *p) { return inner(p); }' 'int main(void) { return 0; }' >app.c
	clang -target arm64-apple-macos11 -O2 -g -c app.c
	lld -flavor darwin -arch arm64 -platform_version macos 11 11 -o app app.o
	dsymutil app
	uuid=$(llvm-dwarfdump --uuid app | cut -d' ' -f2)
	address=$(printf %#x $((0x$(llvm-nm app | awk '/_outer/ { print $1 }') + 0x2b78000)))
	{
		report "12 outer  (in app) + 0  [$address]"
		printf 'Binary Images:\n  0x102b78000 - 0x102b7ffff +app (0) <%s> %s\n' "$uuid" "$PWD/app"
	} >r
	same "$(plain --locations r | symbolize | tail -n 1)" 'outer;inner 12'
}

@test "joined reports add up, each with its own images" {
	sed 's/0x102b7/0x202b7/g' "$APP" | cat "$APP" - >both
	plain -q --locations both >got
	plain -q --locations "$APP" "$APP" | cmp - got
	same "$(total <got)" 214
}

@test "CRLF, UTF-16, trailing spaces, blank lines and a paste from a web page change nothing" {
	local edit
	collapse-sample -q --locations "$APP" >want
	for edit in 's/$/\r/' 's/$/ /' G 's/^/  /' 's/  /\xc2\xa0 /g'; do
		sed "$edit" "$APP" | collapse-sample -q --locations | cmp - want
	done
	iconv -f UTF-8 -t UTF-16 "$APP" | collapse-sample -q --locations | cmp - want
}

@test "a report cut in its call graph gives what it holds, with a warning" {
	run -0 --separate-stderr plain <(head -n 16 "$APP")
	same "$output" $'start 10\nstart;main 35\nstart;main;work 55'
	has "$stderr" 'cut short in its call graph: threads may be missing, and 45 samples stop at a caller'
}

@test "half a line at the cut is no function" {
	run -0 --separate-stderr plain <(head -n 15 "$APP" && printf '    +   ! 55 wo')
	same "$output" $'start 10\nstart;main 90'
	has "$stderr" 'cut short'
}

@test "a damaged line's samples stay with its caller" {
	run -0 --separate-stderr plain <(report '12 main  (in a) + 1  [0x1]' '  5 a  (in a) + 1  [0x2]' '  x b  (in a)' '    7 c  (in a) + 1  [0x3]')
	same "$output" $'main 7\nmain;a 5'
	has "$stderr" ':6: expected a count and a name'
}

@test "children that outweigh their caller are kept, with a warning" {
	run -0 --separate-stderr plain <(report '12 main  (in a) + 1  [0x1]' '  15 a  (in a) + 1  [0x2]')
	same "$output" 'main;a 15'
	has "$stderr" "more than their caller's"
}

@test "input with no call graph or no samples is refused" {
	refuses 'is empty' collapse-sample </dev/null
	head -n 10 "$APP" | refuses 'no "Call graph:" line' collapse-sample
	head -n 12 "$APP" | refuses 'no samples' collapse-sample
	report '12 read  (in k) + 1  [0x1]' | refuses '--idle keeps them' collapse-sample
}

@test "a report has no times" {
	run -2 collapse-sample --to 1 "$APP"
}

@test "a report that lost its margin, as Markdown shows it, gives the same stacks" {
	same "$(sed 's/^    //' "$APP" | collapse-sample --idle 2>&1)" "$(collapse-sample --idle "$APP")"
}

@test "a report that has lost its indentation is refused" {
	report '12 main  (in app) + 4  [0x10]' '  7 work  (in app) + 4  [0x20]' | sed 's/^[ +]*//' |
		refuses ':4: this frame is not indented' collapse-sample
}

@test "--wall counts nanoseconds and marks waits, and --processes names the process" {
	report '12 main  (in app) + 4  [0x10]' '  7 __semwait_signal  (in libsystem_kernel.dylib) + 4  [0x20]' >waits
	same "$(plain --wall --no-meta --processes waits)" $'demo;main 5000000\ndemo;main;__semwait_signal;[waiting] 7000000'
	same "$(plain -q --program demo waits)" 'main 5'
	sed 1d waits | refuses '--wall needs' collapse-sample --wall
}
