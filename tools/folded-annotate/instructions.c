/* --asm: the instructions of the routines that hold the chosen functions. */
#include "routines.h"

#include "lib/base/search.h"

/* Unless the user says what to show, a routine this short is shown whole. */
#define SHORT_ROUTINE 200
#define DEFAULT_CONTEXT 6

/* A routine, disassembled. The arrays are by instruction. */
struct code {
	const struct routine *routine;
	struct sum whole, *sums;
	struct disassembly text;
	struct ids origins; /* nodes of that profile */
};

struct job {
	struct settings *settings;
	struct routines routines;
	struct profile origins;
	struct lines lines; /* of `origins` */
	struct sources sources;
	struct page page;
};

/*
 * Sums by routine, or with `code` by instruction of that routine. A caller's
 * address is the last byte of its call instruction.
 */
static struct sum *weigh(const struct routines *routines,
			 const struct code *code)
{
	const struct profile *profile = routines->profile;
	uint32_t *keys = mem_alloc(profile->tree.node_count, sizeof *keys);
	struct sum *sums;

	keys[PROFILE_ROOT] = PROFILE_NONE;
	for (uint32_t i = 1; i < profile->tree.node_count; i++) {
		struct node node = profile->tree.nodes[i];
		uint32_t module = profile->frames[node.frame].module;
		uint64_t vaddr = 0;
		uint32_t id = routines_at(routines, i, &vaddr);

		if (profile->modules[module].inlined_by_perf)
			keys[i] = keys[node.parent];
		else if (!code || id == PROFILE_NONE)
			keys[i] = id;
		else if (&routines->at[id] != code->routine)
			keys[i] = PROFILE_NONE;
		else
			keys[i] = (uint32_t)SEARCH_UPPER_BOUND(
				code->text.at + 1, code->text.count - 1,
				struct instruction, address, vaddr);
	}
	sums = functions_sum(
		profile, keys,
		code ? (uint32_t)code->text.count : routines->count, 0);
	free(keys);
	return sums;
}

/* A row with the function, the file and the line of a node of `origins`. */
static struct page_row origin_row(struct job *job, uint32_t node)
{
	const struct lines *lines = &job->lines;
	struct code_line line =
		lines->at[lines->line_of_frame[job->origins.tree.nodes[node]
						       .frame]];
	const struct part *part = &lines->parts[line.part];
	struct page_row row = {
		.kind = PAGE_ORIGIN,
		.function = strtab_get(&lines->functions, part->function),
		.file = strtab_get(&lines->files, part->file),
		.line = line.number,
	};

	sources_get(&job->sources, part);
	row.has_text =
		sources_text(&job->sources, part->file, row.line, &row.text);
	return row;
}

static uint32_t outermost(const struct profile *origins, uint32_t node)
{
	while (node && origins->tree.nodes[node].parent != PROFILE_ROOT)
		node = origins->tree.nodes[node].parent;
	return node;
}

/* The routine's own line, and under it that of the innermost inlined code. */
static void add_origins(struct job *job, uint32_t node, uint32_t previous)
{
	const struct node *nodes = job->origins.tree.nodes;
	uint32_t outer = outermost(&job->origins, node);
	struct page_row row = origin_row(job, outer);
	bool moved = outer != outermost(&job->origins, previous);

	row.function = SPAN("");
	if (row.line && (moved || node == outer))
		page_add(&job->page, row);
	row = origin_row(job, node);
	if (row.line && node != outer &&
	    (moved || nodes[node].frame != nodes[previous].frame))
		page_add(&job->page, row);
}

static void add_instruction(struct job *job, const struct code *code, size_t i,
			    uint32_t *previous)
{
	uint32_t node = code->origins.at[i];
	struct page_row row = { .function = code->routine->name };

	if (node)
		row = origin_row(job, node);
	if (node && node != *previous)
		add_origins(job, node, *previous);
	*previous = node;
	row.kind = PAGE_INSTRUCTION;
	row.sum = code->sums[i];
	row.address = code->text.at[i].address;
	row.text = code->text.at[i].text;
	row.has_text = true;
	page_add(&job->page, row);
}

/* The weight of an instruction, if it belongs to a chosen function. */
static uint64_t chosen_weight(struct job *job, const struct code *code,
			      size_t i)
{
	const struct node *nodes = job->origins.tree.nodes;
	uint32_t node = code->origins.at[i];

	if (!code->sums[i].total || !node)
		return code->sums[i].total;
	for (; node; node = nodes[node].parent)
		if (choose_name(job->settings,
				profile_name(&job->origins, nodes[node].frame)))
			return code->sums[i].total;
	return 0;
}

