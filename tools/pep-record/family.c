#include "family.h"

/* Of more processes than this, one that runs is found by its CPU time. */
#define MOST_SURVEYED 32

/*
 * Notes what the member runs now, and charges that with the CPU time used since
 * the last look. An exec changes it: every child of Python starts as Python.
 */
static void note_runtime(struct family *family, struct member *member,
			 uint64_t cpu_before)
{
	if (process_program(member->process.pid, &family->path)) {
		const struct runtime *now =
			runtime_of_executable(buf_span(&family->path));

		member->interprets = now && now->profiler;
		if (now)
			member->runtime = now;
		if (!member->first_runtime)
			member->first_runtime = now;
	}
	if (member->interprets && member->process.cpu > cpu_before)
		family->interpreter_cpu += member->process.cpu - cpu_before;
}

static void add_member(struct family *family, const struct process *process,
		       uint32_t origin)
{
	struct member *member;

	family->at = mem_grow(family->at, &family->cap, family->len + 1,
			      sizeof *family->at);
	member = &family->at[family->len++];
	*member = (struct member){ .process = *process,
				   .alive = !process->ended,
				   .origin = origin };
	family->living += member->alive;
	note_runtime(family, member, 0);
}

static const struct member *find_living(const struct family *family,
					uint32_t pid)
{
	for (size_t i = 0; i < family->len; i++)
		if (family->at[i].alive && family->at[i].process.pid == pid)
			return &family->at[i];
	return NULL;
}

bool family_add(struct family *family, uint32_t pid)
{
	struct process process;

	if (!process_describe(pid, &process) || process.ended)
		return false;
	if (!find_living(family, pid))
		add_member(family, &process, pid);
	return true;
}

/* The dead are kept only where they may have left a JIT map. */
static void refresh(struct family *family)
{
	size_t kept = 0;

	family->living = 0;
	for (size_t i = 0; i < family->len; i++) {
		struct member member = family->at[i];
		struct process now;

		member.alive = member.alive &&
			       process_describe(member.process.pid, &now) &&
			       now.start == member.process.start && !now.ended;
		if (member.alive) {
			member.process = now;
			note_runtime(family, &member,
				     family->at[i].process.cpu);
		}
		family->living += member.alive;
		if (member.alive || member.runtime)
			family->at[kept++] = member;
	}
	family->len = kept;
}

/* One look through the table of processes. */
struct scan {
	struct family *family;
	struct map64 seen;
	struct process *fresh;
	size_t len, cap;
	bool grow;
};

static void look_at(uint32_t pid, void *arg)
{
	struct scan *scan = arg;
	uint32_t unused;

	map64_set(&scan->seen, pid, 0);
	if (!scan->grow || pid == process_self() ||
	    map64_get(&scan->family->seen, pid, &unused) ||
	    find_living(scan->family, pid))
		return;
	scan->fresh = mem_grow(scan->fresh, &scan->cap, scan->len + 1,
			       sizeof *scan->fresh);
	scan->len += process_describe(pid, &scan->fresh[scan->len]);
}

static bool is_helper(const struct family *family,
		      const struct process *process)
{
	for (size_t i = 0; i < family->helpers.len; i++)
		if (family->helpers.at[i] == process->pid ||
		    family->helpers.at[i] == process->group)
			return true;
	return false;
}

static bool adopt(struct family *family, const struct process *process)
{
	const struct member *parent = find_living(family, process->parent);

	if (parent && parent->process.start <= process->start)
		add_member(family, process, parent->origin);
	else if (family->ours && process->parent == process_self() &&
		 !is_helper(family, process))
		add_member(family, process, process->pid);
	else
		return false;
	return true;
}

void family_update(struct family *family, bool grow)
{
	struct scan scan = { .family = family, .grow = grow };
	size_t before;

	process_list(look_at, &scan);
	/* Ids wrap around, so a child may be listed before its parent. */
	do {
		before = scan.len;
		scan.len = 0;
		for (size_t i = 0; i < before; i++)
			if (!adopt(family, &scan.fresh[i]))
				scan.fresh[scan.len++] = scan.fresh[i];
	} while (scan.len && scan.len < before);
	free(scan.fresh);
	map64_deinit(&family->seen);
	family->seen = scan.seen;
	refresh(family);
}

void family_forget_others(struct family *family)
{
	map64_deinit(&family->seen);
	family->seen = (struct map64){ 0 };
}

void family_signal(struct family *family, enum job_signal signal)
{
	family_update(family, true);
	for (size_t i = 0; i < family->len; i++)
		if (family->at[i].alive)
			job_signal(family->at[i].process.pid, signal);
}

bool family_lives(const struct family *family, uint32_t origin)
{
	for (size_t i = 0; i < family->len; i++)
		if (family->at[i].alive &&
		    (!origin || family->at[i].origin == origin))
			return true;
	return false;
}

bool family_is_busy(const struct family *family)
{
	for (size_t i = family->len, n = 0; i-- && n < MOST_SURVEYED;) {
		n += family->at[i].alive;
		if (family->at[i].alive &&
		    process_is_busy(family->at[i].process.pid))
			return true;
	}
	return false;
}

uint64_t family_cpu(const struct family *family, bool children)
{
	uint64_t cpu = 0;

	for (size_t i = 0; i < family->len; i++) {
		const struct process *process = &family->at[i].process;

		if (family->at[i].alive)
			cpu += process->cpu +
			       (children ? process->children_cpu : 0);
	}
	return cpu;
}

void family_deinit(struct family *family)
{
	free(family->at);
	ids_deinit(&family->helpers);
	map64_deinit(&family->seen);
	buf_deinit(&family->path);
}
