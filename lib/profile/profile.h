/*
 * The one model: a call tree over interned frames. A stack is a node's index.
 * Node 0 is the root, which has no frame and no weight of its own. A parent's
 * index is below its children's, so totals take one backward pass and nothing
 * recurses. Nodes and frames that carry no weight may exist; writers skip them.
 *
 * Read the public fields freely. The arrays move when they grow.
 */
#pragma once

#include "lib/base/hash/map64.h"
#include "lib/base/ids.h"
#include "lib/profile/module.h"

#define PROFILE_ROOT 0u
/* No node, no frame. */
#define PROFILE_NONE UINT32_MAX
/* Input with a deeper stack is refused. */
#define PROFILE_MAX_DEPTH 200000

struct frame {
	uint32_t name;	  /* in `names`, with any "_[k]" */
	uint32_t module;  /* 0: a name alone */
	uint64_t address; /* of the kind that the module says */
};

struct node {
	uint32_t parent, frame;
	uint64_t self;
};

/* One entry of a time line: a stack, its weight, and when and where it ran. */
struct sample {
	uint64_t time, weight;
	uint32_t node, thread;
};

/* Thread 0 is the unknown one. See times.h. */
struct sampled_thread {
	int64_t pid, tid; /* THREAD_NO_ID if unknown */
	const char *name; /* "" if unknown */
};

/* Facts about a recording; 0 or NULL if unknown. See folded/recording.h. */
struct recording {
	const char *profiler, *event; /* "perf", "cpu-clock" */
	double rate;		      /* samples a second, for each thread */
	bool mixed_rates;	      /* of several recordings; `rate` is 0 */
	/* In nanoseconds: as the recorder timed it; from first to last sample.
	 */
	uint64_t length, span;
	uint64_t lead; /* from the program's start to the first sample */
	bool cut;      /* a duration ended it, not the end of the program */
};

/* How the weight was sampled; adds up over files. All 0 when unknown. */
struct sampling {
	uint64_t samples, weight; /* that many samples had that much weight */
	uint64_t lost;		  /* samples that the recorder dropped */
};

/* The part of a profile that holds stacks and weights. */
struct tree {
	struct node *nodes;
	uint32_t node_count;
	uint64_t total;
	/* Differential profiles only: each node's own earlier weight. */
	uint64_t *before;
	uint64_t before_total;
	/*
	 * The time line. With a `step` it holds the samples that have a time
	 * (times.h). With none, and `ordered`, it holds every addition.
	 */
	struct sample *samples;
	size_t sample_count;
	uint64_t step; /* the precision of the times, in nanoseconds */
	/* Differential and `ordered` only: each sample's earlier weight. */
	uint64_t *sample_before;
	/* Private. */
	size_t node_cap, sample_cap, sample_before_cap, sample_excess;
	size_t child_count, child_mask;
	bool coarsened; /* and the user has not been told */
	uint32_t *children;
};

struct profile {
	struct tree tree;
	struct strtab names;
	struct frame *frames;
	uint32_t frame_count;
	struct module *modules; /* from index 1 */
	uint32_t module_count;	/* with the unused first one */
	/* Folded records that only pass through, as "# symbol": whole lines. */
	struct strtab records;
	const char *unit;  /* see units.h; NULL when unknown */
	const char *type;  /* what the unit is of, as "inuse_space"; or NULL */
	unsigned decimals; /* weights count steps of 10^-decimals */
	struct sampling sampling;
	struct recording recording;
	struct sampled_thread *threads;
	uint32_t thread_count;
	/* The order of the stacks matters; set it before adding any weight. */
	bool ordered;
	/* Private. */
	size_t frame_cap, module_cap, located_count, located_mask;
	uint32_t *located;
	struct ids plain;
	struct map64 module_keys, line_modules;
	struct strtab strings, thread_keys;
	size_t thread_cap;
	uint32_t ended_threads;
};

void profile_init(struct profile *profile);
void profile_deinit(struct profile *profile);

/*
 * The frame with this name and no location. ";" becomes ":", a line break a
 * space, and an empty name "[unknown]".
 */
uint32_t profile_frame(struct profile *profile, struct span name);
/* The frame with the name of `frame`, at a location; module 0 removes one. */
uint32_t profile_locate(struct profile *profile, uint32_t frame,
			uint32_t module, uint64_t address);

/* The bytes end in a NUL and last as long as the profile. */
static inline struct span profile_name(const struct profile *profile,
				       uint32_t frame)
{
	return strtab_get(&profile->names, profile->frames[frame].name);
}

/*
 * The index of an equal module, which is added if it is new; see
 * module_complete. Its key is derived from its fields, so `key` is ignored.
 */
uint32_t profile_module(struct profile *profile, const struct module *module);
/* The index of the module with this key, made empty if it is new. */
uint32_t profile_module_by_key(struct profile *profile, uint32_t key);
/* Replaces the module at `index`, which keeps its key. */
void profile_set_module(struct profile *profile, uint32_t index,
			struct module module);
/* A copy of `text` that lasts as long as the profile. */
const char *profile_string(struct profile *profile, struct span text);
/* Sets the unit. False, changing nothing, when it already has another. */
bool profile_set_unit(struct profile *profile, struct span unit);
/* The same for the type. */
bool profile_set_type(struct profile *profile, struct span type);

