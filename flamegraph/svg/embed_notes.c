/* The parts of <pep:profile> beside the stacks: places, records and source. */
#include "embed.h"

#include "lib/codec/xml.h"
#include "lib/folded/notes.h"
#include "lib/resolve/resolve.h"

void embed_attribute(struct buf *out, const char *name, struct span value)
{
	if (!value.len)
		return;
	buf_printf(out, " %s=\"", name);
	xml_encode(out, value);
	buf_char(out, '"');
}

void embed_places(struct buf *out, const struct graph *graph,
		  const uint32_t *indexes)
{
	const struct places *places = &graph->places;
	uint32_t *order = strtab_order(&places->paths);
	uint32_t *ranks = mem_alloc(places->paths.count, sizeof *ranks);
	struct buf text = { 0 };

	/* The empty path sorts first, and has no line. */
	for (uint32_t i = 1; places->count && i < places->paths.count; i++) {
		ranks[order[i]] = i;
		xml_encode(&text, strtab_get(&places->paths, order[i]));
		buf_char(&text, '\n');
	}
	embed_lines(out, "paths", buf_span(&text));
	text.len = 0;
	for (uint32_t i = 0; i < places->count; i++) {
		static const char *const kinds[] = {
			[CODE_UNKNOWN] = "",	     [CODE_OWN] = " own",
			[CODE_LIBRARY] = " library", [CODE_KERNEL] = " kernel",
			[CODE_JIT] = " jit",	     [CODE_WAITING] = "",
		};
		struct place place = places->at[i];
		uint32_t index = indexes[place.name];

		if (index < graph->listed.len &&
		    graph->listed.at[index] == place.name)
			buf_printf(&text, "%u %u %u %u%s\n", index,
				   ranks[place.binary], ranks[place.file],
				   place.line, kinds[place.kind]);
	}
	embed_lines(out, "places", buf_span(&text));
	buf_deinit(&text);
	free(ranks);
	free(order);
}

void embed_records(struct buf *out, const struct profile *profile)
{
	uint32_t *order = strtab_order(&profile->records);
	struct buf text = { 0 };

	for (uint32_t i = 0; i < profile->records.count; i++) {
		struct span line = strtab_get(&profile->records, order[i]);

		if (!span_starts(line, "# meta "))
			continue;
		xml_encode(&text, line);
		buf_char(&text, '\n');
	}
	embed_lines(out, "records", buf_span(&text));
	buf_deinit(&text);
	free(order);
}

/* One "# source" record. The strings are in a table of the caller's. */
struct source_text {
	struct span file, text;
	uint32_t line;
};

static int compare_texts(const void *a, const void *b)
{
	const struct source_text *x = a, *y = b;
	int order = span_compare(x->file, y->file);

	if (order || x->line == y->line)
		return order ? order : span_compare(x->text, y->text);
	return x->line < y->line ? -1 : 1;
}

/* Only the files that a frame is in: --base may have cut the others away. */
static size_t gather_texts(struct source_text *texts, struct strtab *strings,
			   const struct graph *graph)
{
	const struct strtab *records = &graph->profile.records;
	struct buf file = { 0 }, path = { 0 }, text = { 0 };
	size_t count = 0;
	uint32_t line, id;

	for (uint32_t i = 0; i < records->count; i++) {
		if (!folded_parse_source(strtab_get(records, i), &file, &line,
					 &text))
			continue;
		path.len = 0;
		resolve_portable_path(&path, buf_span(&file));
		if (!strtab_find(&graph->places.paths, buf_span(&path), &id) ||
		    !id)
			continue;
		texts[count++] = (struct source_text){
			strtab_get(&graph->places.paths, id),
			strtab_get(strings,
				   strtab_intern(strings, buf_span(&text))),
			line
		};
	}
	buf_deinit(&file);
	buf_deinit(&path);
	buf_deinit(&text);
	qsort(texts, count, sizeof *texts, compare_texts);
	return count;
}

void embed_source(struct buf *out, const struct graph *graph)
{
	struct source_text *texts =
		mem_alloc(graph->profile.records.count, sizeof *texts);
	struct strtab strings = { 0 };
	size_t count = gather_texts(texts, &strings, graph);
	struct buf lines = { 0 };

	for (size_t i = 0; i < count; i++) {
		buf_u64(&lines, texts[i].line);
		if (texts[i].text.len)
			buf_char(&lines, ' ');
		xml_encode(&lines, texts[i].text);
		buf_char(&lines, '\n');
		if (i + 1 < count && texts[i + 1].file.ptr == texts[i].file.ptr)
			continue;
		buf_str(out, "<pep:source");
		embed_attribute(out, "file", texts[i].file);
		buf_str(out, ">\n");
		embed_lines(out, "lines", buf_span(&lines));
		buf_str(out, "</pep:source>\n");
		lines.len = 0;
	}
	buf_deinit(&lines);
	strtab_deinit(&strings);
	free(texts);
}
