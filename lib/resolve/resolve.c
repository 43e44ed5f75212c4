/* Sends each module to the source that its kind of address needs. */
#include "lib/resolve/resolve.h"
#include "lib/resolve/sources.h"

#include "lib/os/os.h"

/* Each may be waiting for a child that holds a program's debug info. */
#define MAX_THREADS 4

struct queue {
	struct targets *targets;
	struct ids waiting; /* taken from the end */
	struct os_mutex *mutex;
};

static bool is_file(const struct target *target)
{
	return target_is(target, "offset") || target_is(target, "relative") ||
	       target_is(target, "vaddr") || target_is(target, "runtime");
}

static void resolve(struct target *target, struct kernel *kernel)
{
	uint64_t bias;

	/* The server's file need not be the one at the same path here. */
	if (target->settings->server && target_bias(target, &bias) &&
	    (!*target->module->build_id || target->settings->save_symbols))
		return;
	if (is_file(target))
		file_name_sites(target);
	else if (target_field_is(target, "changed", "1"))
		target->problem = PROBLEM_CHANGED;
	else if (target_is(target, "kernel"))
		kernel_name_sites(kernel, target);
	else if (target_is(target, "jit"))
		jit_name_sites(target);
	else
		target->problem = PROBLEM_KIND;
}

static struct target *take_target(struct queue *queue)
{
	struct target *target = NULL;

	os_mutex_lock(queue->mutex);
	if (queue->waiting.len)
		target = &queue->targets
				  ->at[queue->waiting.at[--queue->waiting.len]];
	os_mutex_unlock(queue->mutex);
	return target;
}

/* The first thread does all of the kernel's modules, which share one text. */
static void work(unsigned index, void *arg)
{
	struct queue *queue = arg;
	struct kernel kernel = { 0 };
	struct target *target;

	for (size_t i = 1; !index && i < queue->targets->count; i++) {
		target = &queue->targets->at[i];
		if (target->site_count && target_is(target, "kernel") &&
		    target_is_open(target))
			resolve(target, &kernel);
	}
	kernel_deinit(&kernel);
	while ((target = take_target(queue)))
		resolve(target, NULL);
}

static int by_size(uint32_t a, uint32_t b, void *arg)
{
	const struct target *targets = arg;

	return (targets[a].site_count > targets[b].site_count) -
	       (targets[a].site_count < targets[b].site_count);
}

void resolve_targets(struct targets *targets,
		     const struct resolve_options *settings)
{
	struct queue queue = { .targets = targets, .mutex = os_mutex_new() };
	unsigned threads = settings->symbolizer ? os_cpu_count() : 1;

	for (uint32_t i = 1; i < targets->count; i++)
		if (target_is_open(&targets->at[i]) &&
		    !target_is(&targets->at[i], "kernel"))
			ids_push(&queue.waiting, i);
	ids_sort(queue.waiting.at, queue.waiting.len, by_size, targets->at);
	if (threads > MAX_THREADS)
		threads = MAX_THREADS;
	os_parallel(queue.waiting.len > 1 ? threads : 1, work, &queue);
	os_mutex_free(queue.mutex);
	ids_deinit(&queue.waiting);
}
