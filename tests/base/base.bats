#!/usr/bin/env bats
# Seeded checks of the code in lib/base that works on many bytes at once.

load ../support/helpers

VECTOR=("$BATS_TEST_DIRNAME/vector.c" "$ROOT"/lib/base/vector/*.c)

# build FILE...: compiles ./check for this machine.
build() {
	cc -std=c11 -O2 -fsanitize=address,undefined -fno-sanitize-recover=all -I "$ROOT" -o check "$@"
}

@test "each set of vector kernels that this CPU has agrees with the plain one" {
	build "${VECTOR[@]}"
	./check >sets
	grep -qx interface sets
	case $(uname -m) in
	x86_64) grep -qx SSE2 sets ;;
	aarch64 | arm64) grep -qx NEON sets ;;
	esac
	if grep -qsw avx2 /proc/cpuinfo; then grep -qx AVX2 sets; fi
}

@test "a CPU without AVX2 gets SSE2" {
	need qemu-x86_64
	[[ $(uname -m) == x86_64 ]] || skip 'this is no x86-64 machine'
	cc -std=c11 -O2 -I "$ROOT" -o check "${VECTOR[@]}"
	same "$(qemu-x86_64 -cpu Nehalem ./check)" $'interface\nSSE2'
}

@test "the NEON kernels agree with the plain ones under an emulator" {
	need clang ld.lld qemu-aarch64
	[[ -d /usr/lib/gcc-cross/aarch64-linux-gnu ]] || skip 'there is no C library for arm64'
	clang --target=aarch64-linux-gnu -fuse-ld=lld -static -std=c11 -O2 -I "$ROOT" -o check "${VECTOR[@]}"
	same "$(qemu-aarch64 ./check)" $'interface\nNEON'
}

@test "numbers are written and read as printf writes them" {
	build "$BATS_TEST_DIRNAME/digits.c" "$ROOT"/lib/base/{buf,mem}.c
	./check
}

@test "escapes that scan a word at a time find every byte in every place" {
	build "$BATS_TEST_DIRNAME/word.c" "$ROOT"/lib/base/{buf,mem,span,text}.c "$ROOT/lib/codec/xml.c"
	./check
}

@test "a memo tells apart texts that differ in one bit, in length or in order" {
	build "$BATS_TEST_DIRNAME/memo.c" "$ROOT"/lib/base/{hash/memo,mem}.c
	./check
}
