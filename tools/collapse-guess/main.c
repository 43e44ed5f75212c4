/* collapse-guess: runs the collapser that reads each file. */
#include "lib/load/collapser.h"
#include "lib/load/selection.h"
#include "lib/profile/times.h"

static int print_formats(const struct input *inputs, size_t count)
{
	struct writer out;

	writer_init(&out);
	for (size_t i = 0; i < count; i++)
		writer_printf(&out, "%s\n", format_name(inputs[i].format));
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}

static size_t count_format(const struct input *inputs, size_t count,
			   enum format format)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += inputs[i].format == format;
	return found;
}

/* Whether a single run of one collapser can read all the inputs. */
static bool are_alike(const struct input *inputs, size_t count)
{
	for (size_t i = 0; i < count && count > 1; i++)
		if (inputs[i].piped)
			return false;
	return inputs->format != FORMAT_FOLDED &&
	       count_format(inputs, count, inputs->format) == count;
}

static bool wants_later_counts(const struct collapser_options *s)
{
	return s->weight && !strcmp(s->weight, "after");
}

/* Folded stacks and graphs cannot be counted anew. */
static bool check_stored_weight(const struct collapser_options *s,
				const struct profile *sum)
{
	const char *want = s->weight, *type = sum->type;

	if (!want || wants_later_counts(s))
		return true;
	/* heaptrack's words for pprof's. */
	if (strcmp(want, "allocated") == 0)
		want = "alloc_space";
	else if (strcmp(want, "allocations") == 0)
		want = "alloc_objects";
	if (!type && sum->unit && strcmp(sum->unit, "samples") == 0)
		type = sum->unit;
	return !type || span_starts(span_of(type), want) ||
	       diag_error("the stacks are counted already, as %s; --weight %s "
			  "needs the profiler's own recording",
			  type, s->weight);
}

static void drop_earlier_counts(struct tree *tree)
{
	free(tree->before);
	free(tree->sample_before);
	tree->before = tree->sample_before = NULL;
	tree->before_total = 0;
}

/* What to write with the sum. Folded stacks alone keep all that they have. */
static unsigned output_flags(const struct collapser_options *s,
			     const struct profile *sum, bool all_folded)
{
	if (s->meta == 0)
		return 0;
	if (s->locations != 0 && (all_folded || sum->module_count > 1))
		return FOLDED_LOCATIONS;
	return all_folded || s->meta == 1 || s->locations == 1 || s->defaults ||
			       profile_has_times(sum) || folded_needs_meta(sum)
		       ? FOLDED_META
		       : 0;
}

static int read_all(const struct collapser_options *s, struct input *inputs,
		    size_t count, struct profile *sum, unsigned flags)
{
	struct folded_inputs *stacks = folded_inputs_open(
		sum, flags | FOLDED_LOCATIONS | FOLDED_PAIRS | FOLDED_TIMES);
	int status = STATUS_OK;

	for (size_t i = 0; i < count && status == STATUS_OK; i++) {
		status = collapser_add(s, &inputs[i], stacks);
		if (!input_close(&inputs[i]) && status == STATUS_OK)
			status = STATUS_FAILED;
	}
	folded_inputs_close(stacks, status == STATUS_OK);
	if (status != STATUS_OK || sum->tree.total || sum->tree.before_total)
		return status;
	diag_error("no samples: every stack counts 0");
	return STATUS_FAILED;
}

/* Folded stacks and graphs answer for a span or an order from their times. */
static bool use_times(const struct collapser_options *s, struct selection *span,
		      struct profile *sum, bool all_folded)
{
	if ((s->times && !selection_need_times(sum, "--times")) ||
	    (s->time_order && !selection_need_times(sum, "--time-order")) ||
	    !selection_apply(span, sum))
		return false;
	if (!s->times && !s->times_if_any && !s->time_order && !all_folded)
		profile_drop_times(sum);
	return true;
}

static int add_up(const struct collapser_options *s, struct selection *span,
		  struct input *inputs, size_t count)
{
	size_t folded = count_format(inputs, count, FORMAT_FOLDED);
	size_t stored = folded + count_format(inputs, count, FORMAT_SVG);
	bool from_times =
		stored && (span->has_span || s->time_order || s->times);
	struct collapser_options each = *s;
	struct profile sum;
	int status;

