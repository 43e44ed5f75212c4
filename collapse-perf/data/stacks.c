#include "stacks.h"

#include "lib/base/hash/memo.h"

#define CHAIN_COUNT 16384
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
	uint64_t version; /* of its space */
	/* Root first: the user's return addresses, and their nodes. */
	uint64_t *callers;
	uint32_t *nodes;
	size_t count, cap, node_cap;
};

void stacks_init(struct data_stacks *stacks, struct collapse *c,
		 const struct perf_options *options,
		 const struct data_events *events, struct data_tasks *tasks)
{
	*stacks = (struct data_stacks){
		.c = c,
		.options = options,
		.events = events,
		.tasks = tasks,
		.known = mem_alloc(KNOWN_COUNT, sizeof *stacks->known),
		.chains = mem_dense(CHAIN_COUNT, sizeof *stacks->chains),
		.recent = mem_alloc(RECENT_COUNT, sizeof *stacks->recent),
	};
	profile_init(&stacks->tree);
	/* Time counts from the filter's first match, and names come last. */
	stacks->tree.ordered = collapse_keeps_samples(c) ||
			       (options->event_filter && collapse_has_span(c) &&
				!options->wall);
	if (c->times)
		profile_keep_times(&stacks->tree, TIMES_FINEST_STEP);
	/* Made first, so that no frame in a stack is 0. */
	stacks->leaf = profile_frame(&stacks->tree, SPAN("\tleaf"));
	stacks->caller = profile_frame(&stacks->tree, SPAN("\tcaller"));
	stacks->truncated = profile_frame(&stacks->tree, SPAN(TRUNCATED_NAME));
	stacks->start_up = profile_frame(&stacks->tree, SPAN("\tstart-up"));
}

