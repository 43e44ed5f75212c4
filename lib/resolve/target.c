#include "lib/resolve/target.h"

#include "lib/base/search.h"
#include "lib/names/names.h"

static int by_location(uint32_t a, uint32_t b, void *arg)
{
	const struct frame *frames = arg;

	if (frames[a].module != frames[b].module)
		return frames[a].module < frames[b].module ? -1 : 1;
	return (frames[a].address > frames[b].address) -
	       (frames[a].address < frames[b].address);
}

static uint64_t location_key(uint32_t frame, unsigned level, void *arg)
{
	const struct frame *frames = arg;

	return level ? frames[frame].address : frames[frame].module;
}

static void target_init(struct target *target, const struct module *module,
			const struct resolve_options *options,
			struct site *sites)
{
	*target = (struct target){ module, options, .sites = sites };
	strtab_intern(&target->strings, SPAN(""));
	/* Only pprof's modules have a bias, and they have no names to check. */
	target->check_returns = !*module->build_id && module->bias.known;
	target->name_flags = target->module->kind == ADDRESS_JIT
				     ? NAME_JIT | NAME_FROM_MAP
				     : NAME_DROP_VERSION;
	if (!options->demangle || module->no_demangle)
		target->name_flags |= NAME_NO_DEMANGLE;
	else if (target->name_flags & NAME_JIT)
		target->name_flags |= NAME_INLINES;
}

/*
 * Sets each site's `calling`. It skips frames that made no call: a coroutine's
 * made-up root, and a leaf that the unwinder gave twice.
 */
static void weigh_callers(struct targets *targets,
			  const struct profile *profile)
{
	const struct node *nodes = profile->tree.nodes;
	const struct frame *frames = profile->frames;
	uint64_t *totals = profile_totals(profile);

	for (uint32_t i = 1; i < profile->tree.node_count; i++) {
		struct node caller = nodes[nodes[i].parent];
		struct site *site;

		if (nodes[i].parent == PROFILE_ROOT ||
		    caller.parent == PROFILE_ROOT ||
		    !targets->at[frames[caller.frame].module].check_returns)
			continue;
		site = &targets->sites[targets->site_of[caller.frame]];
		if (site->address + 1 != frames[nodes[i].frame].address)
			site->calling += (double)totals[i];
	}
	free(totals);
}

void targets_init(struct targets *targets, const struct profile *profile,
		  const struct resolve_options *options)
{
	struct ids located = { 0 };
	uint32_t sites = 0;
	bool check_returns = false;

	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (frame_has_site(profile, i))
			ids_push(&located, i);
	ids_sort_keyed(located.at, located.len, location_key, by_location,
		       profile->frames);
	*targets = (struct targets){
		.at = mem_alloc(profile->module_count, sizeof *targets->at),
		.count = profile->module_count,
		.modules =
			mem_alloc(profile->module_count, sizeof(struct module)),
		.sites = mem_alloc(located.len, sizeof *targets->sites),
		.site_of = mem_alloc(profile->frame_count, sizeof(uint32_t)),
	};
	memcpy(targets->modules, profile->modules,
	       targets->count * sizeof(struct module));
	for (size_t i = 0; i < located.len; i++) {
		struct frame frame = profile->frames[located.at[i]];
		struct target *target = &targets->at[frame.module];

		if (!target->module)
			target_init(target, &targets->modules[frame.module],
				    options, targets->sites + sites);
		if (!target->site_count ||
		    targets->sites[sites - 1].address != frame.address) {
			targets->sites[sites++] = (struct site){
				.address = frame.address,
				.settled = target->module->inlined_by_perf,
				.fallback = name_unmarked(
					profile_name(profile, located.at[i])),
			};
			target->site_count++;
		}
		targets->site_of[located.at[i]] = sites - 1;
		check_returns |= target->check_returns;
	}
	if (check_returns)
		weigh_callers(targets, profile);
	ids_deinit(&located);
}

void targets_deinit(struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++) {
		struct target *target = &targets->at[i];

		free(target->calls);
		strtab_deinit(&target->strings);
		strtab_deinit(&target->symbols);
		ids_deinit(&target->symbol_names);
		buf_deinit(&target->scratch);
		buf_deinit(&target->fetched);
	}
	free(targets->at);
	free(targets->modules);
	free(targets->sites);
	free(targets->site_of);
}

size_t target_seek(const struct target *target, uint64_t address)
{
	return address ? SEARCH_UPPER_BOUND(target->sites, target->site_count,
					    struct site, address, address - 1)
		       : 0;
}

bool target_is_open(const struct target *target)
{
	for (size_t i = 0; i < target->site_count; i++)
		if (site_is_open(&target->sites[i]))
			return true;
	return false;
}

uint32_t target_name(struct target *target, struct span symbol)
{
	uint32_t id = strtab_intern(&target->symbols, symbol);

	if (id == target->symbol_names.len) {
		target->scratch.len = 0;
		name_from_symbol(&target->scratch, symbol, target->name_flags);
		ids_push(&target->symbol_names,
			 strtab_intern(&target->strings,
				       buf_span(&target->scratch)));
	}
	return target->symbol_names.at[id];
}

void site_add_call(struct target *target, struct site *site, struct call call)
{
	if (!site->count)
		site->first = (uint32_t)target->call_count;
	target->calls = mem_grow(target->calls, &target->call_cap,
				 target->call_count + 1, sizeof call);
	target->calls[target->call_count++] = call;
	site->count++;
}

void site_set_symbol(struct target *target, struct site *site,
		     struct span symbol)
{
	uint32_t name = symbol.len ? target_name(target, symbol) : 0;

	site->count = 0;
	if (name)
		site_add_call(target, site, (struct call){ .name = name });
}

bool target_bias(const struct target *target, uint64_t *bias)
{
	if (!target->site_count)
		return false;
	*bias = target->module->bias.value;
	return target->module->bias.known ||
	       target->module->kind == ADDRESS_RUNTIME;
}
