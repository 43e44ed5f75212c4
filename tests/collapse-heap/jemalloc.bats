#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

J=$FIXTURES/jemalloc

# profile LINE...
profile() {
	printf '%s\n' heap_v2/524288 '  t*: 9: 9 [9: 9]' "$@" '' MAPPED_LIBRARIES: '00001000-00002000 r--p 00000000 08:01 1 /srv/app'
}

fold() {
	collapse-jemalloc --no-meta --no-locations "$@"
}

@test "a real profile gets its names from symbolize" {
	need g++
	g++ -x c++ - -ljemalloc <<<'int main() {}' || skip "jemalloc is not installed"
	g++ -g -pthread "$ROOT/tests/programs/parked.cpp" -ljemalloc -o app
	MALLOC_CONF=prof:true,prof_final:true,prof_accum:true,lg_prof_sample:10,prof_prefix:app ./app exit
	collapse-guess app.*.heap | symbolize -q >named
	has "$(cat named)" 'unit=bytes'
	has "$(cat named)" ';main;parse;hold 3145728'
	has "$(cat named)" ';main;emit;hold 1048576'
	has "$(collapse-jemalloc --weight alloc_objects app.*.heap | symbolize -q)" $';main;emit;hold 1\n'
	has "$(collapse-jemalloc --all-frames app.*.heap | symbolize -q)" ';main;emit;hold;'
}

@test "the total is jeprof's, and jeprof --raw brings its names" {
	sums 4940003 fold "$J/parked.heap"
	sums 4940003 collapse-guess "$J/parked.raw"
	has "$(cat summed.out)" ';main;parse;hold 3153659'
}

@test "each count is corrected by its own objects' size; threads are not added again" {
	profile '@ 0x11 0x21' '  t*: 3: 12336 [5: 20560]' '  t0: 3: 12336 [5: 20560]' '@' '  t*: 1: 2097296 [1: 2097296]' '  f: 1' >in
	gives $'0x20;0x10 1579040\n[unknown] 2136415' fold in
	gives $'0x20;0x10 640\n[unknown] 1' fold --weight alloc_objects in
	refuses prof_accum fold --weight alloc_space "$J/parked.heap"
}

@test "a cut, damaged or joined file is noticed" {
	has "$(sed '/MAPPED/,$d' "$J/parked.heap" | fold - 2>&1)" 'cut short'
	has "$(head -c -9 "$J/parked.heap" | fold - 2>&1)" 'cut short'
	profile '@ 0x11' '@ 0x21' '  t*: 1: 99999999 [0: 0]' | warns 'input:4: the stack above has no "t*:"' '0x20 99999999' fold
	cat "$J/parked.heap" "$J/parked.heap" | refuses 'a second profile' fold
}

@test "the way that it was saved makes no difference" {
	saved_ways collapse-jemalloc "$J/parked.raw"
}
