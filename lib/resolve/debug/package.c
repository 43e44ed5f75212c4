/* Asks the system's package manager whose a stripped file is. */
#include "lib/resolve/debug/cache.h"
#include "lib/resolve/debug/debug.h"

#include "lib/io/diag.h"

/* The least share of the weight, in percent, that is worth a message. */
#define MIN_SHARE 5

static const struct manager {
	const char *program, *options[3];
	const char *suffix; /* of a debug package's name */
} managers[] = {
	{ "dpkg-query", { "--search", "--" }, "-dbgsym" },
	{ "rpm", { "-qf", "--queryformat=%{NAME}\n", "--" }, "-debuginfo" },
	{ "pacman", { "-Qqo", "--" }, "-debug" },
};

static bool is_package_name(struct span name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!char_is_alpha(name.ptr[i]) &&
		    !char_is_digit(name.ptr[i]) &&
		    !(name.ptr[i] && strchr("+-._", name.ptr[i])))
			return false;
	return name.len;
}

/* "libsqlite3-0:amd64: /usr/lib/libsqlite3.so.0.8.6", or the name alone. */
static bool ask(const struct manager *manager, const char *program,
		const char *path, struct buf *package)
{
	const char *argv[COUNT_OF(manager->options) + 3] = { program };
	struct buf reply = { 0 };
	struct span rest, line, name;
	size_t count = 1;

	for (size_t i = 0;
	     i < COUNT_OF(manager->options) && manager->options[i]; i++)
		argv[count++] = manager->options[i];
	argv[count] = path;
	if (os_exchange(argv, OS_SILENT, SPAN(""), &reply, NULL) != 0)
		reply.len = 0;
	rest = buf_span(&reply);
	while (!package->len && span_take_until(&rest, '\n', &line)) {
		if (!span_take_until(&line, ':', &name) ||
		    !is_package_name(name))
			continue;
		buf_add(package, name);
		buf_str(package,
			span_is(name, "libc6") ? "-dbg" : manager->suffix);
	}
	buf_deinit(&reply);
	return package->len;
}

static void find_package(const char *path, struct buf *package)
{
	struct buf program = { 0 };

	for (size_t i = 0; !package->len && i < COUNT_OF(managers); i++)
		/* dpkg may know "/usr/lib/x" as "/lib/x", which links to it. */
		if (os_find_program(&program, managers[i].program) &&
		    !ask(&managers[i], buf_string(&program), path, package) &&
		    span_starts(span_of(path), "/usr/"))
			ask(&managers[i], buf_string(&program),
			    path + strlen("/usr"), package);
	buf_deinit(&program);
}

/* The module with the most self weight in functions that have no symbol. */
static const struct module *find_hottest(const struct targets *targets,
					 const struct profile *profile,
					 uint64_t *weight)
{
	uint64_t *weights = mem_alloc(targets->count, sizeof *weights);
	size_t hottest = 0;

	for (uint32_t i = 1; i < profile->tree.node_count; i++) {
		struct node node = profile->tree.nodes[i];
		uint32_t module = profile->frames[node.frame].module;
		const struct site *site;

		if (!node.self || !frame_has_site(profile, node.frame))
			continue;
		site = &targets->sites[targets->site_of[node.frame]];
		if (site_is_open(site) && site->made_name)
			weights[module] += node.self;
	}
	for (size_t i = 1; i < targets->count; i++)
		if (weights[i] > weights[hottest])
			hottest = i;
	*weight = weights[hottest];
	free(weights);
	return targets->at[hottest].module;
}

void debug_suggest_package(const struct targets *targets,
			   const struct profile *profile,
			   const struct resolve_options *options)
{
	uint64_t weight;
	const struct module *module = find_hottest(targets, profile, &weight);
	double share =
		weight ? 100.0 * (double)weight / (double)profile->tree.total
		       : 0;
	struct buf key = { 0 }, package = { 0 };
	struct cache_entry entry;

	/* The manager would take some characters for a pattern. */
	if (share < MIN_SHARE || diag_quiet() || module->pid.known ||
	    module->path[0] != '/' || strpbrk(module->path, "*?[\\"))
		return;
	cache_start_key(&key, "package");
	cache_add_file(&key, module->path);
	if (cache_open(&entry, options->cache_folder, buf_span(&key))) {
		buf_add(&package, entry.value);
		cache_close(&entry);
	} else {
		find_package(module->path, &package);
		cache_store(options->cache_folder, buf_span(&key),
			    buf_span(&package));
	}
	if (package.len)
		diag_warn("%s: %.0f%% of the weight is in its functions that "
			  "have no symbol; the package %s names them%s",
			  module->path, share, buf_string(&package),
			  options->fetches ? ""
					   : ", as does a debuginfod server in "
					     "DEBUGINFOD_URLS");
	buf_deinit(&key);
	buf_deinit(&package);
}
