#!/usr/bin/env bats
# Addresses in ELF files, and finding the right file.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/symbolize

# Checks the probe's address in each of the three kinds.
check_kinds() {
	local id base vaddr
	id="build-id=$(build_id app) path=app"
	vaddr=$(vaddr_of app probe)
	base=$(readelf -lW app | awk '$1 == "LOAD" && !n++ { print $3 }')
	gives "$WITH_LINES" -l <(located "addr=offset $id" "$(probe_offset app)")
	gives "$WITH_LINES" -l <(located "addr=vaddr $id" "$vaddr")
	gives "$WITH_LINES" -l <(located "addr=relative $id" $((vaddr - base)))
}

@test "addresses are right in a PIE, a fixed program and a library" {
	for flags in '-pie -fPIE' -no-pie '-shared -fPIC'; do
		# shellcheck disable=SC2086 # several flags
		build app $flags
		check_kinds
	done
}

@test "addresses are right in the same three from lld" {
	need ld.lld
	for flags in '-pie -fPIE' -no-pie '-shared -fPIC'; do
		# shellcheck disable=SC2086 # several flags
		build app -fuse-ld=lld $flags
		[ "$(probe_offset app)" -ne $(($(vaddr_of app probe))) ]
		check_kinds
	done
}

@test "addresses are right in 32-bit, big-endian and Thumb files" {
	need ld.lld
	for target in i386-linux aarch64_be-linux powerpc-linux thumbv7-linux-gnueabi; do
		build app --target=$target -fuse-ld=lld -nostdlib -static -Wl,-e,main
		check_kinds
		gives 'app;outer 7' --symbolizer none <(probed app)
	done
}

@test "samply's file offsets in a small lld file are understood, and true addresses too" {
	need ld.lld
	build app -fuse-ld=lld -pie -fPIE
	fields="addr=relative recorder=samply build-id=$(build_id app) path=app"
	gives "$INLINED" <(located "$fields" "$(probe_offset app)")
	gives "$INLINED" <(located "$fields" "$(vaddr_of app probe)")
}

@test "run-time addresses with no mapping are named only in a fixed program" {
	build app -no-pie
	gives "$INLINED" <(located 'addr=runtime path=app' "$(vaddr_of app probe)")
	build app -pie -fPIE
	warns 'app;[app] 7' 'no mapping' <(located 'addr=runtime path=app' "$(vaddr_of app probe)")
}

@test "of several names for one function the public one is shown" {
	build app -Wl,--defsym=__before_internal=before
	gives 'app;before 7' <(located 'addr=vaddr path=app' "$(vaddr_of app before)")
}

@test "PLT stubs are named, as each linker lays them out" {
	need clang ld.lld llvm-objdump
	echo 'void first(void), second(void); void f(void) { first(); second(); }' >plt.c
	flavours=('--target=x86_64-linux -fuse-ld=lld' '--target=aarch64-linux -fuse-ld=lld'
		'--target=aarch64-linux -fuse-ld=lld -mbranch-protection=bti'
		'--target=x86_64-linux -fuse-ld=lld -fcf-protection' '')
	[ "$(uname -m)" != x86_64 ] || flavours+=('-fcf-protection -Wl,-z,ibtplt')
	for flags in "${flavours[@]}"; do
		# shellcheck disable=SC2086 # several flags
		clang $flags -shared -fPIC -nostdlib plt.c -o lib.so
		# The second call's target is the stub of `second`.
		stub=$(llvm-objdump -d --no-show-raw-insn --disassemble-symbols=f lib.so |
			awk '$2 ~ /^(callq?|bl)$/ { stub = $3 } END { print stub }')
		gives 'app;second@plt 7' <(located 'addr=vaddr path=lib.so' $((stub + 4)))
	done
}

split_debug() {
	stripped=$(unnamed app)
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all app
}

@test "a separate debug file is found by build id" {
	build app
	probed app >in
	split_debug
	mv app.debug "$(by_id debug app).debug"
	gives "$stripped" in
	gives "$WITH_LINES" -l --debug-dir . --debug-dir debug in
	gives 'app;outer 7' --symbolizer none --debug-dir debug in
}

@test "a debug link is followed, and its checksum decides when there is no id" {
	build app -Wl,--build-id=none
	located "addr=offset path=$PWD/app" "$(probe_offset app)" >in
	split_debug
	mkdir .debug
	mv app.debug .debug/other-name
	objcopy --add-gnu-debuglink=.debug/other-name app
	gives "$INLINED" in
	build .debug/other-name -DREBUILT -Wl,--build-id=none
	gives "$stripped" in
}

@test "the debug file of another build is not used" {
	build app
	probed app >in
	split_debug
	build app.debug -DREBUILT
	gives "$stripped" in
}

@test "a debug file alone serves addresses, but not file offsets" {
	build app
	probed app >offsets
	located "addr=vaddr build-id=$(build_id app) path=app" "$(vaddr_of app probe)" >vaddrs
	split_debug
	rm app
	gives "$INLINED" vaddrs
	warns 'app;[app] 7' 'only the debug file' offsets
}

@test "a rebuilt binary gives the recorded names and one warning" {
	build app
	probed app recorded >in
	build app -DREBUILT
	warns 'app;recorded 7' "$PWD/app: changed since the recording" in
}

@test "many missing binaries give one warning" {
	for key in 1 2 3 4 5; do
		located "addr=offset path=/nowhere/$key" 16 "f$key" | sed "s/0000000a/0000000$key/"
	done >in
	warns "$(seq -f 'app;f%g 7' 5)" '/nowhere/1, /nowhere/2, /nowhere/3 and 2 more: missing' in
}

