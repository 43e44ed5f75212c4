/* The steps of naming a profile, and the choice of a source for each module. */
#include "lib/resolve/llvm/llvm.h"
#include "lib/resolve/sources.h"

#include "lib/io/diag.h"

#include <errno.h>

/* Each thread may run a child that holds a whole program's debug info. */
#define MAX_THREADS 4

struct queue {
	struct targets *targets;
	struct ids waiting; /* taken from the end */
	struct os_mutex *mutex;
};

static bool is_file(const struct target *target)
{
	return target->module->kind >= ADDRESS_OFFSET &&
	       target->module->kind <= ADDRESS_RUNTIME;
}

static void resolve(struct target *target, struct kernel *kernel)
{
	uint64_t bias;

	/* The server's file need not be the one at the same path here. */
	if (target->options->server && target_bias(target, &bias) &&
	    (!*target->module->build_id || target->options->save_symbols))
		return;
	if (is_file(target))
		file_name_sites(target);
	else if (target->module->changed)
		target->problem = PROBLEM_CHANGED;
	else if (target->module->kind == ADDRESS_KERNEL)
		kernel_name_sites(kernel, target);
	else if (target->module->kind == ADDRESS_JIT)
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
		if (target->site_count &&
		    target->module->kind == ADDRESS_KERNEL &&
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

static void resolve_targets(struct targets *targets,
			    const struct resolve_options *options)
{
	struct queue queue = { .targets = targets, .mutex = os_mutex_new() };
	unsigned threads = options->symbolizer ? os_cpu_count() : 1;

	for (uint32_t i = 1; i < targets->count; i++)
		if (target_is_open(&targets->at[i]) &&
		    targets->at[i].module->kind != ADDRESS_KERNEL)
			ids_push(&queue.waiting, i);
	ids_sort(queue.waiting.at, queue.waiting.len, by_size, targets->at);
	if (threads > MAX_THREADS)
		threads = MAX_THREADS;
	os_parallel(queue.waiting.len > 1 ? threads : 1, work, &queue);
	os_mutex_free(queue.mutex);
	ids_deinit(&queue.waiting);
}

static void ignore_name(const char *name, void *arg)
{
	(void)name;
	(void)arg;
}

/* False if the user named a symbolizer that is not there. */
static bool find_symbolizer(const char *given, struct buf *path)
{
	if (!given) {
		if (!llvm_find(path))
			path->len = 0;
		return true;
	}
	if (strcmp(given, "none") == 0 ||
	    (!strpbrk(given, "/\\") && os_find_program(path, given)))
		return true;
	path->len = 0;
	buf_str(path, given);
	return os_is_program(given);
}

/* A mistyped path must not pass for a lack of symbols. */
bool resolve_check_options(const struct resolve_options *options)
{
	struct buf path = { 0 };
	bool found = !options->symbolizer ||
		     find_symbolizer(options->symbolizer, &path);
	int fd;

	buf_deinit(&path);
	if (!found)
		return diag_error("--symbolizer %s: no such program; give the "
				  "path of llvm-symbolizer, or \"none\"",
				  options->symbolizer);
	for (size_t i = 0; i < options->dirs.len; i++)
		if (!os_list_folder(options->dirs.at[i], ignore_name, NULL))
			return diag_error("--debug-dir %s: %s",
					  options->dirs.at[i], strerror(errno));
	if (!options->kallsyms)
		return true;
	fd = os_open_regular(options->kallsyms);
	if (fd < 0)
		return diag_error("--kallsyms %s: %s", options->kallsyms,
				  strerror(errno));
	os_close(fd);
	return true;
}

bool resolve_profile(struct profile *profile,
		     const struct resolve_options *given)
{
	struct resolve_options options = *given;
	struct buf symbolizer = { 0 };
	struct targets targets;
	bool ok;

	llvm_prepare_environment();
	find_symbolizer(given->symbolizer, &symbolizer);
	options.symbolizer = symbolizer.len ? buf_string(&symbolizer) : NULL;
	options.terminal = os_mutex_new();
	targets_init(&targets, profile, &options);
	portable_read(&targets, profile);
	portable_drop_records(profile, &options);
	resolve_targets(&targets, &options);
	diag_progress_end();
	ok = !options.server || options.ask_server(&targets, &options);
	if (ok) {
		use_made_names(&targets);
		drop_repeated_inlines(&targets);
		report_problems(&targets, &options);
		if (options.portable || options.keep)
			record_problems(&targets, profile);
		if (options.portable)
			portable_write(&targets, profile);
		ok = profile->module_count < 2 ||
		     rewrite_frames(profile, &targets, &options);
	}
	targets_deinit(&targets);
	os_mutex_free(options.terminal);
	buf_deinit(&symbolizer);
	return ok;
}

uint32_t *resolve_symbols(const struct profile *profile,
			  const struct resolve_options *given, bool warn,
			  struct strtab *symbols)
{
	struct resolve_options options = { .dirs = given->dirs,
					   .kallsyms = given->kallsyms,
					   .symbols_only = true };
	uint32_t *ids = mem_alloc(profile->frame_count, sizeof *ids);
	struct targets targets;

	targets_init(&targets, profile, &options);
	resolve_targets(&targets, &options);
	use_made_names(&targets);
	if (warn)
		report_problems(&targets, &options);
	for (uint32_t i = 0; i < profile->frame_count; i++) {
		const struct target *target =
			&targets.at[profile->frames[i].module];
		const struct site *site = &targets.sites[targets.site_of[i]];

		ids[i] = strtab_intern(
			symbols,
			target->module && site->count
				? strtab_get(&target->strings,
					     target->calls[site->first].name)
				: SPAN(""));
	}
	targets_deinit(&targets);
	return ids;
}
