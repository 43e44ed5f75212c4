#include "frames.h"

#include "modules.h"

#include "lib/names/names.h"

#define FUNCTION_ALIGNMENT 4
/* The frames that the C and C++ libraries put under main or a thread. */
#define START_UP_DEPTH 4

/* What is known of one frame of the stacks' tree. */
struct frame_info {
	bool used;
	bool misled; /* its callers were found with the wrong file's rules */
	uint32_t in_start_up;  /* a node near a root that has it, or 0 */
	uint32_t module;       /* in the profile; 0 if it has no location */
	uint32_t symbol;       /* in `symbols`; 0 if it has none */
	uint32_t first, count; /* the profile's frames for it, in `made` */
};

struct converter {
	struct collapse *c;
	const struct perf_options *options;
	const struct data_stacks *stacks;
	const struct dsos *dsos;
	bool located;
	struct frame_info *infos;
	struct strtab symbols;
	struct map64 named; /* a named frame for each dso and symbol */
	struct ids made;
	struct buf name;
};

/* A return address lies after its call, perhaps in the next function. */
static uint64_t address_to_look_up(const struct converter *v, uint32_t index)
{
	const struct profile *tree = &v->stacks->tree;
	const struct frame *frame = &tree->frames[index];

	return frame->address -
	       (frame->name == tree->frames[v->stacks->caller].name);
}

/* A frame, in no stack, whose only use is to have its address looked up. */
static uint32_t question(struct profile *lookup, uint32_t module,
			 uint64_t address)
{
	return profile_locate(lookup, profile_frame(lookup, SPAN("[unknown]")),
			      module, address);
}

static void find_symbols(struct converter *v,
			 const struct data_verifier *verifier)
{
	struct data_modules modules = { .c = v->c,
					.options = v->options,
					.verifier = verifier };
	const struct profile *tree = &v->stacks->tree;
	struct ids asked = { 0 };  /* a frame, then its two questions */
	struct ids copies = { 0 }; /* the profile's modules in `lookup` */
	struct profile lookup;
	uint32_t *answers;

	profile_init(&lookup);
	for (uint32_t i = 0; i < tree->frame_count; i++) {
		uint64_t sampled = tree->frames[i].address,
			 address = address_to_look_up(v, i);
		uint32_t module, dso = tree->frames[i].module - 1;

		if (!v->infos[i].used || !tree->frames[i].module)
			continue;
		module = v->infos[i].module = modules_get(&modules, dso);
		v->infos[i].misled = modules_refute(&v->c->profile, module,
						    &v->dsos->at[dso]);
		if (!module)
			continue;
		while (copies.len <= module)
			ids_push(&copies,
				 profile_module(
					 &lookup,
					 &v->c->profile.modules[copies.len]));
		ids_push(&asked, i);
		ids_push(&asked, question(&lookup, copies.at[module], address));
		/*
		 * A signal handler returns to the start of a function, with no
		 * call before it; so that address is the second choice.
		 */
		ids_push(&asked,
			 question(&lookup, copies.at[module],
				  sampled % FUNCTION_ALIGNMENT ? address
							       : sampled));
	}
	modules_deinit(&modules);
	/* With locations, the user's own symbolize will say what is missing. */
	answers = resolve_symbols(&lookup, &v->options->resolve, !v->located,
				  &v->symbols);
	for (size_t i = 0; i < asked.len; i += 3) {
		uint32_t first = answers[asked.at[i + 1]];

		/* "[lib.so+0x4a2c0]" would hide the address that --addrs shows.
		 */
		if (v->options->addrs &&
		    name_is_made_up(strtab_get(&v->symbols, first)))
			continue;
		v->infos[asked.at[i]].symbol =
			first ? first : answers[asked.at[i + 2]];
	}
	free(answers);
	ids_deinit(&asked);
	ids_deinit(&copies);
	profile_deinit(&lookup);
}

/*
 * Whether symbolize could add nothing: for JIT code, and for a kernel with no
 * build id. Such frames get no location, so that their stacks merge.
 */
static bool name_is_final(const struct converter *v,
			  const struct frame_info *info, const struct dso *dso)
{
	return info->symbol &&
	       (dso->identity.kind == DSO_JIT ||
		(dso_is_kernel(dso) &&
		 !*v->c->profile.modules[info->module].build_id));
}

/* One frame, or several for Java's inlined methods. */
static void push_names(struct converter *v, const struct dso *dso,
		       struct span symbol, uint64_t address)
{
	struct perf_row row = { symbol, dso_path(dso), address };
	struct span names, name;

	if (dso->identity.kind == DSO_KERNEL_SYMBOL)
		row = (struct perf_row){ dso->path, SPAN(KERNEL_PATH), 0 };
	v->name.len = 0;
	perf_row_name(&v->name, v->options, &row,
		      v->c->name_flags | NAME_INLINES | NAME_DROP_VERSION |
			      NAME_FROM_MAP);
	names = buf_span(&v->name);
	while (span_take_until(&names, ';', &name))
		ids_push(&v->made, profile_frame(&v->c->profile, name));
}

static void make_code_frames(struct converter *v, uint32_t index)
{
	const struct frame *raw = &v->stacks->tree.frames[index];
	const struct dso *dso = &v->dsos->at[raw->module - 1];
	const struct frame_info *info = &v->infos[index];
	uint64_t key = (uint64_t)raw->module << 32 | info->symbol;
	uint32_t same;

	/* Demangling is slow, and a function has many addresses. */
	if (info->symbol && map64_get(&v->named, key, &same)) {
		for (uint32_t i = 0; i < v->infos[same].count; i++)
			ids_push(&v->made,
				 v->made.at[v->infos[same].first + i]);
	} else {
		push_names(v, dso, strtab_get(&v->symbols, info->symbol),
			   raw->address);
		map64_set(&v->named, key, index);
	}
	if (!v->located || !info->module || name_is_final(v, info, dso))
		return;
	for (size_t i = info->first; i < v->made.len; i++)
		v->made.at[i] = profile_locate(&v->c->profile, v->made.at[i],
					       info->module,
					       address_to_look_up(v, index));
}

