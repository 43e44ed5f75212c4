#include "lib/object/symbols.h"

#include "lib/base/mem.h"
#include "lib/base/search.h"
#include "lib/names/names.h"

#define NO_OUTER UINT32_MAX
/* Real functions nest two or three deep; a hostile file must not cost more. */
#define MAX_NESTING 32
#define MAX_ALIASES 4096
#define RADIX_BITS 11

void symbols_deinit(struct symbols *table)
{
	free(table->at);
	*table = (struct symbols){ 0 };
}

void symbols_reserve(struct symbols *table, size_t count)
{
	table->at = mem_grow(table->at, &table->cap, table->len + count,
			     sizeof *table->at);
}

void symbols_add(struct symbols *table, struct symbol symbol)
{
	if (symbol.end <= symbol.start || table->len >= NO_OUTER)
		return;
	table->at = mem_grow(table->at, &table->cap, table->len + 1,
			     sizeof *table->at);
	table->at[table->len++] = symbol;
}

/* A stable radix sort, since a large program has 100,000 symbols or more. */
static void sort_by_start(struct symbols *table)
{
	const uint64_t mask = (1 << RADIX_BITS) - 1;
	struct symbol *from = table->at, *to, *swap;
	uint64_t varying = 0;

	for (size_t i = 1; i < table->len; i++)
		varying |= from[i].start ^ from[0].start;
	to = mem_resize(NULL, table->len + 1, sizeof *to);
	for (unsigned shift = 0; shift < 64; shift += RADIX_BITS) {
		uint32_t next[1 << RADIX_BITS] = { 0 }, sum = 0;

		if (!(varying >> shift & mask))
			continue;
		for (size_t i = 0; i < table->len; i++)
			next[from[i].start >> shift & mask]++;
		for (size_t digit = 0; digit <= mask; digit++) {
			uint32_t count = next[digit];

			next[digit] = sum;
			sum += count;
		}
		for (size_t i = 0; i < table->len; i++)
			to[next[from[i].start >> shift & mask]++] = from[i];
		swap = from;
		from = to;
		to = swap;
	}
	free(to);
	table->at = from;
	table->cap = table->len;
}

/* Gives an end to the symbols of unknown size from `first` to `last`. */
static void close_aliases(struct symbols *table, size_t first, size_t last,
			  uint32_t outer)
{
	uint64_t limit = 0;

	for (size_t i = first; i <= last; i++)
		if (!table->at[i].open && table->at[i].end > limit)
			limit = table->at[i].end;
	if (!limit)
		limit = last + 1 < table->len ? table->at[last + 1].start
					      : UINT64_MAX;
	for (size_t i = first; i <= last; i++) {
		struct symbol *symbol = &table->at[i];

		symbol->outer = outer;
		if (!symbol->open)
			continue;
		/* A label inside a function does not hide that function. */
		if (outer != NO_OUTER && symbol->binding == BINDING_LABEL)
			symbol->end = symbol->start;
		else if (symbol->end > limit)
			symbol->end = limit;
	}
}

void symbols_finish(struct symbols *table)
{
	uint32_t outer = NO_OUTER;

	sort_by_start(table);
	for (size_t first = 0, last; first < table->len; first = last + 1) {
		const struct symbol *at = table->at;
		size_t longest = first;

		for (last = first; last + 1 < table->len &&
				   at[last + 1].start == at[first].start;)
			last++;
		while (outer != NO_OUTER && at[outer].end <= at[first].start)
			outer = at[outer].outer;
		close_aliases(table, first, last, outer);
		for (size_t i = first; i <= last; i++)
			if (at[i].end > at[longest].end)
				longest = i;
		outer = (uint32_t)longest;
	}
}

static const struct symbol *symbols_aliases(const struct symbols *table,
					    const struct symbol *symbol,
					    size_t *count)
{
	const struct symbol *first = symbol, *end = symbol + 1;

	while (first > table->at && first[-1].start == symbol->start &&
	       symbol - first < MAX_ALIASES)
		first--;
	while (end < table->at + table->len && end->start == symbol->start &&
	       end - symbol < MAX_ALIASES)
		end++;
	*count = (size_t)(end - first);
	return first;
}

