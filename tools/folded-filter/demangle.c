#include "demangle.h"

#include "lib/names/names.h"

static bool ends_word(char c)
{
	return c == ' ' || c == '`' || c == '!';
}

/* Whether demangling makes any difference to the word's name. */
static bool add_demangled(struct buf *out, struct span word)
{
	struct buf plain = { 0 }, demangled = { 0 };
	bool mangled;

	name_from_symbol(&plain, word, NAME_NO_DEMANGLE);
	name_from_symbol(&demangled, word, 0);
	mangled = !span_equal(buf_span(&plain), buf_span(&demangled));
	if (mangled)
		buf_add(out, buf_span(&demangled));
	buf_deinit(&plain);
	buf_deinit(&demangled);
	return mangled;
}

void demangle_words(struct buf *out, struct span name)
{
	while (name.len) {
		size_t len = 0;

		while (len < name.len && !ends_word(name.ptr[len]))
			len++;
		if (!len)
			buf_add(out, span_head(name, ++len));
		else if (!add_demangled(out, span_head(name, len)))
			buf_add(out, span_head(name, len));
		name = span_from(name, len);
	}
}
