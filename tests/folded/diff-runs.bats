#!/usr/bin/env bats
# folded-diff with several runs a side.

load ../support/helpers
load ../support/folded

# runs NAME WEIGHT...: a file for each run, in which `work` has that weight.
runs() {
	local name=$1 run=0 weight
	shift
	for weight; do
		run=$((run + 1))
		lines "main;work $weight" 'main;rest 100000' >"$name.$run"
	done
}

# rates SCENARIO EQUAL GROWN: sets `alarms` and `caught`.
rates() {
	need python3
	read -r alarms caught < <(python3 "$BATS_TEST_DIRNAME/gate_rates.py" "$1" 1 "$2" "$3")
	echo "$1: $alarms false alarms of $2; $caught of $3 caught"
}

@test "the gate fails at most 3 of 100 equal programs, and catches 27 of 30 that grew" {
	rates usual 100 30
	((alarms <= 3 && caught >= 27))
}

@test "a machine whose speed varies, and a few wild functions, change neither rate" {
	local scenario
	for scenario in shared-noise some-wild; do
		rates "$scenario" 30 10
		((alarms <= 1 && caught >= 9))
	done
}

@test "what varies between runs passes, though one pair of them fails" {
	runs old 100000 140000 120000 90000 150000
	runs new 150000 110000 130000 100000 160000
	run -3 folded-diff --fail-above 2 old.1 new.1
	has "$output" 'with one run a side, the noise between runs is not known'
	run -0 folded-diff --report --fail-above 2 --before old.* --after new.*
	has "$output" 'Weights are the means of 5 and 5 runs'
	has "$output" 'lies within the noise between runs'
}

@test "the same change fails where the runs are steady" {
	runs old 120000 120500 119500 120200 119800
	runs new 130000 130500 129500 130200 129800
	run -3 folded-diff --report --fail-above 2 --before old.* --after new.*
	has "$output" "work grew by 4.55% of BEFORE's whole, from 120,000 to 130,000"
	run -0 folded-diff --fail-above 5 --before old.* --after new.*
}

@test "stacks are the means of each side, however the options are written" {
	runs old 10 20 30
	runs new 40 45
	same "$(folded-diff -q --before old.* --after new.* | grep ^main)" "$(lines 'main;rest 100000 100000' 'main;work 20 42.5')"
	same "$(folded-diff -q --after=new.1 new.2 --before old.1 --before=old.2 --before - <old.3)" \
		"$(folded-diff -q --before old.* --after new.*)"
	same "$(folded-diff --report --format json --before old.* --after new.* | jq -c .runs)" '[3,2]'
}

@test "a file with no side, a missing side and a run given twice are wrong usage" {
	runs old 10 20
	run -2 folded-diff --before old.1 old.2
	run -2 folded-diff old.1 --before old.2 --after old.2
	run -2 folded-diff --before old.1 old.1 --after old.2
	has "$output" 'old.1 is given twice'
	run -1 folded-diff --before old.1 missing --after old.2
}

@test "thousands of siblings keep their order in stacks and in reports" {
	awk 'BEGIN {
		for (i = 0; i < 3000; i++) {
			name = (i % 2 ? "a::prefix::longer::than::a::key::f" : "f") (i * 7919 % 3001)
			printf "main;%s%s %d\n", name, i % 3 ? "" : ";leaf", 2 + i % 4
		}
	}' >after
	echo 'main 1' >before
	folded-diff -q before after | cut -d' ' -f1 | sort -c
	folded-diff -q --report --format tsv before after | tail -n +2 | sort -c -s -t $'\t' -k5,5r -k2,2nr -k6
	folded-top --format tsv after | tail -n +2 | sort -c -s -t $'\t' -k1,1nr -k2,2nr -k3
	folded-top --format tsv --sort total after | tail -n +2 | sort -c -s -t $'\t' -k2,2nr -k1,1nr -k3
}
