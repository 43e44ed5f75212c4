#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr.

load ../support/helpers
load ../support/formats

DATA=$FIXTURES/speedscope

# file PROFILE...: a file with the frames a, b and c. Each is a jq expression.
file() {
	local IFS=,
	jq -nc '
		def sampled($unit; $weights): {type: "sampled", unit: $unit, startValue: 0, samples: [[0, 1], [0], [0, 1]], weights: $weights};
		def evented($unit; $events): {type: "evented", unit: $unit, endValue: 20,
			events: [$events | splits(" ") | split("@") | {type: .[0][:1], frame: (.[0][1:] | tonumber), at: (.[1] | tonumber)}]};
		{profiles: ['"$*"'], shared: {frames: [{name: "a"}, {name: "b", file: "b.py", line: 3}, {name: "c"}]}}'
}

@test "py-spy's fractions of a second become microseconds, under each thread" {
	collapse-speedscope --meta "$DATA/pyspy.json" >got
	has "$(head -n 1 got)" 'unit=microseconds'
	same "$(grep '^Thread 32577 ' got | total)" 970000
	same "$(total <got)" 1440000
	has "$(collapse-speedscope --no-threads "$DATA/pyspy.json")" $'\n<module>;fib;fib;fib 30000'
}

@test "--weight samples counts py-spy's samples, but not merged stacks" {
	same "$(collapse-speedscope --weight samples "$DATA/pyspy.json" | total)" 144
	file 'sampled("seconds"; [1, 2, 1])' | refuses 'need not be one sample' collapse-speedscope --weight samples
}

@test "pyinstrument's events add up to the time from the first to the last" {
	same "$(collapse-speedscope "$DATA/pyinstrument.json" | total)" 1221274
}

@test "the time between two events belongs to the open stack" {
	file 'evented("microseconds"; "O0@1 O1@2 C1@5 O1@5 C1@6 C0@8 O2@10 C2@14")' >p
	same "$(collapse-speedscope --no-meta p)" $'a 3\na;b 4\nc 4'
	same "$(collapse-speedscope --no-meta --time-order p)" $'a 1\na;b 4\na 2\nc 4'
}

@test "a frame's index may be written with a point" {
	same "$(file 'evented("none"; "O1@0 C1@2")' | sed 's/"frame":1/&.0/g' | collapse-speedscope)" 'b 2'
}

@test "--from and --to cut stretches of time at their edges" {
	same "$(file 'evented("seconds"; "O0@10 O1@12 C1@16 C0@20")' | collapse-speedscope --no-meta -q --from 1 --to 3)" $'a 1000000\na;b 1000000'
	same "$(file 'sampled("seconds"; [1, 2, 1])' | collapse-speedscope --no-meta -q --from 2.5)" $'a 500000\na;b 1000000'
	file 'sampled("bytes"; [1, 2, 1])' | refuses 'no times' collapse-speedscope --to 1
}

@test "short stretches do not round to nothing" {
	same "$(file 'sampled("microseconds"; [0.4, 0.4, 0.4])' | collapse-speedscope | total)" 1
}

@test "fractional counts are kept" {
	same "$(file 'sampled("none"; [1, 0.25, 0.5])' | collapse-speedscope)" $'a 0.25\na;b 1.5'
	same "$(file 'evented("none"; "O0@0 O1@1 C1@1.1 C0@2")' | collapse-speedscope)" $'a 1.9\na;b 0.1'
}

@test "units of time are added, and nanoseconds stay exact" {
	run -0 collapse-speedscope --meta --no-threads <(file 'sampled("nanoseconds"; [1, 2, 3])' 'sampled("milliseconds"; [1, 1, 1])')
	same "$output" $'# meta profile unit=nanoseconds 0\na 1000002\na;b 2000004'
}

@test "profiles of another kind are left out with a warning, or chosen" {
	file 'sampled("microseconds"; [1, 1, 1])' 'sampled("bytes"; [8, 16, 8])' >p
	run -0 --separate-stderr collapse-speedscope --no-meta p
	same "$output" $'a 1\na;b 2'
	has "$stderr" 'left out 1 of 2 profiles'
	same "$(collapse-speedscope --no-meta -q --weight bytes p)" $'a 16\na;b 16'
	same "$(collapse-speedscope --no-meta --profile 2 p 2>&1)" $'a 16\na;b 16'
	same "$(jq '.activeProfileIndex = 1' p | collapse-speedscope --no-meta -q)" $'a 16\na;b 16'
	refuses 'has no profile 3' collapse-speedscope --profile 3 p
	run -2 collapse-speedscope --profile 0 p
}

@test "--sources adds the file and line" {
	same "$(file 'sampled("none"; [1, 1, 1])' | collapse-speedscope --sources)" $'a 1\na;b (b.py:3) 2'
}

@test "a sample with no frames counts" {
	same "$(file 'sampled("none"; [1, 2, 1]) | .samples[1] = []' | collapse-speedscope)" $'[unknown] 2\na;b 2'
}

@test "what folded-export writes reads back the same" {
	local text
	for text in $'a;"b" \\ é 18446744073709551000\nc 2' $'a 0.000000001\na;b 1.5' \
		$'# meta profile unit=nanoseconds 0\na 7' $'# meta profile unit=bytes 0\na;b 4096'; do
		same "$(folded-export --format speedscope <<<"$text" | collapse-speedscope --meta | grep -v unit=samples)" "$text"
	done
}

@test "frames left open end with the profile, with a warning" {
	run -0 --separate-stderr collapse-speedscope <(file 'evented("none"; "O0@0 O1@5")')
	same "$output" $'a 5\na;b 15'
	has "$stderr" 'never closed'
}

@test "frames left open after the profile's end stop at the last event" {
	run -0 --separate-stderr collapse-speedscope <(file 'evented("none"; "O0@0 O1@25")')
	same "$output" 'a 25'
	has "$stderr" 'never closed'
}

@test "a reformatted file with CRLF gives the same stacks" {
	jq . "$DATA/pyspy.json" | sed 's/$/\r/' | collapse-speedscope >got
	collapse-speedscope "$DATA/pyspy.json" | cmp - got
}

@test "a broken profile is refused, with the cause" {
	file 'sampled("none"; [1, 1, 1]) | .samples[1] = [3]' | refuses 'samples[1] has a frame that is out of range' collapse-speedscope
	file 'sampled("none"; [1, 1])' | refuses 'samples[2] has no weight' collapse-speedscope
	file 'sampled("none"; [1, 1, 1, 1])' | refuses 'weights[3] has no sample' collapse-speedscope
	file 'sampled("none"; [1, -1, 1])' | refuses 'weights[1] is negative' collapse-speedscope
	file 'sampled("weeks"; [1, 1, 1])' | refuses 'unknown unit "weeks"' collapse-speedscope
	file 'evented("none"; "O0@0 O1@1 C0@2")' | refuses 'events[2] closes a frame that is not' collapse-speedscope
	file 'evented("none"; "O0@2 C0@1")' | refuses 'events[1] is earlier' collapse-speedscope
}

@test "empty, cut and unknown input is refused" {
	refuses 'is empty' collapse-speedscope </dev/null
	head -c 3000 "$DATA/pyspy.json" | refuses 'cut short' collapse-speedscope
	echo '{"a": 1}' | refuses 'unknown layout' collapse-speedscope
	file | refuses 'no samples' collapse-speedscope
}
