#include "lib/profile/functions.h"

#include "lib/names/names.h"
#include "lib/profile/walk.h"

struct span function_name(struct span name)
{
	char mark = name_mark(name);

	return mark == 'i' || mark_is_tier(mark) ? name_unmarked(name) : name;
}

static void to_function(struct profile *profile, uint32_t frame,
			struct ids *out, void *arg)
{
	struct span name = function_name(profile_name(profile, frame));

	(void)arg;
	ids_push(out, profile_frame(profile, name));
}

void functions_merge(struct profile *profile)
{
	for (uint32_t i = 0; i < profile->frame_count; i++) {
		struct span name = profile_name(profile, i);

		if (function_name(name).len != name.len) {
			profile_map(profile, to_function, NULL);
			return;
		}
	}
}

struct sum *functions_sum(const struct profile *profile, const uint32_t *keys,
			  uint32_t key_count, unsigned flags)
{
	const struct tree *tree = &profile->tree;
	bool before = flags & SUM_BEFORE;
	uint64_t *totals = before ? profile_totals_before(profile)
				  : profile_totals(profile);
	struct sum *sums = mem_alloc(key_count, sizeof *sums);
	/* For each key, where the walk leaves the subtree last counted. */
	uint32_t *counted_until = mem_alloc(key_count, sizeof *counted_until);
	struct walk walk;

	walk_init(&walk, profile, NULL, NULL);
	for (uint32_t at = 1; at < tree->node_count; at++) {
		uint32_t node = walk.nodes[at];
		uint32_t key = keys ? keys[node] : tree->nodes[node].frame;

		if (key == PROFILE_NONE)
			continue;
		sums[key].self +=
			before ? tree->before[node] : tree->nodes[node].self;
		if (at < counted_until[key] && !(flags & SUM_OCCURRENCES))
			continue;
		if (totals[node] > UINT64_MAX - sums[key].total) {
			free(sums);
			sums = NULL;
			break;
		}
		sums[key].total += totals[node];
		counted_until[key] = at + walk.sizes[node];
	}
	walk_deinit(&walk);
	free(counted_until);
	free(totals);
	return sums;
}
