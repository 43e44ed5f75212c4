#!/usr/bin/env bats
# Seeded properties of the whole suite; see properties.py.

load ../support/helpers

property() {
	need python3
	"$ROOT/tests/support/properties.py" "$1"
}

@test "weight is conserved through every stage" { property weight-is-conserved; }
@test "reading then writing changes nothing" { property read-then-write; }
@test "any cut into spans adds up to the whole" { property cuts-add-up; }
@test "dropping tags gives the plain output" { property tags-drop; }
@test "the order of the input changes nothing" { property input-order; }
@test "the number of threads changes nothing" { property thread-count; }
@test "the size of pipe reads changes nothing" { property read-size; }
@test "an SVG reads back to its input" { property svg-reads-back; }
@test "text as people save it reads the same, or says why not" { property saved-variants; }
