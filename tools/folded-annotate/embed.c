/* --embed: passes a profile on, with the text of its hot lines. */
#include "annotate.h"
#include "shareable.h"

#include "lib/folded/notes.h"

#define DEFAULT_MIN_SHARE (SHARE_WHOLE / 1000)

/* A source file's hot lines. */
struct hot_file {
	const struct part *part;
	struct ids numbers;
};

struct embedding {
	struct profile *profile;
	const struct settings *settings;
	struct sources sources;
	size_t taken, missing;
};

/* Several functions can share a line, as the instances of a template do. */
static struct hot_file *find_hot_lines(const struct lines *lines,
				       uint64_t min_share)
{
	const struct tree *tree = &lines->profile->tree;
	struct hot_file *files = mem_alloc(lines->files.count, sizeof *files);
	uint32_t *keys = mem_alloc(tree->node_count, sizeof *keys);
	uint32_t *shared = mem_alloc(lines->count, sizeof *shared);
	struct map64 firsts = { 0 };
	struct sum *sums;

	for (uint32_t i = 0; i < lines->count; i++) {
		uint64_t file = lines->parts[lines->at[i].part].file;
		uint64_t key = file << 32 | lines->at[i].number;

		if (!map64_get(&firsts, key, &shared[i]))
			map64_set(&firsts, key, shared[i] = i);
	}
	for (uint32_t i = 1; i < tree->node_count; i++)
		keys[i] = shared[lines->line_of_frame[tree->nodes[i].frame]];
	sums = functions_sum(lines->profile, keys, lines->count, 0);
	for (uint32_t i = 0; i < lines->count; i++) {
		const struct part *part = &lines->parts[lines->at[i].part];

		if (!part->file || !lines->at[i].number || !sums[i].total ||
		    share_compare(sums[i].total, tree->total, min_share) < 0)
			continue;
		files[part->file].part = part;
		ids_push(&files[part->file].numbers, lines->at[i].number);
	}
	map64_deinit(&firsts);
	free(sums);
	free(shared);
	free(keys);
	return files;
}

static int ascending(uint32_t a, uint32_t b, void *arg)
{
	(void)arg;
	return a < b ? -1 : 1;
}

/* Returns how many lines were added. */
static size_t add_lines(struct embedding *e, struct hot_file *file)
{
	uint32_t id = file->part->file;
	struct span name = strtab_get(&e->sources.lines->files, id), text;
	uint64_t context = e->settings->page.context, line = 1;
	size_t added = 0;

	ids_sort(file->numbers.at, file->numbers.len, ascending, NULL);
	for (size_t i = 0; i < file->numbers.len; i++) {
		uint64_t number = file->numbers.at[i];

		if (number > line + context)
			line = number - context;
		for (; line <= number + context &&
		       sources_text(&e->sources, id, line, &text);
		     line++, added++)
			folded_add_source(e->profile, name, (uint32_t)line,
					  text);
	}
	return added;
}

/* What was taken is listed even under -q: the user may send the file on. */
static void take_file(struct embedding *e, struct hot_file *file)
{
	const struct source *source = sources_get(&e->sources, file->part);
	struct span path = buf_span(&source->path);
	struct span name =
		strtab_get(&e->sources.lines->files, file->part->file);
	struct buf real = { 0 };
	const char *refusal;

	if (source->state == SOURCE_MISSING)
		e->missing += !file->part->library;
	if (source->state == SOURCE_NOT_TEXT)
		diag_warn("no source taken from %.*s: it is %s", SPAN_ARG(path),
			  source_remark(source->state));
	if (source->state > SOURCE_NEWER) {
		e->taken += source->state <= SOURCE_DIFFERS;
		return;
	}
	refusal = shareable_refusal(&real, source->path.ptr,
				    &e->settings->source);
	if (refusal) {
		diag_warn("no source taken from %s: %s", buf_string(&real),
			  refusal);
	} else {
		size_t added = add_lines(e, file);

		diag_error("took %lu line%s of source from %s",
			   (unsigned long)added, added == 1 ? "" : "s",
			   buf_string(&real));
		e->taken++;
	}
	if (!refusal && source->state == SOURCE_NEWER)
		folded_warn(e->profile, "source", "%.*s: %s",
			    SPAN_ARG(span_base_name(name)),
			    source_remark(source->state));
	buf_deinit(&real);
}

static void take_files(struct embedding *e, const struct lines *lines)
{
	const struct settings *s = e->settings;
	struct hot_file *files =
		find_hot_lines(lines, s->has_min_share ? s->page.min_share
						       : DEFAULT_MIN_SHARE);
	uint32_t *order = strtab_order(&lines->files);

	sources_init(&e->sources, lines, &s->source, &s->files);
	for (uint32_t i = 0; i < lines->files.count; i++) {
		if (files[order[i]].part)
			take_file(e, &files[order[i]]);
		ids_deinit(&files[order[i]].numbers);
	}
	sources_report(&e->sources);
	if (lines->files.count < 2)
		diag_warn("no source was taken: the profile has no source "
			  "lines; native code needs -g, and JIT maps and "
			  "py-spy give none");
	else if (e->missing)
		diag_warn("%lu source file%s not found; try --source-dir",
			  (unsigned long)e->missing,
			  e->missing == 1 ? " was" : "s were");
	else if (!e->taken)
		diag_warn("no source was taken");
	sources_deinit(&e->sources);
	free(order);
	free(files);
}

/* Naming would change a portable profile, so it is done to a copy. */
int embed_source(struct profile *profile, struct settings *s)
{
	struct embedding e = { .profile = profile, .settings = s };
	struct profile named;
	struct lines lines;
	bool ok;

	profile_init(&named);
	profile_merge(&named, profile);
	for (uint32_t i = 0; i < profile->records.count; i++)
		strtab_intern(&named.records, strtab_get(&profile->records, i));
	s->naming.keep = KEEP_LINES;
	ok = resolve_profile(&named, &s->naming);
	if (ok) {
		lines_init(&lines, &named);
		take_files(&e, &lines);
		lines_deinit(&lines);
	}
	profile_deinit(&named);
	return ok ? folded_print(profile, FOLDED_LOCATIONS) : STATUS_FAILED;
}