static void make_frames(struct converter *v)
{
	const struct profile *tree = &v->stacks->tree;

	for (uint32_t i = 0; i < tree->frame_count; i++) {
		struct frame_info *info = &v->infos[i];

		if (!info->used)
			continue;
		info->first = (uint32_t)v->made.len;
		if (tree->frames[i].module)
			make_code_frames(v, i);
		else if (i != v->stacks->start_up)
			ids_push(&v->made,
				 profile_frame(&v->c->profile,
					       profile_name(tree, i)));
		info->count = (uint32_t)v->made.len - info->first;
	}
}

/* Marks the selected event's frames; only those are looked up. */
static void mark_used(struct converter *v, uint32_t *to)
{
	const struct tree *tree = &v->stacks->tree.tree;

	for (uint32_t i = 1; i < tree->node_count; i++) {
		if (to[tree->nodes[i].parent] == PROFILE_NONE)
			continue;
		to[i] = PROFILE_ROOT;
		v->infos[tree->nodes[i].frame].used = true;
	}
}

static uint32_t add_frames(const struct converter *v, uint32_t node,
			   uint32_t frame)
{
	const struct frame_info *info = &v->infos[frame];

	for (uint32_t k = 0; k < info->count; k++)
		node = profile_child(&v->c->profile, node,
				     v->made.at[info->first + k]);
	return node;
}

/* Notes for each frame of start-up code a whole stack that holds it. */
static void find_start_ups(struct converter *v, const uint32_t *to)
{
	const struct profile *from = &v->stacks->tree;
	uint8_t *depths = mem_alloc(from->tree.node_count, 1);

	for (uint32_t i = 1; i < from->tree.node_count; i++) {
		struct node node = from->tree.nodes[i];
		struct frame_info *info = &v->infos[node.frame];

		depths[i] = depths[node.parent];
		if (node.frame == v->stacks->truncated ||
		    node.frame == v->stacks->start_up || info->misled)
			depths[i] = START_UP_DEPTH + 1;
		else if (depths[i] <= START_UP_DEPTH &&
			 to[node.parent] != PROFILE_NONE &&
			 from->frames[node.frame].module &&
			 ++depths[i] <= START_UP_DEPTH)
			info->in_start_up = i;
	}
	free(depths);
}

/* Adds the callers that a whole stack has shown a frame of start-up code to
 * have. */
static uint32_t add_start_up(const struct converter *v, uint32_t node,
			     uint32_t frame, const uint32_t *to)
{
	const struct profile *from = &v->stacks->tree;
	const struct node *nodes = from->tree.nodes;
	uint32_t callers[START_UP_DEPTH], count = 0;

	for (uint32_t at = nodes[v->infos[frame].in_start_up].parent;
	     at && to[nodes[at].parent] != PROFILE_NONE &&
	     from->frames[nodes[at].frame].module && count < START_UP_DEPTH;
	     at = nodes[at].parent)
		callers[count++] = nodes[at].frame;
	while (count)
		node = add_frames(v, node, callers[--count]);
	return node;
}

/* The callers of a misled frame give way to "[truncated]". */
static void copy_stacks(struct converter *v, uint32_t *to)
{
	const struct profile *from = &v->stacks->tree;
	const struct tree *tree = &from->tree;
	struct profile *profile = &v->c->profile;
	/* For each node, the profile's node of its thread. */
	uint32_t *threads = mem_alloc(tree->node_count, sizeof *threads);

	if (v->infos[v->stacks->start_up].used)
		find_start_ups(v, to);
	for (uint32_t i = 1; i < tree->node_count; i++) {
		struct node node = tree->nodes[i];

		if (to[node.parent] == PROFILE_NONE)
			continue;
		to[i] = to[node.parent];
		threads[i] = threads[node.parent];
		if (v->infos[node.frame].misled)
			to[i] = profile_child(
				profile, threads[i],
				profile_frame(profile, SPAN(TRUNCATED_NAME)));
		else if (tree->nodes[node.parent].frame ==
				 v->stacks->start_up &&
			 v->infos[node.frame].in_start_up)
			to[i] = add_start_up(v, to[i], node.frame, to);
		to[i] = add_frames(v, to[i], node.frame);
		if (!from->frames[node.frame].module &&
		    node.frame != v->stacks->truncated)
			threads[i] = to[i];
	}
	free(threads);
}

void frames_convert(struct collapse *c, const struct perf_options *options,
		    const struct data_stacks *stacks,
		    const struct data_verifier *verifier, uint32_t *to)
{
	struct converter v = {
		.c = c,
		.options = options,
		.stacks = stacks,
		.dsos = verifier->dsos,
		.located = collapse_locations(c, true),
		.infos = mem_alloc(stacks->tree.frame_count, sizeof *v.infos),
	};

	strtab_intern(&v.symbols, SPAN(""));
	mark_used(&v, to);
	find_symbols(&v, verifier);
	make_frames(&v);
	copy_stacks(&v, to);
	free(v.infos);
	map64_deinit(&v.named);
	strtab_deinit(&v.symbols);
	ids_deinit(&v.made);
	buf_deinit(&v.name);
}
