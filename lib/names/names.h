/* From a symbol, as a linker or a profiler spells it, to a frame's name. */
#pragma once

#include "lib/base/buf.h"

enum {
	NAME_NO_DEMANGLE = 1,  /* leave linker names alone */
	NAME_DROP_VERSION = 2, /* "@@GLIBC_2.34"; "@plt" always stays */
	NAME_JIT = 4, /* from a JIT map, so more likely a script's or Java's */
	/*
	 * Java's "a->b" becomes "a;b_[i]", so the result may be several names
	 * with ";" between them, root first.
	 */
	NAME_INLINES = 8,
	/*
	 * With NAME_JIT: we read the map ourselves. In perf's text the names of
	 * an old Node stay as stackcollapse-perf.pl leaves them.
	 */
	NAME_FROM_MAP = 16,
};

/*
 * Appends the name for `symbol`: demangled (C++, Rust, D, Pepper), without a
 * final "+0x1f" or the final argument list, and with ":" for ";". What differs
 * from run to run goes too: Rust's and ThinLTO's hashes, and what jit.h lists.
 */
void name_from_symbol(struct buf *out, struct span symbol, unsigned flags);
/* Appends the name in what LLVM has demangled: "void f<int>(int) const". */
void name_from_signature(struct buf *out, struct span signature);
/* Appends "[libc.so.6]" for a frame with no symbol; "[unknown]" with no path.
 */
void name_from_module(struct buf *out, struct span path);
/* Appends "[libc.so.6+0x4a2c0]", for a function known only by its start. */
void name_from_bounds(struct buf *out, struct span path, uint64_t start);

/* Whether a name, with no mark, has the form that those two give. */
static inline bool name_is_made_up(struct span name)
{
	return span_starts(name, "[") && span_ends(name, "]");
}

/*
 * Whether a name, with no mark, ends the stack of a thread that did not run: it
 * was blocked, had no CPU, or was idle as V8 spells it.
 */
static inline bool name_is_waiting(struct span name)
{
	return span_is(name, "[waiting]") || span_is(name, "[preempted]") ||
	       span_is(name, "(idle)");
}

/*
 * Appends what a Pepper linker name ("_P...") is shown as. False, with nothing
 * added, for any other symbol.
 */
bool name_from_pepper(struct buf *out, struct span symbol);

/*
 * Takes the first symbol of pprof's "outer(int)<00401136>--middle--inner",
 * without its address.
 */
struct span name_take_outermost(struct span *names);

/* The symbol without a final "+0x1f". */
struct span name_without_offset(struct span symbol);
/*
 * The letter of a final "_[k]", or 0. async-profiler's "_[0]" (interpreted) and
 * "_[1]" (compiled by C1) are marks too.
 */
static inline char name_mark(struct span name)
{
	const char *end = name.ptr + name.len;

	if (name.len > 4 && end[-1] == ']' && end[-3] == '[' &&
	    end[-4] == '_' &&
	    (char_is_alpha(end[-2]) || end[-2] == '0' || end[-2] == '1'))
		return end[-2];
	return 0;
}

/* Whether a mark says which tier of a JIT compiler made the code. */
static inline bool mark_is_tier(char mark)
{
	return mark == 'j' || mark == '0' || mark == '1';
}

/* The name without such a mark. */
static inline struct span name_unmarked(struct span name)
{
	return span_head(name, name_mark(name) ? name.len - 4 : name.len);
}
