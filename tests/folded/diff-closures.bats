#!/usr/bin/env bats
# folded-diff: lambdas and closures that were renumbered.
# shellcheck disable=SC2016 # the names hold dollars

load ../support/helpers
load ../support/folded

# family FORMAT WEIGHT...: sibling closures, numbered from 1.
family() {
	local format=$1 number=0 weight
	shift
	for weight; do
		# shellcheck disable=SC2059
		printf "main;$format $weight\n" $((++number))
	done
}

changed() {
	folded-diff -q --report --format tsv "$@" | awk -F '\t' '$5 == "true" { print $1, $2, $6 }'
}

@test "a closure that is added changes no other, in each language's spelling" {
	local format
	for format in 'f::{lambda(int)#%d}::operator()' 'f::$_%d::operator()' 'f::<lambda_%d>::operator()' \
		'm::f::{closure#%d}' 'main.f.func%d' 'Cart.lambda$total$%d' 'closure #%d in f'; do
		echo "$format"
		family "$format" 1000 3000 300 >before
		family "$format" 2 1000 3000 300 >after
		run -0 folded-diff --report --fail-above 1 before after
		has "$output" 'renumbered closures are matched'
		run -0 folded-diff --fail-above 1 after before
		run -3 folded-diff --keep-numbers --fail-above 1 before after
	done
}

@test "a renumbered closure that grew is found, under its new name" {
	family 'f::$_%d' 1000 3000 300 >before
	family 'f::$_%d' 2 1000 3000 900 >after
	same "$(changed before after)" '300 900 f::$_4'
}

@test "a new closure with weight is the growth" {
	family 'f::$_%d' 1000 3000 >before
	family 'f::$_%d' 1000 500 3000 >after
	same "$(changed before after)" '0 500 f::$_2'
}

@test "closures of one weight are told apart by what they call" {
	lines 'f::$_1;parse 1000' 'f::$_2;write 1000' >before
	lines 'f::$_1;check 1000' 'f::$_2;parse 1000' 'f::$_3;write 1000' >after
	same "$(folded-diff -q before after)" "$(lines 'f::$_1;check 0 1000' 'f::$_2;parse 1000 1000' 'f::$_3;write 1000 1000')"
}

@test "closures that traded places count as one" {
	family 'f::$_%d' 500 3000 >before
	family 'f::$_%d' 3000 500 >after
	same "$(folded-diff -q before after)" 'main;f::$_ 3500 3500'
}

@test "a closure that grew in place keeps its name" {
	family 'f::$_%d' 1000 3000 >before
	family 'f::$_%d' 3000 3000 >after
	same "$(changed before after)" '1000 3000 f::$_1'
}

@test "a template that has a closure as its argument follows it" {
	family 'std::sort<f::$_%d>' 1000 3000 >before
	family 'std::sort<f::$_%d>' 1 1000 3000 >after
	run -0 folded-diff --fail-above 1 before after
}
