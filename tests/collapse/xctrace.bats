#!/usr/bin/env bats

load ../support/helpers
load ../support/formats

TIME=$FIXTURES/xctrace/time-profile.xml
TAGGED=$FIXTURES/xctrace/tagged-backtrace.xml
STACKS='Main Thread (app);main;0x18d3df0f1 1
Main Thread (app);main;Sum<int>::add 2
worker (app) 1
worker (app);main;Sum<int>::add 1'
ROW='<row><backtrace id="1"><frame id="2" name="main"/></backtrace></row>'

# table SCHEMA LINE...: writes the file "in", with the first LINE on line 2.
table() {
	printf '%s\n' "<trace-query-result><node><schema name=\"$1\"/>" "${@:2}" '</node></trace-query-result>' >in
}

@test "rows count under their thread, through refs and with no backtrace" {
	warns "left out 1 sample of waiting threads" "$STACKS" collapse-xctrace "$TIME"
	gives $'[unknown] 1\n__psynch_cvwait 1\nmain;0x18d3df0f1 1\nmain;Sum<int>::add 3' \
		collapse-xctrace --idle --no-threads "$TIME"
}

@test "frames may stand in a tagged-backtrace, with or without a backtrace" {
	gives $'Main Thread (app);main;direct 1\nMain Thread (app);main;wrapped 3' collapse-xctrace "$TAGGED"
}

@test "--weight counts time or cycles" {
	sums 7000000 collapse-xctrace --idle --meta --weight time "$TIME"
	has "$(cat summed.out)" "unit=nanoseconds"
	sums 950 collapse-xctrace --weight cycles "$TAGGED"
	refuses "no <weight> for --weight time" collapse-xctrace --weight time "$TAGGED"
}

@test "--from, --to and --time-order count from the first row" {
	warns "left out 5 samples outside" 'main;0x18d3df0f1 1' collapse-xctrace --no-threads --from 1 --to 2 "$TIME"
	same "$(collapse-xctrace -q --no-threads --time-order --to 1.5 "$TIME" | grep -v '^# ')" \
		$'main;Sum<int>::add 1\nmain;0x18d3df0f1 1'
}

@test "old exports give addresses, and names are demangled" {
	table time-profile '<row><backtrace id="1"><text-addresses id="2">16 32</text-addresses></backtrace></row>' \
		'<row><backtrace id="9000000000"><frame name="_ZN2ns1fEv"/><text-addresses ref="2"/></backtrace></row>' \
		'<row><backtrace ref="9000000000"/></row>'
	gives $'0x20;0x10 1\n0x20;0x10;ns::f 2' collapse-xctrace in
	has "$(collapse-xctrace --no-demangle in)" _ZN2ns1fEv
}

@test "rows give the same whether or not they are plain XML" {
	tr '"' "'" <"$TIME" >quotes
	sed 's/></>\n  </g' "$TIME" >indented
	tr -d '\n' <"$TIME" >one-line
	sed 's/>Running</><![CDATA[Run]]>\&#110;ing</; s/"main"/"m\&#97;in"/' "$TIME" >escaped
	sed '5s|^|<!-- </row>\n<row><sentinel/></row>\n-->|' "$TIME" >comment
	for way in quotes indented one-line escaped comment; do
		same "$way: $(collapse-xctrace -q "$way")" "$way: $STACKS"
	done
}

@test "exports survive being saved in other ways" {
	saved_ways collapse-xctrace "$TIME"
}

@test "rows of other tables are not samples" {
	table time-profile "$ROW" '</node><node><schema name="syscall"/>' '<row><backtrace ref="1"/></row>'
	warns '1 row of other tables, such as "syscall"' 'main 1' collapse-xctrace in
	table time-sample "$ROW"
	refuses 'the table "time-sample" is no profile; export with --xpath' collapse-xctrace in
}

@test "an export that is cut short gives its complete rows" {
	{ head -n 3 "$TIME" && printf '<row><sample-time id="14" fm'; } >in
	warns "in:4: cut short" 'Main Thread (app);main;Sum<int>::add 1' collapse-xctrace in
	head -c 300 "$TIME" >in
	refuses "no rows" collapse-xctrace in
}

@test "damage is refused with its line" {
	table time-profile "$ROW" "$ROW" "$ROW" '<row><backtrace ref="7"/></row>'
	refuses 'in:5: ref="7" names no earlier element' collapse-xctrace in
	table time-profile "$ROW" "$ROW" "$ROW" '<row><backtrace></frame></row>'
	refuses 'in:5: malformed XML: mismatched tag' collapse-xctrace in
	table time-profile "$ROW" '<row><weight>1.5</weight></row>'
	refuses 'in:3: expected a whole number' collapse-xctrace in
	cat "$TIME" "$TIME" >in
	refuses "name each file" collapse-xctrace in
}

@test "input that is empty, or could grow without end, is refused" {
	refuses "is empty" collapse-xctrace /dev/null
	refuses "no <trace-query-result>" collapse-xctrace <<<"Export failed"
	sed '1a<!DOCTYPE a [<!ENTITY b "c">]>' "$TIME" >in
	refuses "no <!DOCTYPE>" collapse-xctrace in
	table time-profile "$(printf '<a>%.0s' {1..70})"
	refuses "limit of 64" collapse-xctrace in
}
