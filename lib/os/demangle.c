/* The demanglers: libiberty's, or without it the C++ runtime's. */
#include "lib/os/os.h"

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

/*
 * True for a Rust v0 binder of thousands of lifetimes: "FGa7Zx_" or "DGa7Zx_".
 */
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
 * True for a symbol with such a binder, on which libiberty would loop for long.
 * The same letters may be part of a name; then it also parses with a "Z" there.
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

/* The distance of a D back reference such as "QBc", in base 26; or 0. */
static size_t reference_distance(const char *text)
{
	size_t distance = 0;

	if (*text++ != 'Q')
		return 0;
	while (*text >= 'A' && *text <= 'Z' && distance <= MAX_SYMBOL)
		distance = distance * 26 + (size_t)(*text++ - 'A');
	if (*text < 'a' || *text > 'z')
		return 0;
	return distance * 26 + (size_t)(*text - 'a');
}

/*
 * The length of the type that starts `distance` before the end of `head`. The
 * probe is a function that takes that type, and whose name is `head`.
 */
static size_t type_length(struct span head, size_t distance)
{
	struct buf probe = { 0 }, name = { 0 };
	size_t back = distance + strlen("F"), len;

	buf_printf(&probe, "_D%u%.*sFQ%c%c%cZv", (unsigned)head.len,
		   SPAN_ARG(head), (int)('A' + back / 26 / 26),
		   (int)('A' + back / 26 % 26), (int)('a' + back % 26));
	take_result(&name, cplus_demangle(buf_string(&probe), DMGL_DLANG));
	len = name.len > head.len ? name.len - head.len : 0;
	buf_deinit(&probe);
	buf_deinit(&name);
	return len;
}

/*
 * True if a D symbol's back references expand to a huge name. D's demangler
 * cannot be interrupted, so each is measured first, in order: one can only
 * contain earlier ones, whose sum is known to be small.
 */
static bool refers_too_much(const char *symbol)
{
	size_t sum = 0;

	for (size_t at = 0; symbol[at] && sum <= MAX_NAME; at++) {
		size_t distance = reference_distance(symbol + at);

		/* A digit starts an identifier, which has no references. */
		if (distance && distance <= at &&
		    !char_is_digit(symbol[at - distance]))
			sum += type_length((struct span){ symbol, at },
					   distance);
	}
	return sum > MAX_NAME;
}

bool os_demangle(struct buf *out, const char *symbol)
{
	if (symbol[0] != '_' || strlen(symbol) > MAX_SYMBOL)
		return false;
	if (symbol[1] == 'D')
		return !refers_too_much(symbol) &&
		       take_result(out, cplus_demangle(symbol, DMGL_DLANG));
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
