#include "guess.h"
#include "lib/base/mem.h"
#include "lib/folded/folded.h"

static int print_formats(const struct input *inputs, size_t count)
{
	struct writer out;

	writer_init(&out);
	for (size_t i = 0; i < count; i++)
		writer_printf(&out, "%s\n", format_name(inputs[i].format));
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}

/* Whether a single run of one collapser can read all the inputs. */
static bool are_alike(const struct input *inputs, size_t count)
{
	for (size_t i = 0; i < count && count > 1; i++)
		if (inputs[i].piped || inputs[i].format != inputs->format)
			return false;
	return true;
}

static bool wants_later_counts(const struct settings *s)
{
	return s->weight && !strcmp(s->weight, "after");
}

static int add_up(const struct settings *s, struct input *inputs, size_t count)
{
	struct profile sum;
	int status = STATUS_OK;
	unsigned flags = s->meta || s->locations == 1 ? FOLDED_META : 0;

	profile_init(&sum);
	sum.ordered = s->time_order;
	for (size_t i = 0; i < count && status == STATUS_OK; i++)
		status = run_tool(s, &inputs[i], 1, &sum);
	if (wants_later_counts(s)) {
		free(sum.tree.before);
		sum.tree.before = NULL;
		sum.tree.before_total = 0;
	}
	if (sum.module_count > 1)
		flags |= FOLDED_LOCATIONS;
	if (status == STATUS_OK)
		status = folded_print(&sum, flags);
	profile_deinit(&sum);
	return status;
}

static int collapse(const struct settings *s, struct input *inputs,
		    size_t count)
{
	for (size_t i = 0; i < count; i++) {
		enum format format = inputs[i].format;

		if ((s->from || s->to || s->time_order) &&
		    (format == FORMAT_FOLDED || format == FORMAT_SVG))
			return diag_usage("%s: %s has no times, which --from, "
					  "--to and --time-order need",
					  inputs[i].path,
					  format_description(format));
	}
	if (are_alike(inputs, count) && !wants_later_counts(s))
		return run_tool(s, inputs, count, NULL);
	return add_up(s, inputs, count);
}

int main(int argc, char **argv)
{
	struct settings s = { .locations = -1 };
	bool print = false;
	const struct option_row options[] = {
		{ "print", 0, NULL, "only name the format of each file",
		  option_flag, &print },
		{ "weight", 0, "NAME", "what to count; depends on the format",
		  option_string, &s.weight },
		{ "meta", 0, NULL, "write the record that gives the unit",
		  option_flag, &s.meta },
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
		ok = input_init(&inputs[opened], files.paths[opened]);
	if (!ok)
		status = STATUS_FAILED;
	else if (print)
		status = print_formats(inputs, files.count);
	else
		status = collapse(&s, inputs, files.count);
	while (opened)
		input_deinit(&inputs[--opened]);
	free(inputs);
	return status;
}
