/* The demanglers: libiberty's, or without it the C++ runtime's. */
#include "lib/os.h"

#include <setjmp.h>
#include <stdlib.h>

/* Longer symbols could exhaust the stack of the recursive demanglers. */
#define MAX_SYMBOL 8192
/* Back references let a short symbol spell an enormous name. */
#define MAX_NAME ((size_t)1 << 20)

static bool take_result(struct buf *out, char *name)
{
	if (!name)
		return false;
	buf_str(out, name);
	free(name);
	return true;
}

#ifdef NO_LIBIBERTY

// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *symbol, char *to, size_t *len, int *status);

bool os_demangle(struct buf *out, const char *symbol)
{
	int status;

	return strncmp(symbol, "_Z", 2) == 0 && strlen(symbol) <= MAX_SYMBOL &&
	       take_result(out, __cxa_demangle(symbol, NULL, NULL, &status));
}

#else

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

typedef int demangler_fn(const char *symbol, int options,
			 demangle_callbackref add, void *arg);

struct sink {
	struct buf *out;
	size_t start;
	jmp_buf too_long;
};

static void add(const char *text, size_t len, void *arg)
{
	struct sink *sink = arg;

	if (sink->out->len - sink->start > MAX_NAME)
		longjmp(sink->too_long, 1);
	buf_add(sink->out, (struct span){ text, len });
}

static bool run(struct buf *out, demangler_fn *demangler, const char *symbol,
		int options)
{
	struct sink sink = { .out = out, .start = out->len };

	if (!setjmp(sink.too_long)) {
		if (demangler(symbol, options, add, &sink))
			return true;
	}
	out->len = sink.start;
	return false;
}

/* "FGa7Zx_" or "DGa7Zx_": a Rust type with thousands of lifetimes. */
static bool looks_like_binder(const char *text)
{
	size_t len = 2;

	if ((text[0] != 'F' && text[0] != 'D') || text[1] != 'G')
		return false;
	while (char_is_alpha(text[len]) || char_is_digit(text[len]))
		len++;
	return len >= 4 && text[len] == '_';
}

/*
 * libiberty counts through those lifetimes even where it prints nothing. The
 * same letters may be part of a name; the symbol then parses with a "Z" too.
 */
static bool binds_too_many(const char *symbol)
{
	struct buf probe = { 0 }, name = { 0 };
	bool found;

	for (size_t i = 0; symbol[i]; i++) {
		if (!looks_like_binder(symbol + i))
			continue;
		if (!probe.len)
			buf_str(&probe, symbol);
		probe.ptr[i + 1] = 'Z';
	}
	found = probe.len && !run(&name, rust_demangle_callback,
				  buf_string(&probe), DMGL_NO_OPTS);
	buf_deinit(&probe);
	buf_deinit(&name);
	return found;
}

bool os_demangle(struct buf *out, const char *symbol)
{
	if (symbol[0] != '_' || strlen(symbol) > MAX_SYMBOL)
		return false;
	if (symbol[1] == 'D')
		return take_result(out, cplus_demangle(symbol, DMGL_DLANG));
	if (symbol[1] == 'R' && binds_too_many(symbol))
		return false;
	/* Rust's older scheme is also valid C++, so it goes first. */
	if (run(out, rust_demangle_callback, symbol, DMGL_NO_OPTS))
		return true;
	/* libiberty's own limit refuses real symbols, of over 1,024 bytes. */
	return symbol[1] == 'Z' && run(out, cplus_demangle_v3_callback, symbol,
				       DMGL_NO_RECURSE_LIMIT);
}

#endif
