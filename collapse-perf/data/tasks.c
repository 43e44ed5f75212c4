#include "tasks.h"

#include "lib/base/mem.h"

#define KSYMBOL_REMOVED 1

static void process_deinit(struct process *process)
{
	space_deinit(&process->space);
	space_deinit(&process->former);
}

static void add_mapping(struct data_tasks *tasks, struct space *space,
			struct mapping added)
{
	space_map(space, added);
	space->version = ++tasks->versions;
}

void tasks_init(struct data_tasks *tasks)
{
	/* Version 0 is that of a process with no mappings. */
	*tasks = (struct data_tasks){ .kernel.version = 1, .versions = 1 };
	dsos_init(&tasks->dsos);
	strtab_intern(&tasks->comms, SPAN(""));
}

void tasks_deinit(struct data_tasks *tasks)
{
	for (size_t i = 0; i < tasks->process_count; i++)
		process_deinit(&tasks->processes[i]);
	space_deinit(&tasks->kernel);
	free(tasks->processes);
	free(tasks->threads);
	map64_deinit(&tasks->by_tid);
	map64_deinit(&tasks->by_pid);
	strtab_deinit(&tasks->comms);
	dsos_deinit(&tasks->dsos);
}

static uint32_t process_of(struct data_tasks *tasks, uint32_t pid)
{
	uint32_t index;

	if (map64_get(&tasks->by_pid, pid, &index))
		return index;
	index = (uint32_t)tasks->process_count++;
	tasks->processes =
		mem_grow(tasks->processes, &tasks->process_cap,
			 tasks->process_count, sizeof *tasks->processes);
	tasks->processes[index] = (struct process){ 0 };
	map64_set(&tasks->by_pid, pid, index);
	return index;
}

/* Until it is given a name, a thread has the one that perf would print. */
static struct thread unnamed_thread(struct data_tasks *tasks, uint32_t pid,
				    uint32_t tid)
{
	struct thread thread = { .pid = pid, .tid = tid };
	struct buf comm = { 0 };

	if (tid)
		buf_printf(&comm, ":%d", (int)tid);
	else
		buf_str(&comm, "swapper");
	thread.comm = strtab_intern(&tasks->comms, buf_span(&comm));
	thread.process = process_of(tasks, pid);
	buf_deinit(&comm);
	return thread;
}

struct thread *tasks_thread(struct data_tasks *tasks, uint32_t pid,
			    uint32_t tid)
{
	/* An exiting thread has the tid -1, so the key needs the pid too. */
	uint64_t key = (uint64_t)pid << 32 | tid;
	uint32_t index;

	if (map64_get(&tasks->by_tid, key, &index))
		return &tasks->threads[index];
	index = (uint32_t)tasks->thread_count++;
	tasks->threads = mem_grow(tasks->threads, &tasks->thread_cap,
				  tasks->thread_count, sizeof *tasks->threads);
	tasks->threads[index] = unnamed_thread(tasks, pid, tid);
	map64_set(&tasks->by_tid, key, index);
	return &tasks->threads[index];
}

static struct mapping mapping_at(uint64_t start, uint64_t len)
{
	return (struct mapping){
		.start = start,
		.end = len > UINT64_MAX - start ? UINT64_MAX : start + len,
	};
}

/* pid @8, start @16, length @24, file offset @32 */
static const char *apply_mmap(struct data_tasks *tasks, struct span record,
			      uint64_t time)
{
	struct mapping added =
		mapping_at(data_u64(record, 16), data_u64(record, 24));
	const struct dso *dso;
	struct space *space = &tasks->kernel;

	if (!mmap_is_host_code(record))
		return NULL;
	if (!dsos_from_mmap(&tasks->dsos, record, time, &added.dso))
		return MMAP_UNENDED;
	dso = &tasks->dsos.at[added.dso];
	if (dso->identity.kind == DSO_FILE)
		added.bias = added.start - data_u64(record, 32);
	else if (dso->identity.kind == DSO_VDSO)
		added.bias = added.start;
	if (!dso_is_kernel(dso)) {
		uint32_t process = process_of(tasks, data_u32(record, 8));

		space = &tasks->processes[process].space;
	}
	add_mapping(tasks, space, added);
	return NULL;
}

