#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

C=$FIXTURES/callgrind

# graph ITEM...: each is "FUNCTION SELF" or "CALLER CALLEE COST".
graph() {
	local item a b c
	echo 'events: Ir'
	for item; do
		read -r a b c <<<"$item"
		if [ -n "$c" ]; then printf 'fn=%s\ncfn=%s\ncalls=1 1\n1 %s\n' "$a" "$b" "$c"; else printf 'fn=%s\n1 %s\n' "$a" "$b"; fi
	done
}

fold() {
	collapse-callgrind --no-meta "$@"
}

# Prints the self cost of the function $1.
self() {
	awk -v name="$1" '{ cost = $NF; sub(/ [0-9]+$/, ""); sub(/.*;/, "") } $0 == name { sum += cost } END { print sum }'
}

@test "callgrind's costs add up to its total, and equal callgrind_annotate's" {
	need valgrind g++
	g++ -gdwarf-4 -pthread "$ROOT/tests/programs/parked.cpp" -o app
	valgrind -q --tool=callgrind --callgrind-out-file=out ./app exit
	sums "$(sed -n 's/^totals: //p' out)" collapse-guess out
	has "$(cat summed.out)" unit=instructions
	same "$(self count <summed.out)" "$(callgrind_annotate --auto=no out | awk '/:count\(int\)/ { gsub(",", ""); print $1 }')"
	has "$(cat summed.out)" ';main;[several callers];hold '
	valgrind -q --tool=callgrind --separate-callers=100 --compress-strings=no --callgrind-out-file=whole ./app exit
	run -0 fold whole
	has "$output" ';main;parse;hold;'
	lacks "$(grep ';main;' <<<"$output")" several
}

@test "cachegrind's output is flat" {
	need valgrind
	valgrind -q --tool=cachegrind --cachegrind-out-file=out true 2>/dev/null
	sums "$(awk '/^summary:/ { print $2 }' out)" collapse-guess --no-meta out
	lacks "$(cat summed.out)" ';'
}

@test "Xdebug's time is in nanoseconds, and its memory in bytes" {
	need php
	php -m | grep -i xdebug >/dev/null || skip "Xdebug is not installed"
	php -d xdebug.mode=profile -d xdebug.output_dir=. -d xdebug.profiler_output_name=out "$ROOT/tests/programs/calls.php"
	silent collapse-guess out*
	[ "$(fold out* | sed -n 's/^{main};emit;php::usleep //p')" -ge 20000000 ]
	run -0 collapse-callgrind --weight Memory out*
	has "$output" unit=bytes
	[ "$(self php::str_repeat <<<"$output")" -ge 100000 ]
}

@test "instructions, jumps and several events do not disturb the costs" {
	sums 361437 fold "$C/callgrind.out.gz"
	has "$(cat summed.out)" ';main;parse;count 270012'
	sums 80225 fold --weight Dw "$C/callgrind.out.gz"
	refuses 'one of Ir Dr Dw' fold --weight cycles "$C/callgrind.out.gz"
}

@test "a function with two callers gets no invented stack" {
	graph 'main 1' 'main a 31' 'main b 41' 'a 1' 'b 1' 'a shared 30' 'b shared 40' 'shared 10' 'shared x 25' 'shared y 35' 'x 25' 'y 35' |
		gives 'main 1
main;[several callers];shared 10
main;[several callers];shared;x 25
main;[several callers];shared;y 35
main;a 1
main;b 1' fold
}

@test "a leaf's cost is known for each caller" {
	graph 'main a 30' 'main b 40' 'a leaf 30' 'b leaf 40' 'leaf 70' | gives $'main;a;leaf 30\nmain;b;leaf 40' fold
}

@test "recursion is folded, and a cycle that nothing calls is kept" {
	graph 'main a 30' 'a b 25' 'b a 15' 'a 20' 'b 10' | gives $'main;a 20\nmain;a;b 10' fold
	graph 'main f 9' 'f 4' "f f'2 5" "f'2 5" "f'2 f'2 3" | gives $'main;f 4\nmain;f;f 5' fold
	graph 'a b 9' 'b a 9' 'a 1' 'b 1' | sums 2 fold
}

@test "a function that was also entered from outside is not put under its one caller" {
	graph 'main f 10' 'f 50' 'f g 50' 'g 50' | gives $'[several callers];f 50\n[several callers];f;g 50' fold
}

@test "in random programs every shown stack happened, and self costs are exact" {
	python3 - <<-'EOF'
		import collections, random, re, subprocess
		for seed in range(150):
		    rng, stacks = random.Random(seed), {("f0",)}
		    for _ in range(rng.randint(1, 25)):
		        stacks.add((*rng.choice(sorted(stacks)), f"f{rng.randint(1, 12)}"))
		    costs = {stack: rng.randint(1, 99) for stack in sorted(stacks)}
		    text, selves = "events: Ir\n", collections.Counter()
		    for stack, cost in costs.items():
		        selves[stack[-1]] += cost
		        text += f"fn={stack[-1]}\n1 {cost}\n"
		        if len(stack) > 1:
		            total = sum(c for s, c in costs.items() if s[: len(stack)] == stack)
		            text += f"fn={stack[-2]}\ncfn={stack[-1]}\ncalls=1 1\n1 {total}\n"
		    for line in subprocess.check_output(["collapse-callgrind", "--no-meta"], input=text, text=True).splitlines():
		        shown, cost = line.rsplit(" ", 1)
		        selves[shown.split(";")[-1]] -= int(cost)
		        pattern = re.sub(r"\[several callers\];", "(.*;)?", shown)
		        assert any(re.fullmatch(re.sub(r"(f\d+);", r"\1;((.*;)?\1;)?", pattern), ";".join(s)) for s in stacks), (seed, line)
		    assert not any(selves.values()), seed
	EOF
}

@test "Xdebug 2 counts microseconds, and its runs may share a file" {
	local run=$'version: 1\ncreator: xdebug 2.9.8\nevents: Time Memory\nfn=(1) A->b\n3 7 -32\nfn=(2) {main}\nsummary: 9 0\n1 2 8\ncfn=(1)\ncalls=1 0 0\n2 7 -32\n'
	printf '==== NEW PROFILING FILE ====\n%s' "$run" "$run" >out
	gives $'{main} 4\n{main};A->b 14' fold out
	has "$(collapse-guess out)" unit=microseconds
	gives '{main} 16' fold --weight Memory out
}

@test "a cut or damaged file is noticed" {
	gzip -dc "$C/callgrind.out.gz" >whole
	has "$(sed '$d' whole | fold 2>&1)" 'no "totals:" line'
	has "$(sed '/^summary/d' "$C/xdebug.out" | fold 2>&1)" 'no "summary:" line'
	printf 'events: Ir\nfn=a\n1 5\ntotals: 9\n' | warns 'add up to 5, not to the total of 9' 'a 5' fold
	printf 'events: Ir\nfn=(4)\n1 5\n' | refuses 'input:2: no earlier line names function (4)' fold
	printf 'events: Ir\nfn=a\n1 5\n2 x\n' | warns 'input:4: expected a position' 'a 5' fold
}

@test "the way that it was saved makes no difference" {
	saved_ways collapse-callgrind "$C/xdebug.out"
}
