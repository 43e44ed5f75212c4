#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets $stderr.

load ../support/helpers
load ../support/formats

DATA=$FIXTURES/ghc

# tree 'LABEL MODULE TIME INHERITED-TIME'...: a -p report; "~" is a space in a label.
tree() {
	local row label module own all
	printf '%-12s %-6s %-8s no. entries %%time %%alloc %%time %%alloc\n\n' 'COST CENTRE' MODULE SRC
	for row; do
		read -r label module own all <<<"$row"
		printf '%-12s %-6s %-8s 100 1 %s %s %s %s\n' "${label//\~/ }" "$module" A.hs:1:1 "$own" "$own" "$all" "$all"
	done
}

@test "totals equal those in the reports' own heads" {
	local file ticks bytes
	while read -r file ticks bytes; do
		same "$file $(collapse-ghc --idle "$DATA/$file" | total)" "$file $ticks"
		same "$file $(collapse-ghc --bytes "$DATA/$file" | total)" "$file $bytes"
	done <<-'END'
		ticks.prof 1388 1994267624
		all.prof 1528 3066398520
		json.prof 1422 3066398520
		odd.prof 228 368050344
	END
}

@test "each function's ticks equal those in GHC's flat summary" {
	awk '/^COST CENTRE/ { table++; next } table == 1 && NF == 7 { sub(/;/, ":", $1); print $2 "." $1, $6 }' \
		"$DATA/ticks.prof" | sort >want
	collapse-ghc "$DATA/ticks.prof" | awk -F'[; ]' '{ n[$(NF - 1)] += $NF } END { for (f in n) print f, n[f] }' | sort >got
	has "$(cat want)" 'Main.合計 '
	empty "$(comm -23 want got)"
}

@test "text and JSON give the same stacks" {
	collapse-ghc --entry "$DATA/all.prof" >want
	has "$(cat want)" ';Main.semi:colon;'
	collapse-ghc --entry "$DATA/json.prof" | cmp - want
}

@test "a -p report counts per mille of the time" {
	same "$(collapse-ghc "$DATA/percent.prof" | total)" 1001
	has "$(collapse-ghc --meta "$DATA/percent.prof")" 'unit=per%20mille%20of%20time'
	refuses '+RTS -P' collapse-ghc --ticks "$DATA/percent.prof"
	refuses '+RTS -P' collapse-ghc --bytes "$DATA/percent.prof"
}

@test "each weight has a flag and a --weight name" {
	local name want
	while read -r name want; do
		has "$(collapse-ghc "--$name" "$DATA/odd.prof")" "Main.q\"uote $want"
		has "$(collapse-ghc --weight "$name" "$DATA/odd.prof")" "Main.q\"uote $want"
	done <<-'END'
		time 320
		alloc 304
		entry 1
		ticks 73
		bytes 112000128
	END
	run -2 collapse-ghc --time --weight bytes "$DATA/odd.prof"
	run -2 collapse-ghc --time --bytes "$DATA/odd.prof"
}

@test "per mille from JSON add up to a thousand" {
	same "$(collapse-ghc --time "$DATA/json.prof" | total)" 1000
	same "$(collapse-ghc --alloc "$DATA/json.prof" | total)" 1000
}

@test "the layout before GHC 8 is read, also where a module touches its number" {
	same "$(collapse-ghc --no-meta "$DATA/old.prof")" \
		$'MAIN.MAIN;Main.main 250\nMAIN.MAIN;Main.main;Main.go 700\nMAIN.MAIN;Main.main;Main.go;Data.Base64.encode 50'
}

@test "an empty label finds its caller by the inherited cost" {
	same "$(collapse-ghc --no-meta "$DATA/odd.prof" 2>&1)" \
		$'MAIN.MAIN;Main.CAF:main;Main.main;Main. 155\nMAIN.MAIN;Main.CAF:main;Main.main;Main.q"uote 73'
	same "$(tree 'MAIN MAIN 0.0 100.0' '~a M 40.0 40.0' '~ M 50.0 60.0' '~~b M 10.0 10.0' | collapse-ghc --no-meta 2>&1)" \
		$'MAIN.MAIN;M. 500\nMAIN.MAIN;M.;M.b 100\nMAIN.MAIN;M.a 400'
}

