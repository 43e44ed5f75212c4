#!/usr/bin/env bats
# profile.proto. The fixtures' totals are those of `go tool pprof -top`.

load ../support/helpers
load ../support/formats

P=$FIXTURES/pprof

# proto FIELDS [STRINGS]: locations 10, 20 and 30 are main, work, and alloc with
# inner inlined into it. Further strings count from 7.
proto() {
	"$ROOT/tests/programs/pprof_file.py" proto "[(1, [(1, 1), (2, 2)]), $1,
		(4, [(1, 10), (4, [(1, 3)])]), (4, [(1, 20), (4, [(1, 4)])]),
		(4, [(1, 30), (4, [(1, 6)]), (4, [(1, 5)])]),
		(5, [(1, 3), (2, 3)]), (5, [(1, 4), (3, 4)]), (5, [(1, 5), (2, 5)]), (5, [(1, 6), (2, 6)]),
		(6, ''), (6, 'space'), (6, 'bytes'), (6, 'main'), (6, '_Z4workv'), (6, 'alloc'), (6, 'inner'), ${2-}]"
}

@test "the default is the file's sample type, or else its last" {
	sums 600000000 collapse-pprof "$P/go-cpu.pb.gz"
	sums 60 collapse-pprof --weight samples "$P/go-cpu.pb.gz"
	sums 15834950 collapse-pprof "$P/go-heap.pb.gz"
	sums 54182774 collapse-pprof "$P/go-allocs.pb.gz"
	has "$(cat summed.out)" "runtime.main;main.main;main.churn 38347824"
	refuses "--weight takes samples, cpu here" collapse-pprof --weight delay "$P/go-cpu.pb.gz"
}

@test "Go's names, inlined calls and number of samples are kept" {
	collapse-pprof --meta "$P/go-cpu.pb.gz" >out
	has "$(cat out)" ';main.(*Box[...]).Fill;main.spin;main.mix '
	same "$(grep ';main.mix [0-9]*$' out | total)" 140000000
	has "$(cat out)" "samples=60 weight=600000000"
	lacks "$(cat out)" "@"
}

@test "different types of one unit are not added" {
	refuses "counts alloc_space and an earlier input inuse_space" \
		collapse-pprof "$P/go-heap.pb.gz" "$P/go-allocs.pb.gz"
	sums 31669900 collapse-pprof --weight inuse_space "$P/go-heap.pb.gz" "$P/go-allocs.pb.gz"
}

@test "bytes in use and bytes allocated stay apart in every later stage" {
	local mixed='counts alloc_space, but earlier stacks count inuse_space'
	collapse-pprof --meta "$P/go-heap.pb.gz" >held
	collapse-pprof --meta "$P/go-allocs.pb.gz" | symbolize | folded-filter --hide x >made
	refuses "$mixed" collapse-guess "$P/go-heap.pb.gz" - <"$P/go-allocs.pb.gz"
	refuses "$mixed" flamegraph held made
	refuses 'BEFORE counts inuse_space and AFTER counts alloc_space' folded-diff held made
	has "$(folded-export --format pprof made | collapse-pprof --meta)" '# meta weight type=alloc_space 0'
	has "$(folded-diff --subtract made <(cat made made))" '# meta weight type=alloc_space 0'
}

@test "unnamed locations are those of the profile it was converted from" {
	offsets() { grep -v '^# ' | sed 's/@[0-9a-f]\{8\}//g' | sort; }
	same "$(collapse-pprof --weight samples "$P/gperf-unnamed.pb.gz" | offsets)" \
		"$(collapse-pprof "$P/gperf-cpu.prof" | offsets)"
}

@test "a mapping gives a build id and a file offset" {
	proto "(2, [(1, 40), (1, 10), (2, 5)]), (4, [(1, 40), (2, 9), (3, 0x5010)]),
		(3, [(1, 9), (2, 0x5000), (3, 0x6000), (4, 0x1000), (5, 7), (6, 8)])" \
		"(6, '/nowhere/libx.so'), (6, 'abcd01')" >a.pb
	collapse-pprof a.pb >out
	has "$(cat out)" "addr=offset build-id=abcd01 path=/nowhere/libx.so bias=0x4000 0"
	grep -q '^main;\[libx.so\]@[0-9a-f]*+0x1010 5$' out
}