@test "perf's copy stands in for a rebuilt binary, unless it changed too" {
	build app
	probed app >in
	copy=$(by_id home/.debug app)/elf
	mkdir "${copy%/*}"
	cp app "$copy"
	build app -DREBUILT
	gives "$INLINED" in
	cp app "$copy"
	warns 'app;[app] 7' changed in
}

@test "--debug-dir finds a binary by its name or its whole path" {
	build app
	probed app >in
	mkdir -p flat "root$PWD"
	cp app flat
	mv app "root$PWD"
	gives "$INLINED" --debug-dir flat in
	gives "$INLINED" --debug-dir root in
}

@test "a padded build id and a deleted mark are understood" {
	build app -Wl,--build-id=0x0102030405060708
	gives "$INLINED" <(located \
		"addr=offset build-id=0102030405060708$(printf '%024d' 0) path=app%20(deleted)" \
		"$(probe_offset app)")
}

@test "with no build id the recorded names must agree with the file" {
	build app
	located 'addr=offset path=app' "$(probe_offset app)" outer >in
	gives "$INLINED" in
	build app -DREBUILT
	warns 'app;outer 7' changed in
}

@test "a return address may have been named after the function that follows" {
	build app
	run -0 --separate-stderr symbolize --symbolizer none <(
		located 'addr=vaddr path=app' $(($(vaddr_of app outer) - 1)) outer
		printf '[app]@0000000a+0x%x 1\n' "$(vaddr_of app before)"
	)
	has "$output" 'before 1'
	empty "$stderr"
}

@test "with no build id and no names the addresses must be code" {
	build app
	warns 'app;[app] 7' changed <(located 'addr=offset path=app' $((0x4000000)))
}

@test "a code hash or the collapser's word refuses a file" {
	build app
	warns 'app;[app] 7' changed <(located 'addr=offset code-hash=0x1 path=app' "$(probe_offset app)")
	warns 'app;[app] 7' changed <(probed app | sed 's/addr=/changed=1 addr=/')
}

@test "with no build id another inode is refused, unless --debug-dir vouches for it" {
	build app
	read -r inode _ < <(ls -i app)
	gives "$INLINED" <(located "addr=offset inode=$inode path=$PWD/app" "$(probe_offset app)")
	located "addr=offset inode=$((inode + 1)) path=$PWD/app" "$(probe_offset app)" >in
	warns 'app;[app] 7' 'not the very file' in
	gives "$INLINED" --debug-dir . in
	gives "$INLINED" --debug-dir / in
}

@test "with no build id the file at a deleted one's path is another" {
	mkdir old
	build old/app
	build app -DREBUILT
	located "addr=offset path=$PWD/app%20(deleted)" "$(probe_offset old/app)" >in
	warns 'app;[app] 7' changed in
	warns 'app;[app] 7' changed --debug-dir . in
	gives "$INLINED" --debug-dir old in
}

@test "a C++ name that the recorder's text made look like Pepper's still agrees" {
	build app -Douter=_ZL6_Pointv
	gives 'app;_Point 7' --symbolizer none <(located "addr=offset path=app" "$(probe_offset app)" oint)
}

@test "with no build id a copy in --debug-dir stands in for a changed file" {
	mkdir old
	build old/app
	build app -DREBUILT
	located "addr=offset changed=1 path=$PWD/app" "$(probe_offset old/app)" >in
	gives "$INLINED" --debug-dir old in
	warns 'app;[app] 7' changed --debug-dir . in
	gives "$INLINED" --debug-dir old <(located "addr=offset path=$PWD/app" "$(probe_offset old/app)" outer)
}

@test "a path that is a FIFO, a device, a folder or text does not hang or mislead" {
	mkfifo fifo
	for path in fifo /dev/zero .; do
		run -0 timeout 10 symbolize <(located "addr=offset path=$path" 16)
		has "$output" 'missing or unreadable'
	done
	echo text >text
	warns 'app;[app] 7' 'not an ELF' <(located 'addr=offset path=text' 16)
}

@test "a binary cut short at any point gives right names or none" {
	build whole
	cp whole app
	probed app >in
	stripped=$(unnamed app)
	for size in $(seq 0 397 "$(wc -c <whole)"); do
		head -c "$size" whole >app
		run -0 --separate-stderr symbolize --symbolizer none in
		[[ $output == 'app;[app] 7' || $output == "$stripped" || $output == 'app;outer 7' ]]
	done
}

@test "the vDSO is read from our own process, if the kernel is the same" {
	need python3 readelf
	[ -e /proc/self/maps ] || skip 'this system has no /proc'
	python3 - <<-'END' || skip 'this kernel has no vDSO'
		import ctypes
		line = next(l for l in open("/proc/self/maps") if l.endswith("[vdso]\n"))
		start, end = (int(n, 16) for n in line.split()[0].split("-"))
		open("vdso", "wb").write(ctypes.string_at(start, end - start))
	END
	at=0x$(readelf -W --dyn-syms vdso | awk '/clock_getres/ && !n++ { print $2 }')
	for proof in "build-id=$(build_id vdso)" "release=$(uname -r)"; do
		run -0 symbolize <(located "addr=vaddr $proof path=[vdso]" "$at")
		has "$output" 'clock_getres 7'
	done
	for proof in build-id=0123456789abcdef release=0.1; do
		gives 'app;[app] 7' <(located "addr=vaddr $proof path=[vdso]" "$at")
	done
}
