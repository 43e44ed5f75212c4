#include "frames.h"

#include "expand.h"
#include "modules.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"

#define FUNCTION_ALIGNMENT 4
#define SECOND_BEST "?"

/* What is known of one frame of the stacks' tree. */
struct site {
	bool used;
	uint32_t module;       /* in the profile; 0 if it has no location */
	uint32_t symbol;       /* in `symbols`; 0 if it has none */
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
	struct map64 copies;   /* the same modules there */
	struct strtab symbols;
	struct map64 named; /* a site for each object and symbol */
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

static void ask(struct converter *v, uint32_t index, uint32_t module,
		uint64_t address, const char *suffix)
{
	struct profile *lookup = &v->lookup;
	uint32_t node, frame;

	v->name.len = 0;
	buf_u64(&v->name, index);
	buf_str(&v->name, suffix);
	node = profile_descend(lookup, PROFILE_ROOT, buf_span(&v->name));
	frame = profile_locate(lookup, profile_frame(lookup, SPAN("[unknown]")),
			       module, address);
	profile_add(lookup, profile_child(lookup, node, frame), 1);
}

/*
 * A signal handler returns to the start of a function, with no call before it.
 * So an address that could be such a start is asked about as it is, too.
 */
static void ask_about_site(struct converter *v, uint32_t index)
{
	uint64_t sampled = v->stacks->tree.frames[index].address;
	uint64_t address = address_to_look_up(v, index);
	uint32_t module = v->sites[index].module, copy;

	if (!map64_get(&v->copies, module, &copy)) {
		copy = profile_module(&v->lookup,
				      &v->c->profile.modules[module]);
		map64_set(&v->copies, module, copy);
	}
	ask(v, index, copy, address, "");
	if (address != sampled && sampled % FUNCTION_ALIGNMENT == 0)
		ask(v, index, copy, sampled, SECOND_BEST);
}

static void read_answers(struct converter *v)
{
	const struct profile *lookup = &v->lookup;
	const struct node *nodes = lookup->tree.nodes;

	for (uint32_t i = 1; i < lookup->tree.node_count; i++) {
		struct span symbol = profile_name(lookup, nodes[i].frame),
			    question;
		uint64_t index;

		if (nodes[i].parent == PROFILE_ROOT ||
		    span_is(symbol, "[unknown]"))
			continue;
		question = profile_name(lookup, nodes[nodes[i].parent].frame);
		if (span_take_u64(&question, &index) &&
		    index < v->stacks->tree.frame_count &&
		    !(v->sites[index].symbol && span_is(question, SECOND_BEST)))
			v->sites[index].symbol =
				strtab_intern(&v->symbols, symbol);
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
			ask_about_site(v, i);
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
	return site->symbol &&
	       (object->identity.kind == OBJECT_JIT ||
		(object_is_kernel(object) &&
		 !*v->c->profile.modules[site->module].build_id));
}

/* One frame, or several for Java's inlined methods. */
static void push_names(struct converter *v, const struct data_object *object,
		       struct span symbol, uint64_t address)
{
	struct perf_row row = { symbol, object_path(object), address };
	struct span names, name;

	if (object->identity.kind == OBJECT_KERNEL_SYMBOL)
		row = (struct perf_row){ object->path, SPAN(KERNEL_PATH), 0 };
	v->name.len = 0;
	perf_row_name(&v->name, v->options, &row,
		      v->c->name_flags | NAME_INLINES | NAME_DROP_VERSION);
	names = buf_span(&v->name);
	while (span_take_until(&names, ';', &name))
		ids_push(&v->made, profile_frame(&v->c->profile, name));
}

static void make_code_frames(struct converter *v, uint32_t index)
{
	const struct frame *raw = &v->stacks->tree.frames[index];
	const struct data_object *object = &v->objects->at[raw->module - 1];
	const struct site *site = &v->sites[index];
	uint64_t key = (uint64_t)raw->module << 32 | site->symbol;
	uint32_t twin;

	/* Demangling is slow, and a function has many addresses. */
	if (site->symbol && map64_get(&v->named, key, &twin)) {
		for (uint32_t i = 0; i < v->sites[twin].count; i++)
			ids_push(&v->made,
				 v->made.at[v->sites[twin].first + i]);
	} else {
		push_names(v, object, strtab_get(&v->symbols, site->symbol),
			   raw->address);
		map64_set(&v->named, key, index);
	}
	if (!v->located || !site->module || name_is_final(v, site, object))
		return;
	for (size_t i = site->first; i < v->made.len; i++)
		v->made.at[i] = profile_locate(&v->c->profile, v->made.at[i],
					       site->module,
					       address_to_look_up(v, index));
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
	strtab_intern(&v.symbols, SPAN(""));
	mark_used(&v, to);
	ok = find_symbols(&v, verifier);
	if (ok) {
		make_frames(&v);
		copy_stacks(&v, to);
	}
	profile_deinit(&v.lookup);
	free(v.sites);
	map64_deinit(&v.copies);
	map64_deinit(&v.named);
	strtab_deinit(&v.symbols);
	ids_deinit(&v.made);
	buf_deinit(&v.name);
	return ok;
}
