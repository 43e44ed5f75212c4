/* The option_fn of each common type of value. */
#include "lib/base/mem.h"
#include "lib/base/span.h"
#include "lib/cli/options.h"
#include "lib/io/diag.h"

const char *option_name(void *target, const char *value)
{
	bool quiet = diag_quiet();

	(void)target;
	diag_init(value);
	diag_set_quiet(quiet);
	return NULL;
}

const char *option_flag(void *target, const char *value)
{
	(void)value;
	*(bool *)target = true;
	return NULL;
}

const char *option_unflag(void *target, const char *value)
{
	(void)value;
	*(bool *)target = false;
	return NULL;
}

const char *option_yes(void *target, const char *value)
{
	(void)value;
	*(int *)target = 1;
	return NULL;
}

const char *option_no(void *target, const char *value)
{
	(void)value;
	*(int *)target = 0;
	return NULL;
}

const char *option_string(void *target, const char *value)
{
	*(const char **)target = value;
	return NULL;
}

void strings_push(struct strings *list, const char *value)
{
	list->at =
		mem_grow(list->at, &list->cap, list->len + 1, sizeof *list->at);
	list->at[list->len++] = value;
}

const char *option_strings(void *target, const char *value)
{
	strings_push(target, value);
	return NULL;
}

const char *option_u64(void *target, const char *value)
{
	return span_to_u64(span_of(value), target) ? NULL : "a whole number";
}

const char *option_number(void *target, const char *value)
{
	struct span text = span_of(value);
	uint64_t whole;

	if (!span_take_fixed(&text, 0, &whole) || text.len)
		return "a number such as 12 or 0.5";
	/* No tool sets a locale, so strtod's decimal mark is always ".". */
	*(double *)target = strtod(value, NULL);
	return NULL;
}

const char *option_seconds(void *target, const char *value)
{
	struct span text = span_of(value);

	if (!span_take_fixed(&text, 9, target) || text.len)
		return "seconds, such as 2 or 0.5";
	return NULL;
}