/* address @8, u32 length @16, u16 flags @22, name @24 */
static const char *apply_ksymbol(struct data_tasks *tasks, struct span record)
{
	const struct dso_identity symbol = { .kind = DSO_KERNEL_SYMBOL };
	struct mapping added =
		mapping_at(data_u64(record, 8), data_u32(record, 16));
	struct span name;

	if (!data_string(record, 24, &name))
		return "a kernel symbol's name has no end";
	if (!(bytes_little(record, 22, 2) & KSYMBOL_REMOVED))
		added.dso = dsos_intern(&tasks->dsos, &symbol, name, 0);
	add_mapping(tasks, &tasks->kernel, added);
	return NULL;
}

/* pid @8, tid @12, name @16 */
static const char *apply_comm(struct data_tasks *tasks, struct span record)
{
	struct process *process;
	struct thread *thread;
	struct span name;

	if (!data_string(record, 16, &name))
		return "a thread's name has no end";
	thread = tasks_thread(tasks, data_u32(record, 8), data_u32(record, 12));
	thread->comm = strtab_intern(&tasks->comms, name);
	thread->root = 0;
	process = &tasks->processes[thread->process];
	tasks->named_processes += !process->program &&
				  thread->pid == thread->tid &&
				  !is_workload_name(name);
	if (record_misc(record) & MISC_COMM_EXEC) {
		space_deinit(&process->former);
		*process = (struct process){ .former = process->space,
					     .program = thread->comm,
					     .samples = process->samples };
		tasks->any_exec = true;
	} else if (!process->program && thread->pid == thread->tid) {
		process->program = thread->comm;
	}
	return NULL;
}

/* pid @8, parent's pid @12, tid @16, parent's tid @20 */
static const char *apply_fork(struct data_tasks *tasks, struct span record)
{
	struct thread parent, *child;

	if (record.len < 24)
		return "a fork is too short for its fields";
	parent = *tasks_thread(tasks, data_u32(record, 12),
			       data_u32(record, 20));
	child = tasks_thread(tasks, data_u32(record, 8), data_u32(record, 16));
	/* The ids may have been another thread's before. */
	*child = unnamed_thread(tasks, child->pid, child->tid);
	if (parent.comm != unnamed_thread(tasks, parent.pid, parent.tid).comm)
		child->comm = parent.comm;
	if (child->pid != parent.pid &&
	    !(record_misc(record) & MISC_FORK_SYNTHETIC)) {
		struct process *process = &tasks->processes[child->process];

		process_deinit(process);
		process->space =
			space_copy(&tasks->processes[parent.process].space);
		process->program = tasks->processes[parent.process].program;
	}
	return NULL;
}

/* pid @8, tid @16. All else stays: samples of its last moments follow. */
static void apply_exit(struct data_tasks *tasks, struct span record)
{
	uint32_t pid = data_u32(record, 8), process;

	if (pid == data_u32(record, 16) &&
	    map64_get(&tasks->by_pid, pid, &process)) {
		tasks->ended_samples += tasks->processes[process].samples;
		tasks->processes[process].samples = 0;
	}
}

const char *tasks_apply(struct data_tasks *tasks, struct span record,
			uint64_t time)
{
	switch (record_type(record)) {
	case RECORD_MMAP:
	case RECORD_MMAP2:
		return apply_mmap(tasks, record, time);
	case RECORD_KSYMBOL:
		return apply_ksymbol(tasks, record);
	case RECORD_COMM:
		return apply_comm(tasks, record);
	case RECORD_FORK:
		return apply_fork(tasks, record);
	case RECORD_EXIT:
		apply_exit(tasks, record);
		return NULL;
	default:
		return NULL;
	}
}
