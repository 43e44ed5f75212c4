#include "data_report.h"

#include "lib/base/units.h"
#include "lib/folded/notes.h"

#include <inttypes.h>

/*
 * Less than one part in this many is left to the graph to show, and so are the
 * few samples that fall within an exec.
 */
#define NOTABLE 200
#define NOTABLE_SAMPLES 4
#define PATHS_SHOWN 3

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void report_waits(struct collapse *c, const struct replay *replay)
{
	const struct data_wall *wall = &replay->wall;
	struct buf share = { 0 };

	if (wall->stackless > replay->stacks.tree.tree.total / 20) {
		units_percent(&share, wall->stackless, wall->waited);
		reader_caution(
			c->in, "no-stack",
			"%s of the waiting has no stack: it began before the "
			"recording did, or its sample was lost",
			buf_string(&share));
	}
	buf_deinit(&share);
}

void report_gaps(struct collapse *c, const struct replay *replay)
{
	uint64_t lost = replay->lost_records > replay->lost_helpers
				? replay->lost_records - replay->lost_helpers
				: 0;
	uint64_t unfinished = replay->samples.unfinished;

	if (lost < replay->lost_samples)
		lost = replay->lost_samples;
	if (lost) {
		profile_add_sampling(&c->profile,
				     (struct sampling){ .lost = lost });
		reader_caution(c->in, "lost",
			       "perf lost %" PRIu64
			       " sample%s while recording; "
			       "lower its -F or raise its -m",
			       lost, plural(lost));
	}
	if (replay->throttled)
		reader_caution(
			c->in, "throttled",
			"the kernel throttled sampling %" PRIu64
			" time%s, so busy stretches weigh too little; lower "
			"the rate",
			replay->throttled, plural(replay->throttled));
	if (unfinished)
		reader_warn(c->in,
			    "the user frames of %" PRIu64
			    " sample%s were deferred and never recorded",
			    unfinished, plural(unfinished));
	if (replay->file->has_copies && !cfi_has_tables())
		reader_caution(c->in, "no-libdw",
			       "this build has no libdw to unwind stack copies "
			       "with; using the frame pointers alone");
	report_waits(c, replay);
}

struct weights report_weights(struct profile *profile)
{
	struct weights weights = { profile->tree.total, 0 };
	uint64_t *totals;
	uint32_t name;

	if (!weights.all ||
	    !strtab_find(&profile->names, SPAN(TRUNCATED_NAME), &name))
		return weights;
	totals = profile_totals(profile);
	for (uint32_t i = 1; i < profile->tree.node_count; i++)
		if (profile->frames[profile->tree.nodes[i].frame].name == name)
			weights.truncated += totals[i];
	free(totals);
	return weights;
}

/* "; unwinding needs /srv/app, /srv/a.so (--debug-dir finds a copy)" */
static void add_missing(struct buf *out, const struct strtab *missing)
{
	size_t shown = 0;

	for (uint32_t i = 0; i < missing->count && shown < PATHS_SHOWN; i++) {
		struct span path = strtab_get(missing, i);

		if (span_starts(path, "/") && !span_starts(path, "/memfd:"))
			buf_printf(out, "%s%.*s",
				   shown++ ? ", "
					   : "; unwinding needs the recorded ",
				   SPAN_ARG(path));
	}
	buf_str(out, shown ? " (--debug-dir finds a copy)"
			   : "; perf's copy of the stack ends before it, or "
			     "they pass through code with no unwind rules");
}

void report_truncated(struct collapse *c, const struct replay *replay,
		      struct weights earlier)
{
	struct weights now = report_weights(&c->profile);
	uint64_t all = now.all - earlier.all,
		 truncated = now.truncated - earlier.truncated;
	uint64_t samples = c->profile.sampling.samples;
	struct buf text = { 0 };

	if (truncated <= all / NOTABLE ||
	    (samples > NOTABLE_SAMPLES * 4 &&
	     truncated < now.all / samples * NOTABLE_SAMPLES))
		return;
	units_percent(&text, truncated, all);
	buf_str(&text, " of the stacks did not reach their root, and stand "
		       "under " TRUNCATED_NAME);
	folded_warn(&c->profile, "truncated", "%s", buf_string(&text));
	add_missing(&text, &replay->unwinder.rules.missing);
	reader_warn(c->in, "%s", buf_string(&text));
	buf_deinit(&text);
}
