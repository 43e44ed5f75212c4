#!/usr/bin/env bats
# The folded format, as every tool reads and writes it, through folded-filter.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load ../support/helpers

# reads INPUT WANT, both with backslash escapes
reads() {
	run --separate-stderr -0 folded-filter <(printf '%b' "$1")
	same "$output" "$(printf '%b' "$2")"
}

# refuses INPUT PART-OF-MESSAGE
refuses() {
	run -1 folded-filter <(printf '%b' "$1")
	has "$output" "$2"
}

@test "writes in byte order, which is not tree order" {
	reads 'a;b 5\na.x 4\na 3\na0 1\na_ 2\n' 'a 3\na.x 4\na0 1\na;b 5\na_ 2'
}

@test "only a hash and a space start a comment" {
	reads '# pid 4242\n##foo 1\n#f 2\n' '##foo 1\n#f 2'
	same "$(echo 'a;# b 3' | folded-filter --reverse)" '#_b;a 3'
}

@test "an empty stack counts as unknown" {
	reads ' 7\na;;b 1\nc; 2\n' '[unknown] 7\na;[unknown];b 1\nc 2'
}

@test "fractions add exactly" {
	reads 'a 0.1\na 0.2\nb\t2\nc 1.50\n' 'a 0.3\nb 2\nc 1.5'
	reads 'a 0.0000000001\nb 1\n' 'b 1'
	has "$stderr" ':1: counts below the limit of 9 decimals'
}

@test "two counts need every line to have them" {
	reads 'a 1 2\na 3 4\n' 'a 4 6'
	reads 'a 1 2\na 1 4\nb 3\n' 'a 1 6\nb 3'
	run -1 folded-filter <(echo 'a 1 2') <(echo 'a 1')
	has "$output" 'cannot be added'
}

@test "warns when one line keeps a file from being differential" {
	run -0 folded-filter <(seq -f 'f%g 1 2' 20 && echo 'cut 1')
	has "$output" ':21: has one count where 20 lines have two'
}

@test "a record keeps names that end in numbers from passing for two counts" {
	printf '# meta profile unit=samples 0\na;worker 7 5\nb 1\n' | folded-filter --focus worker >one
	same "$(folded-filter one one | tail -n 1)" 'a;worker 7 10'
	printf 'pool 1;a 5\npool 2;b 7\n' >unitless
	same "$(folded-filter --reverse unitless | folded-filter --reverse)" "$(cat unitless)"
	run -0 folded-filter --reverse --plain unitless
	has "$output" 'every stack ends in a number'
}

@test "a root frame called by a dollar sign is not a shell prompt" {
	reads '$ 5\n$;f 2\n' $'$ 5\n$;f 2'
	reads '$ (app.js:5) 2\n' '$ (app.js:5) 2'
	reads '$ head -n 5\na 1\n' 'a 1'
}

@test "tags and records survive cat and sort" {
	folded-filter "$FIXTURES/folded/located.folded" "$FIXTURES/folded/located.folded" >want
	cat "$FIXTURES/folded/located.folded" "$FIXTURES/folded/located.folded" | sort -r | folded-filter | cmp - want
}

@test "a tag stands before a mark, and only a whole one is a tag" {
	echo 'f@0123abcd+0x1f_[k];g@0123ABCD+0x1;h@0123abcd+0x;i@0123abcd+0x10 1' >stacks
	same "$(folded-filter stacks)" "$(cat stacks)"
	same "$(folded-filter --plain stacks)" 'f_[k];g@0123ABCD+0x1;h@0123abcd+0x;i 1'
}

@test "a key that two modules claim names neither" {
	reads '# module 0123abcd path=/a 0\n# module 0123abcd path=/b 0\nf@0123abcd+0x1 1\n' \
		'# module 0123abcd addr=ambiguous 0\nf@0123abcd+0x1 1'
	has "$stderr" '/a and /b have one key'
}

@test "reports five damaged lines by number and the rest as a count" {
	reads 'a 1\nb -1\nb 1x3\nb 1,5\nb\nb\nb\nb\na 1\na 1\na 1\na 1\na 1\na 1\n' 'a 7'
	has "$stderr" ":2: expected FRAME;FRAME COUNT with a count such as 12 or 0.5, not '-1'; line skipped"
	has "$stderr" ':6: expected'
	has "$stderr" 'skipped 2 more damaged lines'
	same "$(printf 'a 1\nb\n' | folded-filter -q 2>&1)" 'a 1'
}

