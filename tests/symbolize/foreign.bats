#!/usr/bin/env bats
# Mach-O and PE files, which clang and lld build on any system.

load ../support/symbolize

# llvm NAME ARGUMENT...: some of LLVM's tools are not on PATH.
llvm() {
	"$(dirname "$(realpath "$(command -v llvm-symbolizer)")")/$1" "${@:2}"
}

need_llvm() {
	need clang ld.lld llvm-symbolizer
	local tool
	for tool; do
		[ -x "$(dirname "$(realpath "$(command -v llvm-symbolizer)")")/$tool" ] ||
			skip "$tool is not installed"
	done
}

# macho OUTPUT ARCH FLAG...: also makes OUTPUT.dSYM.
macho() {
	need_llvm ld64.lld dsymutil llvm-dwarfdump llvm-lipo llvm-strip
	clang --target="$2-apple-macos11" -O1 -g -c "$KNOWN" -o "$1.o" "${@:3}"
	llvm ld64.lld -arch "$2" -platform_version macos 11.0 11.0 "$1.o" -o "$1"
	llvm dsymutil "$1"
}

# __TEXT starts the file, so an offset in it is also a relative address.
macho_probed() {
	local uuid
	uuid=$(llvm llvm-dwarfdump --uuid "$1" | awk '{ gsub("-", ""); print tolower($2) }')
	located "addr=relative build-id=$uuid path=${2:-$1}" "$(probe_offset "$1")"
}

@test "a Mach-O file is named from its dSYM, or else from its symbols" {
	for arch in x86_64 arm64; do
		macho app $arch
		macho_probed app >in
		gives "$WITH_LINES" -l in
		rm -r app.dSYM
		gives 'app;outer 7' -l in
	done
}

@test "a stripped Mach-O function does not take its neighbour's name" {
	macho app x86_64
	macho_probed app >in
	llvm llvm-strip -x app
	gives "$INLINED" in
	rm -r app.dSYM
	gives 'app;[app] 7' in
}

@test "the UUID chooses the slice of a fat file and of its dSYM" {
	macho intel x86_64
	macho arm arm64
	llvm llvm-lipo -create intel arm -output app
	dwarf=Contents/Resources/DWARF
	mkdir -p app.dSYM/$dwarf
	llvm llvm-lipo -create intel.dSYM/$dwarf/intel arm.dSYM/$dwarf/arm -output app.dSYM/$dwarf/app
	gives "$WITH_LINES" -l <(macho_probed intel app)
	gives "$WITH_LINES" -l <(macho_probed arm app)
}

@test "a rebuilt Mach-O file and a stale dSYM are refused" {
	macho app arm64
	macho_probed app >in
	mv app old
	macho app arm64 -DREBUILT
	warns 'app;[app] 7' 'app: changed' in
	mv old app
	gives 'app;outer 7' in
}

@test "--debug-dir finds a file whose path sample disguised, or its dSYM alone" {
	macho app arm64
	macho_probed app '/Users/USER/*/app' >in
	gives "$INLINED" --debug-dir . in
	rm app
	gives "$INLINED" --debug-dir . in
}

@test "an application's dSYM is found beside its bundle" {
	macho app arm64
	macho_probed app Demo.app/Contents/MacOS/app >in
	mkdir -p Demo.app/Contents/MacOS
	mv app Demo.app/Contents/MacOS
	mv app.dSYM Demo.app.dSYM
	gives "$INLINED" in
}

@test "macOS's own libraries, which have no file, cause no warning" {
	gives 'app;read 7' <(located 'addr=relative path=/usr/lib/system/libsystem_kernel.dylib' 16 read)
}

# pe ARCH FLAG...: makes app.exe and app.pdb.
pe() {
	need_llvm lld-link llvm-readobj llvm-pdbutil
	clang --target="$1-windows-msvc" -O1 -g -gcodeview -c "$KNOWN" -o app.obj "${@:2}"
	llvm lld-link /entry:main /subsystem:console /nodefaultlib /debug app.obj
}

# pe_field NAME: the first such number in the headers of app.exe.
pe_field() {
	llvm llvm-readobj --file-headers --sections app.exe |
		awk -v name="$1:" '$1 == name && !n++ { gsub("[()]", ""); print $NF }'
}

pe_probed() {
	located "addr=relative $1 path=${2:-app.exe}" \
		$(($(probe_offset app.exe) - $(pe_field PointerToRawData) + $(pe_field VirtualAddress)))
}

pdb_id() {
	llvm llvm-pdbutil dump --summary app.pdb | awk '
		$1 == "Age:" { age = $2 }
		$1 == "GUID:" { gsub("[-{}]", ""); printf "build-id=%s%x\n", tolower($2), age }'
}

@test "a PE file is named from its PDB, in 64 and 32 bits" {
	for arch in x86_64 i686; do
		pe $arch
		gives "$WITH_LINES" -l <(pe_probed "$(pdb_id)")
	done
}

@test "a rebuilt PE file and a stale PDB are refused" {
	pe x86_64
	pe_probed "$(pdb_id)" >in
	mv app.exe old.exe
	pe x86_64 -DREBUILT
	warns 'app;[app] 7' 'app.exe: changed' in
	mv old.exe app.exe
	warns 'app;[app] 7' 'the PDB belongs to another build' in
}

@test "a PDB with the same GUID but of another age is refused" {
	pe x86_64
	# An incremental link keeps the GUID. The age follows it in the program.
	at=$(grep -abo RSDS app.exe | cut -d: -f1)
	printf '\2' | dd of=app.exe bs=1 seek=$((at + 20)) conv=notrunc 2>/dev/null
	warns 'app;[app] 7' 'the PDB belongs to another build' <(pe_probed "$(pdb_id | sed 's/1$/2/')")
}

@test "--debug-dir finds a PE file that has a Windows path" {
	pe x86_64
	pe_probed "$(pdb_id)" 'C:\Users\demo\app.exe' >in
	mkdir copy
	mv app.exe app.pdb copy
	gives "$INLINED" --debug-dir copy in
}

@test "MinGW's symbols and DWARF are read, and the code id is checked" {
	need_llvm lld-link llvm-readobj
	clang --target=x86_64-windows-gnu -O1 -gdwarf -Dmain=start -c "$KNOWN" -o app.obj
	llvm lld-link /lldmingw /entry:start /subsystem:console /nodefaultlib /debug:dwarf app.obj
	id=$(printf '%08X%x' "$(pe_field TimeDateStamp)" "$(pe_field SizeOfImage)")
	gives "$WITH_LINES" -l <(pe_probed "code-id=$id")
	gives 'app;outer 7' --symbolizer none <(pe_probed "code-id=$id")
	warns 'app;[app] 7' changed <(pe_probed "code-id=${id}0")
}
