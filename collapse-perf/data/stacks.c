#include "stacks.h"

#define KNOWN_COUNT 8192
#define RECENT_COUNT 16

/* A cached lookup, valid while the address space has this version. */
struct known_address {
	uint64_t address, version;
	uint32_t frames[2]; /* as a leaf and as a caller; 0 until needed */
};

/* A thread's previous stack; the next mostly has the same outer frames. */
struct recent_stack {
	uint32_t base;
	uint64_t version;   /* of its space */
	struct buf callers; /* the user's return addresses, leaf first */
	struct ids nodes;   /* root first */
};

void stacks_init(struct data_stacks *stacks, const struct collapse *c,
		 const struct perf_options *options, struct data_tasks *tasks)
{
	*stacks = (struct data_stacks){
		.c = c,
		.options = options,
		.tasks = tasks,
		.count_samples = perf_counts_samples(c),
		.known = mem_alloc(KNOWN_COUNT, sizeof *stacks->known),
		.recent = mem_alloc(RECENT_COUNT, sizeof *stacks->recent),
	};
	profile_init(&stacks->tree);
	/* Time counts from the filter's first match, and names come last. */
	stacks->tree.ordered = collapse_keeps_samples(c) ||
			       (options->event_filter && collapse_has_span(c));
	/* Made first, so that no frame in a stack is 0. */
	stacks->leaf = profile_frame(&stacks->tree, SPAN("\tleaf"));
	stacks->caller = profile_frame(&stacks->tree, SPAN("\tcaller"));
}

void stacks_deinit(struct data_stacks *stacks)
{
	for (size_t i = 0; i < RECENT_COUNT; i++) {
		buf_deinit(&stacks->recent[i].callers);
		ids_deinit(&stacks->recent[i].nodes);
	}
	free(stacks->recent);
	free(stacks->known);
	free(stacks->samples);
	free(stacks->tallies);
	ids_deinit(&stacks->sampled);
	ids_deinit(&stacks->frames);
	profile_deinit(&stacks->tree);
}

/* `space` is NULL for code that we know nothing of, such as a guest's. */
static uint32_t make_frame(struct data_stacks *stacks,
			   const struct space *space, uint64_t address,
			   bool caller)
{
	const struct mapping *mapping =
		space ? space_find(space, address) : NULL;
	uint32_t dso = mapping ? mapping->dso : 0;

	if (mapping)
		address -= mapping->bias;
	else if (space == &stacks->tasks->kernel)
		dso = dsos_kernel(&stacks->tasks->dsos);
	/* The junk that ends a broken chain would make every stack distinct. */
	if (!dso && !stacks->options->addrs)
		address = 0;
	return profile_locate(&stacks->tree,
			      caller && address ? stacks->caller : stacks->leaf,
			      dso + 1, address);
}

static uint32_t frame_at(struct data_stacks *stacks, const struct space *space,
			 uint64_t address, bool caller)
{
	struct known_address *known;

	if (!space)
		return make_frame(stacks, space, address, caller);
	known = &stacks->known[(address ^ address >> 13 ^ space->version << 4) %
			       KNOWN_COUNT];
	if (known->address != address || known->version != space->version)
		*known = (struct known_address){ address,
						 space->version,
						 { 0 } };
	if (!known->frames[caller])
		known->frames[caller] =
			make_frame(stacks, space, address, caller);
	return known->frames[caller];
}

/* Fills `frames`, leaf first. */
static void find_frames(struct data_stacks *stacks,
			const struct data_sample *sample,
			const struct process *process)
{
	const struct space *kernel = &stacks->tasks->kernel;
	const struct space *user = &process->space;
	const struct space *sampled = sample->mode == MODE_KERNEL ? kernel
				      : sample->mode == MODE_USER ? user
								  : NULL;
	const struct space *space = sampled;
	struct ids *frames = &stacks->frames;
	/* After a marker comes an interrupted instruction, not a return. */
	bool caller = false;

	frames->len = 0;
	for (size_t at = 0; at < sample->chain.len; at += 8) {
		uint64_t address = data_u64(sample->chain, at);
		const struct space *holder = space;

		if (address >= CHAIN_MARKERS) {
			space = address == CHAIN_KERNEL ? kernel
				: address == CHAIN_USER ? user
							: NULL;
			caller = false;
			continue;
		}
		/* Within exec, the old program is still the one that called. */
		if (!caller && frames->len && space == user &&
		    !space_find(user, address))
			holder = &process->former;
		ids_push(frames, frame_at(stacks, holder, address, caller));
		caller = true;
	}
	if (!frames->len && sample->has_ip)
		ids_push(frames, frame_at(stacks, sampled, sample->ip, false));
}

