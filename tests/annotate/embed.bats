#!/usr/bin/env bats
# folded-annotate --embed: what goes into a profile, and what must not.
# shellcheck disable=SC2154 # run sets stderr

load ../support/helpers
load ../support/annotate

@test "it adds the hot lines and their context, and lists the file even under -q" {
	numbered 99 >a.c
	profile a.c 'f:10 9999' 'f:50 1' >p
	run -0 --separate-stderr folded-annotate -q --embed p
	same "$stderr" "folded-annotate: took 7 lines of source from $(pwd -P)/a.c"
	same "$(awk '$2 == "source" { print $3 }' <<<"$output" | sort -n | xargs)" '7 8 9 10 11 12 13'
	same "$(grep -v '^# ' <<<"$output")" "$(grep -v '^# ' p | sort)"
}

@test "the text outlives the file, and exposes one that changed" {
	numbered 20 >a.c
	profile a.c 'f:10 1' | folded-annotate --embed >p
	touch -t 202001010000 p
	silent folded-annotate f p
	sed 's/line 9/edited/' a.c >b.c && mv b.c a.c
	run -0 --separate-stderr folded-annotate f p
	has "$stderr" 'a.c: changed since the build'
	has "$output" '9  line 9'
	rm a.c
	has "$(folded-annotate f p)" '10  line 10'
}

@test "source that may have changed is taken with a warning that travels" {
	mkdir src
	numbered 20 >src/a.c
	profile src/a.c 'f:10 1' >p
	touch -t 202001010000 p
	has "$(folded-annotate --embed p)" '# meta warning kind=source text=a.c:%20changed'
}

@test "times pass through" {
	collapse-perf --times --locations "$FIXTURES/perf/inline.txt.gz" | symbolize -q --locations >p
	grep -q '^# times' p
	folded-annotate --embed p | cmp - p
}

@test "only source code is taken, whatever the profile names" {
	mkdir .ssh .config
	echo secret | tee .ssh/id_rsa .config/keys.py .env.js passwords.txt deploy.sh >/dev/null
	ln -s .ssh/id_rsa link.c
	ln -s .config open
	mkfifo fifo.c
	for file in .ssh/id_rsa .config/keys.py .env.js passwords.txt deploy.sh link.c open/keys.py fifo.c /dev/zero; do
		profile "$file" 'f:1 1' >p
		run -0 --separate-stderr folded-annotate --embed p
		lacks "$output" '# source'
		has "$stderr" 'source'
		lacks "$stderr" 'took'
	done
}

@test "a project may live in a hidden folder that the user is in or names" {
	mkdir -p .work/app
	numbered 3 >.work/app/a.c
	profile "$PWD/.work/app/a.c" 'f:1 1' >p
	lacks "$(folded-annotate --embed p)" '# source'
	has "$(folded-annotate --embed --source-dir .work/app p)" '# source'
	has "$(cd .work && folded-annotate --embed ../p)" '# source'
}
