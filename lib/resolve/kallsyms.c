#include "lib/resolve/kallsyms.h"

#include "lib/os/os.h"

/* The text gives no sizes. This is how far a module's last function reaches. */
#define LAST_FUNCTION_SIZE 8192

/* More than one, as arm64's "$x" and "$d" stand between the names. */
#define LINES_AROUND 4

/* In bytes of the text. */
#define FIRST_STEP 512
#define MOST_HELD ((size_t)1 << 20)

struct entry {
	uint64_t address;
	char type;
	struct span name, owner;
};

/* The nearest lines on either side of a site, by their text after the address.
 */
struct neighbours {
	uint64_t below_address, above_address;
	struct span below, above;
};

/* "ffffffffc0a01000 t nft_do_chain\t[nf_tables]", from the type on. */
static struct entry parse_entry(uint64_t address, struct span rest)
{
	struct entry entry = { address, 0, SPAN(""), SPAN("") };
	struct span type;

	if (!span_take_word(&rest, &type) || type.len != 1 ||
	    !span_take_word(&rest, &entry.name))
		return entry;
	entry.type = type.ptr[0];
	if (span_take_word(&rest, &entry.owner)) {
		span_take(&entry.owner, "[");
		span_take_last(&entry.owner, "]");
	}
	return entry;
}

static bool take_line(struct span *text, uint64_t *address, struct span *rest)
{
	size_t end;

	/* A last line with no end may hold half a name. */
	while ((end = span_find_char(*text, '\n')) != SPAN_NONE) {
		*rest = span_head(*text, end);
		*text = span_from(*text, end + 1);
		if (span_take_hex(rest, address) && rest->len > 3 &&
		    rest->ptr[0] == ' ')
			return true;
	}
	return false;
}

bool kallsyms_find(struct span text, struct span name, uint64_t *address)
{
	struct span rest;

	while (take_line(&text, address, &rest)) {
		struct entry entry = parse_entry(*address, rest);

		if (span_equal(entry.name, name) && !entry.owner.len)
			return true;
	}
	return false;
}

/* The start of the line that holds the byte before `at`. */
static size_t line_before(struct span text, size_t at)
{
	return span_find_last(span_head(text, at - 1), '\n') + 1;
}

/* A binary search, as most of a mapped text is then never read. */
struct span kallsyms_own_part(struct span text)
{
	size_t low = 0, high = span_find_last(text, '\n') + 1;

	while (low < high) {
		size_t middle = line_before(text, low + (high - low) / 2 + 1);
		struct span line = span_from(text, middle);

		line = span_head(line, span_find_char(line, '\n'));
		if (span_find_char(line, '\t') != SPAN_NONE)
			high = middle;
		else
			low = middle + line.len + 1;
	}
	return span_head(text, low);
}

bool kallsyms_same_owner(struct span a, struct span b)
{
	if (a.len != b.len)
		return false;
	for (size_t i = 0; i < a.len; i++)
		if ((a.ptr[i] == '-' ? '_' : a.ptr[i]) !=
		    (b.ptr[i] == '-' ? '_' : b.ptr[i]))
			return false;
	return true;
}

/*
 * One pass with no table, as there are far more lines than sites. A line counts
 * for the sites next to it; the caller hands it on to those further away.
 */
static void find_neighbours(const struct target *target, struct span text,
			    uint64_t slide, struct neighbours *near)
{
	const struct site *sites = target->sites;
	size_t count = target->site_count, at = 0;
	struct span rest;
	uint64_t address;

	while (take_line(&text, &address, &rest)) {
		if (!address || rest.ptr[2] != ' ' || rest.ptr[3] == '$')
			continue;
		address += slide;
		/* Lines are mostly in order. */
		if ((at < count && sites[at].address < address) ||
		    (at && sites[at - 1].address >= address))
			at = target_seek(target, address);
		/* Of several names for one address perf takes the last. */
		if (at < count && address >= near[at].below_address) {
			near[at].below_address = address;
			near[at].below = rest;
		}
		if (at && (!near[at - 1].above.len ||
			   address < near[at - 1].above_address)) {
			near[at - 1].above_address = address;
			near[at - 1].above = rest;
		}
	}
}

