#!/usr/bin/env bats
# shellcheck disable=SC2016 # the names hold dollars and backquotes

load ../support/helpers
load ../support/formats

J=$FIXTURES/jfr

# made PYTHON: writes the chunks of that expression, given these pools.
made() {
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/tests/bench python3 - <<-EOF
		import sys
		from jfr_writer import *
		def pools(name=string("run"), owner="a/B", descriptor="()V", key=1):
		    return {
		        "java.lang.String": {7: string("pooled")},
		        "jdk.types.Symbol": {1: string(owner), 2: name, 3: string(descriptor)},
		        "jdk.types.ThreadState": {1: string("STATE_SLEEPING")},
		        "java.lang.Thread": {1: string("os") + number(41) + b"\0"},
		        "java.lang.Class": {1: number(1)},
		        "jdk.types.Method": {key: numbers(1, 2, 3)},
		        "jdk.types.StackTrace": {key: b"\0" + counted([numbers(key, 2**64 - 1, 2**63, 0)] * 3)},
		    }
		def sample(time=0, key=1, state=0):
		    return "jdk.ExecutionSample", numbers(time, 1, key, state)
		sys.stdout.buffer.write($1)
	EOF
}

@test "a real recording gives what jfr print does, stack by stack" {
	need javac jfr jq
	javac -d . "$ROOT/tests/programs/Busy.java"
	java "-XX:StartFlightRecording=settings=$ROOT/tests/programs/busy.jfc,filename=app.jfr" Busy >/dev/null
	jfr print --json --stack-depth 99 --events jdk.ExecutionSample app.jfr |
		jq -r '.recording.events[].values.stackTrace | (if .truncated then "[truncated];" else "" end) +
			([.frames[].method | .type.name + "." + .name] | reverse | join(";") | gsub("/"; ".")) + " 1"' |
		folded-filter | grep 'Busy.spin [0-9]*$' >want
	collapse-guess -q --no-threads app.jfr | grep 'Busy.spin [0-9]*$' | diff want -
}

@test "JDK 11, 17 and 25 give their samples, allocations and locks" {
	local row version samples
	for row in '11 58' '17 59' '25 58'; do
		read -r version samples <<<"$row"
		run -0 collapse-jfr --meta "$J/jdk$version.jfr.gz"
		has "$output" "19 of $samples stacks lack their root"
		has "$output" 'kind=truncated'
		has "$output" $'\nmain;Busy.main;Busy.spin '"$((samples - 19))"
		has "$output" $'\nmain;[truncated];Busy.descend;'
		run -0 collapse-jfr -q --weight alloc --classes "$J/jdk$version.jfr.gz"
		has "$output" unit=bytes
		same "$(($(sed -n 's/^main;Busy.main;Busy.allocate;byte\[\] //p' <<<"$output") / (8 << 20)))" 8
		run -0 collapse-jfr -q --weight lock "$J/jdk$version.jfr.gz"
		has "$output" unit=nanoseconds
		grep -q '^wörker;.*;Busy$$Lambda.run;Busy.lambda$main$0;Busy.block [34][0-9]\{8\}$' <<<"$output"
		has "$output" 'ReentrantLock.lock;'
		lacks "$output" Thread.join
		has "$(collapse-jfr -q --weight lock --idle --include-tid "$J/jdk$version.jfr.gz")" 'wörker-7;'
	done
}

@test "joined recordings keep their own names" {
	cat "$J"/jdk{11,17,25}.jfr.gz | collapse-jfr -q >joined
	collapse-jfr -q "$J"/jdk{11,17,25}.jfr.gz | diff - joined
	same "$(total <joined)" 175
}

@test "times run over the chunks from the first sample, and keep their thread" {
	made 'chunk(pools(), [sample(900), sample(500)], start_seconds=7) + chunk(pools(string("late")), [sample(0)], start_seconds=9)' >in.jfr
	same "$(collapse-jfr -q --to 0.4 in.jfr | total)" 1
	same "$(collapse-jfr -q --from 1.5 in.jfr)" 'os;a.B.late;a.B.late;a.B.late 1'
	collapse-jfr --times --no-threads in.jfr >timed
	has "$(cat timed)" 'tid=41 name=os'
	same "$(folded-filter --from 0.4 --to 1.5 timed | total)" 1
}

