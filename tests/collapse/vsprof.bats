#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

SAMPLED=$FIXTURES/vsprof/sampling.csv
TIMED=$FIXTURES/vsprof/instrumentation.csv

# report LINE...: writes the file "in".
report() { printf '%s\n' "$@" >in; }

@test "sampling counts each row's exclusive samples" {
	gives 'App.exe;main 35
App.exe;main;parse 2500
App.exe;main;sum<int, long> 5000
App.exe;main;sum<int, long>;operator new 1200' collapse-vsprof "$SAMPLED"
	has "$(collapse-vsprof --no-threads --weight samples "$SAMPLED")" $'main 35\nmain;parse 2500'
}

@test "instrumentation counts exclusive time, and overloads add" {
	gives 'App.exe;App.Main 1025
App.exe;App.Main;App.Draw 4000
App.exe;App.Main;App.Sum 2225
App.exe;App.Main;App.Sum;System.Math.Sqrt 2750' collapse-vsprof --no-meta "$TIMED"
	has "$(collapse-vsprof --meta --weight time "$TIMED")" "unit=basis%20points"
	report 'Level,Function Name,Elapsed Exclusive Time %,Elapsed Exclusive Time' '1,main,100.00,"1,861.45"'
	gives $'# meta profile unit=microseconds 0\nmain 1861450' collapse-vsprof --meta in
}

@test "--weight calls counts every row's calls" {
	gives 'App.exe;App.Main 1
App.exe;App.Main;App.Draw 60
App.exe;App.Main;App.Sum 2500300
App.exe;App.Main;App.Sum;System.Math.Sqrt 5000000' collapse-vsprof --no-meta --weight calls "$TIMED"
	refuses "only instrumentation has one" collapse-vsprof --weight calls "$SAMPLED"
	refuses "different units" collapse-vsprof "$SAMPLED" "$TIMED"
	run -2 collapse-vsprof --weight bytes "$TIMED"
}

@test "trees survive being saved in other ways, and being joined" {
	saved_ways collapse-vsprof "$SAMPLED"
	saved_ways collapse-vsprof "$TIMED"
	cat "$SAMPLED" "$SAMPLED" >in
	sums 17470 collapse-vsprof in
}

@test "counts may be grouped in any locale's way" {
	for count in '"2,500,000"' 2.500.000 '2 500 000' $'2\xc2\xa0500\xc2\xa0000' $'2\xa0500\xa0000' \
		"2'500'000" '"25,00,000"' 2500000.0 2.5E+06; do
		report 'Level,Function Name,Exclusive Samples,' "1,\"main\",$count,"
		gives 'main 2500000' collapse-vsprof in
	done
}

@test "semicolons and decimal commas give the same" {
	report 'Call tree' 'Level;Function Name;Elapsed Exclusive Time %' '1;main;10,25' '2;"f(""a;b"")";89,75 %'
	gives $'main 1025\nmain;f 8975' collapse-vsprof --no-meta in
	report 'Level,Function Name,Elapsed Exclusive Time %,Module Name,' '1,"main",10,25,"a",'
	refuses 'in:2: 5 fields under a header of 4' collapse-vsprof in
}

@test "a count that a spreadsheet took for a fraction is reported" {
	report 'Level;Function Name;Exclusive Samples' '1;main;2,5' '2;f;7'
	warns 'in:2: expected a number under "Exclusive Samples", not "2,5"' 'main;f 7' collapse-vsprof in
}

@test "a tree that is cut short says how much is missing" {
	head -n 3 "$SAMPLED" >in
	warns "35 of the 8735 samples" 'App.exe;main 35' collapse-vsprof --no-meta in
	printf '2,"sum","6,200","5,0' >>in
	warns "in:4: cut short" 'App.exe;main 35' collapse-vsprof --no-meta in
	head -n 3 "$TIMED" >in
	warns "1025 of the 10000 basis points" 'App.exe;App.Main 1025' collapse-vsprof --no-meta in
}

@test "a row with no caller is refused" {
	sed '/"main"/d' "$SAMPLED" >in
	refuses "in:3: this row is more than one level below" collapse-vsprof in
	{ head -n 1 "$SAMPLED" && tail -n +2 "$SAMPLED" | sort -srn; } >in
	refuses "this row is above the first one" collapse-vsprof in
	sed '4s/^2/x/' "$SAMPLED" >in
	refuses "as line 4 has no level" collapse-vsprof in
}

@test "rows that do not fit in their caller are reported" {
	sort -sn "$SAMPLED" >in
	has "$(collapse-vsprof in 2>&1)" "in:6: this row includes more than its caller has left"
	report 'Level,Function Name,Elapsed Inclusive Time %,Elapsed Exclusive Time %' \
		1,main,0.02,0.00 2,f,0.01,0.01 2,g,0.01,0.01 2,h,0.01,0.01
	sums 3 collapse-vsprof in
}

@test "input that is no call tree is refused" {
	refuses "is empty" collapse-vsprof /dev/null
	report 'Function Name,Exclusive Samples' 'main,1'
	refuses "export the Call Tree view" collapse-vsprof in
	head -n 1 "$SAMPLED" >in
	refuses "holds no samples" collapse-vsprof in
}
