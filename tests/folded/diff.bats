#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/folded

setup() {
	enter_scratch
	lines 'app;main;slow 4000' 'app;main;same 5001' 'app;main;gone 999' >before
	lines 'app;main;slow 6000' 'app;main;same 5060' 'app;main;new 3' >after
}

report() {
	folded-diff --report --format tsv "$@" | tail -n +2
}

# scaled FACTOR FILE
scaled() {
	awk -v factor="$1" '{ printf "%s %.0f\n", $1, $2 * factor }' "$2"
}

@test "writes both counts, sorted, and keeps vanished stacks" {
	same "$(folded-diff -v before - <after)" "$(lines 'app;main;gone 999 0' 'app;main;new 0 3' \
		'app;main;same 5001 5060' 'app;main;slow 4000 6000')"
}

@test "keeps fractions and passes the unit on" {
	lines '# meta profile unit=seconds 0' 'a 0.25' >before
	same "$(folded-diff before - <<<'a 2')" "$(lines '# meta profile unit=seconds 0' 'a 0.25 2')"
}

@test "normalize scales BEFORE to AFTER's total" {
	same "$(folded-diff -n <(lines 'a 10' 'b 30') <(lines 'a 50' 'b 30'))" "$(lines 'a 20 50' 'b 60 30')"
	same "$(folded-diff --normalize <(echo 'a 18446744073709551615') <(echo 'a 18446744073709551614'))" \
		'a 18446744073709551614 18446744073709551614'
}

@test "normalize does not round many small stacks away" {
	seq 1000 | awk '{ print ($1 <= 300 ? "x;" : "y;") "f" $1, 1 }' >before
	head -900 before >after
	folded-diff -q -n before after >out
	same "$(awk '{ sum[substr($1, 1, 1)] += $2 } END { print sum["x"], sum["y"] }' out)" '270 630'
	same "$(sort -r before | folded-diff -q -n - after)" "$(cat out)"
	has "$(folded-diff -n before after 2>&1 >/dev/null)" 'that only BEFORE has to 0'
}

@test "strip-hex merges stacks that differ in addresses" {
	same "$(folded-diff -s <(lines 'f+0x1A;0xg 1' 'f+0x2;0xg 2') <(echo 'f+0xff;0xg 4'))" 'f+0x...;0xg 3 4'
}

@test "a file without marks matches one with them" {
	same "$(folded-diff <(lines 'a;b 1' 'a;c 2') <(lines 'a;b_[i] 3' 'a;c 4' 'a;c_[i] 5'))" \
		"$(lines 'a;b_[i] 1 3' 'a;c 2 9')"
}

@test "subtract writes what grew and reports what went below zero" {
	run -0 --separate-stderr folded-diff --subtract before after
	same "$output" "$(lines 'app;main;new 3' 'app;main;same 59' 'app;main;slow 2000')"
	has "$stderr" '1 stack went below zero, by 999 in all'
	has "$stderr" gone
}

@test "subtract that leaves nothing says so" {
	run -1 folded-diff --subtract before before
	has "$output" 'leaves nothing'
}

@test "the report puts real changes first and marks noise" {
	same "$(folded-diff --report before after)" "$(lines \
		'Changes in self weight; overall 10,000 to 11,063 (+10.63%)' \
		'BEFORE  AFTER  CHANGE        %  NOISE     FUNCTION' \
		' 4,000  6,000  +2,000  +50.00%    315     slow' \
		'   999      0    -999     gone     99     gone' \
		' 5,001  5,060     +59   +1.18%    315  ~  same' \
		'     0      3      +3      new      5  ~  new' \
		'2 functions changed by more than noise' \
		'~ is within the sampling noise of 10,000 and 11,063 samples, if the counts are samples' \
		'With one run a side, the noise between runs is not known, and a change may be that; give several runs with --before and --after')"
}

@test "the report compares totals, and can be cut short" {
	same "$(report --sort total --limit 2 before after)" \
		"$(rows '4000|6000|2000|315|true|slow' '10000|11063|1063|457|true|app')"
}

@test "the report points to totals when a change is spread thinly" {
	seq 100 | sed 's/.*/main;f& 100/' >before
	has "$(sed 's/100$/120/' before | folded-diff --report before -)" 'see --sort total'
}

