/*
 * Finds where in one file its printed addresses lie. They may be file offsets
 * (perf 5.16 to 6.3) or run-time addresses, and distributions backport, so each
 * reading is tried against the file's symbols. A wrong one would give plausible
 * wrong names: in doubt, a row gets no place.
 */
#include "locator.h"

#include "lib/base/search.h"
#include "lib/object/identity.h"

/* No linker puts a fixed program lower, and no loader anything else. */
#define LOWEST_FIXED 0x200000
#define LOWEST_MOVED ((uint64_t)1 << 32)
/* Each search of the symbols by name is a scan. */
#define MAX_FAILED_SEARCHES 200
#define MAX_READINGS 4
/* Added to a bias, which may be negative, so that they sort as unsigned. */
#define BIAS_ZERO ((uint64_t)1 << 63)

struct placer {
	struct text_locator *locator;
	const struct text_group *group;
	struct elf elf;
	/* Printed address less vaddr: one for each process, in order. */
	uint64_t *biases;
	size_t bias_count, bias_cap;
	struct map64 seen_biases, searched;
	size_t named, mismatched, failed_searches;
};

/* The distinct vaddrs that a row could have. */
struct readings {
	uint64_t vaddr[MAX_READINGS];
	size_t count;
};

static struct printed_frame *row_at(const struct placer *p, size_t i)
{
	return &p->locator->at[p->group->rows[i]];
}

/* Through "dsoff", or the mapping that holds it as a run-time address. */
static bool stated_offset(const struct placer *p,
			  const struct printed_frame *row, uint64_t *offset)
{
	size_t low =
		SEARCH_UPPER_BOUND(p->group->mappings, p->group->mapping_count,
				   struct text_mapping, start, row->printed);
	const struct text_mapping *mapping;

	*offset = row->file_offset;
	if (*offset != NOT_PRINTED)
		return true;
	if (!low)
		return false;
	mapping = &p->group->mappings[low - 1];
	*offset = row->printed - mapping->start + mapping->file_offset;
	return row->printed - mapping->start < mapping->length;
}

static void add_reading(const struct placer *p, struct readings *r,
			uint64_t vaddr)
{
	for (size_t i = 0; i < r->count; i++)
		if (r->vaddr[i] == vaddr)
			return;
	if (r->count < MAX_READINGS && elf_is_code(&p->elf, vaddr))
		r->vaddr[r->count++] = vaddr;
}

static struct readings direct_readings(const struct placer *p,
				       const struct printed_frame *row)
{
	struct readings r = { 0 };
	uint64_t offset, vaddr;

	if (stated_offset(p, row, &offset) &&
	    elf_offset_to_vaddr(&p->elf, offset, &vaddr))
		add_reading(p, &r, vaddr);
	if (row->file_offset != NOT_PRINTED)
		return r;
	if (elf_offset_to_vaddr(&p->elf, row->printed, &vaddr))
		add_reading(p, &r, vaddr);
	if (elf_is_fixed(&p->elf))
		add_reading(p, &r, row->printed);
	return r;
}

static bool agrees(struct placer *p, const struct printed_frame *row,
		   uint64_t vaddr)
{
	const struct symbols *table = elf_symbols(&p->elf);
	const struct symbol *symbol = symbols_find(table, vaddr);
	struct span name = profile_name(p->locator->profile, row->function);

	return symbol &&
	       (row->into_function == NOT_PRINTED ||
		vaddr - symbol->start == row->into_function) &&
	       symbols_any_alias_is(table, symbol, name);
}

/* Finds a run-time address's vaddr through its function's name. */
static bool search(struct placer *p, const struct printed_frame *row,
		   uint64_t *vaddr)
{
	uint64_t start = row->printed - row->into_function;
	uint64_t key = (uint64_t)row->function << 12 | (start & 0xfff);
	uint64_t base = elf_base(&p->elf), found = 0;
	uint32_t known = PROFILE_NONE;

	if (row->into_function == NOT_PRINTED)
		return false;
	if (!map64_get(&p->searched, key, &known) &&
	    p->failed_searches < MAX_FAILED_SEARCHES) {
		struct span name =
			profile_name(p->locator->profile, row->function);

		if (elf_find_function(&p->elf, name, start, &found) == 1 &&
		    found - base < PROFILE_NONE)
			known = (uint32_t)(found - base);
		else
			p->failed_searches++;
		map64_set(&p->searched, key, known);
	}
	*vaddr = base + known + row->into_function;
	return known != PROFILE_NONE;
}

static void add_bias(struct placer *p, uint64_t bias)
{
	uint32_t unused;

	if (map64_get(&p->seen_biases, bias, &unused))
		return;
	map64_set(&p->seen_biases, bias, 0);
	p->biases = mem_grow(p->biases, &p->bias_cap, p->bias_count + 1,
			     sizeof *p->biases);
	p->biases[p->bias_count++] = bias + BIAS_ZERO;
}

/* Until the module is known, 1 only says that `address` is the row's vaddr. */
static void set_vaddr(struct printed_frame *row, uint64_t vaddr)
{
	row->module = 1;
	row->address = vaddr;
}

static void place_by_name(struct placer *p, struct printed_frame *row)
{
	struct readings r = direct_readings(p, row);
	uint64_t vaddr = 0;
	size_t good = 0;

	/* Rows are grouped by process, so try the latest bias first. */
	if (!r.count && p->bias_count)
		add_reading(p, &r,
			    row->printed - p->biases[p->bias_count - 1] +
				    BIAS_ZERO);
	for (size_t i = 0; i < r.count; i++) {
		if (agrees(p, row, r.vaddr[i])) {
			vaddr = r.vaddr[i];
			good++;
		}
	}
	if (!good && row->printed >= LOWEST_FIXED)
		good = search(p, row, &vaddr);
	if (good == 1) {
		set_vaddr(row, vaddr);
		add_bias(p, row->printed - vaddr);
	}
}

