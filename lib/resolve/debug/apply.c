/* Turns the linker names that debug info gives into the names of frames. */
#include "lib/resolve/debug/debug.h"

#include "lib/names/closure.h"
#include "lib/names/names.h"

struct applier {
	struct target *target;
	const struct answers *answers;
	/* By string of the answers: the target's for a name or a file, once
	 * known. */
	uint32_t *names, *files;
	struct buf text;
};

static uint32_t function_name(struct applier *a, uint32_t function)
{
	if (function && !a->names[function])
		a->names[function] = target_name(
			a->target, strtab_get(&a->answers->strings, function));
	return a->names[function];
}

static uint32_t file_name(struct applier *a, uint32_t file)
{
	if (file && !a->files[file])
		a->files[file] =
			strtab_intern(&a->target->strings,
				      strtab_get(&a->answers->strings, file));
	return a->files[file];
}

/* Only the name in the source says which closure it is, or where written. */
static uint32_t source_name(struct applier *a, struct answer_call call,
			    uint32_t name)
{
	struct span symbol = strtab_get(&a->answers->strings, call.function);
	struct span source = strtab_get(&a->answers->strings, call.source);
	struct strtab *strings = &a->target->strings;

	a->text.len = 0;
	if (!source.len || a->target->name_flags & NAME_NO_DEMANGLE)
		return name;
	if (name_from_pepper(&a->text, symbol))
		return strtab_intern(strings, source);
	return name_number_closures(&a->text, strtab_get(strings, name), source)
		       ? strtab_intern(strings, buf_span(&a->text))
		       : name;
}

static void apply(struct applier *a, struct site *site,
		  const struct answer *answer)
{
	const struct answer_call *calls = &a->answers->calls[answer->first];
	uint32_t symbol = site->count ? a->target->calls[site->first].name : 0;

	if (!symbol && !calls[0].function)
		return;
	site->count = 0;
	for (uint32_t i = 0; i < answer->count; i++) {
		/* Of the outermost function's aliases, the one that we chose.
		 */
		uint32_t name = !i && symbol
					? symbol
					: function_name(a, calls[i].function);
		struct call call = { source_name(a, calls[i], name),
				     file_name(a, calls[i].file),
				     calls[i].line };

		if (call.name)
			site_add_call(a->target, site, call);
	}
}

void debug_apply(struct target *target, const struct answers *answers)
{
	struct applier a = {
		.target = target,
		.answers = answers,
		.names = mem_alloc(answers->strings.count, sizeof *a.names),
		.files = mem_alloc(answers->strings.count, sizeof *a.files),
	};

	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];
		const struct answer *answer =
			site->placed ? answers_find(answers, site->vaddr)
				     : NULL;

		if (answer && answer->count)
			apply(&a, site, answer);
	}
	buf_deinit(&a.text);
	free(a.names);
	free(a.files);
}
