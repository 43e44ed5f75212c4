/*
 * Finds where in one file its printed addresses lie. They may be file offsets
 * (perf 5.16 to 6.3) or run-time addresses, and distributions backport, so each
 * reading is tried against the file's symbols. A wrong one would give plausible
 * wrong names: in doubt, a site gets no place.
 */
#include "sites.h"

#include "lib/object/elf.h"

/* No linker puts a fixed program lower, and no loader anything else. */
#define LOWEST_FIXED 0x200000
#define LOWEST_MOVED ((uint64_t)1 << 32)
/* Each search of the symbols by name is a scan. */
#define MAX_FAILED_SEARCHES 200
#define MAX_READINGS 4

struct placer {
	struct text_sites *sites;
	const struct text_group *group;
	struct elf elf;
	/* Printed address less vaddr: one for each process, in order. */
	int64_t *biases;
	size_t bias_count, bias_cap;
	struct map64 seen_biases, searched;
	size_t named, mismatched, failed_searches;
};

/* The distinct vaddrs that a site could have. */
struct readings {
	uint64_t vaddr[MAX_READINGS];
	size_t count;
};

static struct text_site *site_at(const struct placer *p, size_t i)
{
	return &p->sites->at[p->group->sites[i]];
}

static const struct text_mapping *mapping_at(const struct placer *p, size_t i)
{
	return &p->sites->mappings[p->group->mappings[i]];
}

/* Through "dsoff", or the mapping that holds it as a run-time address. */
static bool stated_offset(const struct placer *p, const struct text_site *site,
			  uint64_t *offset)
{
	size_t low = 0, high = p->group->mapping_count;
	const struct text_mapping *mapping;

	*offset = site->file_offset;
	if (*offset != NOT_PRINTED)
		return true;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (mapping_at(p, middle)->start <= site->printed)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	mapping = mapping_at(p, low - 1);
	*offset = site->printed - mapping->start + mapping->file_offset;
	return site->printed - mapping->start < mapping->length;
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
				       const struct text_site *site)
{
	struct readings r = { 0 };
	uint64_t offset, vaddr;

	if (stated_offset(p, site, &offset) &&
	    elf_offset_to_vaddr(&p->elf, offset, &vaddr))
		add_reading(p, &r, vaddr);
	if (site->file_offset != NOT_PRINTED)
		return r;
	if (elf_offset_to_vaddr(&p->elf, site->printed, &vaddr))
		add_reading(p, &r, vaddr);
	if (elf_is_fixed(&p->elf))
		add_reading(p, &r, site->printed);
	return r;
}

static bool agrees(struct placer *p, const struct text_site *site,
		   uint64_t vaddr)
{
	const struct symbols *table = elf_symbols(&p->elf);
	const struct symbol *symbol = symbols_find(table, vaddr);
	struct span name = profile_name(p->sites->profile, site->function);
	size_t count;

	if (!symbol || (site->into_function != NOT_PRINTED &&
			vaddr - symbol->start != site->into_function))
		return false;
	symbol = symbols_aliases(table, symbol, &count);
	for (size_t i = 0; i < count; i++)
		if (symbol_is_called(&symbol[i], name))
			return true;
	return false;
}

/* By name, for a run-time address. Functions are remembered by 32-bit offset.
 */
static bool search(struct placer *p, const struct text_site *site,
		   uint64_t *vaddr)
{
	uint64_t start = site->printed - site->into_function;
	uint64_t key = (uint64_t)site->function << 12 | (start & 0xfff);
	uint64_t base = elf_base(&p->elf), found = 0;
	uint32_t known = PROFILE_NONE;

	if (site->into_function == NOT_PRINTED)
		return false;
	if (!map64_get(&p->searched, key, &known) &&
	    p->failed_searches < MAX_FAILED_SEARCHES) {
		struct span name =
			profile_name(p->sites->profile, site->function);

		if (elf_find_function(&p->elf, name, start, &found) == 1 &&
		    found - base < PROFILE_NONE)
			known = (uint32_t)(found - base);
		else
			p->failed_searches++;
		map64_set(&p->searched, key, known);
	}
	*vaddr = base + known + site->into_function;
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
	p->biases[p->bias_count++] = (int64_t)bias;
}

/* Until the module is known, 1 only says that `address` is the site's vaddr. */
static void set_vaddr(struct text_site *site, uint64_t vaddr)
{
	site->module = 1;
	site->address = vaddr;
}

static void place_by_name(struct placer *p, struct text_site *site)
{
	struct readings r = direct_readings(p, site);
	uint64_t vaddr = 0;
	size_t good = 0;

	/* Rows come by process, so the last bias is most often this one's too.
	 */
	if (!r.count && p->bias_count)
		add_reading(p, &r,
			    site->printed -
				    (uint64_t)p->biases[p->bias_count - 1]);
	for (size_t i = 0; i < r.count; i++) {
		if (agrees(p, site, r.vaddr[i])) {
			vaddr = r.vaddr[i];
			good++;
		}
	}
	if (!good && site->printed >= LOWEST_FIXED)
		good = search(p, site, &vaddr);
	if (good == 1) {
		set_vaddr(site, vaddr);
		add_bias(p, site->printed - vaddr);
	}
}

