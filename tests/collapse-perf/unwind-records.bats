#!/usr/bin/env bats
# Stack copies in made-up recordings: from arm64, and of what is rare or damaged.

load ../support/helpers

setup() {
	enter_scratch
	need python3
}

data() {
	python3 "$ROOT/tests/programs/perf_data.py" "$1"
}

# Samples a real arm64 program at any instruction, and collapses into ./folded.
sample_arm64() {
	need clang ld.lld qemu-aarch64
	clang --target=aarch64-linux-gnu -O2 -fasynchronous-unwind-tables -nostdlib -static -fuse-ld=lld \
		"$@" "$ROOT/tests/programs/sampler-arm64.c" -o app
	qemu-aarch64 -cpu max ./app >snapshots
	data 'pipe(comm(1, "app"), program(1, 0, "app"), arm64_samples(Path("snapshots").read_bytes()),
		event=copy_attr(ARM64_REGISTERS))' | collapse-perf -q --no-meta --weight samples >folded
	cat folded >&2
}

# Both stacks are there, and hardly any other.
check_arm64() {
	awk '/^app;_start;run;middle(;leaf)? / { plain += $NF }
		/^app;_start;run;interrupted;\[\[vdso\]\];handler;middle(;leaf)? / { signal += $NF }
		{ all += $NF } END { exit !(plain > 250 && signal > 250 && plain + signal > all * 0.97) }' folded
}

@test "arm64 with no frame pointers: a leaf's caller, and a signal frame" {
	sample_arm64 -fomit-frame-pointer
	check_arm64
}

@test "arm64 with frame pointers and signed return addresses" {
	sample_arm64 -march=armv8.3-a -mbranch-protection=pac-ret -fno-omit-frame-pointer -momit-leaf-frame-pointer
	check_arm64
}

# jit BP WORD...: a sample in JIT code, with those words on its stack at 0x7000.
jit() {
	local words=${*:2}
	data "pipe(comm(1, 'app'), mmap(2, 0x1000, '//anon'),
		copy_sample(3, x86(0x1001, 0x7000, $1), words(${words// /,})), event=copy_attr())" |
		collapse-perf -q --no-meta --addrs | sed -E 's/\[perf-100.map <([0-9a-f]+)>\]/\1/g'
}

@test "code with no rules is unwound by its frame pointers, as far as they are sound" {
	same "$(jit 0x7000 0x7010 0x1002 0 0x1003)" 'app;[truncated];1003;1002;1001 1'
	# A loop, a pointer below the stack, one past the copy, and a return to nowhere.
	same "$(jit 0x7000 0x7000 0x1002)" 'app;[truncated];1002;1001 1'
	same "$(jit 0x6ff8 0x1002 0x1003)" 'app;[truncated];1001 1'
	same "$(jit 0x7008 0x1002 0x1003)" 'app;[truncated];1001 1'
	same "$(jit 0x7000 0x7010 0x9999 0 0x1003)" 'app;[truncated];1001 1'
}

@test "only the valid part of a copy is read" {
	data 'pipe(comm(1, "app"), mmap(2, 0x1000, "//anon"), event=copy_attr()) +
		copy_sample(3, x86(0x1001, 0x7000, 0x7000), words(0x7010, 0x1002, 0, 0x1003), valid=16)' >piped.data
	want='app;[truncated];[perf-100.map];[perf-100.map] 1'
	same "$(collapse-perf -q --no-meta piped.data)" "$want"
	same "$(collapse-perf -q --no-meta <piped.data)" "$want"
}

@test "a copy that claims more than it holds is corrupt" {
	data 'pipe(copy_sample(3, x86(1, 2), words(0), valid=16), event=copy_attr())' >perf.data
	run -1 collapse-perf perf.data
	has "$output" 'a copy of the stack is longer than its sample'
}

@test "copies from another processor go through perf" {
	data 'pipe(copy_sample(3, [0] * 32, b""), event=copy_attr(2**32 - 1))' >perf.data
	run -1 env PATH="$BIN" collapse-perf perf.data
	has "$output" 'perf is needed'
	has "$output" 'other than x86 or arm64'
}

@test "lost and throttled samples are reported, and kept as warnings" {
	data 'pipe(sample(1, 0x10), lost(2, 7), throttle(3))' | collapse-perf >folded 2>errors
	has "$(cat errors)" 'perf lost 7 samples'
	has "$(cat errors)" 'throttled sampling 1 time,'
	has "$(cat folded)" '# meta warning kind=lost '
	has "$(cat folded)" '# meta warning kind=throttled '
}
