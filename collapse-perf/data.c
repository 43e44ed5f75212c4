/* Reads perf.data: replays it, names its stacks and adds them up. */
#include "collapse-perf/data/frames.h"
#include "collapse-perf/data/replay.h"
#include "data_report.h"
#include "data_script.h"

#include "lib/io/diag.h"
#include "lib/profile/tree.h"

struct parser {
	struct collapse *c;
	struct perf_options *options;
	struct data_file *file;
	struct replay replay;
};

/* Sets the unit and the facts, and checks the samples against the options. */
static bool accept_event(struct parser *p, const struct data_event *event,
			 const struct tally *tally)
{
	struct recording *facts = &p->c->recording;
	uint64_t first = p->options->wall ? p->replay.stacks.first_time
					  : tally->first_time;
	uint64_t last =
		p->options->wall ? p->replay.times.last : tally->last_time;

	if (!event_has_times(event) && collapse_needs_times(p->c) &&
	    !collapse_do_without_times(p->c))
		return reader_fail(p->file->in,
				   "its samples have no times, which %s; use "
				   "perf record -T",
				   p->c->times ? "--times needs"
					       : "--from and --to need");
	facts->rate = event->period && event_is_clock(event)
			      ? perf_clock_rate(event->period)
			      : (double)event->frequency;
	if (last > first && last - first > facts->span)
		facts->span = last - first;
	if (p->c->times && p->replay.launched && first > p->replay.launched)
		facts->lead = first - p->replay.launched;
	facts->cut |=
		2 * p->replay.tasks.ended_samples < p->replay.stacks.placed;
	if (!perf_event_unit(p->c, buf_span(&event->name),
			     tally->counts_samples))
		return false;
	if (p->options->wall)
		facts->event = "wall";
	return true;
}

static bool has_samples(const struct data_stacks *stacks, uint32_t event)
{
	return event < stacks->tally_len && stacks->tallies[event].samples;
}

/* Selects the events to count, by mapping their nodes to the root. */
static bool choose_events(struct parser *p, uint32_t *to)
{
	struct perf_others others = { 0 };
	bool ok = true, kernel_only = false;
	bool has_waits = !p->options->wall && !p->options->event_filter &&
			 !wall_check_events(&p->replay.wall) &&
			 has_samples(&p->replay.stacks, p->replay.wall.clock);

	if (has_waits)
		reader_warn(p->file->in, "also holds the waits; --wall counts "
					 "elapsed time");
	/* The first event that is asked about is the one that counts. */
	if (p->options->wall || has_waits)
		perf_event_wanted(
			p->options,
			buf_span(&p->file->facts.events.at[p->replay.wall.clock]
					  .name));

	for (size_t i = 0; ok && i < p->replay.stacks.sampled.len; i++) {
		uint32_t index = p->replay.stacks.sampled.at[i];
		const struct data_event *event =
			&p->file->facts.events.at[index];
		const struct tally *tally = &p->replay.stacks.tallies[index];
		struct span name = buf_span(&event->name);

		if (p->options->wall ? index != p->replay.wall.clock
				     : !perf_event_wanted(p->options, name)) {
			perf_others_add(&others, name, tally->samples);
			continue;
		}
		to[tally->node] = PROFILE_ROOT;
		if (tally->outside)
			collapse_leave_out(p->c, COLLAPSE_OUTSIDE,
					   tally->outside);
		kernel_only |= event_omits_user_frames(event);
		ok = accept_event(p, event, tally);
	}
	perf_others_report(&others, p->file->in, p->options);
	perf_others_deinit(&others);
	if (kernel_only)
		reader_warn(p->file->in, "perf was told to record no callers "
					 "in user code (--kernel-callchains)");
	return ok;
}

/* Drops the samples of other events, and counts time from the first left. */
static void select_samples(struct parser *p, const uint32_t *to)
{
	struct tree *tree = &p->replay.stacks.tree.tree;
	uint64_t origin = p->options->wall ? 0 : UINT64_MAX;
	size_t kept = 0;

	for (size_t i = 0; i < tree->sample_count; i++) {
		struct sample sample = tree->samples[i];

		sample.node = to[sample.node];
		if (sample.node == PROFILE_NONE)
			continue;
		if (origin == UINT64_MAX)
			origin = sample.time;
		sample.time = sample.time > origin ? sample.time - origin : 0;
		tree->samples[kept++] = sample;
	}
	tree->sample_count = kept;
}