static uint32_t root_frame(struct data_stacks *stacks, struct thread *thread)
{
	struct buf pid = { 0 }, tid = { 0 }, name = { 0 };

	if (thread->root)
		return thread->root;
	buf_printf(&pid, "%d", (int)thread->pid);
	buf_printf(&tid, "%d", (int)thread->tid);
	perf_root_name(&name, stacks->options,
		       strtab_get(&stacks->tasks->comms, thread->comm),
		       buf_span(&pid), buf_span(&tid));
	thread->root = profile_frame(&stacks->tree, buf_span(&name));
	buf_deinit(&pid);
	buf_deinit(&tid);
	buf_deinit(&name);
	return thread->root;
}

/* The return addresses that end a chain, if they are the user's. */
static struct span user_callers(struct span chain)
{
	size_t at = chain.len;

	while (at && data_u64(chain, at - 8) < CHAIN_MARKERS)
		at -= 8;
	return at && data_u64(chain, at - 8) == CHAIN_USER
		       ? span_from(chain, at + 8)
		       : SPAN("");
}

static size_t common_tail_words(struct span a, struct span b)
{
	size_t len = 8;

	while (len <= a.len && len <= b.len &&
	       memcmp(a.ptr + a.len - len, b.ptr + b.len - len, 8) == 0)
		len += 8;
	return len / 8 - 1;
}

static uint32_t descend(struct data_stacks *stacks, uint32_t base,
			struct data_sample sample,
			const struct process *process)
{
	struct recent_stack *recent =
		&stacks->recent[sample.tid % RECENT_COUNT];
	struct span callers = user_callers(sample.chain);
	size_t shared = 0;
	uint32_t node;

	if (recent->base == base && recent->version == process->space.version)
		shared = common_tail_words(callers, buf_span(&recent->callers));
	node = shared ? recent->nodes.at[shared - 1] : base;
	recent->base = base;
	recent->version = process->space.version;
	recent->nodes.len = shared;
	recent->callers.len = 0;
	buf_add(&recent->callers, callers);
	sample.chain.len -= 8 * shared;
	find_frames(stacks, &sample, process);
	for (size_t i = stacks->frames.len; i--;) {
		node = profile_child(&stacks->tree, node, stacks->frames.at[i]);
		ids_push(&recent->nodes, node);
	}
	return node;
}

/* Grows an array to `need` items, of which the new ones are zero. */
static void *extend(void *items, size_t *len, size_t *cap, size_t need,
		    size_t size)
{
	if (need <= *len)
		return items;
	items = mem_grow(items, cap, need, size);
	memset((char *)items + *len * size, 0, (need - *len) * size);
	*len = need;
	return items;
}

static struct tally *count_sample(struct data_stacks *stacks,
				  const struct data_sample *sample)
{
	struct tally *tally;

	if (!stacks->sampled.len)
		stacks->first_time = sample->time;
	stacks->tallies =
		extend(stacks->tallies, &stacks->tally_len, &stacks->tally_cap,
		       (size_t)sample->event + 1, sizeof *tally);
	tally = &stacks->tallies[sample->event];
	if (!tally->samples++) {
		tally->node = profile_child(
			&stacks->tree, PROFILE_ROOT,
			profile_locate(&stacks->tree, stacks->leaf, UINT32_MAX,
				       sample->event));
		ids_push(&stacks->sampled, sample->event);
	}
	return tally;
}

bool stacks_add(struct data_stacks *stacks, const struct data_sample *sample)
{
	struct tally *tally = count_sample(stacks, sample);
	struct sample added = {
		.weight = stacks->count_samples ? 1 : sample->period,
		.node = tally->node,
	};
	struct thread *thread;

	if (sample->time > stacks->first_time)
		added.time = sample->time - stacks->first_time;
	if (!stacks->tree.ordered && !collapse_covers(stacks->c, added.time)) {
		tally->outside++;
		return true;
	}
	thread = tasks_thread(stacks->tasks, sample->pid, sample->tid);
	if (stacks->c->threads)
		added.node = profile_child(&stacks->tree, added.node,
					   root_frame(stacks, thread));
	added.node = descend(stacks, added.node, *sample,
			     &stacks->tasks->processes[thread->process]);
	stacks->samples = extend(
		stacks->samples, &stacks->samples_len, &stacks->samples_cap,
		stacks->tree.tree.node_count, sizeof(uint64_t));
	stacks->samples[added.node]++;
	return profile_add_sample(&stacks->tree, added);
}
