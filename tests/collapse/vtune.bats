#!/usr/bin/env bats
# shellcheck disable=SC2016 # a backquote follows a module

load ../support/helpers
load ../support/formats

REPORT=$FIXTURES/vtune/top-down.csv
HEADER='Function Stack,CPU Time:Self,Module'

# report LINE...: writes the file "in".
report() { printf '%s\n' "$@" >in; }

@test "each row keeps its own microseconds, and equal stacks add" {
	gives 'RtlUserThreadStart;main 10000
RtlUserThreadStart;main;parse 31250
RtlUserThreadStart;main;parse;func@0x180019140 15309
RtlUserThreadStart;main;sum<int, long> 1750000
RtlUserThreadStart;main;sum<int, long>;memset 214
[Unknown stack frame(s)] 2000' collapse-vtune --no-meta --no-modules "$REPORT"
	collapse-vtune --meta "$REPORT" >out
	has "$(cat out)" $'\nntdll.dll`RtlUserThreadStart;app.exe`main 10000\n'
	has "$(cat out)" "unit=microseconds"
}

@test "columns are found by their titles, and Total's own time counts" {
	report 'Function Stack,CPU Time: Total,Module,CPU Time: Self' 'Total,100%,,0.5s' ' main,90%,a,12ms' '  f,1%,a,'
	gives $'[unknown] 500000\na`main 12000' collapse-vtune --no-meta in
	report 'Function Stack,CPU Time:Total' 'Total,1'
	refuses 'in:1: no column "CPU Time:Self"' collapse-vtune in
}

@test "reports survive being saved in other ways, and being joined" {
	saved_ways collapse-vtune "$REPORT"
	cat "$REPORT" "$REPORT" >in
	sums $((2 * 1808773)) collapse-vtune in
}

@test "separators and numbers of other locales give the same" {
	want=$'a`main 1250000\na`main;a`f<a:b> 1234500000\na`main;a`g 14'
	report 'sep=;' 'Function Stack;CPU Time:Self;Module' 'Total;0;' ' main;1,250;a' '"  f<a;b>";1.234,5;a' '  g;1,4E-05;a' ';;'
	gives "$want" collapse-vtune --no-meta in
	report "$HEADER" 'Total,0,' ' main,"1,250",a' '  f<a;b>,"1 234,5",a' '  g,"0,000014",a'
	gives "$want" collapse-vtune --no-meta in
	report "${HEADER//,/$'\t'}" $' main\t1.250\ta' $'  f<a;b>\t1,234.5\ta' $'  g\t.000014\ta'
	gives "$want" collapse-vtune --no-meta in
}

@test "a number that can be read in two ways is refused" {
	report 'Function Stack;CPU Time:Self' 'Total;0' ' main;1,250'
	refuses 'in:3: "1,250" is ambiguous' collapse-vtune in
	report 'Function Stack;CPU Time:Self' 'main;0.5' ' f;1.234.567'
	refuses 'in:3: "1.234.567" has "," as its decimal mark' collapse-vtune in
	report "$HEADER" 'main,0,250,a'
	refuses 'in:2: 4 fields under a header of 3' collapse-vtune in
}

@test "names that a spreadsheet split at their commas are joined" {
	report "$HEADER," 'Total,0,,' '" ""sum<int"," long>""",0.25,a'
	warns "in:3: joining names" 'a`sum<int, long> 250000' collapse-vtune --no-meta in
	report 'Module,Function Stack,CPU Time:Self' '0.25,"""sum<int"," long>""",a'
	refuses "shifted the columns" collapse-vtune in
}

@test "a tree that has lost its shape is refused" {
	sed 's/^ *//' "$REPORT" >in
	refuses 'in:4: "RtlUserThreadStart" is not indented' collapse-vtune in
	sed '/ main,/d' "$REPORT" >in
	refuses "in:5: this row is more than one level below" collapse-vtune in
}

@test "a row with a bad time keeps its callees in place" {
	report "$HEADER" 'main,n/a,' ' f,0.5,'
	warns 'in:2: expected seconds' 'main;f 500000' collapse-vtune --no-meta in
}

@test "a row that is cut short is left out with a warning" {
	printf '%s\nmain,0.5,\n f,0.2' "$HEADER" >in
	warns "in:3: cut short" 'main 500000' collapse-vtune --no-meta in
	printf '%s\nmain,0.5,\n ' "$HEADER" >in
	warns "may be cut short" 'main 500000' collapse-vtune --no-meta in
	printf '%s\nmain,0.5,app.e' "$HEADER" >in
	warns "may be cut short" 'app.e`main 500000' collapse-vtune --no-meta in
}

@test "a tree that ends in a caller is cut short" {
	head -n 4 "$REPORT" >in
	printf '  f,0.5,\n  g,0.0,\n' >>in
	warns 'in:6: the last row has neither time nor callees' 'ntdll.dll`RtlUserThreadStart;f 500000' collapse-vtune --no-meta in
	report "$HEADER" 'main,0.5,' ' waits,0,' ' sleeps,0,'
	same "$(collapse-vtune --no-meta in 2>&1)" 'main 500000'
}

@test "input with no time is refused" {
	refuses "is empty" collapse-vtune /dev/null
	refuses 'no header with a column "Function Stack"' collapse-vtune <<<"vtune: Error: no result"
	report "$HEADER" 'Total,0.0,[Unknown]'
	refuses "holds no samples" collapse-vtune in
}

@test "a cut between two rows shows against the totals, in seconds or percent" {
	for totals in '4.0 1.0 2.0 1.5' '100.0% 25.0% 50.0% 37.5%'; do
		read -r all a b c <<<"$totals"
		report 'Function Stack,CPU Time:Total,CPU Time:Self' "Total,$all,0.0" " main,$all,1.0" "  a,$a,1.0" \
			"  b,$b,0.5" "   c,$c,1.5"
		sums 4000000 collapse-vtune in
		sed '$d' in >part
		has "$(collapse-vtune part 2>&1)" 'cut short or trimmed'
	done
}

@test "a spreadsheet's row of sums is not added" {
	report "$HEADER" Total,0.0, ' main,2.0,' Total,2.0,
	collapse-vtune in >out 2>err
	same "$(total <out)" 2000000
	has "$(cat err)" 'a second "Total"'
}