static int compare_biases(const void *a, const void *b)
{
	int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;

	return (x > y) - (x < y);
}

static void place_by_bias(struct placer *p, struct text_site *site)
{
	size_t low = 0, high = p->bias_count;
	struct readings r = { 0 };

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (p->biases[middle] <= (int64_t)site->printed)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t tries = 0; low && tries < MAX_READINGS; tries++)
		add_reading(p, &r, site->printed - (uint64_t)p->biases[--low]);
	if (!r.count || site->file_offset != NOT_PRINTED)
		r = direct_readings(p, site);
	if (r.count == 1)
		set_vaddr(site, r.vaddr[0]);
}

static bool is_named(const struct text_site *site)
{
	return site->function != PROFILE_NONE && !site->inlined;
}

/* Returns how many sites have a place. */
static size_t place_in_file(struct placer *p)
{
	size_t placed = 0;

	for (size_t i = 0; i < p->group->site_count; i++)
		if (is_named(site_at(p, i)))
			place_by_name(p, site_at(p, i));
	if (p->bias_count)
		qsort(p->biases, p->bias_count, sizeof *p->biases,
		      compare_biases);
	for (size_t i = 0; i < p->group->site_count; i++) {
		struct text_site *site = site_at(p, i);
		bool proven = site->module;

		if (!proven)
			place_by_bias(p, site);
		if (is_named(site)) {
			p->named++;
			p->mismatched +=
				!proven && !(site->module &&
					     agrees(p, site, site->address));
		}
		if (site->module && !elf_vaddr_to_offset(&p->elf, site->address,
							 &site->address))
			site->module = 0;
		placed += site->module;
	}
	return placed;
}

/*
 * With no file to ask, for a symbolize on another machine, which will check the
 * names. Returns the kind of the addresses, or NULL if they cannot be told.
 */
static const char *place_blind(struct placer *p)
{
	bool stated = true, low = false, moved = false;
	uint64_t offset;

	for (size_t i = 0; i < p->group->site_count; i++) {
		const struct text_site *site = site_at(p, i);

		stated &= stated_offset(p, site, &offset);
		low |= site->printed < LOWEST_FIXED;
		moved |= site->printed >= LOWEST_MOVED;
	}
	for (size_t i = 0; i < p->group->site_count; i++) {
		struct text_site *site = site_at(p, i);

		site->address = site->printed;
		site->module = 1;
		if (stated || (moved && site->printed >= LOWEST_MOVED))
			site->module = stated_offset(p, site, &site->address);
	}
	if (stated || low || p->group->mapping_count)
		return "offset";
	return moved ? NULL : "vaddr";
}

static void set_module(struct placer *p, const char *addr, const char *build_id)
{
	struct module module = { .addr = addr,
				 .build_id = build_id,
				 .path = p->group->path };
	uint32_t index = addr ? profile_module(p->sites->profile, &module) : 0;

	for (size_t i = 0; i < p->group->site_count; i++)
		if (site_at(p, i)->module)
			site_at(p, i)->module = index;
}

static const char *place_with_file(struct placer *p, const char *recorded_id)
{
	bool any = place_in_file(p) > 0;
	bool proven = p->named && !p->mismatched;

	if (!*recorded_id && p->mismatched * 10 > p->named) {
		set_module(p, NULL, NULL);
		return p->bias_count || p->failed_searches ||
				       site_at(p, 0)->printed < LOWEST_MOVED
			       ? "has changed since it was recorded"
			       : "was loaded at an unknown address; use perf "
				 "script --show-mmap-events";
	}
	set_module(p, "offset",
		   proven ? buf_string(&p->elf.build_id) : recorded_id);
	return any || !elf_symbols(&p->elf)->len
		       ? NULL
		       : "was loaded at an unknown address; use perf script "
			 "--show-mmap-events";
}

const char *text_place(struct text_sites *sites, const struct text_group *group)
{
	struct placer p = { .sites = sites, .group = group };
	struct elf_query query = { .path = group->path, .build_id = "" };
	const char *problem = NULL, *kind;

	for (size_t i = 0; i < group->mapping_count; i++) {
		const char *id = mapping_at(&p, i)->build_id;

		if (i && id != query.build_id &&
		    strcmp(id, query.build_id) != 0)
			return "was replaced during the recording";
		query.build_id = id;
	}
	/* The file that now has the path of a deleted one is another. */
	if ((*query.build_id ||
	     !span_ends(span_of(group->path), " (deleted)")) &&
	    elf_open(&p.elf, &query) == OBJECT_FOUND) {
		problem = place_with_file(&p, query.build_id);
		elf_close(&p.elf);
	} else {
		kind = place_blind(&p);
		set_module(&p, kind, query.build_id);
		if (!kind)
			problem = "is not here to say where it was loaded";
	}
	free(p.biases);
	map64_deinit(&p.seen_biases);
	map64_deinit(&p.searched);
	return problem;
}
