#!/usr/bin/env bats
# shellcheck disable=SC2016 # $t is for jq.

load ../support/helpers
load ../support/formats
load ../support/samply

DATA=$FIXTURES/samply

@test "real recordings keep their weight, with and without --idle" {
	local file all busy
	while read -r file all busy; do
		same "$file $(collapse-samply --idle "$DATA/$file" | total)" "$file $all"
		same "$file $(collapse-samply -q "$DATA/$file" | total)" "$file $busy"
	done <<-'END'
		inline.json 433 433
		inline-gz.json.gz 213 213
		forker.json 392 392
		threads.json.gz 713 713
		node.json.gz 570 570
		threads-idle.json 1795 462
	END
}

@test "every layout gives the same stacks" {
	local file version
	gzip -dc "$DATA/node.json.gz" >node.json
	cp "$DATA/threads-idle.json" .
	for file in node.json threads-idle.json; do
		collapse-samply -q --time-order "$file" >want
		for version in 50 56 60 66 70; do
			"$ROOT/tests/programs/samply_layout.py" $version <"$file" | collapse-samply -q --time-order | cmp - want
		done
	done
}

@test "threads that share a table keep their own roots" {
	named '.threads += [$t | .name = "other"]' | "$ROOT/tests/programs/samply_layout.py" 66 |
		jq '.threads[1].samples.stack = $ARGS.positional' --jsonargs 1 0 0 >shared.json
	same "$(collapse-samply -q shared.json)" $'app;main;work 4\nother;main 3\nother;main;work 1'
}

@test "frames carry samply's addresses, unadjusted, and the file's identity" {
	run -0 --separate-stderr collapse-samply <(small)
	has "${lines[2]}" ' addr=relative build-id=0102030405060708 path=/srv/my%20app recorder=samply 0'
	local key=${lines[2]:9:8}
	same "${lines[3]}" "app;[app]@$key+0x10;[app]@$key+0x20 4"
}

@test "Mach-O and PE modules carry the ids that symbolize checks" {
	has "$(small '.libs[1] += {arch: "arm64", codeId: null}' | collapse-samply -q)" \
		'build-id=04030201060508070900000000000000 path=/srv/my%20app recorder=samply arch=arm64 0'
	has "$(small '.libs[1] += {path: "C:\\a.exe", debugName: "a.pdb", debugPath: "C:\\a.pdb", codeId: "5F0A1000"}' | collapse-samply -q)" \
		'build-id=040302010605080709000000000000000 path=C:\a.exe recorder=samply code-id=5f0a1000 debug-path=C:\a.pdb 0'
}

@test "samples that used no CPU are counted on standard error, and kept with --idle" {
	run -0 --separate-stderr collapse-samply <(named)
	same "$output" 'app;main;work 4'
	# shellcheck disable=SC2154
	has "$stderr" 'left out 5 samples of waiting threads'
	same "$(named | collapse-samply --idle)" $'app;main 5\napp;main;work 4'
}

@test "unknown CPU use keeps a sample, and no weights mean one each" {
	same "$(named '$t.samples.threadCPUDelta = [null, null, null]' | collapse-samply | total)" 9
	same "$(named 'del($t.samples.threadCPUDelta) | $t.samples.weight = null' | collapse-samply | total)" 3
}

@test "weights that are times or bytes keep their unit" {
	run -0 collapse-samply -q --meta <(named '$t.samples += {weightType: "tracing-ms", weight: [0.25, 1, 0]}')
	has "$output" 'unit=microseconds'
	has "$output" 'app;main;work 1250'
	has "$(named '$t.samples.weightType = "bytes"' | collapse-samply -q --meta --weight samples)" 'unit=bytes'
}

@test "a thread with no samples has no say in the unit" {
	named '.threads += [$t | .samples = {length: 0, stack: []}] | $t.samples.weightType = "bytes"' >p.json
	has "$(collapse-samply -q --meta p.json)" 'unit=bytes'
}

@test "a sample with no stack counts under its thread, or as unknown" {
	named '$t.samples.stack[0] = null' >p.json
	same "$(collapse-samply -q p.json)" $'app 1\napp;main;work 3'
	same "$(collapse-samply -q --no-threads p.json)" $'[unknown] 1\nmain;work 3'
}

@test "--pid and --tid tell processes and threads apart" {
	same "$(named | collapse-samply -q --pid)" 'app-7;main;work 4'
	same "$(named | collapse-samply -q --tid)" 'app-7/8;main;work 4'
	same "$(collapse-samply --idle --no-locations --pid "$DATA/forker.json" | cut -d';' -f1 | cut -d' ' -f1 | uniq | xargs)" \
		'forker-6086 forker-6088 inline-6089'
}

