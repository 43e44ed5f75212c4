#!/usr/bin/env bats
# The options, the stacks, and the dealings with llvm-symbolizer.
# shellcheck disable=SC2016,SC2154 # scripts expand later; run sets $stderr

load ../support/symbolize

@test "inlined functions get frames, and --lines their source lines" {
	build app
	probed app >in
	gives "$INLINED" in
	gives "$WITH_LINES" --lines in
	gives "$WITH_LINES" -l <in
}

@test "--no-inline keeps the function that holds the code, with its line" {
	build app
	probed app >in
	gives 'app;outer 7' --no-inline in
	gives 'app;outer (known.c:39) 7' --no-inline --lines in
}

@test "--mark-inlined marks only the inlined frames" {
	build app
	probed app >in
	gives 'app;outer;middle_[i];inner_[i] 7' --mark-inlined in
}

@test "a frame's mark passes to the frames that replace it" {
	build app
	probed app | sed 's/ 7$/_[k] 7/' >in
	gives 'app;outer_[k];middle_[k];inner_[k] 7' in
	gives 'app;outer (known.c:39)_[k] 7' -l --no-inline in
}

@test "--symbolizer none names frames from the symbol table" {
	build app
	probed app >in
	gives 'app;outer 7' --symbolizer none in
	warns 'app;outer 7' 'needs llvm-symbolizer' --symbolizer none --lines in
}

@test "perf's own inlined frames give way to the debug info's, and else stay" {
	build app
	tag=$(printf '+0x%x' "$(probe_offset app)")
	{
		probed app outer | sed "\$s/ 7/;from_perf@0000000b$tag 7/"
		probed app | sed -n '1s/0000000a/0000000b inlined=1/p'
	} >in
	gives "$INLINED" in
	gives "$INLINED" <(symbolize --embed in)
	gives 'app;outer;from_perf 7' --symbolizer none in
	gives 'app;outer;from_perf 7' <(symbolize --embed --symbolizer none in)
	gives 'app;outer;from_perf_[i] 7' --symbolizer none --mark-inlined in
	gives 'app;outer 7' --symbolizer none --no-inline in
}

@test "stacks that become equal are added" {
	build app
	{ probed app && probed app outer && echo 'app;outer;middle;inner 1'; } >in
	gives 'app;outer;middle;inner 22' in <(probed app)
}

@test "plain stacks pass through, with only the meta record" {
	printf '%s\n' '# meta profile unit=bytes 0' '# other x a=b 0' 'b;c 2' 'a 1.5' >in
	gives $'# meta profile unit=bytes 0\na 1.5\nb;c 2' in
}

@test "two counts stay two counts" {
	build app
	probed app | sed 's/ 7$/ 3 7/' >in
	gives 'app;outer;middle;inner 3 7' in
}

@test "a time line keeps its order" {
	build app
	{
		echo '# meta profile order=time 0'
		echo 'z 1'
		probed app
		echo 'z 2'
	} >in
	run -0 symbolize in
	same "$(grep -v '^#' <<<"$output")" $'z 1\n'"$INLINED"$'\nz 2'
	has "$output" order=time
}

@test "CRLF input gives the same stacks" {
	build app
	probed app | sed 's/$/\r/' >in
	gives "$INLINED" in
}

@test "empty input fails" {
	run -1 --separate-stderr symbolize </dev/null
	empty "$output"
	has "$stderr" "standard input"
}

@test "a tag whose module record was lost keeps its name, with a warning" {
	echo 'main@0000000a+0x10 3' >in
	warns 'main 3' 'module 0000000a: no "# module" record' in
	gives 'main 3' -q in
}

