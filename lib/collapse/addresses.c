#include "lib/collapse/addresses.h"

#include "lib/base/search.h"

#include "lib/names/names.h"
#include "lib/profile/stack.h"

void addresses_deinit(struct addresses *addresses)
{
	free(addresses->mappings);
	free(addresses->names);
	map64_deinit(&addresses->symbols);
	map64_deinit(&addresses->known);
	ids_deinit(&addresses->runs);
}

bool addresses_add_symbol(struct addresses *a, struct span line)
{
	uint64_t address;

	if (!span_take(&line, "0x") || !span_take_hex(&line, &address) ||
	    (line.len && !char_is_space(line.ptr[0])))
		return false;
	line = span_trim(line);
	if (!line.len || span_is(line, "??"))
		return true;
	a->names = mem_grow(a->names, &a->name_cap, a->name_count + 1,
			    sizeof *a->names);
	map64_set(&a->symbols, address, (uint32_t)a->name_count);
	a->names[a->name_count++] = line;
	return true;
}

bool addresses_has_symbol(const struct addresses *a, uint64_t address)
{
	uint32_t index;

	return map64_get(&a->symbols, address, &index);
}

/* "00401000-00402000 r-xp 00001000 fe:01 1234   /srv/my app" */
static bool parse_mapping(struct span line, struct mapping *mapping,
			  struct span *rights)
{
	struct span offset, device, inode;

	line = span_trim(line);
	if (!span_take_hex(&line, &mapping->start) || !span_take(&line, "-") ||
	    !span_take_hex(&line, &mapping->end) ||
	    !span_take_word(&line, rights) || !span_take_word(&line, &offset) ||
	    !span_take_hex(&offset, &mapping->offset) ||
	    !span_take_word(&line, &device) || !span_take_word(&line, &inode))
		return false;
	span_to_u64(inode, &mapping->inode);
	mapping->path = span_trim(line);
	return true;
}

bool addresses_is_map_line(struct span line)
{
	struct mapping mapping;
	struct span rights;

	return parse_mapping(line, &mapping, &rights);
}

static int compare_mappings(const void *a, const void *b)
{
	const struct mapping *x = a, *y = b;

	if (x->start != y->start)
		return x->start < y->start ? -1 : 1;
	return (x->path.ptr > y->path.ptr) - (x->path.ptr < y->path.ptr);
}

void addresses_read_map(struct addresses *a, struct span text)
{
	struct span line, rights;

	while (span_take_until(&text, '\n', &line)) {
		struct mapping mapping = { .build_id = SPAN("") };

		if (!parse_mapping(line, &mapping, &rights) ||
		    span_find_char(rights, 'x') == SPAN_NONE)
			continue;
		a->mappings = mem_grow(a->mappings, &a->mapping_cap,
				       a->mapping_count + 1, sizeof mapping);
		a->mappings[a->mapping_count++] = mapping;
	}
	if (a->mapping_count)
		qsort(a->mappings, a->mapping_count, sizeof *a->mappings,
		      compare_mappings);
}

static struct mapping *find_mapping(struct addresses *a, uint64_t address)
{
	size_t low = SEARCH_UPPER_BOUND(a->mappings, a->mapping_count,
					struct mapping, start, address);

	return low && address < a->mappings[low - 1].end ? &a->mappings[low - 1]
							 : NULL;
}

struct span addresses_path(struct addresses *a, uint64_t address)
{
	const struct mapping *mapping = find_mapping(a, address);

	return mapping ? mapping->path : SPAN("");
}

/* Adds the functions of one address to the runs, the innermost first. */
static void add_names(struct addresses *a, struct span names)
{
	size_t low = a->runs.len, high;

	while (names.len)
		ids_push(&a->runs,
			 collapse_symbol(a->c, name_take_outermost(&names)));
	for (high = a->runs.len; low + 1 < high; low++, high--) {
		uint32_t outer = a->runs.at[low];

		a->runs.at[low] = a->runs.at[high - 1];
		a->runs.at[high - 1] = outer;
	}
}

static void add_run(struct addresses *a, uint64_t address)
{
	struct collapse *c = a->c;
	struct mapping *mapping = find_mapping(a, address);
	size_t first = a->runs.len;
	uint32_t index;

	if (map64_get(&a->symbols, address, &index))
		add_names(a, a->names[index]);
	else
		ids_push(&a->runs, mapping_unnamed(c, mapping, address));
	/* symbolize would repeat the inlined calls for each located frame. */
	if (collapse_locations(c, !a->symbolized) && a->runs.len == first + 1)
		a->runs.at[first] =
			mapping_locate(c, a->runs.at[first], mapping, address);
	ids_push(&a->runs, PROFILE_NONE);
}

bool addresses_push(struct addresses *a, struct ids *stack, uint64_t address)
{
	uint32_t at;

	if (!map64_get(&a->known, address, &at)) {
		at = (uint32_t)a->runs.len;
		map64_set(&a->known, address, at);
		add_run(a, address);
	}
	for (; a->runs.at[at] != PROFILE_NONE; at++)
		if (!stack_push(a->c->in, stack, a->runs.at[at]))
			return false;
	return true;
}
