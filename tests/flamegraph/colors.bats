#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Palettes, palette.map and differential graphs.

load ../support/helpers
load ../support/flamegraph

setup() {
	enter_scratch
	need xmllint
	stacks 'main;parse_header 1' 'main;parse_trailer 1' 'main;save 1'
}

# hues PALETTE NAME=HUE...
hues() {
	local palette=$1 pair name
	shift
	stacks "${@/%=*/ 1}"
	draw --colors "$palette"
	for pair; do
		name=${pair%=*}
		same "$name=$(hue "${name%_\[?\]}")" "$pair"
	done
}

@test "a name keeps its colour from graph to graph" {
	draw
	color=$(rect save fill)
	[ "$color" != "$(rect main fill)" ]
	stacks 'a;b 5' 'c;save 100'
	draw
	same "$(rect save fill)" "$color"
	flamegraph --deterministic in.folded | cmp - out.svg
}

@test "--hash looks at the ends of a name, after its module" {
	# shellcheck disable=SC2016 # DTrace's separator, not a command
	stacks 'parse_header 1' 'libx`parse_trailer 1' 'parse_footler 1' 'other 1'
	draw --hash --colors hot
	same "$(rect libx\`parse_trailer fill)" "$(rect parse_footler fill)"
	[ "$(rect other fill)" != "$(rect parse_footler fill)" ]
}

@test "--random gives new colours" {
	draw --random
	sleep 0.01
	[ "$(flamegraph --random in.folded | cksum)" != "$(cksum <out.svg)" ]
}

@test "the classic palettes keep their ranges" {
	seq -f 'f%g 1' 200 >in.folded
	while read -r palette test; do
		draw --colors "$palette"
		boxes | sed 's/.*fill="rgb(\([0-9,]*\))".*/\1/' |
			awk -F , "{ r = \$1; g = \$2; b = \$3; if (!($test)) exit 1 } END { if (NR != 201) exit 1 }"
	done <<-'END'
		hot r >= 205 && g <= 230 && b <= 55
		mem r == 0 && g >= 190 && g <= 240 && b <= 210
		io r == g && r >= 80 && r <= 152 && b >= 190
	END
}

@test "single hues are what they say" {
	for palette in red green blue aqua yellow purple orange; do
		hues "$palette" "f=$palette"
	done
	hues wakeup f=aqua
}

@test "language palettes tell kinds of code apart" {
	hues warm 'k_[k]=blue' 'j_[j]=green' 'w_[w]=purple' -=grey
	hues java 'j_[j]=green' 'i_[i]=aqua' 'k_[k]=orange' a::b=yellow java/io/File=green \
		a:::b=green app.Main.run=green read=red read.part.0=red
	hues js '/a/b_[j]=green' 'j_[j]=aqua' v8::run=yellow 'f /a/b.js:1=green' Stub:x=aqua 'k_[k]=orange' read=red
	hues perl a::b=yellow Perl_run=green x.pl=green 'k_[k]=orange' read=red
	hues python lib/python3/site-packages/x.py=aqua lib/python3/os.py=yellow app.py=red
	hues rust core::fmt::write=orange '<alloc::Vec>::push=orange' app::run=aqua memcpy=yellow
	same "$(captions | tail -n 3 | xargs)" 'standard library other Rust not Rust'
}

@test "the legend names each kind of frame once" {
	stacks 'a_[i];read_[k] 1'
	for options in '--colors js' '--colors perl' '--colors hot' '--cp' '--cp --colors java'; do
		# shellcheck disable=SC2086 # several words
		draw $options
		same "$(captions | grep -x 'inlined\|kernel' | sort | xargs)" 'inlined kernel'
		same "$(xpath 'count(//*[@class="pep-ink"]/*[local-name()="path"])')" 2
	done
}

@test "chain colours what follows a separator as a waker" {
	stacks 'a;--;b;c 1' 'a;d 1' 'e_[w] 1'
	draw --colors chain
	same "$(hue a) $(hue --) $(hue b) $(hue c) $(hue d) $(hue e)" 'blue grey aqua aqua blue aqua'
}

@test "--colordiffusion makes wider boxes redder" {
	stacks 'wide 99' 'narrow 1'
	draw --colordiffusion
	same "$(hue wide)" red
	[ "$(hue narrow)" != red ]
}

@test "the background suits the palette, or --bgcolors" {
	paper() { xpath '//*[@class="pep-paper"]/@fill'; }
	for pair in hot:yellow mem:green io:blue red:grey; do
		draw --bgcolors "${pair#*:}"
		want=$(paper)
		draw --colors "${pair%:*}"
		same "$(paper)" "$want"
	done
	draw --bgcolors '#123456' --uicolor '#abc' --stroke-color '#654321'
	same "$(paper) $(xpath '//*[@class="pep-ink"]/@fill') $(rect main stroke)" '#123456 #aabbcc #654321'
}

@test "--cp writes a sorted palette.map and keeps what it holds" {
	stacks 'main;operator-> 1' 'main;b_[k] 1'
	draw --cp --random
	same "$(sed 's/->rgb([0-9]*,[0-9]*,[0-9]*)$//' palette.map)" $'\nb_[k]\nmain\noperator->'
	color=$(rect 'operator->' fill)
	stacks 'operator->;new 1'
	draw --cp --colors blue
	same "$(rect 'operator->' fill) $(hue new)" "$color blue"
	same "$(grep -c . palette.map)" 5
}

