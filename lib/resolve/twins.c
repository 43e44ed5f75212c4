/*
 * perf's text may already have inlined frames. They come at their container's
 * address, in a twin of its module. Where the debug info gives the same frames
 * again, perf's must go.
 */
#include "lib/resolve/resolve.h"

static uint32_t identify(struct strtab *identities, const struct module *module)
{
	struct buf text = { 0 };
	uint32_t id;

	buf_printf(&text, "%s\n%s\n%s", module->addr, module->build_id,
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

void drop_repeated_twins(struct targets *targets)
{
	struct strtab identities = { 0 };
	struct map64 originals = { 0 };
	uint32_t original;

	for (uint32_t i = 1; i < targets->count; i++)
		if (targets->at[i].site_count && !targets->at[i].twin)
			map64_set(&originals,
				  identify(&identities, targets->at[i].module),
				  i);
	for (size_t i = 1; i < targets->count; i++) {
		struct target *twin = &targets->at[i];

		if (!twin->twin ||
		    !map64_get(&originals, identify(&identities, twin->module),
			       &original))
			continue;
		for (size_t k = 0; k < twin->site_count; k++)
			twin->sites[k].repeated = has_debug_info(
				&targets->at[original], twin->sites[k].address);
	}
	strtab_deinit(&identities);
	map64_deinit(&originals);
}