@test "packed and unpacked fields add up, and unknown ones are skipped" {
	proto "(2, [(1, (30, 20, 10)), (2, (5,))]), (2, [(1, 30), (1, 20), (1, 10), (2, 2), (3, [(1, 1)])]),
		(2, [(2, 4)]), (99, 'later')" >a.pb
	gives $'[unknown] 4\nmain;work;alloc;inner 7' collapse-pprof --no-meta a.pb
}

@test "drop_frames takes a frame and its callees, but for keep_frames" {
	sample="(2, [(1, (30, 20, 10)), (2, 5)])"
	proto "$sample, (7, 7)" "(6, 'main|(?:in)?ner')" >a.pb
	gives 'main;work;alloc 5' collapse-pprof --no-meta a.pb
	proto "$sample, (7, 7), (8, 8)" "(6, r'wor\w|all.*'), (6, 'work')" >a.pb
	gives 'main;work 5' collapse-pprof --no-meta a.pb
	gives 'main;work;alloc;inner 5' collapse-pprof --no-meta --all-frames a.pb
	proto "$sample, (7, 7)" "(6, '((a{255}){255}){255}')" >a.pb
	warns "cannot use the profile's pattern" 'main;work;alloc;inner 5' collapse-pprof --no-meta a.pb
	proto "$sample, (7, 7)" "(6, '(?i)(AL{2}|O)+C')" >a.pb
	gives 'main;work 5' collapse-pprof --no-meta a.pb
	proto "$sample, (7, 7)" "(6, '(?:.?|.?|.?|.?|.?){30}[0-9]')" >a.pb
	refuses 'match limit exceeded' collapse-pprof a.pb
}

@test "negative values cancel, and what stays negative is reported" {
	proto "(2, [(1, 10), (2, -3)]), (2, [(1, 10), (2, 8)]), (2, [(1, 20), (2, -4)])" >a.pb
	warns "1 stack of negative weight, -4 bytes" 'main 5' collapse-pprof --no-meta a.pb
}

@test "a damaged profile is refused with its cause" {
	proto "(2, [(1, 77), (2, 1)])" >a.pb
	refuses "lacks location 77" collapse-pprof a.pb
	proto "(2, [(1, 10), (2, (1, 2))])" >a.pb
	refuses "2 values for 1 sample types" collapse-pprof a.pb
	cat "$P/go-cpu.pb.gz" "$P/go-cpu.pb.gz" >joined.pb.gz
	refuses "name each file" collapse-pprof joined.pb.gz
}

@test "a profile that is cut short is refused" {
	gzip -dc "$P/go-cpu.pb.gz" >whole.pb
	sums 600000000 collapse-pprof whole.pb
	for size in 40 333 700 1000; do
		head -c "$size" whole.pb >cut.pb
		refuses "cut" collapse-pprof cut.pb
	done
	head -c 400 "$P/go-cpu.pb.gz" >cut.pb.gz
	refuses "cut.pb.gz" collapse-pprof cut.pb.gz
}

@test "a default type that is all zero names the types that are not" {
	proto "(1, [(1, 7), (2, 2)]), (2, [(1, 10), (2, (9, 0))])" "(6, 'inuse_space')" >a.pb
	refuses "every sample's inuse_space is 0; try --weight space" collapse-pprof a.pb
}

@test "long stacks are the same whether their locations are packed or not" {
	stack=$(seq 61 | awk '{ printf "%d, ", $1 % 3 ? 300 : $1 % 2 ? 20 : 70000 }')
	more='(4, [(1, 300), (4, [(1, 5)])]), (4, [(1, 70000), (4, [(1, 6)]), (4, [(1, 3)])])'
	proto "$more, (2, [(1, ($stack)), (2, 1)]), (2, [(1, (10, $stack)), (2, 2)])" >packed.pb
	proto "$more, (2, [(1, ${stack//, /), (1, }()), (2, 1)]), (2, [(1, 10), (1, ($stack)), (2, 2)])" >plain.pb
	sums 3 collapse-pprof plain.pb
	gives "$(cat summed.out)" collapse-pprof packed.pb
}

@test "--mark-inlined marks all of a location but its outermost function" {
	proto "(2, [(1, (30, 10)), (2, 5)])" >a.pb
	gives 'main;alloc;inner_[i] 5' collapse-pprof --no-meta --mark-inlined a.pb
	proto "(2, [(1, (30, 10)), (2, 5)]), (7, 6)" >a.pb
	gives 'main;alloc 5' collapse-pprof --no-meta --mark-inlined a.pb
}