/* Where the first line past `address` starts, searching from the line `low`. */
static size_t first_line_past(struct span sorted, size_t low, uint64_t address)
{
	size_t high = sorted.len;

	/* Steps that double keep the search among the pages near `low`. */
	for (size_t step = FIRST_STEP; low < high;
	     step += step < high ? step : 0) {
		size_t half = (high - low) / 2;
		size_t middle = line_before(
			sorted, low + (half < step ? half : step) + 1);
		struct span line = span_from(sorted, middle);
		uint64_t found = 0;

		span_take_hex(&line, &found);
		if (found > address)
			high = middle;
		else
			low = (size_t)(line.ptr - sorted.ptr) +
			      span_find_char(line, '\n') + 1;
	}
	return low;
}

/* The same for whole lines in order, of which it reads those near a site. */
static void search_neighbours(const struct target *target, struct span sorted,
			      const struct kallsyms_query *query,
			      struct neighbours *near)
{
	uint64_t slide = query->slide;
	uint64_t next = 0;	 /* the address of the line at `at` */
	size_t at = 0, held = 0; /* the pages before `held` were given back */

	for (size_t i = 0; i < target->site_count; i++) {
		struct span line;
		size_t from, to;
		uint64_t address = target->sites[i].address - slide;

		/* Many sites lie in one function. */
		if (address < next)
			continue;
		from = to = at = first_line_past(sorted, at, address);
		if (query->mapped && at - held > MOST_HELD)
			os_page_out(span_head(sorted, held = at));
		line = span_from(sorted, at);
		span_take_hex(&line, &next);
		for (int n = 0; n < LINES_AROUND; n++) {
			from = from ? line_before(sorted, from) : 0;
			to += span_find_char(span_from(sorted, to), '\n') + 1;
		}
		find_neighbours(target, span_from(span_head(sorted, to), from),
				slide, near);
	}
}

static bool is_function(struct entry entry)
{
	return entry.type && strchr("tTwW", entry.type) &&
	       !span_is(entry.name, "_etext") &&
	       !span_is(entry.name, "_einittext");
}

static bool is_owned(struct entry entry, const struct kallsyms_query *query)
{
	return kallsyms_same_owner(entry.owner, query->owner) ||
	       (query->generated && (span_is(entry.owner, "bpf") ||
				     span_starts(entry.owner, "__builtin__")));
}

static void name_site(struct target *target, struct site *site,
		      const struct neighbours *near,
		      const struct kallsyms_query *query)
{
	struct entry below = parse_entry(near->below_address, near->below);
	struct entry above = parse_entry(near->above_address, near->above);
	/* Generated functions lie apart, with anything between them. */
	bool enclosed = above.type && span_equal(above.owner, below.owner) &&
			kallsyms_same_owner(below.owner, query->owner);
	/*
	 * The kernel's own code ends in a symbol such as _etext, unless the
	 * text was cut.
	 */
	bool near_last = below.owner.len &&
			 site->address - below.address < LAST_FUNCTION_SIZE;

	if (is_function(below) && is_owned(below, query) &&
	    (enclosed || near_last))
		site_set_symbol(target, site, below.name);
}

void kallsyms_name_sites(struct target *target, struct span text,
			 const struct kallsyms_query *query)
{
	size_t count = target->site_count;
	struct neighbours *near = mem_alloc(count, sizeof *near);
	struct span sorted = query->sorted ? kallsyms_own_part(text) : SPAN("");

	search_neighbours(target, sorted, query, near);
	find_neighbours(target, span_from(text, sorted.len), query->slide,
			near);
	for (size_t i = count; i-- > 1;) {
		if (!near[i - 1].above.len) {
			near[i - 1].above = near[i].above;
			near[i - 1].above_address = near[i].above_address;
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (i && !near[i].below.len) {
			near[i].below = near[i - 1].below;
			near[i].below_address = near[i - 1].below_address;
		}
		if (site_is_open(&target->sites[i]))
			name_site(target, &target->sites[i], &near[i], query);
	}
	free(near);
}
