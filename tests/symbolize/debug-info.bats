#!/usr/bin/env bats
# Debug info in the forms that toolchains and distributions leave it in.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/symbolize

LLVM='--symbolizer=llvm-symbolizer'

# The distinct frames of the stacks on standard input, without the first.
frames() {
	sed 's/^[^;]*;//; s/ [0-9]*$//' | tr ';' '\n' | sort -u
}

@test "libdw's frames and lines are llvm-symbolizer's, at every address" {
	need_libdw
	need gcc clang ld.lld llvm-symbolizer
	for compile in {gcc,clang}' -gdwarf-'{2,4,5} 'gcc -gdwarf64' 'gcc -flto' \
		'clang -ffunction-sections -fuse-ld=lld'; do
		$compile -O2 -g -I"$ROOT" -shared -fPIC "$ROOT"/lib/base/{span,text}.c -o lib.so
		all_of lib.so '(span|text)_.*' >in
		symbolize --lines in >ours
		symbolize --lines $LLVM in | cmp - ours
		grep -q ');span_head (span.h:' ours || { echo "$compile" && false; }
	done
}

@test "a source file's path is whole, however the compiler was given it" {
	need clang gcc
	mkdir -p src/deep out
	cp "$KNOWN" src/deep/
	for compile in {gcc,clang}' -gdwarf-'{4,5}; do
		(cd src && $compile -O1 -g -Wl,--build-id deep/known.c -o ../app)
		has "$(probed app | symbolize --locations)" " source=$PWD/src/deep/known.c 0"
	done
}

@test "sections compressed with zlib, zstd or in the old way are read" {
	need_libdw
	for method in zlib zlib-gnu zstd; do
		build app
		objcopy --compress-debug-sections=$method app || skip "objcopy cannot write zstd"
		gives "$WITH_LINES" -l <(probed app)
	done
}

@test "a symbolizer that passes over such sections in silence is reported" {
	build app
	objcopy --compress-debug-sections=zlib-gnu app
	objcopy --strip-debug app bare
	# shellcheck disable=SC2016
	shell_script blind 'exec llvm-symbolizer "$1" "$2" "$3" "$4" --obj=bare'
	warns 'app;outer 7' 'app: this llvm-symbolizer cannot read' --symbolizer ./blind <(probed app)
}

@test "damaged debug info is reported, and the symbols still serve" {
	need_libdw
	build whole
	head -c 300 /dev/zero | tr '\0' '\376' >junk
	for section in info abbrev line; do
		objcopy --update-section .debug_$section=junk whole app
		run -0 --separate-stderr symbolize <(probed app)
		has "$output" 'app;outer'
		has "$stderr" 'app: its debug info is damaged'
	done
}

@test "the file that dwz moved names to is found, or its lack reported" {
	need_libdw
	need gcc dwz
	for flags in '' --dwarf-5; do
		gcc -O1 -g -Wl,--build-id "$KNOWN" -o app
		cp app second
		dwz $flags -m common.debug -M "$PWD/common.debug" app second
		probed app >in
		gives "$WITH_LINES" -l in
		mkdir -p away
		mv common.debug away
		warns 'app;outer 7' 'the file that dwz moved' in
		gives "$WITH_LINES" -l --debug-dir away in
	done
}

@test "split DWARF is read, and missing .dwo files are reported" {
	need gcc llvm-symbolizer
	gcc -O1 -g -gsplit-dwarf -c "$KNOWN" -o app.o
	gcc -Wl,--build-id app.o -o app
	probed app >in
	gives "$INLINED" in
	rm app.dwo
	warns 'app;outer 7' '.dwo or .dwp files' in
	warns 'app;outer 7' '.dwo or .dwp files' $LLVM in
}

@test "split DWARF that is all there gives no warning, in lambdas or start-up code" {
	need g++ llvm-symbolizer
	g++ -O1 -g -gsplit-dwarf -c "$ROOT/tests/programs/lambdas.cpp" -o app.o
	g++ -Wl,--build-id app.o -o app
	all_of app '_Z.*' main >in
	printf 'crt;[app]@0000000a+0x%x 1\n' "$(vaddr_of app frame_dummy)" >>in
	silent symbolize in
}