/* The order in which perf chooses, so that the two agree. */
static bool is_better(const struct symbol *a, const struct symbol *b)
{
	size_t a_underscores, b_underscores;

	if (a->open != b->open)
		return b->open;
	if (a->binding != b->binding)
		return a->binding > b->binding;
	a_underscores = strspn(a->name, "_");
	b_underscores = strspn(b->name, "_");
	if (a_underscores != b_underscores)
		return a_underscores < b_underscores;
	return strlen(a->name) > strlen(b->name);
}

static const struct symbol *best_alias(const struct symbols *table,
				       size_t index, uint64_t address)
{
	size_t count;
	const struct symbol *best = NULL;
	const struct symbol *alias =
		symbols_aliases(table, &table->at[index], &count);

	for (; count--; alias++)
		if (address < alias->end && (!best || is_better(alias, best)))
			best = alias;
	return best;
}

const struct symbol *symbols_below(const struct symbols *table,
				   uint64_t address)
{
	size_t low = SEARCH_UPPER_BOUND(table->at, table->len, struct symbol,
					start, address);

	return low ? &table->at[low - 1] : NULL;
}

const struct symbol *symbols_find(const struct symbols *table, uint64_t address)
{
	const struct symbol *below = symbols_below(table, address);
	uint32_t index = below ? (uint32_t)(below - table->at) : NO_OUTER;

	for (int i = 0; i < MAX_NESTING && index != NO_OUTER; i++) {
		const struct symbol *best = best_alias(table, index, address);

		if (best)
			return best;
		index = table->at[index].outer;
	}
	return NULL;
}

/*
 * Appends the letters and digits that stand outside all brackets. Demanglers
 * agree on those, but not on "(unsigned long)3" or "3ul", "> >" or ">>".
 */
static void add_skeleton(struct buf *out, struct span name)
{
	size_t depth = 0;

	for (size_t i = 0; i < name.len; i++) {
		char c = name.ptr[i];

		if (c == '<' || c == '(' || c == '[' || c == '{')
			depth++;
		else if (c == '>' || c == ')' || c == ']' || c == '}')
			depth -= depth && !(c == '>' && name.ptr[i - 1] == '-');
		else if (!depth && (char_is_alpha(c) || char_is_digit(c)))
			buf_char(out, c);
	}
}

static bool same_skeleton(struct span a, struct span b)
{
	struct buf left = { 0 }, right = { 0 };
	bool same;

	add_skeleton(&left, a);
	add_skeleton(&right, b);
	same = left.len && span_equal(buf_span(&left), buf_span(&right));
	buf_deinit(&left);
	buf_deinit(&right);
	return same;
}

static struct span without_version(struct span name)
{
	size_t at = span_find_char(name, '@');

	return at && !span_ends(name, "@plt") ? span_head(name, at) : name;
}

/* A collapser cannot tell a "_Point" that perf demangled from Pepper's. */
static bool taken_for_pepper(struct span shown, struct span name)
{
	struct buf decoded = { 0 };
	bool same = name_from_pepper(&decoded, shown) &&
		    span_equal(buf_span(&decoded), name);

	buf_deinit(&decoded);
	return same;
}

bool symbol_is_called(const struct symbol *symbol, struct span name)
{
	struct span raw = without_version(span_of(symbol->name));
	struct buf shown = { 0 };
	bool same;

	name = without_version(name_unmarked(name));
	/* samply drops a leading underscore. */
	if (span_equal(raw, name) ||
	    (span_starts(raw, "_") && span_equal(span_from(raw, 1), name)))
		return true;
	name_from_symbol(&shown, raw, 0);
	same = span_equal(buf_span(&shown), name) ||
	       taken_for_pepper(buf_span(&shown), name) ||
	       (!span_equal(buf_span(&shown), raw) &&
		same_skeleton(buf_span(&shown), name));
	buf_deinit(&shown);
	return same;
}

bool symbols_any_alias_is(const struct symbols *table,
			  const struct symbol *symbol, struct span name)
{
	size_t count;

	symbol = symbols_aliases(table, symbol, &count);
	for (size_t i = 0; i < count; i++)
		if (symbol_is_called(&symbol[i], name))
			return true;
	return false;
}
