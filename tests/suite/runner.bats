#!/usr/bin/env bats
# The test runner, the tests' own checks, and the check of the layers.
# shellcheck disable=SC2030,SC2031 # bats sets $output anew for each run.

load ../support/helpers

# A bats of its own must not inherit this one's state.
run_tests() {
	env -i PATH="${PATH//$BATS_LIBEXEC:/}" SKIPS="$1" JOBS=1 "$ROOT/tests/run" some.bats "${@:2}"
}

@test "with SKIPS, a skip fails unless its reason is listed" {
	printf '@test "%s" { %s; }\n' a 'skip "no moon"' b 'skip "no moon rock"' c skip d true >some.bats
	printf '# reasons\n\nno moon\n' >reasons
	run -0 run_tests ''
	has "$output" '1 passed, 0 failed, 3 skipped'
	run -1 run_tests reasons
	has "$output" '1 passed, 2 failed, 1 skipped'
	has "$output" 'not listed in reasons'
}

@test "failures come last, where the end of a long log shows them" {
	echo '@test "breaks" { echo the cause; false; }' >some.bats
	echo '@test "holds" { true; }' >more.bats
	run -1 run_tests '' more.bats
	has "${output#*ok   more.bats}" 'the cause'
	same "${lines[-1]}" '1 passed, 1 failed'
}

@test "same and lacks refuse the empty text of a tool that crashed" {
	run -1 same '' ''
	run -1 lacks '' word
	run -1 empty word
	run -1 silent false
	same word word
	lacks text word
}

# breaks FILE USED RULE: the layers' check refuses that include or import.
breaks() {
	rm -rf tree
	mkdir -p "tree/${1%/*}" "tree/${2%/*}"
	: >"tree/$2"
	case $1 in
	*.js) echo "import { a } from \"$2\";" ;;
	*) echo "#include \"$2\"" ;;
	esac >"tree/$1"
	run -1 "$ROOT/.ci/layers" tree
	has "$output" "$1:1: uses $2, but $3"
}

@test "an include against the order of the layers is refused" {
	breaks lib/base/a.c lib/io/b.h 'lib/io is above lib/base'
	breaks lib/new/a.c lib/io/b.h 'each folder of lib needs a place'
	breaks lib/view/a.c flamegraph/b.h "only a tool's own files"
	breaks tools/one/a.c tools/two/b.h "only a tool's own files"
	breaks collapse-perf/text/a.c collapse-perf/data/b.h 'collapse-perf/text may not'
	breaks collapse-perf/file/a.c collapse-perf/data/b.h 'collapse-perf/file may not'
	breaks flamegraph/paint.c flamegraph/svg/b.h 'only main.c'
	breaks flamegraph/assets/model/a.js flamegraph/assets/ui/b.js "the viewer's order"
}

@test "a folder may have 22 source files, and no more" {
	mkdir -p lib/base
	touch lib/base/{1..22}.c
	"$ROOT/.ci/layers"
	touch lib/base/23.h
	run -1 "$ROOT/.ci/layers"
	has "$output" 'lib/base: 23 source or test files'
}
