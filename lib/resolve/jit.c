/* Names from /tmp/perf-PID.map, in which a JIT compiler lists its code. */
#include "lib/resolve/binary.h"
#include "lib/resolve/sources.h"

#include "lib/names/names.h"
#include "lib/object/live.h"
#include "lib/os/os.h"

static bool take_number(struct span *line, uint64_t *value)
{
	span_take(line, "0x");
	if (!span_take_hex(line, value) || !line->len ||
	    !char_is_space(line->ptr[0]))
		return false;
	*line = span_trim_left(*line);
	return true;
}

/* "7f3a1c004b20 1a4 JS:*fib /srv/app.js:3:13" */
static bool parse_line(struct span line, uint64_t *start, uint64_t *size,
		       struct span *name)
{
	line = span_trim(line);
	if (!take_number(&line, start) || !take_number(&line, size))
		return false;
	*name = line;
	return true;
}

static struct span take_last_line(struct span *text)
{
	size_t end = span_find_last(*text, '\n');
	struct span line = span_from(*text, end == SPAN_NONE ? 0 : end + 1);

	*text = span_head(*text, end == SPAN_NONE ? 0 : end);
	return line;
}

/* `next` links each named site to a later one, so none is visited twice. */
static size_t first_unnamed(uint32_t *next, size_t index)
{
	while (next[index] != index)
		index = next[index] = next[next[index]];
	return index;
}

/* One of Java's symbols may name several methods, the outermost first. */
static void name_site(struct target *target, struct site *site,
		      struct span symbol)
{
	struct span names = strtab_get(&target->strings,
				       target_name(target, symbol)),
		    name;

	while (site->count < MAX_INLINED &&
	       span_take_until(&names, ';', &name)) {
		struct call call = { 0 };

		name = name_unmarked(name);
		call.name = strtab_intern(&target->strings, name);
		if (call.name)
			site_add_call(target, site, call);
	}
}

/* From the end: where memory was used again, the latest code has the name. */
void jit_read_map(struct target *target, struct span text)
{
	size_t count = target->site_count;
	uint32_t *next = mem_alloc(count + 1, sizeof *next);

	for (size_t i = 0; i <= count; i++)
		next[i] = (uint32_t)i +
			  (i < count && !site_is_open(&target->sites[i]));
	while (text.len) {
		struct span name;
		uint64_t start, size;

		if (!parse_line(take_last_line(&text), &start, &size, &name))
			continue;
		for (size_t i = first_unnamed(next, target_seek(target, start));
		     i < count && target->sites[i].address - start < size;
		     i = first_unnamed(next, i)) {
			name_site(target, &target->sites[i], name);
			next[i]++;
		}
	}
	free(next);
}

static bool read_map_file(struct target *target, const char *path)
{
	struct span text;

	if (!os_map(path, &text))
		return false;
	jit_read_map(target, text);
	os_unmap(text);
	return true;
}

void jit_name_sites(struct target *target)
{
	struct span id = span_base_name(span_of(target->module->path));
	struct buf path = { 0 };
	bool found = false;
	uint64_t pid;

	/* A recording must not get any other file's lines into the output. */
	if (!span_take(&id, "perf-") || !span_take_last(&id, ".map"))
		return;
	/* The path itself comes last, as process ids are used again. */
	for (size_t i = 1; !found && binary_candidate(target, i, &path); i++)
		found = read_map_file(target, buf_string(&path));
	/* In a container the process has another id, and its own /tmp. */
	if (!found &&
	    span_starts(span_of(target->module->path), "/tmp/perf-") &&
	    span_to_u64(id, &pid) && live_jit_map(&path, pid))
		found = read_map_file(target, buf_string(&path));
	if (!found)
		read_map_file(target, target->module->path);
	buf_deinit(&path);
}
