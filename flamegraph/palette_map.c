#include "palette_map.h"

#include <errno.h>

#include "lib/base/mem.h"
#include "lib/io/diag.h"
#include "lib/io/reader.h"
#include "lib/os/os.h"
#include "lib/view/color.h"

struct entry {
	struct span name;
	uint32_t color;
};

void palette_map_deinit(struct palette_map *map)
{
	strtab_deinit(&map->names);
	ids_deinit(&map->colors);
	buf_deinit(&map->others);
}

uint32_t palette_map_keep(struct palette_map *map, struct span name,
			  uint32_t color)
{
	uint32_t id = strtab_intern(&map->names, name);

	if (id == map->colors.len)
		ids_push(&map->colors, color);
	return map->colors.at[id];
}

/* "Ptr::operator->->rgb(230,120,40)": from the right, for the name's sake. */
static bool parse_entry(struct span line, struct entry *entry)
{
	struct span inside, field;
	uint64_t channel;

	if (!span_take_last_parens(&line, &inside) ||
	    !span_take_last(&line, "->rgb"))
		return false;
	*entry = (struct entry){ line, 0 };
	for (int i = 0; i < 3; i++) {
		if (!span_take_until(&inside, ',', &field) ||
		    !span_to_u64(span_trim(field), &channel) || channel > 255)
			return false;
		entry->color = entry->color << 8 | (uint32_t)channel;
	}
	return !inside.len;
}

bool palette_map_read(struct palette_map *map, const char *path)
{
	struct reader in;
	struct span line;
	struct entry entry;
	int fd = os_open(path);

	if (fd < 0)
		return errno == ENOENT ||
		       diag_error("%s: %s", path, strerror(errno));
	reader_init_fd(&in, path, fd);
	while (reader_next(&in, &line)) {
		line = span_trim_right(line);
		if (parse_entry(line, &entry)) {
			if (palette_map_keep(map, entry.name, entry.color) ==
			    entry.color)
				continue;
		} else if (!line.len) {
			continue;
		} else if (line.ptr[0] != '#') {
			reader_skip(&in, "expected NAME->rgb(R,G,B)");
		}
		buf_add(&map->others, line);
		buf_char(&map->others, '\n');
	}
	map->stored = map->names.count;
	/* Rewriting some other file of this name would destroy it. */
	if (in.skipped && !map->names.count)
		reader_fail(&in, "no line holds a colour; remove the file to "
				 "start a new palette");
	bool ok = reader_close(&in);

	os_close(fd);
	return ok;
}

static int compare_entries(const void *a, const void *b)
{
	const struct entry *x = a, *y = b;

	return span_compare(x->name, y->name);
}

bool palette_map_write(const struct palette_map *map, const char *path)
{
	uint32_t count = map->names.count;
	struct entry *entries;
	struct buf text = { 0 };
	bool ok;

	if (count == map->stored)
		return true;
	entries = mem_alloc(count, sizeof *entries);
	for (uint32_t i = 0; i < count; i++)
		entries[i] = (struct entry){ strtab_get(&map->names, i),
					     map->colors.at[i] };
	qsort(entries, count, sizeof *entries, compare_entries);
	for (uint32_t i = 0; i < count; i++) {
		buf_add(&text, entries[i].name);
		buf_str(&text, "->");
		color_rgb(&text, entries[i].color);
		buf_char(&text, '\n');
	}
	buf_add(&text, buf_span(&map->others));
	ok = os_replace_file(path, buf_span(&text));
	if (!ok)
		diag_warn("cannot write %s: %s; the colours of %u new names "
			  "are not kept",
			  path, strerror(errno),
			  (unsigned)(count - map->stored));
	buf_deinit(&text);
	free(entries);
	return ok;
}