static int compare_biases(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return (x > y) - (x < y);
}

static void place_by_bias(struct placer *p, struct printed_frame *row)
{
	size_t low =
		search_upper_bound(p->biases, p->bias_count, sizeof *p->biases,
				   0, row->printed + BIAS_ZERO);
	struct readings r = { 0 };

	for (size_t tries = 0; low && tries < MAX_READINGS; tries++)
		add_reading(p, &r, row->printed - p->biases[--low] + BIAS_ZERO);
	if (!r.count || row->file_offset != NOT_PRINTED)
		r = direct_readings(p, row);
	if (r.count == 1)
		set_vaddr(row, r.vaddr[0]);
}

static bool is_named(const struct printed_frame *row)
{
	return row->function != PROFILE_NONE && !row->inlined;
}

/* Returns how many rows have a place. */
static size_t place_in_file(struct placer *p)
{
	size_t placed = 0;

	for (size_t i = 0; i < p->group->row_count; i++)
		if (is_named(row_at(p, i)))
			place_by_name(p, row_at(p, i));
	if (p->bias_count)
		qsort(p->biases, p->bias_count, sizeof *p->biases,
		      compare_biases);
	for (size_t i = 0; i < p->group->row_count; i++) {
		struct printed_frame *row = row_at(p, i);
		bool proven = row->module;

		if (!proven)
			place_by_bias(p, row);
		if (is_named(row)) {
			p->named++;
			p->mismatched +=
				!proven &&
				!(row->module && agrees(p, row, row->address));
		}
		if (row->module &&
		    !elf_vaddr_to_offset(&p->elf, row->address, &row->address))
			row->module = 0;
		placed += row->module;
	}
	return placed;
}

/*
 * Places rows when the file is absent, for a symbolize on another machine,
 * which will check the names. Returns the kind of the addresses, if it can be
 * told.
 */
static enum address_kind place_blind(struct placer *p)
{
	bool stated = true, low = false, moved = false;
	uint64_t offset;

	for (size_t i = 0; i < p->group->row_count; i++) {
		const struct printed_frame *row = row_at(p, i);

		stated &= stated_offset(p, row, &offset);
		low |= row->printed < LOWEST_FIXED;
		moved |= row->printed >= LOWEST_MOVED;
	}
	for (size_t i = 0; i < p->group->row_count; i++) {
		struct printed_frame *row = row_at(p, i);

		row->address = row->printed;
		row->module = 1;
		if (stated || (moved && row->printed >= LOWEST_MOVED))
			row->module = stated_offset(p, row, &row->address);
	}
	if (stated || low || p->group->mapping_count)
		return ADDRESS_OFFSET;
	return moved ? ADDRESS_UNKNOWN : ADDRESS_VADDR;
}

static void set_module(struct placer *p, enum address_kind kind,
		       const char *build_id)
{
	struct module module = { .kind = kind,
				 .build_id = build_id,
				 .path = p->group->path };
	uint32_t index =
		kind ? profile_module(p->locator->profile, &module) : 0;

	for (size_t i = 0; i < p->group->row_count; i++)
		if (row_at(p, i)->module)
			row_at(p, i)->module = index;
}

static const char *place_with_file(struct placer *p, const char *recorded_id)
{
	bool any = place_in_file(p) > 0;
	bool proven = p->named && !p->mismatched;

	if (!*recorded_id &&
	    identity_by_votes(p->named, p->mismatched) == VERDICT_CHANGED) {
		set_module(p, ADDRESS_UNKNOWN, NULL);
		return p->bias_count || p->failed_searches ||
				       row_at(p, 0)->printed < LOWEST_MOVED
			       ? "has changed since it was recorded"
			       : "was loaded at an unknown address; use perf "
				 "script --show-mmap-events";
	}
	set_module(p, ADDRESS_OFFSET,
		   proven ? buf_string(&p->elf.build_id) : recorded_id);
	return any || !elf_symbols(&p->elf)->len
		       ? NULL
		       : "was loaded at an unknown address; use perf script "
			 "--show-mmap-events";
}

const char *text_place(struct text_locator *locator,
		       const struct text_group *group)
{
	struct placer p = { .locator = locator, .group = group };
	struct elf_query query = { .path = group->path, .build_id = "" };
	const char *problem = NULL;

	for (size_t i = 0; i < group->mapping_count; i++) {
		const char *id = group->mappings[i].build_id;

		if (i && id != query.build_id &&
		    strcmp(id, query.build_id) != 0)
			return "was replaced during the recording";
		query.build_id = id;
	}
	/* The file that now has the path of a deleted one is another. */
	if ((*query.build_id ||
	     !span_ends(span_of(group->path), " (deleted)")) &&
	    elf_open(&p.elf, &query) == VERDICT_SAME) {
		problem = place_with_file(&p, query.build_id);
		elf_close(&p.elf);
	} else {
		enum address_kind kind = place_blind(&p);

		set_module(&p, kind, query.build_id);
		if (!kind)
			problem = "is not here to say where it was loaded";
	}
	free(p.biases);
	map64_deinit(&p.seen_biases);
	map64_deinit(&p.searched);
	return problem;
}
