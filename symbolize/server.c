/* Names from the profiled process itself, through pprof's symbol endpoint. */
#include "server.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/os/os.h"

#include <errno.h>

void exchange_deinit(struct exchange *x)
{
	buf_deinit(&x->url);
	buf_deinit(&x->request);
	buf_deinit(&x->reply);
	map64_deinit(&x->names);
	strtab_deinit(&x->answers);
}

/* "0x401136+0x4011f1" */
static void add_addresses(struct exchange *x, const struct target *target)
{
	uint64_t bias;
	uint32_t asked;

	if (!target_bias(target, &bias))
		return;
	for (size_t i = 0; i < target->site_count; i++) {
		uint64_t address = target->sites[i].address + bias;

		if (!site_is_open(&target->sites[i]) ||
		    map64_get(&x->names, address, &asked))
			continue;
		map64_set(&x->names, address, 0);
		buf_str(&x->request, x->request.len ? "+0x" : "0x");
		buf_hex(&x->request, address);
	}
}

/* "0x0000000000401136\tspin(long)", after Go's "num_symbols: 1" */
bool exchange_parse(struct exchange *x)
{
	struct span text = span_trim(buf_span(&x->reply)), line;
	const char *url = buf_string(&x->url);
	bool understood = false;
	uint64_t number;

	if (!text.len)
		return diag_error("%s: the reply is empty", url);
	while (span_take_until(&text, '\n', &line)) {
		line = span_trim(line);
		if (span_take(&line, "num_symbols:")) {
			if (span_is(span_trim(line), "0"))
				return diag_error("%s: the server has no "
						  "symbols",
						  url);
			understood = true;
		} else if (span_take(&line, "0x") &&
			   span_take_hex(&line, &number) && line.len &&
			   char_is_space(line.ptr[0])) {
			map64_set(&x->names, number,
				  1 + strtab_intern(&x->answers,
						    span_trim(line)));
			understood = true;
		}
	}
	return understood ||
	       diag_error("%s: the reply is not a list of symbols", url);
}

void exchange_apply(const struct exchange *x, struct target *target)
{
	uint64_t bias;

	if (!target_bias(target, &bias))
		return;
	/* The server replaces a missing file, but not its debug info. */
	if (target->problem < PROBLEM_NO_SYMBOLIZER)
		target->problem = PROBLEM_NONE;
	for (size_t i = 0; i < target->site_count; i++) {
		struct site *site = &target->sites[i];
		struct span names;
		uint32_t id;

		if (!site_is_open(site) ||
		    !map64_get(&x->names, site->address + bias, &id) || !id)
			continue;
		names = strtab_get(&x->answers, id - 1);
		if (span_is(names, "??") || span_starts(names, "0x"))
			continue;
		while (names.len && site->count < MAX_INLINED) {
			struct span name = name_take_outermost(&names);
			struct call call = { .name = target_name(target,
								 name) };

			if (call.name)
				site_add_call(target, site, call);
		}
	}
}

static bool save(const struct exchange *x, const char *path)
{
	struct span asked = buf_span(&x->request), word;
	struct buf text = { 0 };
	uint64_t address;
	uint32_t id;
	bool ok;

	while (span_take_until(&asked, '+', &word)) {
		if (!span_take(&word, "0x") ||
		    !span_take_hex(&word, &address) ||
		    !map64_get(&x->names, address, &id) || !id ||
		    id > x->answers.count)
			continue;
		buf_printf(&text, "0x%08x%08x ", (unsigned)(address >> 32),
			   (unsigned)address);
		buf_add(&text, strtab_get(&x->answers, id - 1));
		buf_char(&text, '\n');
	}
	ok = os_replace_file(path, buf_span(&text)) ||
	     diag_error("%s: %s", path, strerror(errno));
	buf_deinit(&text);
	return ok;
}

bool server_name_sites(struct targets *targets,
		       const struct resolve_options *options)
{
	struct exchange x = { 0 };
	bool ok = true;

	for (size_t i = 1; i < targets->count; i++)
		add_addresses(&x, &targets->at[i]);
	if (x.request.len) {
		ok = exchange_ask(&x, options->server, options->timeout) &&
		     exchange_parse(&x);
		if (ok && !x.answers.count)
			diag_warn("%s: the server knows none of the addresses",
				  buf_string(&x.url));
		for (size_t i = 1; ok && i < targets->count; i++)
			exchange_apply(&x, &targets->at[i]);
	}
	if (ok && options->save_symbols)
		ok = save(&x, options->save_symbols);
	exchange_deinit(&x);
	return ok;
}
