/* Pepper's linker names. */
#include "lib/base/text.h"
#include "lib/names/names.h"

static int lower_hex(char c)
{
	return c >= 'A' && c <= 'F' ? -1 : char_hex(c);
}

static bool stands_for_itself(char c)
{
	return char_is_alpha(c) || char_is_digit(c) || c == '.';
}

/*
 * "read__all_40io_2ffile" becomes "read_all@io/file". Pepper escapes only what
 * it must and has no controls in names, so "_Parse_64bit" is some other
 * language's.
 */
static bool decode(struct buf *out, struct span code)
{
	while (code.len) {
		char c = code.ptr[0];
		size_t len = 1;

		if (span_starts(code, "__")) {
			len = 2;
		} else if (c == '_') {
			if (code.len < 3 || lower_hex(code.ptr[1]) < 0 ||
			    lower_hex(code.ptr[2]) < 0)
				return false;
			c = (char)(char_hex(code.ptr[1]) * 16 +
				   char_hex(code.ptr[2]));
			if (stands_for_itself(c) || (unsigned char)c < ' ')
				return false;
			len = 3;
		} else if (!stands_for_itself(c)) {
			return false;
		}
		buf_char(out, c);
		code = span_from(code, len);
	}
	return text_is_utf8(buf_span(out));
}

/* "__closure_0@main.__call" */
static bool add_closure(struct buf *out, struct span name)
{
	uint64_t number;

	if (!span_take(&name, "__closure_") || !span_take_u64(&name, &number) ||
	    !span_take(&name, "@") || !span_take_last(&name, ".__call"))
		return false;
	buf_str(out, "closure #");
	buf_u64(out, number);
	buf_str(out, " in ");
	buf_add(out, name);
	return true;
}

/* Leaves out each "@namespace" and "$overload". */
static void add_as_in_source(struct buf *out, struct span name)
{
	bool hidden = false;

	for (size_t i = 0; i < name.len; i++) {
		char c = name.ptr[i];

		if (i && (c == '@' || c == '$'))
			hidden = true;
		else if (c && strchr(".<>, ", c))
			hidden = false;
		if (!hidden)
			buf_char(out, c);
	}
}

/* CPython's "_PyEval_EvalFrameDefault" and "_Py_add_one" are far more common.
 */
static bool is_cpython(struct span code)
{
	return code.len > 1 && code.ptr[0] == 'y' &&
	       (code.ptr[1] == '_' ||
		(code.ptr[1] >= 'A' && code.ptr[1] <= 'Z'));
}

bool name_from_pepper(struct buf *out, struct span symbol)
{
	struct buf name = { 0 };
	bool ok = span_take(&symbol, "_P") && symbol.len &&
		  !is_cpython(symbol) && decode(&name, symbol);

	if (ok && !add_closure(out, buf_span(&name)))
		add_as_in_source(out, buf_span(&name));
	buf_deinit(&name);
	return ok;
}