@test "--from and --to count from the first sample of any thread" {
	named '$t.samples.weight[2] = 1 | .threads += [$t | .name = "early" | .samples.time = [499.5, 499.6, 499.7]]' >p.json
	same "$(collapse-samply -q --idle --from 0.001 --to 0.003 p.json)" 'app;main;work 4'
	same "$(collapse-samply -q --to 0.001 p.json)" 'early;main;work 4'
}

@test "--from and --to cut a wait that one row stands for" {
	named '$t.samples += {time: [500, 501, 601], weight: [1, 1, 100]}' >p.json
	same "$(collapse-samply -q --idle --from 0.010 --to 0.040 p.json)" 'app;main 30'
	same "$(collapse-samply -q --idle --from 0.1 p.json)" 'app;main 2'
	# A thread that never ran has no earlier row, so the interval places it.
	jq '.meta.interval = 2 | .threads += [.threads[0] | .name = "parked" |
		.samples = {length: 1, stack: [0], time: [600], weight: [50], threadCPUDelta: [0]}]' p.json >q.json
	has "$(collapse-samply -q --idle --from 0.010 --to 0.040 q.json)" 'parked;main 15'
}

@test "spans that tile a real recording add up to it" {
	local file=$DATA/threads-idle.json
	same "$({ collapse-samply -q --idle --to 0.2 "$file" && collapse-samply -q --idle --from 0.2 "$file"; } | total)" 1795
}

@test "--time-order interleaves the threads" {
	named '.threads += [$t | .name = "b" | .samples.time = [501, 502, 503]]' >p.json
	same "$(collapse-samply -q --time-order p.json)" $'app;main;work 1\nb;main;work 1\napp;main;work 3\nb;main;work 3'
}

@test "the copies that --per-cpu-threads makes are left out" {
	same "$(collapse-samply -q --idle "$DATA/per-cpu.json.gz" | total)" 72
	same "$(named '$t.processName = "CPU"' | collapse-samply -q | total)" 4
}

@test "names come from the .syms.json beside the profile, never its inlined frames" {
	local pair
	for pair in p.json:p.syms.json q.json.gz:q.json.syms.json r:r.syms.json s.json.gz:s.syms.json; do
		small >"${pair%:*}"
		saved main 'ns::work(int)' >"${pair#*:}"
		same "$(collapse-samply -q --no-locations "${pair%:*}")" 'app;main;ns::work 4'
	done
}

@test "a real .syms.json names the hot functions" {
	collapse-samply --no-locations "$DATA/inline.json" >got
	has "$(cat got)" ';main;checksum '
	has "$(cat got)" ';main;long_function '
	lacks "$(cat got)" hash_block
	has "$(collapse-samply --no-locations "$DATA/threads.json.gz")" '(anonymous namespace)::'
}

@test "--syms names the symbols of standard input" {
	saved main work >elsewhere
	same "$(small | collapse-samply -q --no-locations --syms elsewhere)" 'app;main;work 4'
	small | refuses missing collapse-samply --syms missing
}

@test "symbols of another build, invented names and a FIFO are not used" {
	saved main work | sed s/04030201/99999999/ >other
	same "$(small | collapse-samply -q --no-locations --syms other)" 'app;[app];[app] 4'
	saved main fun_20 >stripped
	same "$(small | collapse-samply -q --no-locations --syms stripped)" 'app;main;[app] 4'
	small >p.json
	mkfifo p.syms.json
	same "$(timeout 10 collapse-samply -q --no-locations p.json)" 'app;[app];[app] 4'
}

@test "Pepper's names get their underscore back, and C's stay" {
	saved Parse PArray_3cint_3e.count >syms
	same "$(small | collapse-samply -q --no-locations --syms syms)" 'app;Parse;Array<int>.count 4'
	same "$(small | collapse-samply -q --no-locations --no-demangle --syms syms)" 'app;Parse;_PArray_3cint_3e.count 4'
	saved Py_add_one Print_error >syms
	same "$(small | collapse-samply -q --no-locations --syms syms)" 'app;Py_add_one;Print_error 4'
}

@test "--no-demangle carries through to symbolize" {
	has "$(small | collapse-samply -q --no-demangle)" ' demangle=no 0'
}

@test "a symbolicated profile keeps its inlined frames, unless symbolize is to find them" {
	named '$t.frameTable += {address: [16, 16], inlineDepth: [0, 1]}' >p.json
	same "$(collapse-samply -q p.json)" 'app;main;work 4'
	[[ $(collapse-samply -q --locations p.json | tail -n 1) == 'app;main@'????????'+0x10 4' ]]
}