void stacks_deinit(struct data_stacks *stacks)
{
	for (size_t i = 0; i < RECENT_COUNT; i++) {
		free(stacks->recent[i].callers);
		free(stacks->recent[i].nodes);
	}
	free(stacks->recent);
	free(stacks->known);
	free(stacks->chains);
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

	if (address == CHAIN_TRUNCATED)
		return stacks->truncated;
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

static inline uint32_t frame_at(struct data_stacks *stacks,
				const struct space *space, uint64_t address,
				bool caller)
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
			const struct data_sample *sample, struct span chain,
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
	for (size_t at = 0; at < chain.len; at += 8) {
		uint64_t address = data_u64(chain, at);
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
	if (frames->len && chain.len > 16 &&
	    span_equal(span_from(chain, chain.len - 16), SPAN(CHAIN_START_UP)))
		ids_push(frames, stacks->start_up);
	if (!frames->len && sample->has_ip)
		ids_push(frames, frame_at(stacks, sampled, sample->ip, false));
}

/* Makes the node of a thread's labels, below that of its event. */
static NOT_INLINED void label_thread(struct data_stacks *stacks,
				     struct thread *thread, uint32_t event_node)
{
	const struct strtab *comms = &stacks->tasks->comms;
	uint32_t program = stacks->tasks->processes[thread->process].program;
	struct buf pid = { 0 }, tid = { 0 }, name = { 0 };
	struct perf_task task = { .comm = strtab_get(comms, thread->comm) };

	buf_printf(&pid, "%d", (int)thread->pid);
	buf_printf(&tid, "%d", (int)thread->tid);
	task.program = program ? strtab_get(comms, program) : task.comm;
	task.pid = buf_span(&pid);
	task.tid = buf_span(&tid);
	thread->root = perf_task_node(&stacks->tree, event_node, stacks->c,
				      stacks->options, &task, &name);
	thread->root_event = event_node;
	thread->in_profile = collapse_thread(stacks->c, (int32_t)thread->pid,
					     (int32_t)thread->tid, task.comm);
	buf_deinit(&pid);
	buf_deinit(&tid);
	buf_deinit(&name);
}

/* The word that has `index` others between it and `end`. */
static inline uint64_t word_before(const char *end, size_t index)
{
	return data_u64((struct span){ end - 8 * (index + 1), 8 }, 0);
}

/*
 * Replaces the recent callers with the user's return addresses that end this
 * chain. Returns how many stay the same, from the root.
 */
static size_t share_callers(struct recent_stack *recent, struct span chain)
{
	size_t words = chain.len / 8, shared = 0, count;
	size_t most = words < recent->count ? words : recent->count;
	const char *end = chain.ptr + chain.len;
	uint64_t *callers = recent->callers =
		mem_grow(recent->callers, &recent->cap, words, sizeof *callers);

	while (shared < most && word_before(end, shared) == callers[shared])
		shared++;
	for (count = shared; count < words; count++)
		if ((callers[count] = word_before(end, count)) >= CHAIN_MARKERS)
			break;
	/* The first address after the marker is no return address. */
	recent->count = count && count < words && callers[count] == CHAIN_USER
				? count - 1
				: 0;
	return shared < recent->count ? shared : recent->count;
}

static NOT_INLINED uint32_t descend(struct data_stacks *stacks, uint32_t base,
				    const struct data_sample *sample,
				    const struct process *process)
{
	struct recent_stack *recent =
		&stacks->recent[sample->tid % RECENT_COUNT];
	size_t shared;
	uint32_t node, *nodes;

	if (recent->base != base || recent->version != process->space.version)
		recent->count = 0;
	recent->base = base;
	recent->version = process->space.version;
	shared = share_callers(recent, sample->chain);
	nodes = recent->nodes = mem_grow(recent->nodes, &recent->node_cap,
					 recent->count, sizeof *nodes);
	node = shared ? nodes[shared - 1] : base;
	for (size_t i = shared; i < recent->count; i++)
		nodes[i] = node =
			profile_child(&stacks->tree, node,
				      frame_at(stacks, &process->space,
					       recent->callers[i], true));
	find_frames(
		stacks, sample,
		span_head(sample->chain, sample->chain.len - 8 * recent->count),
		process);
	for (size_t i = stacks->frames.len; i--;)
		node = profile_child(&stacks->tree, node, stacks->frames.at[i]);
	return node;
}

/*
 * Most samples repeat an earlier call chain, so its node is cached. The key
 * covers all that decides the node except sample->ip, which is used only when
 * the chain has no address. So a chain that is empty or ends in a marker is not
 * cached.
 */
static uint32_t recall_or_descend(struct data_stacks *stacks, uint32_t base,
				  const struct data_sample *sample,
				  const struct process *process)
{
	struct span chain = sample->chain;
	uint64_t state = hash_u64((uint64_t)base << 32 | sample->mode);
	struct memo_slot *slot;
	struct memo_key key;

	if (!chain.len ||
	    word_before(chain.ptr + chain.len, 0) >= CHAIN_MARKERS)
		return descend(stacks, base, sample, process);
	state = hash_u64(state + process->space.version);
	state = hash_u64(state + process->former.version);
	state = hash_u64(state + stacks->tasks->kernel.version);
	key = memo_key(chain);
	key.high ^= state << 1;
	slot = &stacks->chains[memo_start(key.high) % CHAIN_COUNT];
	if (slot->high != key.high || slot->low != key.low)
		*slot = (struct memo_slot){ key.high, key.low,
					    descend(stacks, base, sample,
						    process) };
	return slot->value;
}

static NOT_INLINED struct tally *start_tally(struct data_stacks *stacks,
					     const struct data_sample *sample)
{
	const struct data_event *event = &stacks->events->at[sample->event];
	struct tally *tally;

	if (!stacks->sampled.len && !stacks->first_time)
		stacks->first_time = sample->time;
	while (stacks->tally_len <= sample->event) {
		stacks->tallies =
			mem_grow(stacks->tallies, &stacks->tally_cap,
				 stacks->tally_len + 1, sizeof *tally);
		stacks->tallies[stacks->tally_len++] = (struct tally){ 0 };
	}
	tally = &stacks->tallies[sample->event];
	tally->node = profile_child(&stacks->tree, PROFILE_ROOT,
				    profile_locate(&stacks->tree, stacks->leaf,
						   UINT32_MAX, sample->event));
	ids_push(&stacks->sampled, sample->event);
	tally->first_time = sample->time;
	tally->counts_samples =
		!event_has_periods(event) ||
		perf_event_counts_samples(stacks->c, buf_span(&event->name));
	return tally;
}

static inline struct tally *tally_of(struct data_stacks *stacks,
				     const struct data_sample *sample)
{
	return sample->event < stacks->tally_len &&
			       stacks->tallies[sample->event].node
		       ? &stacks->tallies[sample->event]
		       : start_tally(stacks, sample);
}

uint32_t stacks_node(struct data_stacks *stacks,
		     const struct data_sample *sample)
{
	uint32_t node = tally_of(stacks, sample)->node;
	struct thread *thread =
		tasks_thread(stacks->tasks, sample->pid, sample->tid);
	struct process *process = &stacks->tasks->processes[thread->process];

	process->samples++;
	stacks->placed++;
	if (!thread->root || thread->root_event != node)
		label_thread(stacks, thread, node);
	return recall_or_descend(stacks, thread->root, sample, process);
}

/* Without a node, it is found only for a sample that --from and --to keep. */
bool stacks_weigh(struct data_stacks *stacks, const struct data_sample *sample,
		  uint32_t node)
{
	struct tally *tally = tally_of(stacks, sample);
	struct sample added = { .weight = tally->counts_samples
						  ? 1
						  : sample->period };

	tally->samples++;
	if (sample->time > tally->last_time)
		tally->last_time = sample->time;
	if (sample->time > stacks->first_time)
		added.time = sample->time - stacks->first_time;
	if (!stacks->tree.ordered && !collapse_covers(stacks->c, added.time)) {
		tally->outside++;
		return true;
	}
	added.node = node != PROFILE_NONE ? node : stacks_node(stacks, sample);
	if (stacks->c->times)
		added.thread =
			tasks_thread(stacks->tasks, sample->pid, sample->tid)
				->in_profile;
	return profile_add_sample(&stacks->tree, added);
}

bool stacks_add(struct data_stacks *stacks, const struct data_sample *sample)
{
	return stacks_weigh(stacks, sample, PROFILE_NONE);
}