/* Private: profile_child for a child that is not the node after its parent. */
uint32_t profile_branch(struct profile *profile, uint32_t parent,
			uint32_t frame);

/*
 * The stack that is `parent` with `frame` on top, made if it is new. Most nodes
 * are made straight after their parent. Those are found by looking there, and
 * stay out of the hash table.
 */
static inline uint32_t profile_child(struct profile *profile, uint32_t parent,
				     uint32_t frame)
{
	const struct node *next = &profile->tree.nodes[parent + 1];

	if (parent + 1 < profile->tree.node_count && next->frame == frame &&
	    next->parent == parent)
		return parent + 1;
	return profile_branch(profile, parent, frame);
}

/*
 * The same for the frame at `depth` of a stack, faster where it starts as the
 * previous one did. `trail` remembers that one's nodes, from depth 0.
 */
static inline uint32_t profile_follow(struct profile *profile,
				      struct ids *trail, size_t depth,
				      uint32_t parent, uint32_t frame)
{
	if (depth == trail->len ||
	    profile->tree.nodes[trail->at[depth]].frame != frame) {
		trail->len = depth;
		ids_push(trail, profile_child(profile, parent, frame));
	}
	return trail->at[depth];
}

/*
 * Adds weight to a stack; the root's goes to "[unknown]". False, changing
 * nothing, when the total would pass 2^64 - 1: so no partial sum overflows.
 */
bool profile_add(struct profile *profile, uint32_t node, uint64_t weight);
/* The same with a time and a thread, which a time line keeps. */
bool profile_add_at(struct profile *profile, uint32_t node, uint64_t weight,
		    uint64_t time, uint32_t thread);

/* Passing a struct through memory would cost more than the addition. */
static inline bool profile_add_sample(struct profile *profile,
				      struct sample sample)
{
	return profile_add_at(profile, sample.node, sample.weight, sample.time,
			      sample.thread);
}

/* The same with an earlier weight, which needs profile_pair unless it is 0. */
bool profile_add_pair(struct profile *profile, uint32_t node, uint64_t before,
		      uint64_t weight);
/* Makes the profile differential: `before` exists, and times do not. */
void profile_pair(struct profile *profile);
/* Raises `decimals`, scaling every weight. False when that would overflow. */
bool profile_set_decimals(struct profile *profile, unsigned decimals);

static inline uint64_t saturating_sum(uint64_t a, uint64_t b)
{
	return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline void profile_add_sampling(struct profile *profile,
					struct sampling more)
{
	struct sampling *sum = &profile->sampling;

	sum->samples = saturating_sum(sum->samples, more.samples);
	sum->weight = saturating_sum(sum->weight, more.weight);
	sum->lost = saturating_sum(sum->lost, more.lost);
}

/* Each node's weight with its descendants'. The caller frees it. */
uint64_t *profile_totals(const struct profile *profile);
/* The same for `before`, of a differential profile. */
uint64_t *profile_totals_before(const struct profile *profile);
/* Replaces `frames` with those of a stack, root first. */
void profile_stack(const struct profile *profile, uint32_t node,
		   struct ids *frames);
/* Whether a stack has more than PROFILE_MAX_DEPTH frames. */
bool profile_too_deep(const struct profile *profile);

/*
 * Transformations. They rebuild the tree in place, so node indexes change;
 * frames, names and modules keep theirs. `before` and the time line follow.
 */

/* Pushes the frames that replace `frame` on the empty `out`, root first. */
typedef void frame_map_fn(struct profile *profile, uint32_t frame,
			  struct ids *out, void *arg);

/* Replaces each frame by zero or more; fn runs once per frame in the tree. */
void profile_map(struct profile *profile, frame_map_fn *fn, void *arg);
void profile_drop_locations(struct profile *profile);
/* Reverses the order of the frames in every stack. */
void profile_reverse(struct profile *profile);
/*
 * Keeps the stacks that hold a frame with one of these names, marks aside, each
 * cut so that the innermost one is its root.
 */
void profile_base(struct profile *profile, const char *const *names,
		  size_t count);
/* Cuts alike, but keeps the other stacks too. */
void profile_drop_callers(struct profile *profile, const char *const *names,
			  size_t count);

/*
 * For any other transformation: profile_detach moves the tree to `old`, leaves
 * an empty one and returns `to`, which holds the root for each old node. Build
 * the new stacks, then call profile_refill, which gives the weight of old node
 * i to new node to[i], or drops it for PROFILE_NONE, and frees `old` and `to`.
 */
uint32_t *profile_detach(struct profile *profile, struct tree *old);
void profile_refill(struct profile *profile, struct tree *old, uint32_t *to);

/*
 * Copies the frames and stacks of `from`, with no weight. Returns the node in
 * `to` for each node of `from`; the caller frees that.
 */
uint32_t *profile_import(struct profile *to, const struct profile *from);
/*
 * Adds all of `from`, which must have the same decimals, but not its unit,
 * facts or records. False on overflow.
 */
bool profile_merge(struct profile *to, const struct profile *from);
