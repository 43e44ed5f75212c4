/* The steps of naming a profile, and the choice of a source for each module. */
#include "lib/resolve/debug/cache.h"
#include "lib/resolve/debug/debug.h"
#include "lib/resolve/llvm/llvm.h"
#include "lib/resolve/sources.h"

#include "lib/io/diag.h"
#include "lib/object/dwarf/dwarf.h"
#include "lib/os/unix/library.h"

#include <errno.h>

/* Each thread may hold a whole program's debug info. */
#define MAX_THREADS 4

/* Targets that wait for a thread. */
struct queue {
	struct targets *targets;
	struct ids waiting; /* taken from the end */
	struct os_mutex *mutex;
	void (*fn)(struct target *target, void *arg);
	void *arg;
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

static void work(unsigned index, void *arg)
{
	struct queue *queue = arg;
	struct target *target;

	(void)index;
	while ((target = take_target(queue)))
		queue->fn(target, queue->arg);
}

static int by_size(uint32_t a, uint32_t b, void *arg)
{
	const struct target *targets = arg;

	return (targets[a].site_count > targets[b].site_count) -
	       (targets[a].site_count < targets[b].site_count);
}

/* Takes the largest target first, and frees the queue. */
static void run_queue(struct queue *queue, unsigned threads)
{
	queue->mutex = os_mutex_new();
	ids_sort(queue->waiting.at, queue->waiting.len, by_size,
		 queue->targets->at);
	if (threads > queue->waiting.len)
		threads = (unsigned)queue->waiting.len;
	if (threads)
		os_parallel(threads, work, queue);
	os_mutex_free(queue->mutex);
	ids_deinit(&queue->waiting);
}

void targets_each_file(struct targets *targets, unsigned threads,
		       void (*fn)(struct target *target, void *arg), void *arg)
{
	struct queue queue = { .targets = targets, .fn = fn, .arg = arg };

	for (uint32_t i = 1; i < targets->count; i++)
		if (target_is_open(&targets->at[i]) && is_file(&targets->at[i]))
			ids_push(&queue.waiting, i);
	run_queue(&queue, threads);
}

static bool is_open_kernel(const struct target *target)
{
	return target_is_open(target) && target->module->kind == ADDRESS_KERNEL;
}

/* One of the kernel's modules stands for all, since they share one text. */
static void resolve_queued(struct target *target, void *arg)
{
	struct targets *targets = arg;
	struct kernel kernel = { 0 };

	if (target->module->kind != ADDRESS_KERNEL) {
		resolve(target, NULL);
		return;
	}
	for (size_t i = 1; i < targets->count; i++)
		if (targets->modules[i].kind == ADDRESS_KERNEL &&
		    is_open_kernel(&targets->at[i]))
			resolve(&targets->at[i], &kernel);
	kernel_deinit(&kernel);
}

static void resolve_targets(struct targets *targets)
{
	struct queue queue = { .targets = targets,
			       .fn = resolve_queued,
			       .arg = targets };
	unsigned cpus = os_cpu_count();
	bool has_kernel = false;

	for (uint32_t i = 1; i < targets->count; i++) {
		bool kernel = is_open_kernel(&targets->at[i]);

		if (kernel ? !has_kernel : target_is_open(&targets->at[i]))
			ids_push(&queue.waiting, i);
		has_kernel |= kernel;
	}
	run_queue(&queue, cpus < MAX_THREADS ? cpus : MAX_THREADS);
}

/* LLVM would ask the servers too, and take options from the environment. */
static void look_up(struct targets *targets, struct resolve_options *options)
{
	const char *given = getenv("DEBUGINFOD_URLS");
	struct buf urls = { 0 };

	buf_str(&urls, given ? given : "");
	options->fetches = span_trim(buf_span(&urls)).len;
	if (options->fetches)
		debug_fetch(targets, options);
	llvm_prepare_environment();
	resolve_targets(targets);
	if (options->symbolizer)
		llvm_demangle(targets, options);
	if (options->fetches)
		os_set_variable("DEBUGINFOD_URLS", buf_string(&urls));
	diag_progress_end();
	buf_deinit(&urls);
}

static const char *find_cache(const struct resolve_options *options,
			      struct buf *folder)
{
	return !options->no_cache && cache_find(folder) ? buf_string(folder)
							: NULL;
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
	struct buf symbolizer = { 0 }, cache = { 0 };
	struct targets targets;
	bool ok;

	find_symbolizer(given->symbolizer, &symbolizer);
	options.symbolizer = symbolizer.len ? buf_string(&symbolizer) : NULL;
	options.use_libdw = !given->symbolizer && dwarf_reader();
	options.without_debug_info = given->symbolizer && !symbolizer.len;
	options.cache_folder = find_cache(given, &cache);
	options.terminal = os_mutex_new();
	targets_init(&targets, profile, &options);
	portable_read(&targets, profile);
	portable_drop_records(profile, &options);
	look_up(&targets, &options);
	ok = !options.server || options.ask_server(&targets, &options);
	if (ok) {
		debug_suggest_package(&targets, profile, &options);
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
	buf_deinit(&cache);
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
	struct buf cache = { 0 };
	struct targets targets;

	options.cache_folder = find_cache(given, &cache);
	targets_init(&targets, profile, &options);
	resolve_targets(&targets);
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
	buf_deinit(&cache);
	return ids;
}
