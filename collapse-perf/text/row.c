/* The lines of a call chain: frames, and what perf prints beside them. */
#include "line.h"

static bool is_hex(struct span word)
{
	uint64_t value;

	return span_take_hex(&word, &value) && !word.len;
}

static bool is_path(struct span text)
{
	return span_starts(text, "/") || span_starts(text, "[") ||
	       span_is(text, "inlined");
}

/* "work+0x9 (/srv/my dir (x)/app)" */
static bool take_module(struct span *text, bool modules, struct span *module)
{
	struct span rest = *text;
	bool balanced =
		span_take_last_parens(&rest, module) && span_ends(rest, " ");
	size_t at;

	if (balanced && is_path(*module)) {
		*text = rest;
		return true;
	}
	/* A path's own parentheses need not balance. */
	at = span_find(*text, " (/");
	if (at != SPAN_NONE && span_ends(*text, ")")) {
		*module = span_from(*text, at + 2);
		module->len--;
		text->len = at;
		return true;
	}
	if (balanced && modules)
		*text = rest;
	return balanced && modules;
}

static bool is_page_size(struct span word)
{
	uint64_t size;

	return span_is(word, "N/A") ||
	       (span_take_u64(&word, &size) && word.len == 1 &&
		(word.ptr[0] == 'K' || word.ptr[0] == 'M' ||
		 word.ptr[0] == 'G'));
}

static bool is_labelled_field(struct span text)
{
	return span_starts(text, " ABI:") || span_starts(text, " ilen: ") ||
	       span_starts(text, " insn: ");
}

/* " 0x4a/0x9c/P/-/-/0" */
static bool is_branch(struct span text)
{
	struct span word;

	return span_starts(text, " 0x") && span_take_word(&text, &word) &&
	       span_has(word, "/0x");
}

bool text_is_trailer(struct span text)
{
	struct span rest = text, word;
	bool any = false;

	if (is_labelled_field(text) || is_branch(text))
		return true;
	/* A physical address fills its columns exactly; a frame's has one more.
	 */
	for (; span_take_word(&rest, &word); any = true)
		if (!is_page_size(word) &&
		    !(text.len - rest.len == ADDRESS_WIDTH && is_hex(word)))
			return false;
	return any && span_starts(text, " ");
}

/* "work (/srv/app) insn: 48 89 c1". Only a module sets off unlabelled ones. */
static struct span without_trailer(struct span text)
{
	if (span_ends(text, ")"))
		return text;
	for (size_t at = 1; at < text.len; at++) {
		struct span rest = span_from(text, at);

		if (text.ptr[at] != ' ')
			continue;
		if (text.ptr[at - 1] == ')' ? text_is_trailer(rest)
					    : is_labelled_field(rest))
			return span_trim_right(span_head(text, at));
	}
	return text;
}

static bool take_file_offset(struct span *module, uint64_t *offset)
{
	size_t at = span_find_last(*module, '+');
	struct span tail = span_from(*module, at);

	if (!span_take(&tail, "+0x") || !span_take_hex(&tail, offset) ||
	    tail.len)
		return false;
	module->len = at;
	return true;
}

bool text_parse_row(struct span line, bool modules, struct text_row *out)
{
	struct span text = span_trim(line), module = SPAN("");

	*out = (struct text_row){ 0 };
	if (!span_take_hex(&text, &out->row.address) ||
	    (text.len && !char_is_space(text.ptr[0])))
		return false;
	out->padded = text.ptr - line.ptr > ADDRESS_WIDTH;
	text = without_trailer(text);
	out->has_module = take_module(&text, modules, &module);
	out->inlined = out->has_module && span_is(module, "inlined");
	if (!out->has_module || out->inlined)
		module = SPAN("");
	out->has_file_offset = take_file_offset(&module, &out->file_offset);
	out->row.module = module;
	out->row.symbol = span_trim(text);
	return true;
}

/*
 * The last address that is padded: with "-F +addr" another comes before it.
 * A tracepoint's free text may hold padded numbers too, so unless `anywhere`,
 * it takes an address at the start or a module at the end.
 */
bool text_find_padded_row(struct span text, bool anywhere, struct span *row)
{
	struct span rest = without_trailer(span_trim_right(text)), word;
	size_t len = rest.len, at = 0;
	bool found = false;

	anywhere |= span_ends(rest, ")");
	for (; span_take_word(&rest, &word); at = len - rest.len) {
		if (len - rest.len - at > ADDRESS_WIDTH && is_hex(word) &&
		    (anywhere || found || !at)) {
			*row = span_from(text, at);
			found = true;
		}
	}
	return found;
}

/* Text that lost its padding must start with the address. */
bool text_find_row(struct span payload, struct span *row)
{
	struct text_row parsed;

	if (text_find_padded_row(payload, false, row))
		return true;
	*row = payload;
	return text_parse_row(payload, false, &parsed) && parsed.has_module;
}

/* With no module, a frame may end as a source line does: "11f2 [unknown]". */
static bool holds_row(struct span line)
{
	struct text_row row;
	struct span text;

	return (text_parse_row(line, false, &row) && row.row.symbol.len) ||
	       text_find_padded_row(line, true, &text);
}

bool text_parse_srcline(struct span line, struct span *place, bool *inlined)
{
	struct span rest, note;
	uint64_t number;
	size_t colon;

	line = span_trim_right(line);
	if (!span_take(&line, "  ") || !line.len || holds_row(line))
		return false;
	*inlined = span_take_last(&line, " (inlined)");
	rest = line;
	if (span_take_last_parens(&rest, &note) &&
	    span_starts(note, "discriminator "))
		line = rest;
	line = span_trim(line);
	*place = SPAN("");
	if (span_ends(line, "]") || span_ends(line, ":?"))
		return true;
	colon = span_find_last(line, ':');
	if (!span_to_u64(
		    span_from(line, colon == SPAN_NONE ? colon : colon + 1),
		    &number))
		return span_has(line, "+") && !span_has(line, " ");
	if (number && colon && !span_starts(line, "??"))
		*place = line;
	return true;
}
