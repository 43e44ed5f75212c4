#include "prune.h"

#include "lib/names/names.h"

/* pprof's patterns are RE2's, whose syntax PCRE2 also reads. */
static bool compile(struct pattern *pattern, struct reader *in,
		    struct span text)
{
	pattern->whole = true;
	if (!pattern_compile(pattern, text))
		return true;
	reader_warn(in,
		    "cannot use the profile's pattern \"%.*s\"; no frames are "
		    "dropped",
		    SPAN_ARG(text));
	return false;
}

void prune_init(struct prune *prune, struct reader *in, struct span drop,
		struct span keep)
{
	*prune = (struct prune){ 0 };
	if (drop.len && (!keep.len || compile(&prune->keep, in, keep)))
		compile(&prune->drop, in, drop);
}

void prune_deinit(struct prune *prune)
{
	pattern_deinit(&prune->drop);
	pattern_deinit(&prune->keep);
	map64_deinit(&prune->dropped);
}

bool prune_check(struct prune *prune, struct reader *in)
{
	return (pattern_check(&prune->drop, in->name) &&
		pattern_check(&prune->keep, in->name)) ||
	       reader_fail(in, "--all-frames reads it without its patterns");
}

static bool drops(struct prune *prune, const struct profile *profile,
		  uint32_t frame)
{
	uint32_t name = profile->frames[frame].name, dropped;

	if (!map64_get(&prune->dropped, name, &dropped)) {
		struct span text = name_unmarked(profile_name(profile, frame));

		dropped = pattern_match(&prune->drop, text) &&
			  !(prune->keep.text &&
			    pattern_match(&prune->keep, text));
		map64_set(&prune->dropped, name, dropped);
	}
	return dropped;
}

size_t prune_count(struct prune *prune, const struct profile *profile,
		   const struct ids *stack)
{
	size_t count = stack->len;

	if (!prune->drop.text)
		return 0;
	/* As in pprof, matches at the root stay, or nothing would. */
	while (count && drops(prune, profile, stack->at[count - 1]))
		count--;
	while (count && !drops(prune, profile, stack->at[count - 1]))
		count--;
	return count;
}
