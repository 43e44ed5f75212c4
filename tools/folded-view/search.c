#include "search.h"

#include "lib/names/names.h"
#include "lib/os/os.h"

#define SLICE_MS 3
/* How many names are tried between two looks at the clock. */
#define BATCH 64

void search_init(struct search *search, const struct data *data)
{
	*search = (struct search){ .data = data,
				   .results = mem_alloc(data->names.count, 1) };
}

void search_deinit(struct search *search)
{
	buf_deinit(&search->text);
	buf_deinit(&search->lowered);
	pattern_deinit(&search->pattern);
	free(search->results);
}

static bool is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

static bool has_capital(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (is_capital(text.ptr[i]))
			return true;
	return false;
}

static bool is_plain(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (strchr("\\^$.|?*+()[]{}", text.ptr[i]))
			return false;
	return true;
}

/* A name that lacked a plain text lacks it with more letters too. */
static void forget_results(struct search *search, struct span text)
{
	bool narrows = search->plain && search->text.len &&
		       span_starts(text, buf_string(&search->text));

	for (uint32_t i = 0; i < search->data->names.count; i++)
		if (!narrows || search->results[i] > 0)
			search->results[i] = 0;
}

void search_set(struct search *search, struct span text)
{
	struct buf source = { 0 };

	search->plain = is_plain(text);
	search->any_case = !has_capital(text);
	forget_results(search, text);
	search->text.len = 0;
	buf_add(&search->text, text);
	search->version++;
	search->tried = 0;
	buf_str(&source, search->any_case ? "(?i)" : "");
	buf_add(&source, text);
	/* A text that is no expression, such as "f(", is still sought as it is.
	 */
	pattern_compile(&search->pattern, buf_span(&source));
	buf_deinit(&source);
}

/* Several times faster than the pattern, which would give the same answer. */
static bool has_plain_text(struct search *search, struct span name)
{
	if (search->any_case) {
		search->lowered.len = 0;
		buf_add(&search->lowered, name);
		for (char *c = search->lowered.ptr; name.len--; c++)
			*c = is_capital(*c) ? (char)(*c - 'A' + 'a') : *c;
		name = buf_span(&search->lowered);
	}
	return span_find_bytes(name, search->text.ptr, search->text.len) !=
	       SPAN_NONE;
}

bool search_try(struct search *search, uint32_t function)
{
	struct span name;
	bool found;

	if (!search->text.len)
		return false;
	name = name_unmarked(strtab_get(&search->data->names, function));
	if (search->plain)
		found = has_plain_text(search, name);
	else
		found = span_has(name, buf_string(&search->text)) ||
			(search->pattern.text &&
			 pattern_match(&search->pattern, name));
	search->results[function] = found ? 1 : -1;
	return found;
}

void search_go_on(struct search *search)
{
	uint64_t stop = os_milliseconds() + SLICE_MS;

	if (search_is_done(search))
		return;
	do
		search_matches(search, search->tried++);
	while (!search_is_done(search) &&
	       (search->tried % BATCH || os_milliseconds() < stop));
	search->version += search_is_done(search);
}

bool search_failed(const struct search *search)
{
	return search->pattern.failed;
}

uint64_t search_weight(struct search *search)
{
	const struct data *data = search->data;
	uint32_t until = 0;

	if (search->weighed[0] == search->version &&
	    search->weighed[1] == data->version)
		return search->weight;
	search->weighed[0] = search->version;
	search->weighed[1] = data->version;
	search->weight = 0;
	for (uint32_t i = 0; i < data->call_count; i++) {
		struct call call = data->calls[i];

		if (call.run.first < until ||
		    search->results[call.function] < 1)
			continue;
		until = call.run.end;
		search->weight += stacks_weight(&data->down, call.run);
	}
	return search->weight;
}