static bool add_weights(struct parser *p, const uint32_t *to)
{
	struct data_stacks *stacks = &p->replay.stacks;
	struct tree *tree = &stacks->tree.tree;
	/* Then the time line can change hands, and needs no copy. */
	bool whole = p->c->times && !collapse_has_span(p->c), ok = true;

	select_samples(p, to);
	if (stacks->tree.ordered && collapse_needs_times(p->c) && !whole) {
		for (size_t i = 0; ok && i < tree->sample_count; i++) {
			struct sample sample = tree->samples[i];

			p->c->thread = sample.thread;
			ok = collapse_add_timed(p->c, sample.node,
						sample.weight, 1, sample.time);
		}
		return ok;
	}
	for (size_t i = 0; i < stacks->sampled.len; i++) {
		struct tally tally = stacks->tallies[stacks->sampled.at[i]];

		if (to[tally.node] != PROFILE_NONE)
			profile_add_sampling(
				&p->c->profile,
				(struct sampling){ .samples = tally.samples -
							      tally.outside });
	}
	for (uint32_t i = 1; ok && i < tree->node_count; i++)
		if (tree->nodes[i].self && to[i] != PROFILE_NONE)
			ok = collapse_add_samples(p->c, to[i],
						  tree->nodes[i].self, 0);
	if (whole) {
		profile_keep_times(&p->c->profile, tree->step);
		tree_take_samples(&p->c->profile.tree, tree);
	}
	return ok;
}

static bool add_to_profile(struct parser *p)
{
	size_t count = p->replay.stacks.tree.tree.node_count;
	uint32_t *to = mem_alloc(count, sizeof *to);
	struct weights earlier = report_weights(&p->c->profile);
	struct data_verifier verifier;
	bool ok;

	for (size_t i = 0; i < count; i++)
		to[i] = PROFILE_NONE;
	report_gaps(p->c, &p->replay);
	verifier_init(&verifier, p->file, &p->replay.tasks.dsos,
		      p->replay.times);
	ok = choose_events(p, to);
	if (ok)
		frames_convert(p->c, p->options, &p->replay.stacks, &verifier,
			       to);
	ok = ok && add_weights(p, to);
	if (ok)
		report_truncated(p->c, &p->replay, earlier);
	verifier_deinit(&verifier);
	free(to);
	return ok;
}

static bool parse_records(struct collapse *c, struct data_file *file,
			  struct perf_options *options)
{
	struct parser p = { .c = c, .options = options, .file = file };
	bool ok;

	replay_init(&p.replay, c, options, file);
	ok = replay_run(&p.replay) &&
	     (p.replay.stacks.sampled.len ||
	      reader_fail(file->in,
			  "holds no samples; the program may have ended at "
			  "once or only waited, or the event never happened"));
	options->unsaved |= !saver_close(&p.replay.saver, ok);
	ok = ok && add_to_profile(&p);
	replay_deinit(&p.replay);
	return ok;
}

static bool parse_through_perf(struct collapse *c, struct data_file *file,
			       struct perf_options *options)
{
	if (options->wall)
		return reader_fail(file->in,
				   "--wall cannot read a recording that has %s",
				   file->needs_perf);
	if (options->save_chains) {
		diag_error("%s: not saved, as the recording has %s",
			   options->save_chains, file->needs_perf);
		options->unsaved = true;
	}
	if (file->has_copies)
		reader_warn(file->in,
			    "has %s; reading it through perf script, whose "
			    "stacks may be cut short without a mark",
			    file->needs_perf);
	return data_script_parse(c, file, options);
}

bool perf_data_parse(struct collapse *c, struct reader *in,
		     struct perf_options *options)
{
	struct data_file file;
	bool ok = data_file_open(&file, in);

	if (ok)
		ok = file.needs_perf ? parse_through_perf(c, &file, options)
				     : parse_records(c, &file, options);
	data_file_close(&file);
	return ok;
}
