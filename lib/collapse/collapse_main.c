/* A collapser's options, files and output. */
#include "lib/base/units.h"
#include "lib/collapse/collapse.h"
#include "lib/folded/notes.h"
#include "lib/folded/recording.h"
#include "lib/names/names.h"
#include "lib/profile/stack.h"
#include "lib/profile/tree.h"

#include <inttypes.h>

static const char *clear_demangling(void *target, const char *value)
{
	(void)value;
	*(unsigned *)target |= NAME_NO_DEMANGLE;
	return NULL;
}

static const char *set_meta(void *target, const char *value)
{
	struct collapse *c = target;

	(void)value;
	c->meta = true;
	c->no_meta = false;
	return NULL;
}

static const char *clear_meta(void *target, const char *value)
{
	struct collapse *c = target;

	(void)value;
	c->meta = false;
	c->no_meta = true;
	return NULL;
}

static int parse_options(const struct collapser *collapser, struct collapse *c,
			 int argc, char **argv, struct files *files)
{
	bool times = collapser->has_times;
	struct buf weight_help = { 0 };
	int status;

	buf_printf(&weight_help, "what to count: %s",
		   collapser->weight_help ? collapser->weight_help : "samples");
	const struct option_row common[] = {
		{ "weight", 0, "NAME", buf_string(&weight_help), option_string,
		  &c->weight },
		{ "meta", 0, NULL,
		  "write the unit and the recording's facts, for later stages",
		  set_meta, c },
		{ "no-meta", 0, NULL,
		  "write bare stacks, even where the unit is not samples",
		  clear_meta, c },
		{ "locations", 0, NULL,
		  "write where each frame is, for symbolize; implies --meta",
		  option_yes, &c->locations },
		{ "no-locations", 0, NULL, "write names only", option_no,
		  &c->locations },
		{ "no-threads", 0, NULL,
		  "no root frame for the thread or process", option_unflag,
		  &c->threads },
		{ "idle", 0, NULL, "keep the samples of waiting threads",
		  option_flag, &c->idle },
		{ "no-demangle", 0, NULL, "leave linker names alone",
		  clear_demangling, &c->name_flags },
		{ "from", 0, "SECONDS",
		  times ? "start this long after the first sample" : NULL,
		  option_seconds, &c->from },
		{ "to", 0, "SECONDS",
		  times ? "stop this long after the first sample" : NULL,
		  option_seconds, &c->to },
		{ "time-order", 0, NULL,
		  times || collapser->has_order
			  ? "write the stacks in the order they happened; "
			    "with --meta, later stages keep it"
			  : NULL,
		  option_flag, &c->profile.ordered },
		{ "times", 0, NULL,
		  times ? "keep each sample's time and thread; implies --meta"
			: NULL,
		  option_flag, &c->times },
		{ "times-if-any", 0, NULL,
		  times ? "the same, but go on if a file has none" : NULL,
		  option_flag, &c->times_optional },
		{ "verbose", 'v', NULL, "print the weight of each input",
		  option_flag, &c->verbose },
		{ 0 },
	};
	const struct command command = { .name = collapser->name,
					 .summary = collapser->summary,
					 .options = collapser->options,
					 .shared = common };

	status = options_parse(&command, argc, argv, files);
	buf_deinit(&weight_help);
	return status;
}

static bool check_weight(const char *const *accepted, const char *weight)
{
	struct buf list = { 0 };

	if (!weight || !accepted)
		return true;
	for (size_t i = 0; accepted[i]; i++)
		if (strcmp(accepted[i], weight) == 0)
			return true;
	for (size_t i = 0; accepted[i]; i++) {
		if (i)
			buf_str(&list, accepted[i + 1] ? ", " : " or ");
		buf_str(&list, accepted[i]);
	}
	diag_usage("--weight '%s': expected %s", weight, buf_string(&list));
	buf_deinit(&list);
	return false;
}

static bool check_times(const struct collapser *collapser,
			const struct collapse *c)
{
	if (!collapser->has_times &&
	    (collapse_has_span(c) ||
	     (c->profile.ordered && !collapser->has_order))) {
		diag_usage("%s need times, which this format does not have",
			   collapser->has_order
				   ? "--from and --to"
				   : "--from, --to and --time-order");
		return false;
	}
	if (!collapser->has_times && c->times) {
		diag_usage("--times needs times, which this format does not "
			   "have");
		return false;
	}
	if (c->from >= c->to) {
		diag_usage("--to must be later than --from");
		return false;
	}
	return true;
}

/* Applies what one option implies for another. False is a usage error. */
static bool settle_options(const struct collapser *collapser,
			   struct collapse *c)
{
	if (c->no_meta && (c->times || c->locations > 0)) {
		diag_usage("%s needs the records that --no-meta leaves out",
			   c->times ? "--times" : "--locations");
		return false;
	}
	if (c->no_meta)
		c->locations = 0;
	c->times_optional &= !c->times && !c->no_meta;
	c->meta |= c->times || c->times_optional || c->locations > 0;
	c->times |= c->times_optional && collapser->has_times;
	return true;
}

