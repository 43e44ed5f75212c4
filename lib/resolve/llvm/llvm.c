#include "lib/resolve/llvm/llvm.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/os/os.h"

/* One run of the child: the sites asked about, and all that it wrote. */
struct query {
	struct ids sites;
	struct buf reply;
	struct span unread;
	struct llvm_row *rows; /* of the site that was read last */
	size_t row_count;
};

/* Watches a running child, for progress and the timeout. */
struct monitor {
	const struct target *target;
	const struct query *query;
	size_t seen, answered; /* bytes, and the addresses among them */
	uint64_t last_heard;
};

/* False once the child has been silent too long, as when it opens a FIFO. */
static bool is_answering(void *arg)
{
	struct monitor *v = arg;
	const struct resolve_options *options = v->target->options;
	const struct buf *reply = &v->query->reply;
	uint64_t now = os_milliseconds();

	if (v->seen < reply->len)
		v->last_heard = now;
	for (; v->seen < reply->len; v->seen++)
		v->answered += v->seen && reply->ptr[v->seen] == '0' &&
			       reply->ptr[v->seen - 1] == '\n';
	os_mutex_lock(options->terminal);
	diag_progress(v->target->module->path, v->answered,
		      v->query->sites.len);
	os_mutex_unlock(options->terminal);
	return now - v->last_heard <= options->timeout / 1000000;
}

static void query_deinit(struct query *query)
{
	ids_deinit(&query->sites);
	buf_deinit(&query->reply);
	free(query->rows);
}

static bool query_run(struct query *query, const struct target *target,
		      const struct debug_info *info, const char *functions)
{
	struct buf object = { 0 }, arch = { 0 }, addresses = { 0 };
	const char *argv[] = { target->options->symbolizer,
			       functions,
			       "--inlines",
			       "--addresses",
			       "--no-demangle",
			       NULL, /* --obj */
			       NULL, /* --default-arch */
			       NULL };
	struct monitor monitor = { target, query,
				   .last_heard = os_milliseconds() };
	const char *colon = strrchr(info->path, ':');
	int status;

	/* With "=", no path can pass for an option. */
	buf_printf(&object, "--obj=%s", info->path);
	/* It takes a final ":arm64" for an architecture, so give it one. */
	if (colon && char_is_alpha(colon[1]))
		buf_printf(&object, ":%s", info->arch ? info->arch : "x86_64");
	argv[5] = buf_string(&object);
	if (info->arch) {
		buf_printf(&arch, "--default-arch=%s", info->arch);
		argv[6] = buf_string(&arch);
	}
	for (size_t i = 0; i < query->sites.len; i++) {
		buf_str(&addresses, "0x");
		buf_hex(&addresses, target->sites[query->sites.at[i]].vaddr);
		buf_char(&addresses, '\n');
	}
	status = os_exchange(argv, OS_SILENT, buf_span(&addresses),
			     &query->reply,
			     &(struct os_watch){ is_answering, &monitor });
	query->unread = buf_span(&query->reply);
	query->rows = mem_resize(NULL, MAX_INLINED, sizeof *query->rows);
	buf_deinit(&object);
	buf_deinit(&arch);
	buf_deinit(&addresses);
	return status == 0;
}

static bool query_next(struct query *query, const struct site *site)
{
	return llvm_take_reply(&query->unread, site->vaddr, query->rows,
			       &query->row_count);
}

static bool is_pepper(struct target *target, struct span symbol)
{
	target->scratch.len = 0;
	return span_starts(symbol, "_P") &&
	       !(target->name_flags & NAME_NO_DEMANGLE) &&
	       name_from_pepper(&target->scratch, symbol);
}

/*
 * Validates the whole reply before any of it is used. Adds the sites that are
 * in a Pepper function to `pepper`, unless it is NULL.
 */
static bool query_check(struct query *query, struct target *target,
			struct ids *pepper)
{
	for (size_t i = 0; i < query->sites.len; i++) {
		bool found = false;

		if (!query_next(query, &target->sites[query->sites.at[i]]))
			return false;
		for (size_t k = 0; pepper && k < query->row_count; k++)
			found |= is_pepper(target, query->rows[k].function);
		if (found)
			ids_push(pepper, query->sites.at[i]);
	}
	query->unread = buf_span(&query->reply);
	return true;
}

/* `source` has the short names of the same rows, or is NULL. */
static void apply_rows(struct target *target, struct site *site,
		       const struct query *query, const struct llvm_row *source)
{
	const struct llvm_row *rows = query->rows;
	size_t outermost = query->row_count - 1;
	uint32_t symbol = site->count ? target->calls[site->first].name : 0;

	/* Without debug info it answers with the nearest symbol, however far.
	 */
	if (!outermost && !rows[0].file.len)
		return;
	if (!symbol && !rows[outermost].function.len)
		return;
	site->count = 0;
	for (size_t i = query->row_count; i--;) {
		struct call call = { .line = rows[i].line };

		if (source && source[i].function.len &&
		    is_pepper(target, rows[i].function))
			call.name = strtab_intern(&target->strings,
						  source[i].function);
		else if (i == outermost && symbol)
			call.name =
				symbol; /* of its aliases, the one we chose */
		else if (rows[i].function.len)
			call.name = target_name(target, rows[i].function);
		if (call.line)
			call.file =
				strtab_intern(&target->strings, rows[i].file);
		if (call.name)
			site_add_call(target, site, call);
	}
}

static void apply(struct target *target, struct query *query,
		  struct query *pepper)
{
	size_t next_pepper = 0;

	for (size_t i = 0; i < query->sites.len; i++) {
		struct site *site = &target->sites[query->sites.at[i]];
		const struct llvm_row *source = NULL;

		query_next(query, site);
		if (next_pepper < pepper->sites.len &&
		    pepper->sites.at[next_pepper] == query->sites.at[i]) {
			next_pepper++;
			query_next(pepper, site);
			if (pepper->row_count == query->row_count)
				source = pepper->rows;
		}
		apply_rows(target, site, query, source);
	}
}

/*
 * C++ and Rust need the linker's names, as DWARF's short ones lack the class.
 * Pepper needs the short ones, as only they say where a closure was written.
 * One child gives one kind, so Pepper's addresses are asked about again. A
 * PDB's short names are complete.
 */
bool llvm_name_sites(struct target *target, const struct debug_info *info)
{
	struct query query = { 0 }, pepper = { 0 };
	bool ok;

	for (size_t i = 0; i < target->site_count; i++)
		if (target->sites[i].placed)
			ids_push(&query.sites, (uint32_t)i);
	if (!query.sites.len)
		return true;
	ok = query_run(&query, target, info,
		       info->pdb ? "--functions=short"
				 : "--functions=linkage") &&
	     query_check(&query, target, info->pdb ? NULL : &pepper.sites);
	if (ok && pepper.sites.len)
		ok = query_run(&pepper, target, info, "--functions=short") &&
		     query_check(&pepper, target, NULL);
	if (ok)
		apply(target, &query, &pepper);
	query_deinit(&query);
	query_deinit(&pepper);
	return ok;
}