@test "C++ names are whole, inlined ones too, and --no-demangle leaves them" {
	need clang++ llvm-symbolizer readelf
	clang++ -O1 -g -Wl,--build-id "$ROOT/tests/programs/known.cpp" -o app
	probed app >in
	gives 'app;geo::area;geo::Box<int>::get 7' in
	mangled='app;_ZN3geo4areaERKNS_3BoxIiEEl;_ZNK3geo3BoxIiE3getEv 7'
	gives "$mangled" --no-demangle in
	gives "$mangled" <(sed 's/addr=/demangle=no addr=/' in)
}

@test "Rust and D symbols are demangled, and versions dropped" {
	build app
	while read -r symbol name; do
		objcopy -g --redefine-sym "outer=$symbol" app renamed
		gives "app;$name 7" <(probed renamed)
	done <<-'END'
		_ZN4core3fmt5write17h0123456789abcdefE core::fmt::write
		_RNvNtCs1234_7mycrate3foo3bar mycrate::foo::bar
		_D3std5stdio4File5closeMFNeZv std.stdio.File.close
		memcpy@@GLIBC_2.14 memcpy
	END
}

# Prints the distinct stacks of every fourth byte of the Pepper program's code.
pepper_stacks() {
	local address
	{
		echo "# module 0000000a addr=vaddr build-id=$(build_id main) path=main 0"
		for address in $(seq "$(($(vaddr_of main Point.length)))" 4 "$(($(vaddr_of main main)))"); do
			printf '[main]@0000000a+0x%x 1\n' "$address"
		done
	} | symbolize "$@" | sed 's/ [0-9]*$//' | grep -Fvx '[main]'
}

build_pepper() {
	need clang llvm-symbolizer readelf nm objcopy
	clang -O2 -Wno-override-module -Wl,--build-id "$ROOT/tests/programs/pepper.ll" -o main
}

@test "Pepper's names come from its debug info" {
	build_pepper
	same "$(pepper_stacks)" "$(printf '%s\n' Point.length 'closure at main.pep:14' \
		main scale work 'work;Box<int>.get')"
	has "$(pepper_stacks --lines)" 'work (main.pep:22);Box<int>.get (main.pep:9)'
}

@test "without debug info or a symbolizer Pepper's linker names are decoded" {
	build_pepper
	want=$(printf '%s\n' Point.length 'closure #0 in main' main scale work)
	same "$(pepper_stacks --symbolizer none)" "$want"
	objcopy -g main
	same "$(pepper_stacks)" "$want"
}

@test "Pepper and C++ in one program each get their kind of name" {
	build_pepper
	clang++ -O2 -g -Wno-override-module -Wl,--build-id -Dmain=other \
		"$ROOT/tests/programs/pepper.ll" "$ROOT/tests/programs/known.cpp" -o main
	probed main >in
	located "addr=vaddr build-id=$(build_id main) path=main" \
		"$(vaddr_of main _P____closure__0_40main.____call)" | sed s/0000000a/0000000b/ >>in
	gives $'app;closure at main.pep:14 7\napp;geo::area;geo::Box<int>::get 7' in
}

@test "one child runs for each module with debug info, and none for others" {
	build app
	build bare -g0 -Wl,--strip-debug
	build lib.so -shared -fPIC
	shell_script spy "echo \"\$*\" >>$PWD/calls" 'exec llvm-symbolizer "$@"'
	{
		probed app
		probed app | sed -n '$s/. 7$/0 7/p'
		probed bare | sed s/0000000a/0000000b/
		probed lib.so | sed s/0000000a/0000000c/
	} >in
	run -0 symbolize --symbolizer ./spy in
	same "$(grep -o '[^/]*$' calls | sort)" $'app\nlib.so'
}

@test "the child gets no debuginfod server and no options from the environment" {
	build app
	shell_script spy "env >$PWD/seen" 'exec llvm-symbolizer "$@"'
	DEBUGINFOD_URLS=file://$PWD LLVM_SYMBOLIZER_OPTS=--verbose \
		gives "$INLINED" --symbolizer ./spy <(probed app)
	lacks "$(cat seen)" DEBUGINFOD_URLS
}