@test "labels are kept whole, and a bare address is unknown" {
	small '$t.stringArray = ["0x7f0000001000", "(600 frames elided)"] | $t.funcTable.resource = [-1, -1] |
		$t.frameTable.address = [-1, -1]' >p.json
	same "$(collapse-samply -q p.json | tail -n 1)" 'app;[unknown];(600 frames elided) 4'
}

@test "JIT frames have final names and no location" {
	collapse-samply -q --jit "$DATA/node.json.gz" >got
	grep -qF ';multiply /tmp/demo/app.js:4:11_[j] ' got
	run -1 grep 'multiply.*multiply' got
	grep -qF ';(anonymous) /tmp/demo/app.js:15:84_[j];' got
	grep -qF 'RegExp:^a(\d+): (b|c)$_[j]' got
	lacks "$(grep '^# module' got)" perf-
}

@test "the JIT libraries of Windows and simpleperf are no files either" {
	local name
	for name in 'JS JIT' 'CoreCLR JIT' 'JIT app cache'; do
		small ".libs[1] = {name: \"$name\", path: \"$name\"}"' | $t.stringArray = ["main", "RegExp:(a|b)"]' >p.json
		same "$(collapse-samply -q --jit p.json | grep -v '^# meta')" 'app;main_[j];RegExp:(a|b)_[j] 4'
	done
}

@test "--kernel marks the kernel's frames, which have no location" {
	same "$(named '$t.frameTable.category = [0, 1]' | collapse-samply -q --kernel)" 'app;main;work_[k] 4'
	collapse-samply --idle --kernel "$DATA/threads-idle.json" >got
	grep -qF ';schedule_[k];' got
	lacks "$(grep '^# module' got)" kallsyms
}

@test "several files are added together" {
	named >p.json
	same "$(collapse-samply -q p.json p.json)" 'app;main;work 8'
}

@test "a reformatted profile with CRLF gives the same stacks" {
	jq . "$DATA/forker.json" | sed 's/$/\r/' | collapse-samply -q >got
	collapse-samply -q <"$DATA/forker.json" | cmp - got
}

@test "a stack 100,000 deep is read" {
	named '$t.stackTable = {length: 100000, prefix: [null, range(99999)], frame: [range(100000) | 0]} |
		$t.samples.stack = [99999, 99999, 0]' | collapse-samply -q >got
	same "$(tr -cd ';' <got | wc -c)" 100000
}

@test "empty, cut and invalid input is refused" {
	refuses 'is empty' collapse-samply </dev/null
	head -c 9000 "$DATA/inline.json" >cut.json
	refuses 'cut.json:1: column 9000: the JSON ends too early' collapse-samply cut.json
	small '$t.markers = {data: [{a: "FAULT"}]}' | sed 's/"FAULT"/?/' | refuses 'invalid JSON' collapse-samply
}

@test "an index out of range is refused, and named" {
	local column
	for column in samples.stack stackTable.frame stackTable.prefix frameTable.func funcTable.name \
		funcTable.resource resourceTable.lib; do
		small "\$t.${column}[0] = 2" | refuses "${column}[0] of threads[0] is 2: out of range" collapse-samply
	done
	small '$t.stackTable.frame[0] = null' | refuses 'stackTable.frame[0] of threads[0] is null' collapse-samply
	small 'del($t.stackTable.prefix) | $t.stackTable.prefixOffset = [1, 1]' | refuses 'out of range' collapse-samply
}

@test "a cycle in the stack table is refused" {
	small '$t.stackTable.prefix = [1, 0]' | refuses cycle collapse-samply
	small '$t.stackTable.prefix = [null, 1]' | refuses cycle collapse-samply
}

@test "an unknown layout is refused, with what is missing" {
	small 'del($t.stackTable)' | refuses 'unknown layout: threads[0] has no stackTable' collapse-samply
	small 'del($t.stackTable.prefix)' | refuses 'unknown layout: threads[0] has no stackTable.prefix' collapse-samply
	small 'del($t.stringArray)' | refuses 'unknown layout: threads[0] has no stringArray' collapse-samply
	echo '{"meta": {}}' | refuses 'unknown layout' collapse-samply
	refuses 'name the profile beside it' collapse-samply "$DATA/inline.syms.json"
}

@test "columns that disagree in length and negative weights are refused" {
	small '$t.samples.weight = [1]' | refuses 'samples.weight of threads[0] has 1 rows' collapse-samply
	small '$t.samples.weight[1] = -3' | refuses 'samples.weight[1] of threads[0] is negative' collapse-samply
}

@test "a damaged .syms.json is refused by name" {
	small >p.json
	head -c 50 <(saved main work) >p.syms.json
	refuses 'p.syms.json:1: column 51: the JSON ends too early' collapse-samply p.json
	saved main work | sed 's/\[32,1\]/[32,2]/' >p.syms.json
	refuses 'out of range' collapse-samply p.json
}