/* Says what was left out of one input, and returns whether anything was. */
static bool report_left_out(struct collapse *c)
{
	bool any = false;

	for (size_t i = 0; i < COLLAPSE_REASONS; i++) {
		uint64_t samples = c->left_out[i].samples;

		if (samples)
			reader_warn(c->in, "left out %" PRIu64 " sample%s %s",
				    samples, samples == 1 ? "" : "s",
				    c->left_out[i].why);
		any |= samples > 0;
	}
	memset(c->left_out, 0, sizeof c->left_out);
	return any;
}

static void report_weight(struct collapse *c, uint64_t weight)
{
	struct buf text = { 0 };

	units_format(&text, weight, c->profile.decimals, c->profile.unit);
	reader_warn(c->in, "%s", buf_string(&text));
	buf_deinit(&text);
}

/* The facts of the part of an input that --from and --to have left. */
static struct recording kept_part(const struct collapse *c)
{
	struct recording part = c->recording;
	uint64_t end = recording_length(&part);

	if (!c->from && c->to > end)
		return part;
	if (c->to < end)
		end = c->to;
	part.length = end > c->from ? end - c->from : 0;
	part.span = 0;
	part.cut = true;
	return part;
}

static void keep_cautions(struct profile *profile, const struct reader *in)
{
	for (size_t i = 0; i < READER_CAUTIONS && in->cautions[i].kind; i++)
		folded_warn(profile, in->cautions[i].kind, "%.*s",
			    (int)in->cautions[i].text.len,
			    buf_span(&in->cautions[i].text).ptr);
	if (in->skipped)
		folded_warn(profile, "damaged",
			    "left out %" PRIu64 " damaged line%s of the "
			    "recording",
			    in->skipped, in->skipped == 1 ? "" : "s");
}

static bool parse_input(const struct collapser *collapser, struct collapse *c,
			void *arg, bool last)
{
	struct profile *profile = &c->profile;
	struct reader *in = c->in;
	uint64_t earlier = profile->tree.total;
	uint64_t earlier_before = profile->tree.before_total;
	unsigned decimals = profile->decimals;
	size_t first_sample = profile->tree.sample_count;
	bool left_out;

	if (!reader_peek(in, 1).len)
		return reader_fail(in, "is empty");
	if (!format_expect(in, collapser->format) ||
	    !collapser->parse(c, in, arg) || in->failed ||
	    !reader_refuse_binary(in) || !collapse_add_held(c))
		return false;
	in->line = 0;
	earlier *= units_scale(profile->decimals - decimals);
	left_out = report_left_out(c);
	if (profile->tree.total == earlier && !left_out && !c->may_be_empty &&
	    profile->tree.before_total == earlier_before)
		return reader_fail(in, "holds no samples");
	if (last && !profile->tree.total && !profile->tree.before_total)
		return reader_fail(in, "no samples remain");
	if (last && profile_too_deep(profile))
		return stack_too_deep(in);
	if (c->verbose)
		report_weight(c, profile->tree.total - earlier);
	if (!profile->tree.step)
		profile_sort_samples(profile, first_sample);
	recording_add(profile, kept_part(c), !earlier);
	keep_cautions(profile, in);
	c->recording = (struct recording){ 0 };
	profile_end_threads(profile);
	c->thread = 0;
	return true;
}

static int run(const struct collapser *collapser, struct collapse *c, void *arg,
	       const struct files *files)
{
	unsigned flags = 0;
	bool times;

	if (!check_weight(collapser->weights, c->weight) ||
	    !check_times(collapser, c) || !settle_options(collapser, c) ||
	    (collapser->prepare && !collapser->prepare(c, arg)))
		return STATUS_USAGE;
	times = c->times;
	if (times)
		profile_keep_times(&c->profile, TIMES_FINEST_STEP);
	for (size_t i = 0; i < files->count; i++) {
		struct reader in;
		bool ok;

		if (!reader_open(&in, files->paths[i]))
			return STATUS_FAILED;
		c->in = &in;
		c->input = i;
		c->times = times;
		ok = parse_input(collapser, c, arg, i + 1 == files->count);
		c->in = NULL;
		if (!reader_close(&in) || !ok)
			return STATUS_FAILED;
	}
	c->meta |= !c->no_meta && folded_needs_meta(&c->profile);
	if (c->meta)
		flags |= FOLDED_META;
	if (c->located)
		flags |= FOLDED_LOCATIONS;
	return collapser->print ? collapser->print(c, flags, arg)
				: folded_print(&c->profile, flags);
}

int collapse_main(const struct collapser *collapser, void *arg, int argc,
		  char **argv)
{
	struct collapse c = { .threads = true,
			      .to = UINT64_MAX,
			      .locations = -1 };
	struct files files;
	int status;

	profile_init(&c.profile);
	status = parse_options(collapser, &c, argc, argv, &files);
	if (status == OPTIONS_RUN)
		status = run(collapser, &c, arg, &files);
	profile_deinit(&c.profile);
	tree_deinit(&c.clocked);
	strtab_deinit(&c.symbols);
	ids_deinit(&c.symbol_frames);
	buf_deinit(&c.scratch);
	return status;
}
