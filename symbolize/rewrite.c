/* Puts what was found into the profile. */
#include "symbolize.h"

#include "lib/names.h"

struct rewrite {
	const struct targets *targets;
	const struct settings *settings;
	struct buf name;
};

/* NULL for a frame that keeps its name. */
static const struct site *named_site(const struct rewrite *r,
				     const struct profile *profile,
				     uint32_t frame)
{
	const struct site *site;

	if (!profile->frames[frame].module)
		return NULL;
	site = &r->targets->sites[r->targets->site_of[frame]];
	return site->count ? site : NULL;
}

static uint32_t frames_of(const struct rewrite *r, const struct site *site)
{
	return site && r->settings->inlined && !r->settings->embed ? site->count
								   : 1;
}

/* "work (main.pep:17)_[k]" */
static uint32_t make_frame(struct rewrite *r, struct profile *profile,
			   const struct target *target, struct call call,
			   char mark)
{
	r->name.len = 0;
	buf_add(&r->name, strtab_get(&target->strings, call.name));
	if (r->settings->lines && !r->settings->embed && call.line) {
		buf_str(&r->name, " (");
		buf_add(&r->name, strtab_get(&target->strings, call.file));
		buf_char(&r->name, ':');
		buf_u64(&r->name, call.line);
		buf_char(&r->name, ')');
	}
	if (mark) {
		buf_str(&r->name, "_[");
		buf_char(&r->name, mark);
		buf_char(&r->name, ']');
	}
	return profile_frame(profile, buf_span(&r->name));
}

static void replace(struct profile *profile, uint32_t frame, struct ids *out,
		    void *arg)
{
	struct rewrite *r = arg;
	struct frame old = profile->frames[frame];
	const struct target *target = &r->targets->at[old.module];
	const struct site *site = named_site(r, profile, frame);
	char mark = name_mark(profile_name(profile, frame));

	for (uint32_t i = 0; site && i < frames_of(r, site); i++)
		ids_push(out,
			 make_frame(r, profile, target,
				    target->calls[site->first + i],
				    i && r->settings->mark_inlined ? 'i'
								   : mark));
	if (!site)
		ids_push(out, profile_locate(profile, frame, 0, 0));
	if (r->settings->embed)
		out->at[0] = profile_locate(profile, out->at[0], old.module,
					    old.address);
}

static bool fits(const struct rewrite *r, const struct profile *profile)
{
	const struct tree *tree = &profile->tree;
	uint32_t *depth = mem_alloc(tree->node_count, sizeof *depth);
	bool ok = true;

	for (uint32_t i = 1; ok && i < tree->node_count; i++) {
		struct node node = tree->nodes[i];

		depth[i] = depth[node.parent] +
			   frames_of(r, named_site(r, profile, node.frame));
		ok = depth[i] <= PROFILE_MAX_DEPTH;
	}
	free(depth);
	return ok;
}

bool rewrite_frames(struct profile *profile, const struct targets *targets,
		    const struct settings *settings)
{
	struct rewrite r = { .targets = targets, .settings = settings };

	if (!fits(&r, profile))
		return diag_error("with its inlined functions a stack passes "
				  "the limit of %d frames; try --no-inline",
				  PROFILE_MAX_DEPTH);
	profile_map(profile, replace, &r);
	buf_deinit(&r.name);
	return true;
}
