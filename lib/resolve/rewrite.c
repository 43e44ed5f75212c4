/* Replaces each located frame with the functions found at its site. */
#include "lib/resolve/sources.h"

#include "lib/io/diag.h"
#include "lib/names/names.h"
#include "lib/profile/source.h"

struct rewrite {
	const struct targets *targets;
	const struct resolve_options *options;
	struct buf name;
};

/* NULL for a frame with no address. */
static const struct site *site_of(const struct rewrite *r,
				  const struct profile *profile, uint32_t frame)
{
	if (!frame_has_site(profile, frame))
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

/* The end of "work (main.pep:17)". */
static void add_line(struct rewrite *r, struct span file, uint32_t line)
{
	if (!r->options->lines || r->options->portable || !line)
		return;
	buf_str(&r->name, r->options->colon_lines ? ":" : " (");
	buf_add(&r->name, span_base_name(file));
	buf_char(&r->name, ':');
	buf_u64(&r->name, line);
	if (!r->options->colon_lines)
		buf_char(&r->name, ')');
}

/* A frame that its recording has named, and may have given a line. */
static uint32_t replace_named(struct rewrite *r, struct profile *profile,
			      uint32_t frame)
{
	struct frame old = profile->frames[frame];
	struct span name = profile_name(profile, frame);
	struct source_line source = profile_source(profile, frame);

	if (!old.module)
		return frame;
	if (r->options->portable)
		return profile_locate(profile, frame,
				      r->targets->at[old.module].portable,
				      old.address);
	r->name.len = 0;
	buf_add(&r->name, name_unmarked(name));
	add_line(r, span_of(source.file), source.line);
	frame = marked_frame(profile, &r->name, name_mark(name));
	return r->options->keep
		       ? profile_locate(profile, frame, old.module, old.address)
		       : frame;
}

static void replace(struct profile *profile, uint32_t frame, struct ids *out,
		    void *arg)
{
	struct rewrite *r = arg;
	const struct resolve_options *options = r->options;
	struct frame old = profile->frames[frame];
	struct span recorded = profile_name(profile, frame);
	const struct site *site = site_of(r, profile, frame);
	uint32_t count = frames_for(r, profile, frame);

	if (!site) {
		ids_push(out, replace_named(r, profile, frame));
		return;
	}
	for (uint32_t i = 0; i < count; i++) {
		const struct target *target = &r->targets->at[old.module];
		struct call call = site->count ? target->calls[site->first + i]
					       : (struct call){ 0 };
		struct span file = strtab_get(&target->strings, call.file);
		char mark = name_mark(recorded);

		r->name.len = 0;
		buf_add(&r->name,
			call.name ? strtab_get(&target->strings, call.name)
				  : name_unmarked(recorded));
		add_line(r, file, call.line);
		if ((i || target->module->inlined_by_perf) &&
		    options->mark_inlined)
			mark = 'i';
		frame = marked_frame(profile, &r->name, mark);
		if (options->portable)
			frame = profile_locate(profile, frame, target->portable,
					       old.address);
		else if (options->keep == KEEP_ADDRESSES)
			frame = profile_locate(profile, frame, old.module,
					       old.address);
		else if (options->keep == KEEP_LINES)
			frame = profile_at_line(profile, frame, old.module,
						file, call.line);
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