@test "code that the linker dropped gives no frame and no line" {
	need gcc llvm-symbolizer
	{
		echo 'static inline __attribute__((always_inline)) void never(volatile int *p) {'
		seq -f 'p[%g] *= 3;' 2000
		echo '} void unused(volatile int *p) { never(p); }'
	} >unused.c
	cat "$KNOWN" unused.c >joined.c
	for sources in "$KNOWN unused.c" "unused.c $KNOWN" joined.c; do
		# shellcheck disable=SC2086 # several files
		gcc -O1 -g -fPIE -pie -ffunction-sections -Wl,--gc-sections,--build-id $sources -o app
		lacks "$(all_of app outer main | symbolize -q $LLVM)" never
		need_libdw
		run -0 --separate-stderr symbolize -l <(probed app)
		same "${output//joined.c/known.c}" "$WITH_LINES"
		empty "$stderr"
	done
}

@test "GCC's inlined lambdas and local functions keep their scope" {
	need_libdw
	need g++
	g++ -O1 -g "$ROOT/tests/programs/lambdas.cpp" -o app
	same "$(all_of app '.*fill.*' | symbolize | frames)" "\
shop::(anonymous namespace)::Cart::add
shop::fill
shop::fill::{lambda#1}::operator()
shop::fill::{lambda#2}::operator()
shop::fill::{lambda#2}::operator()::{lambda#1}::operator()"
}

@test "a lambda that is not inlined has its own inlined calls" {
	need_libdw
	need g++
	g++ -O1 -g "$ROOT/tests/programs/lambdas.cpp" -o app
	same "$(all_of app '_ZZ.*nest.*' | symbolize | frames)" "\
shop::nest(int)::{lambda(int)#1}::operator()
shop::nest::{lambda#1}::operator()::{lambda#1}::operator()"
}

@test "a lambda that is both inlined and called has one name" {
	need_libdw
	need g++
	g++ -O1 -g "$ROOT/tests/programs/lambdas.cpp" -o app
	same "$(all_of app '.*twice.*' | symbolize --mark-inlined | frames)" "\
shop::twice
shop::twice(int)::{lambda(int)#1}::operator()
shop::twice(int)::{lambda(int)#1}::operator()_[i]"
}

@test "Rust's closures are told from their siblings" {
	need rustc llvm-symbolizer
	rustc -O -g "$ROOT/tests/programs/closures.rs" -o app
	all_of app '.*8closures4main.*' >in
	has "$(symbolize $LLVM in | frames)" $'closures::main::{closure#0}\nclosures::main::{closure#1}\n'
	need_libdw
	same "$(symbolize in | frames | grep '^closures::main:')" "\
closures::main::{closure#0}
closures::main::{closure#1}
closures::main::{closure#1}::{closure#0}"
}

@test "a C++ symbol that our demangler cannot read takes LLVM's name" {
	local symbol=_ZNSt3__16vectorIiE6insertIPiTnNS_9enable_ifILb1EiE4typeELi0EEEvT_
	build app -Wl,--defsym=$symbol=before
	objcopy --strip-symbol=before --strip-debug app
	located 'addr=vaddr path=app' "$(vaddr_of app $symbol)" >in
	# Stands in for LLVM 18 or later.
	shell_script llvm/llvm-symbolizer-18 'exit 1'
	shell_script llvm/llvm-cxxfilt-18 \
		"sed 's/^$symbol\$/void std::__1::vector<int>::insert<int*, 0>(int*)/'"
	gives 'app;std::__1::vector<int>::insert<int*, 0> 7' --symbolizer llvm/llvm-symbolizer-18 in
	gives "app;$symbol 7" --no-demangle --symbolizer llvm/llvm-symbolizer-18 in
}