@test "the report as json" {
	need python3
	folded-diff --report --format json --limit 2 before after >out
	python3 - <<-'END'
		import json
		report = json.load(open("out"))
		assert report["unit"] is None and report["overall"]["change"] == 1063
		assert report["functions"][1] == {
		    "before": 999, "after": 0, "change": -999, "noise": 99, "significant": True, "name": "gone"}
	END
}

@test "the report fits a terminal, in colour" {
	need script
	for width in 40 60 80; do
		[ "$(on_terminal "$width" 'folded-diff --report --color never before after' | wc -L)" -le "$width" ]
	done
	has "$(on_terminal 80 'folded-diff --report before after')" $'\033[31m+2,000'
	has "$(folded-diff --report --width 100 before after)" '####'
}

@test "names are safe in reports and messages" {
	printf 'p\033[1m;=f\033[2J 100\n' >before
	printf 'q\033[1m;=f\033[2J 900\n' >after
	for format in text tsv json; do
		run -3 folded-diff --report --format "$format" --fail-above 1 before after
		lacks "$output" $'\033'
	done
	same "$(report -q before after | cut -f6)" "'=f\\x1b[2J"
}

@test "the gate needs growth above the share of BEFORE's whole" {
	run -0 folded-diff --fail-above 20 before after
	run -3 --separate-stderr folded-diff -q --fail-above 19.99 before after
	same "$stderr" "folded-diff: slow grew by 20.00% of BEFORE's whole, from 4,000 to 6,000"
	same "$output" "$(folded-diff before after)"
}

@test "the gate passes growth within noise, with a warning" {
	run -0 folded-diff --fail-above 5 <(lines 'a 20' 'b 20') <(lines 'a 29' 'b 20')
	has "$output" 'within sampling noise'
}

@test "the gate passes an improvement, unless shares are compared" {
	sed 's/slow 4000/slow 500/' before >after
	run -0 folded-diff --fail-above 0 before after
	run -3 folded-diff -n --fail-above 5 before after
}

@test "the gate catches growth that is spread over callees" {
	seq 100 | sed 's/.*/main;f& 100/' >before
	sed 's/100$/120/' before >after
	run -3 folded-diff --report --fail-above 10 before after
	has "$output" 'main grew by 20.00%'
}

@test "periods have the noise of the samples behind them" {
	verdicts=$(report before after | cut -f5-)
	scaled 1001001 before >before.periods
	scaled 1001001 after >after.periods
	same "$(report before.periods after.periods | cut -f5-)" "$verdicts"
	has "$(folded-diff --report before.periods after.periods)" '10,000 and 11,063 samples, to judge by'
}

@test "a sampling record gives the noise of uneven periods" {
	lines '# meta sampling samples=50 weight=40000001 lost=0 0' 'a 20000000' 'b 20000001' >before
	lines '# meta sampling samples=60 weight=48000003 lost=0 0' 'a 28000001' 'b 20000002' >after
	run -0 folded-diff --report --fail-above 5 before after
	has "$output" 'noise of 50 and 60 samples'
	sed -i 's/samples=\(..\)/samples=\1000/' before after
	run -3 folded-diff --report --fail-above 5 before after
}

@test "round counts are not mistaken for periods" {
	run -3 folded-diff --fail-above 10 <(lines 'a 1000' 'b 1000') <(lines 'a 2000' 'b 1000')
	run -3 folded-diff --fail-above 10 <(echo 'a 5000000') <(echo 'a 10000000')
}

@test "without a number of samples nothing counts as noise, and it says so" {
	sed -i '1i # meta profile unit=bytes 0' before after
	has "$(folded-diff --report before after)" 'number of samples is not known'
	has "$(report -q before after)" "$(rows '5001|5060|59|||same')"
	run -3 folded-diff --fail-above 0.1 before after
	has "$output" 'same grew'
}

@test "equal programs of many functions rarely show a change" {
	for seed in $(seq 21); do
		awk -v seed="$seed" 'BEGIN {
			srand(seed)
			for (i = 0; i < 20000; i++) count[int(1000 ^ rand())]++
			for (f in count) print "main;f" f, count[f]
		}' >"run$seed"
	done
	alarms=$(for seed in $(seq 20); do report "run$seed" "run$((seed + 1))"; done | awk '$5 == "true"' | wc -l)
	[ "$alarms" -le 2 ]
}