@test "the stored palette.map still reads, also with CRLF" {
	stacks 'main;Ptr::operator->;read_[k] 1'
	sed 's/$/\r/' "$ROOT/tests/stored/palette.map" >palette.map
	draw --cp
	same "$(rect all fill) $(rect main fill)" 'rgb(217,213,205) rgb(229,96,21)'
	same "$(rect 'Ptr::operator->' fill) $(rect read fill)" 'rgb(1,2,3) rgb(160,188,227)'
	tr -d '\r' <palette.map | cmp - "$ROOT/tests/stored/palette.map"
}

@test "--cp skips a damaged line, and leaves another kind of file alone" {
	printf 'main->rgb(1,2,3)\nsave->rgb(1,2,300)\nsave->rgb(1,' >palette.map
	run -0 --separate-stderr flamegraph --cp in.folded
	has "$stderr" 'palette.map:2:'
	has "$output" 'rgb(1,2,3)'
	echo 'my notes' >palette.map
	run -1 flamegraph --cp in.folded
	same "$(cat palette.map)" 'my notes'
	: >palette.map
	run -1 flamegraph --cp /dev/null
	[ ! -s palette.map ]
	draw --cp
	[ -s palette.map ]
}

@test "--cp keeps comments and the lines that it cannot read" {
	printf '# mine\nmain->rgb(1,2,3)\nsave->blue\nmain->rgb(4,5,6)\n' >palette.map
	draw -q --cp
	same "$(tail -n 3 palette.map)" $'# mine\nsave->blue\nmain->rgb(4,5,6)'
	draw -q --cp
	same "$(rect main fill)" 'rgb(1,2,3)'
}

@test "runs of --cp at the same time all add their names" {
	for run in a b c; do
		seq -f "$run%g 1" 20000 | flamegraph --cp >"$run.svg" &
	done
	wait
	same "$(grep -c '^[abc]' palette.map)" 60000
}

@test "--cp writes nothing without a new name, and draws when it cannot write" {
	draw --cp
	ln palette.map same-file
	draw --cp
	[ palette.map -ef same-file ]
	# Unlike a folder's mode, a name with no room for a suffix stops root too.
	long=$(printf 'p%.0s' {1..255})
	mv palette.map "$long"
	ln -s "$long" palette.map
	run -0 --separate-stderr flamegraph --cp <<<'main;fresh 1'
	has "$stderr" 'the colours of 1 new names are not kept'
	has "$output" 'fresh (1 sample'
}

changes() {
	stacks 'main;grew;leaf 10 25' 'main;gone 30 0' 'main;same 20 20' 'main;shrank 40 20' 'main;grew;leaf 0 35'
}

@test "a differential graph is coloured by the change in totals" {
	changes
	draw
	same "$(hue grew) $(hue leaf) $(hue same) $(hue shrank) $(hue main)" 'orange orange grey blue grey'
	has "$(tooltips)" 'grew (60 samples, 60.00%; +500.00%, +50.00% of all; before 10 samples, after 60 samples)'
	has "$(tooltips)" 'same (20 samples, 20.00%; no change; before'
	has "$(captions)" '30.00% of before, in frames that vanished'
}

@test "a frame that doubled has full colour beside a larger mover, and noise none" {
	stacks 'mover 10000 50000' 'doubled 1000 2000' 'noise 1000 1050' 'few 1 3' 'slight 10000 11000'
	draw --minwidth 0
	same "$(rect doubled fill)" "$(rect mover fill)"
	same "$(hue doubled) $(hue noise) $(hue few)" 'orange grey grey'
	[ "$(rect slight fill)" != "$(rect noise fill)" ]
	[ "$(rect slight fill)" != "$(rect doubled fill)" ]
	stacks '# meta profile unit=nanoseconds 0' '# meta sampling samples=1 weight=1000000 lost=0 0' \
		'few 1000000 3000000' 'many 100000000 300000000'
	draw
	same "$(hue few) $(hue many)" 'grey orange'
	stacks '# meta profile unit=bytes 0' 'heap 3 6'
	draw
	same "$(hue heap)" orange
	has "$(tooltips)" 'heap (6 B, 100.00%; +100.00%, +50.00% of all;'
}

@test "--negate swaps the colours and the legend, and no number" {
	changes
	draw --negate
	same "$(hue grew) $(hue shrank)" 'blue orange'
	has "$(tooltips)" 'grew (60 samples, 60.00%; +500.00%, +50.00% of all;'
	has "$(captions)" $'doubled\nhalved'
}

@test "--diff-self colours only by a frame's own change" {
	changes
	draw --diff-self
	same "$(hue grew) $(hue leaf)" 'grey orange'
}

@test "--diff-before shows what vanished, as does a graph with nothing after" {
	changes
	draw --diff-before
	has "$(tooltips)" 'gone (30 samples, 30.00%; -100.00%, -30.00% of all;'
	stacks 'main;gone 30 0'
	draw
	same "$(names)" 'all main gone'
}

@test "perf's text tells whose code a frame is, though its files are not here" {
	printf '%s\n' 'app 7 1.000000: 1 cpu-clock:' \
		$'\tffffffff81000100 vfs_read ([kernel.kallsyms])' \
		$'\t7f0000001000 read (/usr/lib/absent/libc.so.6)' \
		$'\t7f1000002000 script (/tmp/perf-7.map)' \
		$'\t560000003000 main (/absent/app)' >in.txt
	collapse-perf -q --locations in.txt | symbolize -q --locations >in.folded
	draw
	has "$(captions)" $'own code\nlibraries\nkernel\nJIT'
	same "$(hue vfs_read) $(hue script)" 'blue green'
	collapse-svg --locations out.svg | flamegraph | cmp - out.svg
	same "$(symbolize -q in.folded | grep -v '^#')" 'app;main;script;read;vfs_read 1'
}