@test "strings of every encoding, and keys of 64 bits, are decoded" {
	made 'b"".join(chunk(pools(name, key=2**64 - 2), [sample(key=2**64 - 2)]) for name in (b"\2\7", b"\4" + numbers(2, 0xD83D, 0xDE00), b"\5\1\xe9", b"\3\6\xed\xa0\xbd\xed\xb8\x80"))' |
		collapse-jfr | sed 's/.*;//' | gives $'a.B.pooled 1\na.B.é 1\na.B.😀 2' cat
}

@test "async-profiler's native frames and sleeping threads are understood" {
	made 'chunk(pools(string("_Z4workv"), "libjvm.so", "()L;"), [sample(), sample(state=1), sample(key=5)])' >in.jfr
	warns 'left out 1 sample of waiting' $'os 1\nos;work;work;work 1' collapse-jfr in.jfr
	sums 3 collapse-jfr --idle in.jfr
}

@test "two samplers of the same work are not added, and a missing weight names another" {
	local types='{**TYPES, **dict.fromkeys(["jdk.CPUTimeSample", "profiler.WallClockSample"], TYPES["jdk.ExecutionSample"].replace("state:*jdk.types.ThreadState", "samples:int"))}'
	made "chunk(pools(), [('jdk.CPUTimeSample', sample()[1])] * 2, $types)" >cpu.jfr
	sums 2 collapse-jfr cpu.jfr
	{ made 'chunk(pools(), [sample()])' && cat cpu.jfr; } | warns 'left out 2 samples of a second kind' 'os;a.B.run;a.B.run;a.B.run 1' collapse-jfr
	made "chunk(pools(), [('profiler.WallClockSample', sample(state=6)[1])], $types)" >wall.jfr
	refuses 'try --weight wall' collapse-jfr wall.jfr
	sums 6 collapse-jfr --weight wall wall.jfr
}

@test "a cut, unfinished or damaged file is noticed" {
	made 'chunk(pools(), [sample()])' >one
	head -c -1 one | refuses 'cut short' collapse-jfr
	cat one one | head -c -1 | warns "cut short; what follows byte $(wc -c <one | xargs) is left out" "$(collapse-jfr one)" collapse-jfr
	{ head -c 64 one && printf '\2' && tail -c +66 one && echo more; } | warns 'still recording' "$(collapse-jfr one)" collapse-jfr
	{ head -c 68 one && printf '\0' && tail -c +70 one; } | refuses 'byte 68: an event has a wrong size' collapse-jfr
	made 'chunk({"loop": {1: b""}}, [], {"loop": "self:loop"})' | refuses 'holds itself' collapse-jfr
	printf 'FLR\0\0\0\0\11%80s' '' | refuses "Oracle's JDK" collapse-guess
}

@test "real recordings state their rate, their length and whether the JVM ran on" {
	need javac
	cat >Stop.java <<-'EOF'
		import jdk.jfr.*;
		public class Stop {
			public static void main(String[] args) throws Exception {
				Recording part = new Recording(Configuration.getConfiguration("profile"));
				part.start();
				Busy.spin(500);
				part.stop();
				part.dump(java.nio.file.Paths.get("part.jfr"));
			}
		}
	EOF
	javac -d . Stop.java "$ROOT/tests/programs/Busy.java"
	java Stop
	java -XX:StartFlightRecording=filename=whole.jfr Busy >/dev/null
	facts() { collapse-jfr -q --meta "$@" | sed -nE 's/^# meta recording.*Sample (.*)length=[0-9.]+/\1length/p'; }
	same "$(facts part.jfr)" 'rate=100 length cut=1 0'
	same "$(facts whole.jfr)" 'rate=50 length 0'
	same "$(cat part.jfr whole.jfr | facts)" 'rate=mixed length 0'
}
