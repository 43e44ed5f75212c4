#include "lib/names/jit.h"

#include "lib/base/mem.h"

/* "/0x00007f724c000a08", "+0x0008.1831932724" or "/1831932724" */
static bool take_class_address(struct span *text)
{
	struct span rest = span_from(*text, 1);
	uint64_t number;

	if (!text->len || !text->ptr[0] || !strchr("/+.", text->ptr[0]) ||
	    !(span_take(&rest, "0x") ? span_take_hex(&rest, &number)
				     : span_take_u64(&rest, &number)))
		return false;
	*text = rest;
	return true;
}

void name_from_java(struct buf *out, struct span method)
{
	const char *start = method.ptr;
	bool generated = false;
	uint64_t serial;

	while (method.len) {
		struct span rest = method;

		if (span_take(&method, "$$Lambda")) {
			buf_str(out, "$$Lambda");
			rest = method;
			if (span_take(&rest, "$") &&
			    span_take_u64(&rest, &serial))
				method = rest;
			generated = true;
			continue;
		}
		generated |= span_starts(method, "LambdaForm$");
		/* No part of a Java name starts with a digit. */
		if (method.ptr != start &&
		    (generated || span_starts(method, "/0x")) &&
		    take_class_address(&method))
			continue;
		buf_char(out, method.ptr[0]);
		method = span_from(method, 1);
	}
}

/* The sign after the kind is the compiler's tier, which changes as it runs. */
static bool add_javascript(struct buf *out, struct span symbol, bool old_too)
{
	static const char *const kinds[] = {
		"JS:",	   "LazyCompile:", "Function:", "InterpretedFunction:",
		"Script:", "Eval:"
	};
	size_t count = old_too ? COUNT_OF(kinds) : 1, kind = 0;

	while (kind < count && !span_take(&symbol, kinds[kind]))
		kind++;
	if (kind == count || span_starts(symbol, ":"))
		return false;
	if (span_take(&symbol, "*") || span_take(&symbol, "+"))
		span_take(&symbol, "'");
	else if (!span_take(&symbol, "~"))
		span_take(&symbol, "^");
	if (!symbol.len || span_starts(symbol, " "))
		buf_str(out, "(anonymous)");
	buf_add(out, symbol);
	return true;
}

static bool add_python(struct buf *out, struct span symbol)
{
	struct span function;

	if (!span_take(&symbol, "py::") ||
	    !span_take_until(&symbol, ':', &function) || !function.len ||
	    !symbol.len || span_starts(symbol, ":"))
		return false;
	buf_add(out, function);
	buf_str(out, " (");
	buf_add(out, symbol);
	buf_char(out, ')');
	return true;
}

bool name_from_script(struct buf *out, struct span symbol, bool old_too)
{
	return add_javascript(out, symbol, old_too) || add_python(out, symbol);
}