@test "a profile with nothing to draw is refused" {
	small '.threads = []' | refuses 'no samples' collapse-samply
	small '$t.samples.threadCPUDelta = [9, 0, 0] | $t.samples.weight[0] = 0' | refuses '--idle keeps them' collapse-samply
}

@test "a first sample without CPU time counts, and all do where none has any" {
	same "$(named '$t.samples.threadCPUDelta = [0, 9, 0]' | collapse-samply -q)" 'app;main;work 4'
	same "$(named '$t.samples.threadCPUDelta = [0, 0, 0]' | collapse-samply)" $'app;main 5\napp;main;work 4'
}

@test "--wall counts nanoseconds and marks waits, but refuses a profile that cannot have them" {
	same "$(named '.meta.interval = 2' | collapse-samply --wall --no-meta)" \
		$'app;main;[waiting] 10000000\napp;main;work 8000000'
	named '.meta.interval = 2 | $t.samples.threadCPUDelta[2] = 9' | refuses 'holds no waits' collapse-samply --wall
}

@test "--processes, --program and --after-exec tell programs apart" {
	named '.threads = [($t | .pid = "7" | .name = "sh" | .processName = "sh"), $t,
		($t | .pid = "9" | .name = "pool" | .processName = "a-rather-long-n")]' >p.json
	roots() { collapse-samply -q "$@" p.json | sed 's/main.*//' | paste -sd ' ' -; }
	same "$(roots --processes)" 'a-rather-long-n;pool; app; sh;'
	same "$(roots --no-threads --program a-rather-long-name --after-exec)" 'app; '
	named '.threads = [($t | .pid = "7"), ($t | .pid = "7.1" | .processStartupTime = 500)] |
		.threads[].samples |= (del(.timeDeltas) | .time = [range(.length) + 750])' >late.json
	has "$(collapse-samply --after-exec --times late.json)" ' lead=0.25 '
	same "$(roots --no-threads --program app --attached)" 'a-rather-long-n; '
	same "$(roots --no-threads --program app --attached p.json)" 'a-rather-long-n;  sh;'
	jq '.threads = []' p.json >idle.json
	same "$(roots --processes --attached idle.json)" "$(roots --processes)"
	run -1 collapse-samply --attached idle.json idle.json
}

@test "names that samply invented become addresses, and a real fun_ stays" {
	local symbols='$t.frameTable.nativeSymbol = [0, 1] | $t.nativeSymbols = {length: 2, address: [16, 32]}'
	same "$(named "$symbols"' | $t.stringArray = ["fun_1", "fun_20"]' | collapse-samply -q)" 'app;fun_1;[app+0x20] 4'
}

@test "a symbolicated profile keeps its own lines and inlined frames, with no binary" {
	named '$t.stringArray += ["git:github.com/a/b:src/w.c:0123abc"] | $t.funcTable.fileName = [2, 2] |
		$t.frameTable.line = [3, 9] | $t.frameTable.inlineDepth = [0, 1]' >p.json
	same "$(collapse-samply -q --locations p.json | symbolize --lines | grep -v '^# ')" 'app;main (w.c:3);work (w.c:9) 4'
}

@test "--times keeps threads, and spreads a wait over its length" {
	named '$t.samples.time[2] = 506.5' | collapse-samply --times --idle --no-threads >timed
	has "$(cat timed)" 'pid=7 tid=8 name=app'
	same "$(folded-filter --from 0.0035 timed | total)" 3
	same "$(named 'del($t.samples.time)' | collapse-samply -q --times-if-any | total)" 4
}

@test "times of any number of digits, in any order, are read alike with and without spaces" {
	named '$t.samples = {length: 2000, stack: [range(2000) | . % 2],
		time: [range(2000) | (. * 7919 % 2003) / pow(10; . % 9) + 99999900]}' >p.json
	jq -c . p.json | collapse-samply -q --times >compact
	jq . p.json | collapse-samply -q --times | cmp - compact
	folded-filter compact | cmp - compact
	same "$(folded-filter --plain --to 0.1 compact | total)" \
		"$(jq '[.threads[0].samples.time[] | select(. < 100000000)] | length' p.json)"
}

@test "a recording is cut if samply was attached to a process that ran on" {
	facts() { small "$1" | collapse-samply -q --locations | grep '^# meta recording'; }
	same "$(facts '.meta.product = "PID 7"')" '# meta recording profiler=samply span=0.002 cut=1 0'
	lacks "$(facts '.meta.product = "PID 7" | $t.processShutdownTime = 503')" cut=
	lacks "$(facts '.meta.product = "app"')" cut=
}
