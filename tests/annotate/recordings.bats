#!/usr/bin/env bats
# folded-annotate on what the real profilers record, and --asm.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/annotate

HOT='the hot line'

setup() {
	enter_scratch
	export HOME=$PWD/home
}

build() {
	need cc llvm-symbolizer
	cp "$ROOT/tests/programs/inline.c" .
	cc -O2 -g -fno-omit-frame-pointer -Wl,--build-id inline.c -o app "$@"
}

# Leaves app, its source and perf.data.
record() {
	need_perf
	build
	perf record -q -N --no-bpf-event -F 999 -g ./app 2 >/dev/null
}

hottest() {
	folded-annotate "$@" | grep -F ' > '
}

# Prints the sum of the self weights, with ARGUMENT... for folded-annotate.
self_weight() {
	figures "$@" | awk '{ sum += $1 } END { print sum }'
}

@test "perf: the hot line, inlined calls, and the weight that folded-top gives" {
	record
	has "$(hottest long_function perf.data)" "$HOT"
	run -0 --separate-stderr folded-annotate checksum perf.data
	empty "$stderr"
	grep -E '% +30 +h = hash_block' <<<"$output"
	has "$output" 'inlined mix: '
	same "$(self_weight '^fib$' perf.data)" "$(folded-top --format tsv perf.data | awk -F'\t' '/fib/ { print $1 }')"
}

@test "a portable profile needs no binary, and after --embed no source" {
	record
	collapse-perf perf.data | symbolize --embed >bare
	folded-annotate --embed bare >full
	grep -v '^# source' full | diff - bare
	rm app
	has "$(hottest long_function bare)" "$HOT"
	rm inline.c
	has "$(hottest long_function bare)" 'inline.c:44'
	has "$(hottest long_function full)" "$HOT"
}

@test "source that is newer than the binary is reported" {
	record
	touch -t 202001010000 app
	run -0 --separate-stderr folded-annotate long_function perf.data
	has "$stderr" 'inline.c: changed since the build'
}

@test "--asm with either disassembler: the same addresses, and all the weight" {
	need llvm-objdump objdump
	record
	for program in llvm-objdump objdump; do
		run -0 folded-annotate --asm --objdump "$program" long_function perf.data
		grep -E "inline.c:44 .*$HOT" <<<"$output"
		has "$output" 'div'
		folded-annotate --asm --objdump "$program" --format tsv . perf.data -q |
			awk -F'\t' '$5 ~ /inline.c$/ { print $1, $2, $3, $7 }' >"by-$program"
	done
	[ -s by-objdump ]
	cmp by-objdump by-llvm-objdump
	same "$(self_weight --asm checksum perf.data)" "$(self_weight checksum perf.data)"
}

@test "--asm: a call's weight is on the call, and inlined code is in its holder" {
	record
	folded-annotate --asm '^main$' perf.data | grep -E '% .*(call|bl).*long_function'
	run -0 folded-annotate --asm rotl perf.data
	has "${lines[0]}" 'checksum: '
	has "$output" 'inline.c:10 in rotl'
}

@test "--asm needs no debug info, nor symbols" {
	record
	strip -g app
	has "$(folded-annotate --asm long_function perf.data)" 'div'
	strip app
	has "$(folded-annotate --asm -n 3 'app\+' perf.data)" 'div'
}

@test "a binary that is not the recorded one is refused, and a copy is found" {
	record
	mkdir old
	mv app old/
	build -DFAST
	run -1 --separate-stderr folded-annotate --asm long_function perf.data
	empty "$output"
	has "$stderr" 'app is not the binary that was recorded'
	run -1 --separate-stderr folded-annotate long_function perf.data
	empty "$output"
	has "$stderr" 'changed since the recording'
	has "$(folded-annotate --asm --debug-dir old long_function perf.data)" 'div'
}

@test "samply" {
	need samply
	build
	samply record --save-only -o app.json.gz ./app 2 >/dev/null 2>&1 || skip "samply may not record here"
	has "$(hottest long_function app.json.gz)" "$HOT"
	has "$(folded-annotate --asm long_function app.json.gz)" 'div'
}

@test "Go: the weights of go tool pprof -list" {
	need go
	cat >main.go <<-'E'
		package main

		import ("os"; "runtime/pprof")

		func step(x int) int { return x*x%1000003 + 1 }

		//go:noinline
		func spin(n int) int {
			for i := 0; i < 50000000; i++ {
				n = step(n)
			}
			return n
		}

		func main() {
			file, _ := os.Create("cpu.pb.gz")
			pprof.StartCPUProfile(file)
			spin(2)
			pprof.StopCPUProfile()
		}
	E
	export GOCACHE=$BATS_RUN_TMPDIR/go-cache
	go build -o app main.go
	./app
	go tool pprof -sample_index=cpu -unit=ns -list 'main\.spin' cpu.pb.gz |
		awk '/^ +[0-9.]+(ns)? +[0-9]+ns +[0-9]+:/ { print $1 + 0, $2 + 0, $3 + 0 }' >want
	[ -s want ]
	figures main.spin cpu.pb.gz | awk '$4 == "-" { print $1, $2, $5 }' | diff want -
	#GO
}

@test "node" {
	need node
	node --cpu-prof --cpu-prof-name=p "$ROOT/tests/programs/busy.js" 0.5
	has "$(hottest multiply p)" 'sum += this.cells'
}
