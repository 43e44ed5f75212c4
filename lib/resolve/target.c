#include "lib/resolve/target.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"

static int by_location(uint32_t a, uint32_t b, void *arg)
{
	const struct frame *frames = arg;

	if (frames[a].module != frames[b].module)
		return frames[a].module < frames[b].module ? -1 : 1;
	return (frames[a].address > frames[b].address) -
	       (frames[a].address < frames[b].address);
}

static void target_init(struct target *target, const struct module *module,
			const struct resolve_options *settings,
			struct site *sites)
{
	uint64_t bias;

	*target = (struct target){ module, settings, .sites = sites };
	strtab_intern(&target->strings, SPAN(""));
	target->twin = target_field_is(target, "inlined", "1");
	/* Only pprof's modules have a bias, and they come with no names. */
	target->by_calls =
		!*module->build_id && target_field_hex(target, "bias", &bias);
	target->name_flags =
		target_is(target, "jit") ? NAME_JIT : NAME_DROP_VERSION;
	if (!settings->demangle || target_field_is(target, "demangle", "no"))
		target->name_flags |= NAME_NO_DEMANGLE;
	else if (target->name_flags & NAME_JIT)
		target->name_flags |= NAME_INLINES;
}

/*
 * Not all that has a callee made a call: a coroutine's root is made up, and an
 * unwinder may give the leaf a second time.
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
		    !targets->at[frames[caller.frame].module].by_calls)
			continue;
		site = &targets->sites[targets->site_of[caller.frame]];
		if (site->address + 1 != frames[nodes[i].frame].address)
			site->calling += (double)totals[i];
	}
	free(totals);
}

void targets_init(struct targets *targets, const struct profile *profile,
		  const struct resolve_options *settings)
{
	struct ids located = { 0 };
	uint32_t sites = 0;
	bool by_calls = false;

	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (profile->frames[i].module)
			ids_push(&located, i);
	ids_sort(located.at, located.len, by_location, profile->frames);
	*targets = (struct targets){
		.at = mem_alloc(profile->module_count, sizeof *targets->at),
		.count = profile->module_count,
		.sites = mem_alloc(located.len, sizeof *targets->sites),
		.site_of = mem_alloc(profile->frame_count, sizeof(uint32_t)),
	};
	for (size_t i = 0; i < located.len; i++) {
		struct frame frame = profile->frames[located.at[i]];
		struct target *target = &targets->at[frame.module];

		if (!target->module)
			target_init(target, &profile->modules[frame.module],
				    settings, targets->sites + sites);
		if (!target->site_count ||
		    targets->sites[sites - 1].address != frame.address) {
			targets->sites[sites++] = (struct site){
				.address = frame.address,
				.settled = target->twin,
				.fallback = name_unmarked(
					profile_name(profile, located.at[i])),
			};
			target->site_count++;
		}
		targets->site_of[located.at[i]] = sites - 1;
		by_calls |= target->by_calls;
	}
	if (by_calls)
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
	}
	free(targets->at);
	free(targets->sites);
	free(targets->site_of);
}

size_t target_seek(const struct target *target, uint64_t address)
{
	size_t low = 0, high = target->site_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (target->sites[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool target_is(const struct target *target, const char *addr)
{
	return strcmp(target->module->addr, addr) == 0;
}

bool target_is_open(const struct target *target)
{
	for (size_t i = 0; i < target->site_count; i++)
		if (site_is_open(&target->sites[i]))
			return true;
	return false;
}

bool target_field(const struct target *target, const char *name,
		  struct buf *value)
{
	return record_field(span_of(target->module->extra), name, value);
}

bool target_field_is(const struct target *target, const char *name,
		     const char *value)
{
	struct buf field = { 0 };
	bool same = target_field(target, name, &field) &&
		    span_is(buf_span(&field), value);

	buf_deinit(&field);
	return same;
}

bool target_field_hex(const struct target *target, const char *name,
		      uint64_t *value)
{
	struct buf field = { 0 };
	bool found = target_field(target, name, &field);
	struct span text = buf_span(&field);

	found = found && span_take(&text, "0x") &&
		span_take_hex(&text, value) && !text.len;
	buf_deinit(&field);
	return found;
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
	*bias = 0;
	return target->site_count && (target_field_hex(target, "bias", bias) ||
				      target_is(target, "runtime"));
}