	if (from_times) {
		each.from = each.to = NULL;
		each.times = each.time_order = false;
		each.times_if_any = true;
	}
	profile_init(&sum);
	sum.ordered = s->time_order;
	status = read_all(&each, inputs, count, &sum,
			  folded == count ? FOLDED_FOLLOW_ORDER : 0);
	if (status == STATUS_OK && from_times &&
	    !use_times(s, span, &sum, folded == count))
		status = STATUS_FAILED;
	if (status == STATUS_OK && stored == count &&
	    !check_stored_weight(s, &sum))
		status = STATUS_FAILED;
	if (wants_later_counts(s))
		drop_earlier_counts(&sum.tree);
	if (status == STATUS_OK)
		status = folded_print(&sum,
				      output_flags(s, &sum, folded == count));
	profile_deinit(&sum);
	return status;
}

static int collapse(const struct collapser_options *s, struct input *inputs,
		    size_t count)
{
	struct selection span = SELECTION_ALL;

	if (s->from && selection_set_from(&span, s->from))
		return diag_usage("--from '%s': expected seconds", s->from);
	if (s->to && selection_set_to(&span, s->to))
		return diag_usage("--to '%s': expected seconds", s->to);
	if (!selection_check(&span))
		return STATUS_USAGE;
	if (are_alike(inputs, count) && !wants_later_counts(s) &&
	    !(inputs->format == FORMAT_SVG &&
	      (span.has_span || s->time_order || s->weight)))
		return collapser_print(s, inputs, count);
	return add_up(s, &span, inputs, count);
}

/* Only pipes stay open, so that any number of files can be given. */
static bool identify(struct input *input, const char *path)
{
	return input_open(input, path) &&
	       (input->format || input_refuse(input)) &&
	       (input->piped || input_close(input));
}

int main(int argc, char **argv)
{
	struct collapser_options s = COLLAPSER_NO_OPTIONS;
	bool print = false;
	const struct option_row options[] = {
		{ "print", 0, NULL, "only name the format of each file",
		  option_flag, &print },
		{ "defaults", 0, NULL,
		  "read each format as pep-profile does, for symbolize",
		  option_flag, &s.defaults },
		{ "weight", 0, "NAME", "what to count; depends on the format",
		  option_string, &s.weight },
		{ "meta", 0, NULL, "write the unit and the recording's facts",
		  option_yes, &s.meta },
		{ "no-meta", 0, NULL, "write bare stacks, whatever the unit",
		  option_no, &s.meta },
		{ "locations", 0, NULL,
		  "tag frames with their addresses, for symbolize", option_yes,
		  &s.locations },
		{ "no-locations", 0, NULL, "write no tags", option_no,
		  &s.locations },
		{ "no-threads", 0, NULL,
		  "no root frame for the thread or process", option_flag,
		  &s.no_threads },
		{ "idle", 0, NULL, "keep the samples of waiting threads",
		  option_flag, &s.idle },
		{ "no-demangle", 0, NULL, "leave linker names alone",
		  option_flag, &s.no_demangle },
		{ "from", 0, "SECONDS", "leave out what came before this time",
		  option_string, &s.from },
		{ "to", 0, "SECONDS", "leave out what came after this time",
		  option_string, &s.to },
		{ "times", 0, NULL, "keep each sample's time and thread",
		  option_flag, &s.times },
		{ "times-if-any", 0, NULL,
		  "the same, but go on where there are none", option_flag,
		  &s.times_if_any },
		{ "time-order", 0, NULL,
		  "write the stacks in the order they happened", option_flag,
		  &s.time_order },
		{ "nthreads", 'n', "N", "threads for reading perf's formats",
		  option_string, &s.nthreads },
		{ "verbose", 'v', NULL, "say what was read", option_flag,
		  &s.verbose },
		{ 0 },
	};
	const struct command command = {
		.name = "collapse-guess",
		.summary = "Turn any recording that the suite reads into "
			   "folded stacks.",
		.options = options,
	};
	struct files files;
	struct input *inputs;
	size_t opened = 0;
	bool ok = true;
	int status = options_parse(&command, argc, argv, &files);

	if (status != OPTIONS_RUN)
		return status;
	inputs = mem_alloc(files.count, sizeof *inputs);
	for (; ok && opened < files.count; opened++)
		ok = identify(&inputs[opened], files.paths[opened]);
	if (!ok)
		status = STATUS_FAILED;
	else if (print)
		status = print_formats(inputs, files.count);
	else
		status = collapse(&s, inputs, files.count);
	while (opened)
		input_close(&inputs[--opened]);
	free(inputs);
	return status;
}
