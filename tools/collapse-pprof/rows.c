#include "rows.h"

#include "lib/base/text.h"
#include "lib/profile/source.h"
#include "lib/profile/stack.h"
#include "values.h"

struct rows {
	struct pprof *pprof;
	struct addresses *addresses;
	struct values values;
	struct span text; /* the unread input */
	struct ids stack;
	bool has_names;	  /* some row had Go's "#" lines of names */
	bool may_be_bare; /* its producer may write neither names nor a map */
};

bool rows_take_line(struct reader *in, struct span *text, struct span *line)
{
	if (!span_take_until(text, '\n', line))
		return false;
	in->line++;
	*line = span_trim(*line);
	return true;
}

static bool take_address(struct span *text, uint64_t *address)
{
	struct span rest = span_trim_left(*text);

	if (!span_take(&rest, "0x") || !span_take_hex(&rest, address) ||
	    (rest.len && !char_is_space(rest.ptr[0])))
		return false;
	*text = rest;
	return true;
}

/*
 * True for an address in tcmalloc. It goes by the mapped file, not by name, so
 * that the stacks are the same whether the profile or symbolize names them.
 */
static bool is_allocator(const struct rows *rows, uint64_t address)
{
	return rows->values.kind == VALUES_HEAP && !rows->pprof->all_frames &&
	       span_starts(
		       span_base_name(addresses_path(rows->addresses, address)),
		       "libtcmalloc");
}

/* "#	0x4b7348	main.keep+0x48		./demo.go:41" */
static bool push_named(struct rows *rows, struct span line)
{
	struct pprof *pprof = rows->pprof;
	struct span name, place, offset;
	uint64_t address, number;
	uint32_t frame;
	size_t colon;

	if (!take_address(&line, &address))
		return true;
	name = span_trim(span_head(line, span_find(line, "+0x")));
	place = span_from(line, span_find(line, "+0x"));
	frame = name.len ? collapse_symbol(pprof->c, name)
			 : mapping_hex_frame(pprof->c, address);
	span_take_word(&place, &offset);
	colon = span_find_last(place, ':');
	if (colon != SPAN_NONE &&
	    span_to_u64(span_from(place, colon + 1), &number) &&
	    number <= UINT32_MAX && collapse_locations(pprof->c, false))
		frame = profile_at_line(&pprof->c->profile, frame, 0,
					span_trim(span_head(place, colon)),
					(uint32_t)number);
	return stack_push(pprof->in, &rows->stack, frame);
}

/* Go names a row's frames under it, less those that its pprof would hide. */
static bool push_names(struct rows *rows)
{
	struct span line = SPAN("");

	while (span_starts(span_trim_left(rows->text), "#")) {
		while (rows_take_line(rows->pprof->in, &rows->text, &line) &&
		       !line.len)
			;
		if (!push_named(rows, span_from(line, 1)))
			return false;
	}
	return true;
}

/*
 * Pushes a row's return addresses, less 1. In a symbol section, pprof lists the
 * first one unadjusted.
 */
static bool push_addresses(struct rows *rows, struct span list)
{
	uint64_t address;

	for (bool first = true; take_address(&list, &address); first = false) {
		if (address &&
		    !(first && addresses_has_symbol(rows->addresses, address)))
			address--;
		if (!rows->stack.len && list.len && is_allocator(rows, address))
			continue;
		if (!addresses_push(rows->addresses, &rows->stack, address))
			return false;
	}
	if (span_trim(list).len)
		reader_warn(rows->pprof->in,
			    "expected an address at \"%.*s\"; the stack's "
			    "root end is missing",
			    SPAN_ARG(span_trim(list)));
	return true;
}

/* "  2:  128 [  4:  4224] @ 0x401136 0x4011f2" */
static bool add_row(struct rows *rows, struct span line)
{
	struct collapse *c = rows->pprof->c;
	size_t at = span_find_char(line, '@');
	uint64_t weight;

	if (at == SPAN_NONE ||
	    !values_weigh(&rows->values, span_head(line, at), &weight)) {
		reader_skip(rows->pprof->in,
			    "expected counts from 0 to 2^64 - 1, \"@\" and "
			    "addresses");
		return true;
	}
	if (!weight)
		return true;
	rows->stack.len = 0;
	if (!push_names(rows))
		return false;
	rows->has_names |= rows->stack.len > 0;
	if (!rows->stack.len && !push_addresses(rows, span_from(line, at + 1)))
		return false;
	return collapse_add(c,
			    stack_node(&c->profile, PROFILE_ROOT, &rows->stack,
				       0, rows->stack.len),
			    weight);
}

static bool is_map_title(struct span line)
{
	return span_starts(line, "MAPPED_LIBRARIES:") ||
	       span_starts(line, "--- Memory map:");
}

static bool read_lines(struct rows *rows)
{
	struct reader *in = rows->pprof->in;
	struct span line;
	bool in_map = false;

	while (rows_take_line(in, &rows->text, &line)) {
		if (!line.len || line.ptr[0] == '#')
			continue;
		if (span_starts(line, "--- Stacks:"))
			continue;
		if (!char_is_digit(line.ptr[0]) && values_is_header(line))
			return reader_fail(in, "a second profile starts here; "
					       "name each file instead of "
					       "joining them");
		in_map = in_map || is_map_title(line);
		if (in_map || addresses_is_map_line(line) ||
		    values_setting(&rows->values, line))
			continue;
		if (!add_row(rows, line))
			return false;
	}
	return true;
}

/* Go ends each row with an empty line, and the heap profile with comments. */
static void check_ending(const struct rows *rows, struct span text)
{
	struct reader *in = rows->pprof->in;
	const struct addresses *addresses = rows->addresses;
	struct span body = span_trim_right(text);
	struct span ending = span_from(text, body.len), line;
	struct span last = span_from(body, span_find_last(body, '\n') + 1);
	unsigned breaks = 0;

	while (span_find_char(ending, '\n') != SPAN_NONE && breaks < 2 &&
	       span_take_until(&ending, '\n', &line))
		breaks++;
	if (!breaks)
		reader_caution(in, "incomplete",
			       "the last line has no end; the profile may be "
			       "cut short");
	else if (rows->has_names && breaks < 2 && !span_starts(last, "# "))
		reader_caution(in, "incomplete",
			       "no empty line ends the last stack; the "
			       "profile may be cut short");
	in->line = 0;
	if (rows->stack.len && !rows->has_names && !addresses->mapping_count &&
	    !addresses->symbolized && !rows->may_be_bare)
		reader_caution(in, "incomplete",
			       "no names and no memory map follow the rows; "
			       "the profile may be cut short");
}

bool rows_read(struct pprof *pprof, struct addresses *addresses,
	       struct span text)
{
	struct rows rows = { .pprof = pprof, .addresses = addresses };
	struct buf spaced = { 0 };
	struct span header = SPAN("");
	bool ok;

	rows.text = text = text_plain_spaces(&spaced, text);
	addresses_read_map(addresses, text);
	rows_take_line(pprof->in, &rows.text, &header);
	rows.may_be_bare =
		span_starts(header, "--- Stacks:") ||
		(span_starts(header, "---") && !span_ends(header, ":"));
	ok = values_init(&rows.values, pprof, header,
			 addresses->mapping_count > 0);
	if (span_starts(header, "--- mutex"))
		values_survey_mutex(&rows.values, rows.text);
	ok = ok && read_lines(&rows);
	if (ok) {
		check_ending(&rows, text);
		values_finish(&rows.values, pprof->in);
	}
	ids_deinit(&rows.stack);
	buf_deinit(&spaced);
	return ok;
}