/* For each instruction, whether to show it. The caller frees that. */
static bool *choose_instructions(struct job *job, const struct code *code)
{
	const struct settings *s = job->settings;
	size_t count = code->text.count, done = 0;
	size_t context = s->has_context ? s->page.context : DEFAULT_CONTEXT;
	bool whole =
		count <= SHORT_ROUTINE && !s->has_context && !s->has_min_share;
	bool *shown = mem_alloc(count, sizeof *shown);
	uint64_t most = 0;

	for (size_t i = 0; i < count; i++)
		if (chosen_weight(job, code, i) > most)
			most = code->sums[i].total;
	for (size_t i = 0; i < count; i++) {
		uint64_t weight = chosen_weight(job, code, i);

		shown[i] |= whole;
		if (!weight ||
		    (weight < most && share_compare(weight, code->whole.total,
						    s->page.min_share) < 0))
			continue;
		if (i > done + context + 1)
			done = i - context;
		while (done < count && done <= i + context)
			shown[done++] = true;
	}
	return shown;
}

static void add_routine(struct job *job, const struct code *code)
{
	struct page *page = &job->page;
	bool *shown = choose_instructions(job, code);
	size_t first = page->count, left_out = 0;
	uint64_t left_self = 0;
	uint32_t previous = PROFILE_ROOT;

	if (first)
		page_add(page, (struct page_row){ .kind = PAGE_BLANK });
	page_add(page, (struct page_row){ PAGE_FUNCTION, code->whole,
					  .function = code->routine->name });
	page_add(page, (struct page_row){
			       PAGE_FILE,
			       .file = span_of(code->routine->range.path) });
	page_add(page, (struct page_row){ .kind = PAGE_TITLES });
	for (size_t i = 0; i < code->text.count; i++) {
		if (shown[i]) {
			add_instruction(job, code, i, &previous);
			continue;
		}
		if (!i || shown[i - 1])
			page_add(page, (struct page_row){ .kind = PAGE_GAP });
		previous = PROFILE_ROOT;
		left_out += code->sums[i].total > 0;
		left_self += code->sums[i].self;
	}
	page_mark_hottest(page, first);
	page_note_left_out(page, left_out, "instruction", left_self);
	free(shown);
}

static int print_routines(struct job *job, const struct code *codes,
			  size_t count, size_t more)
{
	const struct profile *profile = job->routines.profile;
	struct settings *s = job->settings;
	int status;

	for (uint32_t i = 0; i < profile->records.count; i++)
		strtab_intern(&job->origins.records,
			      strtab_get(&profile->records, i));
	lines_init(&job->lines, &job->origins);
	sources_init(&job->sources, &job->lines, &s->source, &s->files);
	job->page = (struct page){ profile, profile->tree.total, .count = 0 };
	for (size_t i = 0; i < count; i++)
		add_routine(job, &codes[i]);
	status = print_page(&job->page, s, more);
	sources_report(&job->sources);
	page_deinit(&job->page);
	sources_deinit(&job->sources);
	lines_deinit(&job->lines);
	return status;
}

static int disassemble(struct job *job, const char *objdump)
{
	struct routines *routines = &job->routines;
	struct sum *sums = weigh(routines, NULL);
	struct span *names = mem_alloc(routines->count, sizeof *names);
	struct code *codes = mem_alloc(routines->count, sizeof *codes);
	struct ids chosen = { 0 };
	int status = STATUS_OK;
	size_t more;

	for (uint32_t i = 0; i < routines->count; i++) {
		names[i] = routines->at[i].name;
		if (sums[i].total)
			ids_push(&chosen, i);
	}
	more = choose_hottest(job->settings, &chosen, sums, names);
	for (size_t i = 0; i < chosen.len && !status; i++) {
		struct code *code = &codes[i];

		code->routine = &routines->at[chosen.at[i]];
		code->whole = sums[chosen.at[i]];
		if (!objdump_run(&code->text, objdump, &code->routine->range)) {
			status = STATUS_FAILED;
			break;
		}
		code->sums = weigh(routines, code);
		routines_origins(routines, code->routine, &code->text,
				 &job->origins, &code->origins);
	}
	if (!status)
		status = chosen.len
				 ? print_routines(job, codes, chosen.len, more)
				 : choose_nothing(job->settings);
	for (size_t i = 0; i < chosen.len; i++) {
		disassembly_deinit(&codes[i].text);
		ids_deinit(&codes[i].origins);
		free(codes[i].sums);
	}
	ids_deinit(&chosen);
	free(codes);
	free(names);
	free(sums);
	return status;
}

static bool has_addresses(const struct profile *profile)
{
	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (frame_has_site(profile, i))
			return true;
	return diag_error("--asm needs addresses, and the profile has none; "
			  "give the recording of perf, samply or pprof itself, "
			  "or a portable profile");
}

int list_instructions(const struct profile *profile, struct settings *s)
{
	struct job job = { .settings = s };
	struct buf objdump = { 0 };
	int status = STATUS_FAILED;

	if (has_addresses(profile) && objdump_find(&objdump, s->objdump)) {
		profile_init(&job.origins);
		if (routines_init(&job.routines, profile, s) &&
		    pattern_check(&s->pattern, "PATTERN"))
			status = disassemble(&job, buf_string(&objdump));
		routines_deinit(&job.routines);
		profile_deinit(&job.origins);
	}
	buf_deinit(&objdump);
	return status;
}