@test "refuses counts that overflow, and takes the largest that does not" {
	reads 'a 18446744073709551615\n' 'a 18446744073709551615'
	refuses 'a 18446744073709551616\n' ':1: the counts overflow'
	refuses 'a 18446744073709551615\nb 1\n' ':2: the counts overflow'
	refuses 'a 18446744073709551615\nb 0.5\n' ':2: the counts overflow'
}

@test "refuses different units, and stacks that all count 0" {
	refuses '# meta profile unit=bytes 0\na 1\n# meta profile unit=samples 0\n' ':3: counts samples, but'
	refuses 'a 0\n' 'every stack counts 0'
}

@test "takes a line of 64 MiB and refuses one past the limit" {
	long() { head -c "$1" /dev/zero | tr '\0' a && echo ' 1'; }
	same "$(long $((64 << 20)) | folded-filter | wc -c)" $(((64 << 20) + 3))
	run -1 folded-filter <(long $((129 << 20)))
	has "$output" ':1: the line is longer than the limit of 128 MiB'
}

@test "takes a stack of 100,000 frames and refuses one past the limit" {
	deep() { seq -s ';' "$1" | sed 's/$/ 1/'; }
	deep 100000 | folded-filter --reverse --reverse | cmp - <(deep 100000)
	run -1 folded-filter <(deep 200001)
	has "$output" 'limit of 200000 frames'
}

@test "reads joined gzip files and zstd" {
	same "$({ echo 'a 1' | gzip && echo 'a 2' | gzip; } | folded-filter)" 'a 3'
	same "$(printf '\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00a 4\n' | folded-filter)" 'a 4'
	refuses '\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00a ' 'the zstd data is cut short'
}

@test "reads UTF-16 with a byte order mark, and names other wide encodings" {
	seq -f '𝛌%g 1' 40000 | LC_ALL=C sort >want
	for order in LE BE; do
		{ printf '\xef\xbb\xbf' && cat want; } >marked
		iconv -f UTF-8 -t "UTF-16$order" marked | folded-filter | cmp - want
		run -1 folded-filter <(iconv -f UTF-8 -t "UTF-32$order" marked)
		has "$output" 'is UTF-32 text'
		for bits in 16 32; do
			run -1 folded-filter <(echo 'größe 1' | iconv -f UTF-8 -t "UTF-$bits$order")
			has "$output" 'no byte order mark'
		done
	done
	refuses '\xff\xfea\0\0\xdc \x001\0' 'the UTF-16 text is damaged'
	refuses '\xff\xfea\0 \x001\0\0\xd8' 'ends within a character'
}

@test "reads zstd with a long window" {
	need zstd
	same "$(echo 'a 4' | zstd --long=31 | folded-filter)" 'a 4'
}

@test "reads zstd that starts with a skippable frame, as pzstd writes it" {
	reads '\x50\x2a\x4d\x18\x04\0\0\0\x0d\0\0\0\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00a 4\n' 'a 4'
}

@test "shows progress on a terminal after a second, and nowhere else" {
	need script
	cat >slow <<-'EOF'
		{ seq -f 'f%g 1' 200000; sleep 1.2; seq -f 'f%g 1' 200000; } | folded-top -n 1 >/dev/null
	EOF
	has "$(script -qec 'sh slow' /dev/null)" 'folded-top: standard input: '
	silent sh slow
}

@test "lines that end in CR among lines that end in LF are not joined" {
	run -1 folded-filter < <(printf 'x 4\na;b 1\ra;c 2\rd 3\n')
	has "$output" 'standard input:2: some lines end in CR and others in LF'
	run -1 folded-filter < <(printf 'x 1\na 1\r5\n')
	has "$output" 'some lines end in CR'
	run -1 flamegraph < <(printf 'a 1 2\rb 3 4\n')
	has "$output" 'some lines end in CR'
	same "$(printf 'a\rb 1\n' | folded-filter)" 'a b 1'
}
