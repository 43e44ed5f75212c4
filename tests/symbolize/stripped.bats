#!/usr/bin/env bats
# The names that are left in a stripped file.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/symbolize

@test "a stripped function gets a frame of its own, not the name before it" {
	build lib.so -shared -fPIC
	probed lib.so >in
	want=$(unnamed lib.so)
	before=$(vaddr_of lib.so before)
	objcopy --strip-all lib.so
	gives "$want" in
	gives 'app;before 7' <(located 'addr=vaddr path=lib.so' $((before + 9)))
}

@test "all addresses of a stripped function are one frame, from any linker and for any CPU" {
	need ld.lld llvm-objcopy
	local bare='-fuse-ld=lld -nostdlib -static -Wl,-e,main -fasynchronous-unwind-tables'
	for flags in '' -static -fuse-ld=lld "--target="{i386,aarch64_be,powerpc}"-linux $bare"; do
		# shellcheck disable=SC2086 # several flags
		build app $flags
		start=$(vaddr_of app outer)
		want=$(unnamed app)
		{ located 'addr=vaddr path=app' "$start" && probed app | sed s/0000000a/0000000b/; } >in
		if [[ $flags == --target* ]]; then llvm-objcopy --strip-all app; else objcopy --strip-all app; fi
		gives "${want% 7} 14" in
	done
}

@test "a file with no section headers still has its functions' bounds" {
	need llvm-objcopy
	build app
	probed app >in
	want=$(unnamed app)
	llvm-objcopy --strip-sections app
	gives "$want" in
}

@test "code that the unwind tables do not describe keeps its recorded name" {
	build app -fno-asynchronous-unwind-tables -fno-unwind-tables
	probed app >in
	objcopy --strip-all app
	gives 'app;[app] 7' in
}

@test "a recorded name is replaced if it was borrowed or made up, and kept if true" {
	build lib.so -shared -fPIC
	probed lib.so outer >true-name
	want=$(unnamed lib.so)
	objcopy --strip-all lib.so
	below=$(nm -Dn lib.so | awk '$2 == "T" { name = $3 } END { print name }')
	gives "$want" <(probed lib.so "$below")
	gives "$want" <(located 'addr=offset path=lib.so' "$(probe_offset lib.so)" "$below")
	gives "$want" <(probed lib.so fun_1180)
	gives 'app;outer 7' true-name
}

@test "a symbol with no size does not reach over the stripped function after it" {
	build app -Wl,--defsym=sizeless=before+8
	probed app >in
	want=$(unnamed app)
	objcopy --strip-all --keep-symbol=sizeless app
	gives "$want" in
}

@test "a portable profile's unnamed functions are named once the debug file is given" {
	build app
	probed app >in
	want=$(unnamed app)
	objcopy --only-keep-debug app "$(by_id debug app).debug"
	objcopy --strip-all app
	cp app debug/
	symbolize --embed in >portable
	mkdir nothing
	gives "$INLINED" --debug-dir debug portable
	rm app
	gives "$want" portable
	run -0 symbolize -q --debug-dir nothing portable
	same "$output" "$want"
}

# Strips app as Fedora does, leaving its symbols in the file "mini.xz".
make_mini() {
	need xz
	build app -rdynamic
	probed app >in
	stripped=$(unnamed app)
	before=$(vaddr_of app before)
	objcopy --only-keep-debug app mini
	objcopy --strip-all --keep-symbol=outer mini
	xz mini
	objcopy --strip-all app
}

@test ".gnu_debugdata names the local functions, beside the exported ones" {
	make_mini
	objcopy --add-section .gnu_debugdata=mini.xz app
	run -0 --separate-stderr symbolize in
	[[ $stderr != *liblzma* ]] || skip "built without liblzma"
	gives 'app;outer 7' in
	gives 'app;before 7' <(located 'addr=vaddr path=app' "$before")
}

@test "a .gnu_debugdata that cannot be read is reported" {
	make_mini
	head -c 100 mini.xz >cut.xz
	objcopy --add-section .gnu_debugdata=cut.xz app
	warns "$stripped" 'app: the symbols in .gnu_debugdata cannot be read' in
}

# check_go BUILD_FLAG...: a stripped program gives the frames that its runtime does.
check_go() {
	local offset want
	GOCACHE=$BATS_RUN_TMPDIR/go-cache go build "$@" -o app "$ROOT/tests/programs/known.go"
	read -r offset want < <(./app)
	has "$want" 'middle (known.go:'
	located 'addr=vaddr path=app' $(($(vaddr_of app main.outer) + offset)) >in
	objcopy --strip-all app
	gives "app;$want 7" --lines in
	gives 'app;main.outer;main.(*shelf).middle;main.inner 7' --symbolizer none in
	gives 'app;main.outer 7' --no-inline in
}

@test "a stripped Go program has its names, lines and inlined calls" {
	need go nm objcopy
	check_go
}

@test "so has one that lld made position-independent" {
	need go nm objcopy ld.lld gcc
	check_go -buildmode=pie -ldflags='-linkmode=external -extldflags=-fuse-ld=lld'
}
