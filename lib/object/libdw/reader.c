/* Opens the DWARF, and sorts the addresses by their compilation units. */
#include "lib/object/libdw/reader.h"

#include "lib/base/ids.h"
#include "lib/object/elf_image.h"

#include <elfutils/libdwfl.h>

/* For each address, the offset of its unit's entry; 0 if it has none. */
struct unit_map {
	const struct dwarf_query *query;
	Dwarf_Off *units;
	size_t found;
	struct map64 listed; /* the units that .debug_aranges has */
};

const char *dwarf_reader(void)
{
	return dwfl_version(NULL);
}

/* Several units may describe one inline function; the first is taken. */
static void add_range(struct unit_map *map, Dwarf_Off unit, uint64_t start,
		      uint64_t end, bool replace)
{
	const struct dwarf_query *q = map->query;

	if (start < q->code_start)
		return;
	for (size_t i = first_at_or_above(q->addresses, q->count, start);
	     i < q->count && q->addresses[i] < end; i++) {
		map->found += !map->units[i];
		if (!map->units[i] || (replace && unit < map->units[i]))
			map->units[i] = unit;
	}
}

static void read_index(struct unit_map *map, Dwarf *dwarf)
{
	Dwarf_Aranges *ranges;
	size_t count;

	if (dwarf_getaranges(dwarf, &ranges, &count) != 0)
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word len;
		Dwarf_Off unit;

		dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &len,
				    &unit);
		map64_set(&map->listed, unit, 0);
		add_range(map, unit, start, start + len, true);
	}
}

/* Clang writes no index, so its units are asked. False if one is damaged. */
static bool ask_units(struct unit_map *map, Dwarf *dwarf)
{
	Dwarf_Off at = 0, next;
	size_t header;
	int result = 0;

	for (; map->found < map->query->count &&
	       !(result = dwarf_nextcu(dwarf, at, &next, &header, NULL, NULL,
				       NULL));
	     at = next) {
		Dwarf_Addr base, start, end;
		Dwarf_Die unit;
		uint32_t unused;

		if (map64_get(&map->listed, at + header, &unused))
			continue;
		if (next <= at || !dwarf_offdie(dwarf, at + header, &unit) ||
		    dwarf_tag(&unit) == DW_TAG_invalid)
			return false;
		for (ptrdiff_t i = 0;
		     (i = dwarf_ranges(&unit, i, &base, &start, &end)) > 0;)
			add_range(map, at + header, start, end, false);
	}
	return result >= 0;
}

static int by_unit(uint32_t a, uint32_t b, void *arg)
{
	const Dwarf_Off *units = arg;

	return (units[a] > units[b]) - (units[a] < units[b]);
}

static void answer_group(struct reader *reader, Dwarf *dwarf, Dwarf_Off offset,
			 const uint64_t *addresses, size_t count)
{
	Dwarf_Die unit;

	if (offset && dwarf_offdie(dwarf, offset, &unit)) {
		if (!dwarf_hasattr(&unit, DW_AT_dwo_name) &&
		    !dwarf_hasattr(&unit, DW_AT_GNU_dwo_name))
			unit_answer(reader, &unit, addresses, count);
		return;
	}
	reader->damaged |= offset != 0;
	for (size_t i = 0; i < count; i++)
		answers_start(reader->namer.answers, addresses[i]);
}

static void answer_all(struct reader *reader, Dwarf *dwarf)
{
	const struct dwarf_query *q = reader->query;
	struct unit_map map = {
		.query = q, .units = mem_alloc(q->count, sizeof(Dwarf_Off))
	};
	uint64_t *group = mem_alloc(q->count, sizeof *group);
	uint32_t *order;

	read_index(&map, dwarf);
	reader->damaged = !ask_units(&map, dwarf);
	order = ids_order(q->count, by_unit, map.units);
	for (size_t i = 0, count = 0; i < q->count; i++) {
		Dwarf_Off unit = map.units[order[i]];

		group[count++] = q->addresses[order[i]];
		if (i + 1 < q->count && map.units[order[i + 1]] == unit)
			continue;
		answer_group(reader, dwarf, unit, group, count);
		count = 0;
	}
	map64_deinit(&map.listed);
	free(map.units);
	free(order);
	free(group);
}

/* libelf writes to the bytes only to decompress them. */
static Dwarf *open_dwarf(struct span bytes)
{
	Elf *elf = bytes.len ? elf_memory((char *)bytes.ptr, bytes.len) : NULL;
	Dwarf *dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;

	if (!dwarf)
		elf_end(elf);
	return dwarf;
}

static void close_dwarf(Dwarf *dwarf)
{
	Elf *elf = dwarf_getelf(dwarf);

	dwarf_end(dwarf);
	elf_end(elf);
}

bool dwarf_answer(struct answers *answers, const struct dwarf_query *query)
{
	struct reader reader = { query,
				 .namer = { .answers = answers,
					    .symbols = query->symbols },
				 .damaged = true };
	struct elf_image image;
	Dwarf *dwarf, *shared;

	elf_version(EV_CURRENT);
	dwarf = open_dwarf(query->file);
	shared = open_dwarf(query->shared);
	if (dwarf && (shared || !query->shared.len) &&
	    elf_image_init(&image, query->file)) {
		if (shared)
			dwarf_setalt(dwarf, shared);
		line_sections_init(&reader.lines, &image);
		answer_all(&reader, dwarf);
	}
	namer_deinit(&reader.namer);
	close_dwarf(dwarf);
	close_dwarf(shared);
	return !reader.damaged && !reader.namer.damaged;
}
