/* Replaces each located frame with the functions found at its site. */
#include "lib/resolve/sources.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"

struct rewrite {
	const struct targets *targets;
	const struct resolve_options *options;
	struct buf name;
};

/* NULL for a frame with no location. */
static const struct site *site_of(const struct rewrite *r,
				  const struct profile *profile, uint32_t frame)
{
	if (!profile->frames[frame].module)
		return NULL;
	return &r->targets->sites[r->targets->site_of[frame]];
}

/* How many frames take the place of this one. */
static uint32_t frames_for(const struct rewrite *r,
			   const struct profile *profile, uint32_t frame)
{
	const struct site *site = site_of(r, profile, frame);
	bool expand = r->options->inlined && !r->options->portable;

	if (!site)
		return 1;
	if (profile->modules[profile->frames[frame].module].inlined_by_perf)
		return !site->repeated && (expand || r->options->portable);
	return expand && site->count ? site->count : 1;
}

static uint32_t marked_frame(struct profile *profile, struct buf *name,
			     char mark)
{
	if (mark) {
		buf_str(name, "_[");
		buf_char(name, mark);
		buf_char(name, ']');
	}
	return profile_frame(profile, buf_span(name));
}

/* "work (main.pep:17)" */
static void add_call(struct rewrite *r, const struct target *target,
		     struct call call)
{
	buf_add(&r->name, strtab_get(&target->strings, call.name));
	if (r->options->lines && !r->options->portable && call.line) {
		buf_str(&r->name, r->options->colon_lines ? ":" : " (");
		buf_add(&r->name, strtab_get(&target->strings, call.file));
		buf_char(&r->name, ':');
		buf_u64(&r->name, call.line);
		if (!r->options->colon_lines)
			buf_char(&r->name, ')');
	}
}

static void replace(struct profile *profile, uint32_t frame, struct ids *out,
		    void *arg)
{
	struct rewrite *r = arg;
	struct frame old = profile->frames[frame];
	struct span recorded = profile_name(profile, frame);
	const struct target *target = &r->targets->at[old.module];
	const struct site *site = site_of(r, profile, frame);
	uint32_t count = frames_for(r, profile, frame);

	if (!site) {
		ids_push(out, frame);
		return;
	}
	for (uint32_t i = 0; i < count; i++) {
		char mark = name_mark(recorded);

		if ((i || target->module->inlined_by_perf) &&
		    r->options->mark_inlined)
			mark = 'i';
		r->name.len = 0;
		if (site->count)
			add_call(r, target, target->calls[site->first + i]);
		else
			buf_add(&r->name, name_unmarked(recorded));
		frame = marked_frame(profile, &r->name, mark);
		if (r->options->portable)
			frame = profile_locate(profile, frame, old.module,
					       old.address);
		ids_push(out, frame);
	}
}

static bool fits(const struct rewrite *r, const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t *depth = mem_alloc(tree->node_count, sizeof *depth);
	bool ok = true;

	for (uint32_t i = 1; ok && i < tree->node_count; i++) {
		struct node node = tree->nodes[i];

		depth[i] =
			depth[node.parent] + frames_for(r, profile, node.frame);
		ok = depth[i] <= PROFILE_MAX_DEPTH;
	}
	free(depth);
	return ok;
}

bool rewrite_frames(struct profile *profile, const struct targets *targets,
		    const struct resolve_options *options)
{
	struct rewrite r = { .targets = targets, .options = options };

	if (!fits(&r, profile))
		return diag_error("with its inlined functions a stack passes "
				  "the limit of %d frames; try --no-inline",
				  PROFILE_MAX_DEPTH);
	profile_map(profile, replace, &r);
	buf_deinit(&r.name);
	return true;
}