@test "a symbolizer that dies or talks nonsense costs one warning and no name" {
	build app
	build lib.so -shared -fPIC
	{ probed app && probed lib.so | sed s/0000000a/0000000b/; } >in
	for body in 'exit 1' 'kill -9 $$' 'exit 0' 'echo nonsense' \
		'llvm-symbolizer "$@" | head -n 3' \
		'llvm-symbolizer "$@" | sed s/^0x/0x1/' \
		'llvm-symbolizer "$@"; exit 1'; do
		shell_script broken "$body"
		warns 'app;outer 14' './broken failed' --symbolizer ./broken in
	done
}

@test "a symbolizer that hangs is ended" {
	build app
	shell_script stuck "echo \$\$ >$PWD/pid" 'exec sleep 60'
	warns 'app;outer 7' 'passed --timeout' --symbolizer ./stuck --timeout 1 <(probed app)
	run ! kill -0 "$(cat pid)"
}

@test "a slow symbolizer's progress shows on a terminal" {
	need script
	build app
	probed app >in
	shell_script slow 'sleep 1.3' 'exec llvm-symbolizer "$@"'
	has "$(script -qec 'symbolize --symbolizer ./slow in >out' /dev/null)" 'symbolize: app: 0%'
	same "$(cat out)" "$INLINED"
}

@test "a symbolizer's CRLF line ends are read" {
	build app
	shell_script windows 'llvm-symbolizer "$@" | sed "s/\$/\r/"'
	gives "$WITH_LINES" -l --symbolizer ./windows <(probed app)
}

@test "a path that an option names must exist" {
	echo 'a 1' >in
	for option in --symbolizer --debug-dir --kallsyms; do
		run -1 symbolize "$option" nowhere in
		has "$output" "$option nowhere: "
	done
}

@test "the symbolizer is sought on PATH, then in the prefixes, newest first" {
	# libdw leaves split DWARF to it.
	need clang llvm-symbolizer readelf
	clang -O1 -g -gsplit-dwarf -c "$KNOWN" -o app.o
	clang -Wl,--build-id app.o -o app
	probed app >in
	order=(bin/llvm-symbolizer bin/llvm-symbolizer-20 bin/llvm-symbolizer-9
		pepper/bin/llvm-symbolizer new/bin/llvm-symbolizer old/bin/llvm-symbolizer)
	for path in "${order[@]}"; do
		shell_script "$path" "echo $path >$PWD/ran" 'exit 1'
	done
	search() {
		env PATH="$PWD/bin" PEPPER_LLVM_PREFIX="$PWD/pepper" \
			LLVM_SYS_201_PREFIX="$PWD/new" LLVM_SYS_181_PREFIX="$PWD/old" \
			"$BIN/symbolize" -q in
	}
	for path in "${order[@]}"; do
		search
		same "$(cat ran)" "$path"
		rm "$path"
	done
	if compgen -G '/usr/lib/llvm-*/bin/llvm-symbolizer'; then
		same "$(search)" "$INLINED"
	fi
}

@test "odd paths reach the child as paths" {
	build app
	for name in --help @app 'a "b" $(touch pwned)'; do
		cp -- app "$name"
		gives "$INLINED" <(located "addr=offset path=${name// /%20}" "$(probe_offset app)")
	done
	[ ! -e pwned ]
}

@test "a path that ends in an architecture's name is not taken for another file" {
	build app:arm64
	build app -DREBUILT
	gives "$WITH_LINES" --lines <(probed app:arm64)
}

@test "a stack that inlining makes too deep is refused" {
	{
		echo '# module 0000000a addr=vaddr path=app 0'
		seq -f '# symbol 0000000a+0x1 depth=%g name=f 0' 0 499
		printf 'f@0000000a+0x1;%.0s' $(seq 500)
		echo 'g 1'
	} >in
	run -1 symbolize in
	has "$output" 'limit of 200000 frames'
}
