/* Detects the formats that are JSON, by their keys, whose order is free. */
#include "lib/base/mem.h"
#include "lib/io/detect_clues.h"

/* No rule looks deeper. */
#define MAX_DEPTH 8

/*
 * A key that only one format has under that parent, at most so many objects and
 * arrays down. The parent is "" at the top, and "[" in an array at the top.
 */
static const struct {
	const char *parent, *key;
	size_t depth;
	enum format format;
	const char *foreign;
} keys[] = {
	{ "meta", "preprocessedProfileVersion", 2, FORMAT_SAMPLY, NULL },
	{ "shared", "stackTable", 2, FORMAT_SAMPLY, NULL },
	{ "shared", "stringArray", 2, FORMAT_SAMPLY, NULL },
	{ "threads", "funcTable", 3, FORMAT_SAMPLY, NULL },
	{ "threads", "stringArray", 3, FORMAT_SAMPLY, NULL },
	{ "", "timeDeltas", 1, FORMAT_CPUPROFILE, NULL },
	{ "nodes", "callFrame", 5, FORMAT_CPUPROFILE, NULL },
	{ "nodes", "hitCount", 5, FORMAT_CPUPROFILE, NULL },
	{ "head", "hitCount", 4, FORMAT_CPUPROFILE, NULL },
	{ "head", "callUID", 4, FORMAT_CPUPROFILE, NULL },
	{ "head", "functionName", 4, FORMAT_CPUPROFILE, NULL },
	{ "head", "selfSize", 4, FORMAT_HEAPPROFILE, NULL },
	{ "samples", "ordinal", 5, FORMAT_HEAPPROFILE, NULL },
	{ "children", "selfSize", MAX_DEPTH, FORMAT_HEAPPROFILE, NULL },
	{ "", "traceEvents", 1, FORMAT_TRACE, NULL },
	{ "[", "ph", 2, FORMAT_TRACE, NULL },
	{ "samples", "sf", 3, FORMAT_TRACE, NULL },
	{ "", "activeProfileIndex", 1, FORMAT_SPEEDSCOPE, NULL },
	{ "shared", "frames", 2, FORMAT_SPEEDSCOPE, NULL },
	{ "profiles", "startValue", 3, FORMAT_SPEEDSCOPE, NULL },
	{ "", "rts_arguments", 1, FORMAT_GHC, NULL },
	{ "", "cost_centres", 1, FORMAT_GHC, NULL },
	{ "", "total_ticks", 1, FORMAT_GHC, NULL },
	{ "data", "probes", 2, FORMAT_BPFTRACE, NULL },
	{ "", "threadDump", 1, FORMAT_JSTACK, NULL },
	{ "", "string_table", 1, 0,
	  "the symbol file of a samply profile; name the profile beside it" },
	{ "meta", "node_fields", 3, 0,
	  "a V8 heap snapshot, not a CPU profile" },
	{ "", "gc_samples", 1, 0,
	  "a profile of Ruby's stackprof; convert it with stackprof "
	  "--stackcollapse" },
	{ "frameTable", "schema", 6, 0,
	  "a raw Gecko profile; load it in the Firefox Profiler, and download "
	  "it from there" },
	{ "recording", "events", 2, 0,
	  "the JSON of jfr print; name the .jfr file itself" },
};

/* Takes a string's text and its closing quote. */
static struct span take_string(struct span *s)
{
	struct span text = *s;
	size_t len = 0;

	while (len < s->len && s->ptr[len] != '"')
		len += s->ptr[len] == '\\' ? 2 : 1;
	*s = span_from(*s, len + 1);
	return span_head(text, len);
}

static struct detection match(struct span parent, struct span key, size_t depth)
{
	if (depth == 2 && span_is(parent, "data") && span_starts(key, "@"))
		return (struct detection){ FORMAT_BPFTRACE, NULL };
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (depth <= keys[i].depth && key.len &&
		    key.ptr[0] == keys[i].key[0] && span_is(key, keys[i].key) &&
		    span_is(parent, keys[i].parent))
			return (struct detection){ keys[i].format,
						   keys[i].foreign };
	return (struct detection){ 0 };
}

static bool opens_object(struct span text)
{
	if (span_take(&text, "["))
		text = span_trim_left(text);
	return span_take(&text, "{") && span_starts(span_trim_left(text), "\"");
}

bool clues_json(struct clues *clues, struct span s)
{
	struct span parents[MAX_DEPTH + 1], key;
	struct detection *found = &clues->certain;
	size_t depth = 0;

	if (!opens_object(s))
		return false;
	parents[0] = key = span_head(s, s.ptr[0] == '[');
	do {
		char c = s.ptr[0];

		s = span_from(s, 1);
		if (c == '{' || c == '[') {
			if (++depth <= MAX_DEPTH)
				parents[depth] = key;
		} else if (c == '}' || c == ']') {
			/* An array's next item has the same parent. */
			if (--depth <= MAX_DEPTH)
				key = parents[depth];
		} else if (c == '"') {
			struct span text = take_string(&s);

			if (depth > MAX_DEPTH ||
			    !span_starts(span_trim_left(s), ":"))
				continue;
			key = text;
			*found = match(parents[depth], key, depth);
		}
	} while (s.len && depth && !found->format && !found->foreign);
	/* One line of JSON may be a log's, above the profile. */
	clues->is_json = depth || !span_trim_left(s).len;
	clues->wants_more = depth && !found->format && !found->foreign;
	return true;
}