@test "a renamed process is named, and matched on request" {
	sed 's/^app/app2/' before >after
	run -0 --separate-stderr folded-diff before after
	has "$stderr" "share almost nothing: the process seems renamed from 'app' to 'app2'"
	has "$output" 'app;main;slow 4000 0'
	has "$(folded-diff -q --match-roots before after)" 'app2;main;slow 4000 4000'
	run -0 folded-diff --report --fail-above 1 before after
	has "$output" "renamed from 'app' to 'app2'"
}

@test "a thread's frame on one side alone is no renamed process" {
	sed 's/^app;//' before >bare
	for sides in 'before bare' 'bare before'; do
		# shellcheck disable=SC2086
		run -0 folded-diff --report $sides
		has "$output" "only one seems to start its stacks with a thread's name"
		lacks "$output" renamed
	done
	sed 's/^app/main/' before >after
	has "$(folded-diff --report before after)" "renamed from 'app' to 'main'"
}

@test "a renamed process that grew still fails the gate" {
	run -3 folded-diff --fail-above 10 before <(sed 's/^app/app2/' after)
}

@test "says why else profiles share almost nothing" {
	has "$(folded-diff --report before - <<<'other;work 9000')" 'different functions'
	has "$(folded-diff --report before - <<<'app;[app] 9000')" 'lack symbols'
	has "$(sed 's/main/start;main/' before | folded-diff --report before -)" 'other callers'
	has "$(folded-diff --report <(echo 'a;0x1 5') <(echo 'a;0x2 5'))" '-s strips'
	has "$(scaled 250000 before | folded-diff --report before -)" 'different units'
	lacks "$(folded-diff --report before after)" Note
}

@test "different units are refused" {
	run -1 folded-diff --report "$FIXTURES/folded/located.folded" "$FIXTURES/folded/time-line.folded"
	has "$output" 'BEFORE counts nanoseconds and AFTER counts samples'
}

@test "an empty or missing file is a failure, not a pass" {
	: >empty
	run -1 folded-diff --fail-above 5 before empty
	run -1 folded-diff --fail-above 5 missing after
}

@test "wrong usage exits 2" {
	for arguments in before 'before after after' '- -' '--subtract --report before after' \
		'--format tsv before after' '--fail-above x before after'; do
		# shellcheck disable=SC2086
		run -2 folded-diff $arguments
	done
}

@test "recordings of inline.c and its fast build differ in long_function alone" {
	same "$(report -q "$FIXTURES"/folded/inline{,-fast}.folded | awk '$5 == "true" { print $6 }')" long_function
}

@test "the manual's examples run" {
	tee before{,.1,.2}.folded <"$FIXTURES/folded/inline.folded" >/dev/null
	tee after{,.1,.2}.folded <"$FIXTURES/folded/inline-fast.folded" >/dev/null
	examples folded-diff | bash -e -o pipefail
	has "$(cat diff.svg)" long_function
}

@test "the gate refuses counts that seem to be of another unit than the one named" {
	printf '# meta profile unit=nanoseconds 0\nmain;work 400000000\n' >periods
	echo 'main;work 900' >samples
	run -1 folded-diff --fail-above 10 periods samples
	has "$output" 'only BEFORE names its unit'
	run -0 folded-diff --normalize --fail-above 10 periods samples
	run -0 folded-diff --fail-above 10 periods <(echo 'main;work 390000000')
}

@test "the gate counts the samples of a recording whose weight has a fraction" {
	lines '# meta sampling samples=500 weight=0.5 lost=0 0' 'a 0.1' 'b 0.4' >before
	lines '# meta sampling samples=570 weight=0.57 lost=0 0' 'a 0.17' 'b 0.4' >after
	run -3 folded-diff --report --fail-above 10 before after
	has "$output" '500 and 570 samples'
}

@test "the gate refuses damaged lines, whose weight may be the regression" {
	lines 'm;a 1000' 'm;b 1000' >whole
	lines 'm;a 1000' 'm;b 5,000' >damaged
	run -1 folded-diff -q --fail-above 5 whole damaged
	has "$output" 'damaged: the weight of 1 damaged line is not known'
	run -1 folded-diff -n --fail-above 5 damaged whole
	run -0 folded-diff whole damaged
}