@test "empty labels that fit no caller nest no deeper than the table is wide" {
	{
		tree 'MAIN MAIN 0.0 100.0'
		tree '~ M 50.0 50.0' | awk 'END { for (i = 0; i < 1000; i++) print }'
	} >p
	same "$(collapse-ghc -q p | tail -n 1 | tr -cd ';' | wc -c)" 12
}

@test "a label may hold spaces, and equal siblings add up" {
	same "$(tree 'MAIN MAIN 0.0 100.0' '~a~b M 40.0 40.0' '~a~b M 60.0 60.0' | collapse-ghc --no-meta)" 'MAIN.MAIN;M.a b 1000'
}

@test "idle ticks are left out unless --idle" {
	jq '.total_ticks += 9 | (.profile.children[] | select(.id == 136)).ticks = 9' "$DATA/json.prof" >idle.prof
	run -0 --separate-stderr collapse-ghc idle.prof
	has "$output" 'MAIN.MAIN;GC.GC 41'
	has "$stderr" 'left out 9 samples'
	has "$(collapse-ghc --idle idle.prof)" 'MAIN.MAIN;IDLE.IDLE 9'
}

@test "time that rounding has lost is shown as unknown" {
	run -0 --separate-stderr collapse-ghc --no-meta <(tree 'MAIN MAIN 0.0 100.0' '~a M 90.0 100.0')
	same "$output" $'MAIN.MAIN;M.a 900\n[unknown] 100'
	has "$stderr" '10.0% of the cost is in no row'
}

@test "a report that is cut short gives what it holds, with a warning" {
	run -0 --separate-stderr collapse-ghc --no-meta <(head -n -2 "$DATA/odd.prof")
	same "$output" 'MAIN.MAIN;Main.CAF:main;Main.main;Main. 155'
	has "$stderr" "add up to 155 ticks, but the report's total is 228"
	run -0 --separate-stderr collapse-ghc --no-meta --bytes <(head -c -2 "$DATA/odd.prof")
	has "$stderr" 'cut short'
}

@test "the children of a damaged row do not move to its sibling" {
	run -0 --separate-stderr collapse-ghc --no-meta <(tree 'MAIN MAIN 0.0 100.0' '~a M 40.0 40.0' '~b M 0.0 ?' '~~c M 60.0 60.0')
	same "$output" $'MAIN.MAIN;M.a 400\nMAIN.MAIN;[unknown];M.c 600'
	has "$stderr" ':5: expected a cost centre'
}

@test "joined reports add up, and different units do not" {
	same "$(cat "$DATA/ticks.prof" "$DATA/odd.prof" | collapse-ghc 2>&1 | total)" 1616
	refuses 'different units' collapse-ghc "$DATA/ticks.prof" "$DATA/percent.prof"
}

@test "CRLF, UTF-16, no-break spaces, decimal commas and a prompt on top change nothing" {
	local edit
	collapse-ghc "$DATA/percent.prof" >want
	for edit in 's/$/\r/' 's/$/ /' G 's/ /\xc2\xa0/g' '1i$ cat demo.prof' 's/([0-9])\.([0-9])/\1,\2/g'; do
		sed -E "$edit" "$DATA/percent.prof" | collapse-ghc 2>&1 | cmp - want
	done
	iconv -f UTF-8 -t UTF-16 "$DATA/percent.prof" | collapse-ghc | cmp - want
}

@test "the invalid JSON that GHC writes for a quote is refused with its place" {
	refuses 'ghc-unescaped-quote.prof:12: column 13162: invalid JSON' collapse-ghc "$ROOT/tests/bad/ghc-unescaped-quote.prof"
}

@test "input with nothing to draw is refused, with the cause" {
	refuses 'is empty' collapse-ghc </dev/null
	head -n 12 "$DATA/ticks.prof" | refuses 'no tree of cost centres' collapse-ghc
	head -c 9000 "$DATA/json.prof" | refuses 'cut short' collapse-ghc
	sed 's/(228 ticks/(0 ticks/' "$DATA/odd.prof" | refuses 'too short for a single tick' collapse-ghc
	jq '.profile.id = 9999' "$DATA/json.prof" | refuses 'cost centre 9999' collapse-ghc
}

@test "a report that lost its leading spaces is refused" {
	sed 's/^ *//' "$DATA/percent.prof" | refuses 'is not indented under MAIN' collapse-ghc
}
