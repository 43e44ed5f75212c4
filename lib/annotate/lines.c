#include "lib/annotate/lines.h"

#include "lib/names/names.h"
#include "lib/profile/code.h"
#include "lib/profile/functions.h"
#include "lib/profile/source.h"
#include "lib/profile/walk.h"

bool lines_is_script(struct span file)
{
	return span_ends(file, "js") || span_ends(file, ".ts") ||
	       span_ends(file, ".jsx") || span_ends(file, ".tsx");
}

/*
 * "work (main.c:17)", as py-spy and symbolize --lines write it. The name of a
 * JavaScript function has the line where it starts instead, which is no use.
 */
static void take_line_from_name(struct span *name, struct span *file,
				uint32_t *line)
{
	struct span rest = *name, place;
	uint64_t number;
	size_t colon;

	if (!span_take_last_parens(&rest, &place) ||
	    !span_take_last(&rest, " ") || !rest.len)
		return;
	colon = span_find_last(place, ':');
	if (colon == SPAN_NONE ||
	    !span_to_u64(span_from(place, colon + 1), &number) ||
	    number > UINT32_MAX)
		return;
	place = span_head(place, colon);
	if (!span_has(span_base_name(place), ".") || lines_is_script(place))
		return;
	*name = rest;
	*file = place;
	*line = (uint32_t)number;
}

/* The id for a pair of numbers: *count, which then grows, if it is new. */
static uint32_t intern_pair(struct map64 *map, uint32_t high, uint32_t low,
			    uint32_t *count)
{
	uint64_t key = (uint64_t)high << 32 | low;
	uint32_t id;

	if (!map64_get(map, key, &id))
		map64_set(map, key, id = (*count)++);
	return id;
}

static void index_frame(struct lines *lines, struct map64 *parts,
			struct map64 *numbers, uint32_t frame)
{
	struct source_line source = profile_source(lines->profile, frame);
	struct span name = function_name(profile_name(lines->profile, frame));
	struct span path = span_of(source.file);
	uint32_t known = lines->part_count, function, file, part, line;

	if (!path.len)
		take_line_from_name(&name, &path, &source.line);
	function = strtab_intern(&lines->functions, name);
	file = strtab_intern(&lines->files, path);
	if (file == lines->last_lines.len)
		ids_push(&lines->last_lines, 0);
	if (source.line > lines->last_lines.at[file])
		lines->last_lines.at[file] = source.line;
	part = intern_pair(parts, function, file, &lines->part_count);
	if (part == known) {
		enum code_kind kind =
			file ? code_kind(lines->profile, frame) : CODE_UNKNOWN;

		lines->parts[part] =
			(struct part){ function, file, source.binary,
				       kind == CODE_LIBRARY ||
					       kind == CODE_KERNEL };
	}
	line = intern_pair(numbers, part, source.line, &lines->count);
	lines->at[line] = (struct code_line){ part, source.line };
	lines->line_of_frame[frame] = line;
}

static void index_calls(struct lines *lines)
{
	const struct profile *profile = lines->profile;
	uint32_t count = profile->tree.node_count;
	struct walk walk;

	lines->calls = mem_alloc(count, sizeof *lines->calls);
	lines->call_of_node = mem_alloc(count, sizeof *lines->call_of_node);
	lines->weights = mem_alloc((size_t)count + 1, sizeof *lines->weights);
	walk_init(&walk, profile, NULL, NULL);
	for (uint32_t at = 1; at < count; at++) {
		struct node node = profile->tree.nodes[walk.nodes[at]];

		lines->call_of_node[walk.nodes[at]] = at;
		lines->calls[at] = (struct line_call){
			.line = lines->line_of_frame[node.frame],
			.function = lines_function(lines, node.frame),
			.parent = lines->call_of_node[node.parent],
			.end = at + walk.sizes[walk.nodes[at]],
			.inlined = name_mark(profile_name(profile,
							  node.frame)) == 'i',
		};
		lines->weights[at + 1] = lines->weights[at] + node.self;
	}
	walk_deinit(&walk);
}

/* A counting sort, which leaves each function's calls in order. */
static void group_calls(struct lines *lines)
{
	uint32_t count = lines->profile->tree.node_count;
	uint32_t *starts =
		mem_alloc((size_t)lines->functions.count + 2, sizeof *starts);

	lines->by_function = mem_alloc(count, sizeof *lines->by_function);
	for (uint32_t at = 1; at < count; at++)
		starts[lines->calls[at].function + 2]++;
	for (uint32_t i = 0; i < lines->functions.count; i++)
		starts[i + 2] += starts[i + 1];
	for (uint32_t at = 1; at < count; at++)
		lines->by_function[starts[lines->calls[at].function + 1]++] =
			at;
	lines->starts = starts;
}

void lines_init(struct lines *lines, const struct profile *profile)
{
	uint32_t count = profile->frame_count;
	bool *used = mem_alloc(count, sizeof *used);
	struct map64 parts = { 0 }, numbers = { 0 };

	*lines = (struct lines){
		.profile = profile,
		.parts = mem_alloc(count, sizeof *lines->parts),
		.at = mem_alloc(count, sizeof *lines->at),
		.line_of_frame = mem_alloc(count, sizeof(uint32_t)),
	};
	strtab_intern(&lines->files, SPAN(""));
	ids_push(&lines->last_lines, 0);
	for (uint32_t i = 1; i < profile->tree.node_count; i++)
		used[profile->tree.nodes[i].frame] = true;
	for (uint32_t i = 0; i < count; i++)
		if (used[i])
			index_frame(lines, &parts, &numbers, i);
	free(used);
	map64_deinit(&parts);
	map64_deinit(&numbers);
	index_calls(lines);
	group_calls(lines);
}

void lines_deinit(struct lines *lines)
{
	strtab_deinit(&lines->functions);
	strtab_deinit(&lines->files);
	ids_deinit(&lines->last_lines);
	free(lines->parts);
	free(lines->at);
	free(lines->line_of_frame);
	free(lines->calls);
	free(lines->call_of_node);
	free(lines->by_function);
	free(lines->starts);
	free(lines->weights);
}
