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

bool os_demangle(struct buf *out, const char *symbol)
{
	if (symbol[0] != '_' || strlen(symbol) > MAX_SYMBOL)
		return false;
	if (symbol[1] == 'D')
		return take_result(out, cplus_demangle(symbol, DMGL_DLANG));
	/* Rust's older scheme is also valid C++, so it goes first. */
	if (run(out, rust_demangle_callback, symbol, DMGL_NO_OPTS))
		return true;
	/* libiberty's own limit refuses real symbols, of over 1,024 bytes. */
	return symbol[1] == 'Z' && run(out, cplus_demangle_v3_callback, symbol,
				       DMGL_NO_RECURSE_LIMIT);
}

#endif
