#include "dialect.h"

#include "cpu.h"
#include "proto.h"
#include "rows.h"
#include "values.h"

/* How far down a header may stand, under warnings or a pasted prompt. */
#define PREAMBLE_BYTES ((size_t)1 << 16)

/* profile.proto holds control bytes from its first field on. */
static bool is_text(struct span head)
{
	head = span_head(head, 16);
	for (size_t i = 0; i < head.len; i++)
		if ((unsigned char)head.ptr[i] < ' ' &&
		    !char_is_space(head.ptr[i]) && head.ptr[i] != '\033')
			return false;
	return true;
}

static bool opens_symbols(struct span line)
{
	return span_starts(line, "--- symbol");
}

/* Eats the lines above the first header. False when there is none. */
static bool find_header(struct reader *in, struct span *text)
{
	struct span rest = *text, from = rest, line;
	uint64_t first = in->line;

	while (text->len - rest.len < PREAMBLE_BYTES &&
	       rows_take_line(in, &rest, &line)) {
		if (opens_symbols(line) || values_is_header(line)) {
			in->line--;
			*text = span_trim_left(from);
			return true;
		}
		from = rest;
	}
	in->line = first;
	return false;
}

/* Eats from "--- symbol" to the start of the profile. */
static bool read_symbols(struct addresses *addresses, struct span *text)
{
	struct reader *in = addresses->c->in;
	struct span line, rest;

	addresses->symbolized = true;
	rows_take_line(in, text, &line);
	do {
		if (!rows_take_line(in, text, &line))
			return reader_fail(in, "cut short in the symbol "
					       "section, before any sample");
		if (line.len && !span_starts(line, "---") &&
		    !span_starts(line, "binary=") &&
		    !addresses_add_symbol(addresses, line))
			reader_skip(in, "expected 0xADDRESS NAME");
	} while (!span_starts(line, "---"));
	rest = *text;
	if (span_starts(rest, "--- profile") || span_starts(rest, "--- heap") ||
	    span_starts(rest, "--- growth"))
		rows_take_line(in, text, &line);
	return true;
}

static bool read_profile(struct pprof *pprof, struct addresses *addresses,
			 struct span bytes)
{
	struct reader *in = addresses->c->in;

	if (cpu_is_profile(bytes))
		return cpu_read(pprof, addresses, bytes);
	if (!find_header(in, &bytes))
		return addresses->symbolized
			       ? reader_fail(in, "no CPU, heap or contention "
						 "profile follows the symbols")
			       : proto_read(pprof, bytes);
	return rows_read(pprof, addresses, bytes);
}

bool dialect_read(struct pprof *pprof)
{
	struct addresses addresses = { .c = pprof->c };
	struct reader *in = pprof->in;
	bool text = is_text(reader_peek(in, 16)), ok;
	struct span bytes;

	if (text)
		reader_expect_text(in);
	if (!reader_slurp(in, &bytes))
		return false;
	if (!text && !cpu_is_profile(bytes))
		return proto_read(pprof, bytes);
	if (text && find_header(in, &bytes) && opens_symbols(bytes))
		ok = read_symbols(&addresses, &bytes) &&
		     read_profile(pprof, &addresses, bytes);
	else
		ok = read_profile(pprof, &addresses, bytes);
	addresses_deinit(&addresses);
	return ok;
}
