#!/usr/bin/env bats
# From the tarball of `make dist`, with clang, and the Debian package made from
# it. These test the last commit.

load helpers

# The flags leave marks in the programs.
build() {
	make -C "$SOURCE" -j"$JOBS" CC=clang CFLAGS='-O0 -frecord-command-line' LDFLAGS=-Wl,-rpath,/from-ldflags "$@"
}

setup_file() {
	need_history
	need clang
	export SOURCE=$BATS_FILE_TMPDIR/source
	make -C "$ROOT" dist BUILD="$BATS_FILE_TMPDIR"
	mkdir "$SOURCE"
	tar -xzf "$BATS_FILE_TMPDIR"/pep-profile-*.tar.gz -C "$SOURCE" --strip-components=1
	build install PREFIX="$BATS_FILE_TMPDIR/prefix"
	if command -v dpkg-shlibdeps >/dev/null; then
		build deb
		cp "$SOURCE"/build/*.deb "$BATS_FILE_TMPDIR"
	fi
	rm -rf "$SOURCE"
}

@test "the tarball bears the version that the tools and the driver print" {
	local tarball=("$BATS_FILE_TMPDIR"/pep-profile-*.tar.gz) version
	version=$(basename "${tarball[0]}" .tar.gz)
	has "$(flamegraph --version)" " ${version#pep-profile-}"
	has "$(pep-profile --version)" " ${version#pep-profile-}"
}

@test "CC, CFLAGS and LDFLAGS are honoured" {
	local program=$BATS_FILE_TMPDIR/prefix/bin/flamegraph
	grep -q 'clang version' "$program"
	grep -q -e '-O0 -frecord-command-line' "$program"
	grep -q /from-ldflags "$program"
}

@test "the suite installed from the tarball works with the source gone" {
	does_the_main_job "$BATS_FILE_TMPDIR/prefix/bin"
}

@test "the Debian package depends on its libraries and holds libiberty's notice" {
	need dpkg-shlibdeps
	run -0 dpkg-deb --field "$BATS_FILE_TMPDIR"/*.deb Depends
	has "$output" libjansson4
	has "$output" zlib1g
	dpkg-deb --extract "$BATS_FILE_TMPDIR"/*.deb root
	grep -q libiberty root/usr/share/doc/pep-profile/copyright
}

@test "the Debian package installs, works with the source gone, and is removed" {
	need dpkg-shlibdeps
	mkdir -p root/var/lib/dpkg/{info,updates}
	touch root/var/lib/dpkg/status
	# That root has no database of what this system has installed.
	local dpkg=(dpkg --root="$PWD/root" --log="$PWD/log" --force-depends --force-not-root --force-bad-path)
	"${dpkg[@]}" --install "$BATS_FILE_TMPDIR"/*.deb
	does_the_main_job "$PWD/root/usr/bin"
	"${dpkg[@]}" --remove pep-profile
	empty "$(files_under root | grep -v '^./var/')"
}
