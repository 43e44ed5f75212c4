#include "data_frames.h"

#include "data_modules.h"
#include "expand.h"

#include "lib/names.h"

/* What is known of one frame of the stacks' tree. */
struct site {
	bool used;
	uint32_t module;       /* in the profile; 0 if it has no location */
	struct span symbol;    /* empty if it has none */
	uint32_t first, count; /* the profile's frames for it, in `made` */
};

struct converter {
	struct collapse *c;
	const struct perf_options *options;
	const struct data_stacks *stacks;
	const struct data_objects *objects;
	bool located;
	struct site *sites;
	struct profile lookup; /* "INDEX;frame" for each site with a module */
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

static void ask(struct converter *v, uint32_t index)
{
	const struct module *module =
		&v->c->profile.modules[v->sites[index].module];
	struct profile *lookup = &v->lookup;
	uint32_t node, frame;

	v->name.len = 0;
	buf_u64(&v->name, index);
	node = profile_descend(lookup, PROFILE_ROOT, buf_span(&v->name));
	frame = profile_locate(lookup, profile_frame(lookup, SPAN("[unknown]")),
			       profile_module(lookup, module),
			       address_to_look_up(v, index));
	profile_add(lookup, profile_child(lookup, node, frame), 1);
}

static void read_answers(struct converter *v)
{
	const struct profile *lookup = &v->lookup;
	const struct node *nodes = lookup->tree.nodes;

	for (uint32_t i = 1; i < lookup->tree.node_count; i++) {
		struct span symbol = profile_name(lookup, nodes[i].frame);
		uint64_t index;

		if (nodes[i].parent != PROFILE_ROOT &&
		    span_to_u64(
			    profile_name(lookup, nodes[nodes[i].parent].frame),
			    &index) &&
		    index < v->stacks->tree.frame_count &&
		    !span_is(symbol, "[unknown]"))
			v->sites[index].symbol = symbol;
	}
}

static bool find_symbols(struct converter *v,
			 const struct data_verifier *verifier)
{
	/* With locations, the user's own symbolize will say what is missing. */
	const char *const flags[] = { "--symbolizer=none", "--no-demangle",
				      v->located ? "--quiet" : NULL, NULL };
	struct data_modules modules = { .c = v->c, .verifier = verifier };
	const struct profile *tree = &v->stacks->tree;

	for (uint32_t i = 0; i < tree->frame_count; i++) {
		if (!v->sites[i].used || !tree->frames[i].module)
			continue;
		v->sites[i].module =
			modules_get(&modules, tree->frames[i].module - 1);
		if (v->sites[i].module)
			ask(v, i);
	}
	modules_deinit(&modules);
	if (!v->lookup.tree.total)
		return true;
	if (!perf_can_symbolize()) {
		diag_warn("symbolize is not in the folder of collapse-perf, so "
			  "frames have only the names of their files");
		return true;
	}
	if (!perf_symbolize(&v->lookup, flags))
		return false;
	read_answers(v);
	return true;
}

/*
 * A JIT map has nothing to add to a name, and a kernel with no build id no
 * debug file. Without locations their many stacks merge into few.
 */
static bool name_is_final(const struct converter *v, const struct site *site,
			  const struct data_object *object)
{
	return site->symbol.len &&
	       (object->identity.kind == OBJECT_JIT ||
		(object_is_kernel(object) &&
		 !*v->c->profile.modules[site->module].build_id));
}

static void make_code_frames(struct converter *v, uint32_t index)
{
	const struct frame *raw = &v->stacks->tree.frames[index];
	const struct data_object *object = &v->objects->at[raw->module - 1];
	const struct site *site = &v->sites[index];
	struct perf_row row = { site->symbol, object_path(object),
				raw->address };
	bool located =
		v->located && site->module && !name_is_final(v, site, object);
	struct span names, name;

	if (object->identity.kind == OBJECT_KERNEL_SYMBOL)
		row = (struct perf_row){ object->path, SPAN(KERNEL_PATH), 0 };
	v->name.len = 0;
	perf_row_name(&v->name, v->options, &row,
		      v->c->name_flags | NAME_INLINES | NAME_DROP_VERSION);
	names = buf_span(&v->name);
	while (span_take_until(&names, ';', &name)) {
		uint32_t frame = profile_frame(&v->c->profile, name);

		if (located)
			frame = profile_locate(&v->c->profile, frame,
					       site->module,
					       address_to_look_up(v, index));
		ids_push(&v->made, frame);
	}
}

static void make_frames(struct converter *v)
{
	const struct profile *tree = &v->stacks->tree;

	for (uint32_t i = 0; i < tree->frame_count; i++) {
		struct site *site = &v->sites[i];

		if (!site->used)
			continue;
		site->first = (uint32_t)v->made.len;
		if (tree->frames[i].module)
			make_code_frames(v, i);
		else
			ids_push(&v->made,
				 profile_frame(&v->c->profile,
					       profile_name(tree, i)));
		site->count = (uint32_t)v->made.len - site->first;
	}
}

/* Calls for no symbols of the events that are left out. */
static void mark_used(struct converter *v, uint32_t *to)
{
	const struct tree *tree = &v->stacks->tree.tree;

	for (uint32_t i = 1; i < tree->node_count; i++) {
		if (to[tree->nodes[i].parent] == PROFILE_NONE)
			continue;
		to[i] = PROFILE_ROOT;
		v->sites[tree->nodes[i].frame].used = true;
	}
}

static void copy_stacks(struct converter *v, uint32_t *to)
{
	const struct tree *tree = &v->stacks->tree.tree;

	for (uint32_t i = 1; i < tree->node_count; i++) {
		const struct site *site = &v->sites[tree->nodes[i].frame];

		if (to[tree->nodes[i].parent] == PROFILE_NONE)
			continue;
		to[i] = to[tree->nodes[i].parent];
		for (uint32_t k = 0; k < site->count; k++)
			to[i] = profile_child(&v->c->profile, to[i],
					      v->made.at[site->first + k]);
	}
}

bool frames_convert(struct collapse *c, const struct perf_options *options,
		    const struct data_stacks *stacks,
		    const struct data_verifier *verifier, uint32_t *to)
{
	struct converter v = {
		.c = c,
		.options = options,
		.stacks = stacks,
		.objects = verifier->objects,
		.located = collapse_locations(c, true),
		.sites = mem_alloc(stacks->tree.frame_count, sizeof *v.sites),
	};
	bool ok;

	profile_init(&v.lookup);
	mark_used(&v, to);
	ok = find_symbols(&v, verifier);
	if (ok) {
		make_frames(&v);
		copy_stacks(&v, to);
	}
	profile_deinit(&v.lookup);
	free(v.sites);
	ids_deinit(&v.made);
	buf_deinit(&v.name);
	return ok;
}
