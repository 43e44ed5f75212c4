#include "lib/names/rust.h"

#include "lib/base/mem.h"
#include "lib/base/text.h"

#define HASH_DIGITS 16

static bool take_hash(struct span *symbol)
{
	const size_t len = sizeof "::h" - 1 + HASH_DIGITS;
	struct span name = *symbol, tail;
	size_t copy = span_find(
		span_from(name, name.len > 32 ? name.len - 32 : 0), ".llvm.");
	uint64_t hash;

	if (copy != SPAN_NONE)
		name.len = (name.len > 32 ? name.len - 32 : 0) + copy;
	/* DTrace prints the suffix as " (.llvm.123)". */
	span_take_last(&name, " (");
	if (name.len <= len)
		return false;
	tail = span_from(name, name.len - len);
	if (!span_take(&tail, "::h") || !span_take_hex(&tail, &hash) ||
	    tail.len)
		return false;
	symbol->len = name.len - len;
	return true;
}

/* "$LT$" or "$u7b$" */
static bool take_escape(struct span *text, struct buf *out)
{
	static const struct {
		const char *escape;
		char c;
	} known[] = {
		{ "$SP$", '@' }, { "$BP$", '*' }, { "$RF$", '&' },
		{ "$LT$", '<' }, { "$GT$", '>' }, { "$LP$", '(' },
		{ "$RP$", ')' }, { "$C$", ',' },
	};
	struct span rest = *text;
	uint64_t code;

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (span_take(text, known[i].escape)) {
			buf_char(out, known[i].c);
			return true;
		}
	}
	if (!span_take(&rest, "$u") || !span_take_hex(&rest, &code) ||
	    !span_take(&rest, "$") || code < ' ' || code > 0x10ffff)
		return false;
	text_encode(out, (uint32_t)code);
	*text = rest;
	return true;
}

bool name_from_rust(struct buf *out, struct span symbol)
{
	bool starts_part = true;

	if (!take_hash(&symbol) && !span_has(symbol, "$LT$") &&
	    !span_has(symbol, "$u7b$"))
		return false;
	while (symbol.len) {
		if (starts_part && span_starts(symbol, "_$"))
			span_take(&symbol, "_");
		starts_part = span_take(&symbol, "::");
		if (starts_part || span_take(&symbol, "..")) {
			buf_str(out, "::");
		} else if (symbol.ptr[0] != '$' || !take_escape(&symbol, out)) {
			buf_char(out, symbol.ptr[0]);
			symbol = span_from(symbol, 1);
		}
	}
	return true;
}
