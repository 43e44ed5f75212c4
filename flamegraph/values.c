#include "values.h"

#include <time.h>

#include "lib/base/hash/hash.h"
#include "lib/base/mem.h"
#include "lib/os/os.h"

static bool number_within(void *target, const char *value, double least,
			  double most)
{
	double *number = target;

	return !option_number(number, value) && *number >= least &&
	       *number <= most;
}

const char *value_width(void *target, const char *value)
{
	return number_within(target, value, 50, 1e6)
		       ? NULL
		       : "a number of pixels from 50 to 1000000";
}

const char *value_size(void *target, const char *value)
{
	return number_within(target, value, 1, 1000)
		       ? NULL
		       : "a number of pixels from 1 to 1000";
}

const char *value_ratio(void *target, const char *value)
{
	return number_within(target, value, 0.01, 10)
		       ? NULL
		       : "a number from 0.01 to 10";
}

/* Perl also reads "1e-3", which is how scripts tend to spell a factor. */
const char *value_factor(void *target, const char *value)
{
	double *factor = target;
	char *end;

	*factor = strtod(value, &end);
	return !*end && *factor >= 1e-18 && *factor <= 1e18
		       ? NULL
		       : "a number from 1e-18 to 1e18";
}

const char *value_min_width(void *target, const char *value)
{
	struct min_width *min = target;
	struct span text = span_of(value);
	uint64_t scaled;

	min->given = true;
	min->percent = span_take_last(&text, "%");
	if (!span_take_fixed(&text, 9, &scaled) || text.len ||
	    (min->percent && scaled > 100000000000))
		return "pixels, as in 0.5, or a share up to 100%, as in 0.1%";
	min->value = (double)scaled / 1e9;
	return NULL;
}

const char *value_limit(void *target, const char *value)
{
	uint64_t *limit = target;

	return option_u64(limit, value) || !*limit ? "a whole number above 0"
						   : NULL;
}

/* It stays text until the input has said how many decimals counts have. */
const char *value_count(void *target, const char *value)
{
	struct span text = span_of(value);
	uint64_t count;

	if (!span_take_fixed(&text, 0, &count) || text.len)
		return "a count, as in 1000 or 2.5";
	return option_string(target, value);
}

static bool is_in_any_case(const char *text, const char *lower)
{
	for (; *lower; text++, lower++)
		if ((char_is_alpha(*text) ? *text | 0x20 : *text) != *lower)
			return false;
	return !*text;
}

/*
 * The output is UTF-8 or ASCII, so the encoding must be ASCII at heart. An XML
 * parser refuses a whole file whose encoding it does not know.
 */
const char *value_encoding(void *target, const char *value)
{
	static const char *const names[] = {
		"us-ascii",	"ascii",	"latin1",	"latin2",
		"iso-8859-1",	"iso-8859-2",	"iso-8859-3",	"iso-8859-4",
		"iso-8859-5",	"iso-8859-6",	"iso-8859-7",	"iso-8859-8",
		"iso-8859-9",	"iso-8859-10",	"iso-8859-11",	"iso-8859-13",
		"iso-8859-14",	"iso-8859-15",	"iso-8859-16",	"windows-1250",
		"windows-1251", "windows-1252", "windows-1253", "windows-1254",
		"windows-1255", "windows-1256", "windows-1257", "windows-1258",
		"koi8-r",	"koi8-u",	"euc-jp",	"euc-kr",
		"gbk",		"gb2312",	"gb18030",	"shift_jis",
		"big5",		"big5-hkscs",
	};

	if (is_in_any_case(value, "utf-8") || is_in_any_case(value, "utf8"))
		return option_string(target, "UTF-8");
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (is_in_any_case(value, names[i]))
			return option_string(target, value);
	return "UTF-8, US-ASCII, ISO-8859-N, windows-125N, KOI8-R, KOI8-U, "
	       "EUC-JP, EUC-KR, Shift_JIS, GBK, GB2312, GB18030 or Big5";
}

const char *value_palette(void *target, const char *value)
{
	const struct palette **palette = target;

	*palette = palette_find(value);
	return *palette ? NULL : PALETTE_NAMES;
}

const char *value_color(void *target, const char *value)
{
	return color_parse(span_of(value), target) ? NULL : "#rrggbb or #rgb";
}

const char *value_stroke(void *target, const char *value)
{
	uint32_t *color = target;

	*color = COLOR_NONE;
	return strcmp(value, "none") == 0 || color_parse(span_of(value), color)
		       ? NULL
		       : "none, #rrggbb or #rgb";
}

const char *value_background(void *target, const char *value)
{
	return background_find(value, target) ||
			       color_parse(span_of(value), target)
		       ? NULL
		       : BACKGROUND_NAMES ", #rrggbb or #rgb";
}

static const char *set_shading(struct shading *target, bool by_ends,
			       uint64_t seed)
{
	*target = (struct shading){ by_ends, seed };
	return NULL;
}

const char *value_hash(void *target, const char *value)
{
	(void)value;
	return set_shading(target, true, 0);
}

const char *value_deterministic(void *target, const char *value)
{
	(void)value;
	return set_shading(target, false, 0);
}

/* Two runs may share a millisecond, but hardly their stack's address too. */
const char *value_random(void *target, const char *value)
{
	(void)value;
	return set_shading(target, false,
			   hash_u64(os_milliseconds() ^ (uintptr_t)target) +
				   (uint64_t)time(NULL));
}
