/*
 * perf's text may already have inlined frames. They have the address of the
 * function that contains them, in a module marked `inlined_by_perf`. Where the
 * debug info gives the same frames again, perf's are dropped.
 */
#include "lib/resolve/sources.h"

static uint32_t identify(struct strtab *identities, const struct module *module)
{
	struct buf text = { 0 };
	uint32_t id;

	buf_printf(&text, "%s\n%s\n%s", module->kind_text, module->build_id,
		   module->path);
	id = strtab_intern(identities, buf_span(&text));
	buf_deinit(&text);
	return id;
}

static bool has_debug_info(const struct target *target, uint64_t address)
{
	size_t index = target_seek(target, address);
	const struct site *site = &target->sites[index];

	return index < target->site_count && site->address == address &&
	       site->count &&
	       (site->count > 1 || target->calls[site->first].line);
}

void drop_repeated_inlines(struct targets *targets)
{
	struct strtab identities = { 0 };
	struct map64 originals = { 0 };
	uint32_t original;

	for (uint32_t i = 1; i < targets->count; i++)
		if (targets->at[i].site_count &&
		    !targets->at[i].module->inlined_by_perf)
			map64_set(&originals,
				  identify(&identities, targets->at[i].module),
				  i);
	for (size_t i = 1; i < targets->count; i++) {
		struct target *inlined = &targets->at[i];

		if (!inlined->site_count || !inlined->module->inlined_by_perf ||
		    !map64_get(&originals,
			       identify(&identities, inlined->module),
			       &original))
			continue;
		for (size_t k = 0; k < inlined->site_count; k++)
			inlined->sites[k].repeated =
				has_debug_info(&targets->at[original],
					       inlined->sites[k].address);
	}
	strtab_deinit(&identities);
	map64_deinit(&originals);
}
