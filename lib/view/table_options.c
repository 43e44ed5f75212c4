#include "lib/view/table.h"

/* With a heading, titles, a last line and a prompt, these fill 24 lines. */
#define SCREEN_ROWS 20
#define MARKDOWN_ROWS 10
#define MIN_WIDTH 30
#define MAX_WIDTH 10000

const char *table_set_format(void *target, const char *value)
{
	struct table_options *options = target;

	if (strcmp(value, "text") == 0)
		options->format = TABLE_TEXT;
	else if (strcmp(value, "tsv") == 0)
		options->format = TABLE_TSV;
	else if (strcmp(value, "json") == 0)
		options->format = TABLE_JSON;
	else if (strcmp(value, "markdown") == 0)
		options->format = TABLE_MARKDOWN;
	else
		return "text, tsv, json or markdown";
	return NULL;
}

const char *table_set_color(void *target, const char *value)
{
	struct table_options *options = target;

	if (strcmp(value, "auto") == 0)
		options->color = TABLE_COLOR_AUTO;
	else if (strcmp(value, "always") == 0)
		options->color = TABLE_COLOR_ALWAYS;
	else if (strcmp(value, "never") == 0)
		options->color = TABLE_COLOR_NEVER;
	else
		return "auto, always or never";
	return NULL;
}

const char *table_set_limit(void *target, const char *value)
{
	struct table_options *options = target;

	options->has_limit = true;
	return option_u64(&options->limit, value);
}

const char *table_set_width(void *target, const char *value)
{
	struct table_options *options = target;

	options->has_width = true;
	if (option_u64(&options->width, value) || options->width > MAX_WIDTH ||
	    (options->width && options->width < MIN_WIDTH))
		return "0, or a number of columns from 30 to 10000";
	return NULL;
}

const char *table_set_sort(void *target, const char *value)
{
	struct table_options *options = target;

	options->has_sort = true;
	options->by_total = strcmp(value, "total") == 0;
	if (!options->by_total && strcmp(value, "self") != 0)
		return "self or total";
	return NULL;
}

size_t table_limit(const struct table_options *options, size_t count)
{
	uint64_t limit = options->format == TABLE_TEXT	     ? SCREEN_ROWS
			 : options->format == TABLE_MARKDOWN ? MARKDOWN_ROWS
							     : 0;

	if (options->has_limit)
		limit = options->limit;
	return limit && limit < count ? (size_t)limit : count;
}
