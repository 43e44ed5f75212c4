#include "places.h"

#include "lib/base/buf.h"
#include "lib/profile/source.h"
#include "lib/resolve/resolve.h"

struct sorting {
	const struct places *places;
	const struct profile *profile;
};

static int compare_paths(const struct places *places, uint32_t a, uint32_t b)
{
	return span_compare(strtab_get(&places->paths, a),
			    strtab_get(&places->paths, b));
}

static int compare_places(uint32_t a, uint32_t b, void *arg)
{
	const struct sorting *s = arg;
	const struct place *x = &s->places->at[a], *y = &s->places->at[b];
	int order;

	if (x->name != y->name)
		return span_compare(profile_name(s->profile, x->name),
				    profile_name(s->profile, y->name));
	if (x->weight != y->weight)
		return x->weight > y->weight ? -1 : 1;
	if ((order = compare_paths(s->places, x->binary, y->binary)) ||
	    (order = compare_paths(s->places, x->file, y->file)))
		return order;
	return x->line != y->line ? (x->line < y->line ? -1 : 1)
				  : (int)x->kind - (int)y->kind;
}

static void sort_places(struct places *places, const struct profile *profile,
			uint32_t frame_count)
{
	struct sorting sorting = { places, profile };
	uint32_t *order = ids_order(places->count, compare_places, &sorting);
	uint32_t *ranks = mem_alloc(places->count, sizeof *ranks);
	struct place *sorted = mem_alloc(places->count, sizeof *sorted);

	for (uint32_t i = 0; i < places->count; i++) {
		sorted[i] = places->at[order[i]];
		ranks[order[i]] = i;
	}
	for (uint32_t i = 0; i < frame_count; i++)
		places->index[i] = ranks[places->index[i]];
	free(places->at);
	places->at = sorted;
	free(ranks);
	free(order);
}

static struct place place_of(struct places *places, struct profile *profile,
			     uint32_t frame)
{
	struct source_line source = profile_source(profile, frame);
	struct place place = {
		.name = profile_locate(profile, frame, 0, 0),
		.frame = frame,
		.binary = strtab_intern(&places->paths,
					span_base_name(span_of(source.binary))),
		.line = source.line,
		.kind = code_kind(profile, frame),
	};
	struct buf file = { 0 };

	resolve_portable_path(&file, span_of(source.file));
	place.file = strtab_intern(&places->paths, buf_span(&file));
	buf_deinit(&file);
	return place;
}

/* By frame: the total weight of its nodes, on both sides. */
static double *weigh_frames(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint64_t *totals = profile_totals(profile);
	uint64_t *before = tree->before ? profile_totals_before(profile) : NULL;
	double *weights = mem_alloc(profile->frame_count, sizeof *weights);

	for (uint32_t i = 1; i < tree->node_count; i++)
		weights[tree->nodes[i].frame] +=
			(double)totals[i] + (before ? (double)before[i] : 0);
	free(totals);
	free(before);
	return weights;
}

void places_init(struct places *places, struct profile *profile)
{
	uint32_t frame_count = profile->frame_count;
	struct strtab keys = { 0 };
	double *weights;

	*places = (struct places){ 0 };
	if (profile->module_count < 2)
		return;
	weights = weigh_frames(profile);
	places->at = mem_alloc(frame_count, sizeof *places->at);
	places->index = mem_alloc(frame_count, sizeof *places->index);
	strtab_intern(&places->paths, SPAN(""));
	for (uint32_t frame = 0; frame < frame_count; frame++) {
		if (!weights[frame])
			continue;
		struct place place = place_of(places, profile, frame);
		const uint32_t key[] = { place.name, place.binary, place.file,
					 place.line, (uint32_t)place.kind };
		uint32_t index = strtab_intern(
			&keys, (struct span){ (const char *)key, sizeof key });

		if (index == places->count)
			places->at[places->count++] = place;
		places->at[index].weight += weights[frame];
		places->index[frame] = index;
	}
	if (places->paths.count > 1)
		sort_places(places, profile, frame_count);
	else
		places->count = 0;
	strtab_deinit(&keys);
	free(weights);
}

void places_deinit(struct places *places)
{
	strtab_deinit(&places->paths);
	free(places->at);
	free(places->index);
}

static void to_place(struct profile *profile, uint32_t frame, struct ids *out,
		     void *arg)
{
	const struct places *places = arg;

	(void)profile;
	ids_push(out, places->at[places->index[frame]].frame);
}

void places_merge_frames(const struct places *places, struct profile *profile)
{
	profile_map(profile, to_place, (void *)places);
}

uint32_t *places_sort_frames(const struct places *places,
			     const struct profile *profile)
{
	uint32_t *sorted = mem_alloc(profile->frame_count, sizeof *sorted);
	bool *listed = mem_alloc(profile->frame_count, sizeof *listed);
	uint32_t count = 0;

	for (; count < places->count; count++) {
		sorted[count] = places->at[count].frame;
		listed[sorted[count]] = true;
	}
	for (uint32_t frame = 0; frame < profile->frame_count; frame++)
		if (!listed[frame])
			sorted[count++] = frame;
	free(listed);
	return sorted;
}

void places_keep_hottest(struct places *places)
{
	struct map64 last_names = { 0 }; /* by binary and file */
	uint32_t count = 0;

	for (uint32_t i = 0; i < places->count; i++) {
		struct place place = places->at[i];
		uint64_t key = (uint64_t)place.binary << 32 | place.file;
		uint32_t name;

		if (map64_get(&last_names, key, &name) && name == place.name)
			continue;
		map64_set(&last_names, key, place.name);
		places->at[count++] = place;
	}
	places->count = count;
	map64_deinit(&last_names);
}
