#include "health.h"
#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/cli/share.h"
#include "lib/folded/folded.h"

/* Below this, one sample moves a share by more than a percentage point. */
#define ENOUGH_SAMPLES 100

struct settings {
	const char *call_graph; /* NULL unless the stacks are native */
	bool threads, unit;
};

static const char *set_call_graph(void *target, const char *value)
{
	if (strcmp(value, "fp") != 0 && strcmp(value, "dwarf") != 0)
		return "fp or dwarf";
	return option_string(target, value);
}

static bool is_real_share(uint64_t part, uint64_t whole)
{
	return part && part > (whole - 1) / 10;
}

static void add_share(struct buf *out, uint64_t part, uint64_t whole)
{
	double percent = 100.0 * (double)part / (double)whole;

	if (percent < 1)
		buf_str(out, "under 1%");
	else
		buf_printf(out, "%u%%", (unsigned)(percent + 0.5));
}

/* 0 when the weights do not tell. */
static uint64_t count_samples(const struct profile *profile)
{
	bool counts = profile->unit ? !strcmp(profile->unit, "samples")
				    : !profile->decimals;
	struct sampling sampling = profile->sampling;
	uint64_t total = profile->tree.total, left;

	if (counts)
		return total / units_scale(profile->decimals);
	if (!sampling.samples || total >= sampling.weight)
		return sampling.samples;
	/* A filter has left only a part of what the record describes. */
	left = share_scale(total, sampling.weight, sampling.samples);
	return left ? left : 1;
}

static void report_cut(struct buf *out, const struct health *health,
		       uint64_t total, const char *call_graph)
{
	if (!is_real_share(health->cut, total))
		return;
	add_share(out, health->cut, total);
	buf_str(out, " of the stacks are cut short: ");
	if (!strcmp(call_graph, "dwarf"))
		buf_str(out, "they are deeper than the profiler copies, or "
			     "the code has no unwind tables; build with "
			     "-fno-omit-frame-pointer and record with perf's "
			     "--call-graph fp\n");
	else if (health->too_deep > health->cut / 2)
		buf_str(out, "they are deeper than perf's limit; raise it "
			     "with sysctl kernel.perf_event_max_stack=1024\n");
	else if (health->single == total)
		buf_str(out, "none has a caller; record with perf's -g or, "
			     "without frame pointers, --call-graph dwarf\n");
	else
		buf_str(out, "record with --call-graph dwarf, or build "
			     "everything with -fno-omit-frame-pointer\n");
}

static void report_unnamed(struct buf *out, const struct health *health,
			   uint64_t total)
{
	struct span library = health->module;

	if (!is_real_share(health->unnamed, total))
		return;
	add_share(out, health->unnamed, total);
	buf_str(out, " of the profile is in code without names");
	if (library.len) {
		buf_str(out, ", chiefly in ");
		text_clean(out, library);
	}
	if (span_starts(library, "kernel"))
		buf_str(out, ": read the recording as root, or with sysctl "
			     "kernel.kptr_restrict=0\n");
	else if (span_starts(library, "perf-") && span_ends(library, ".map"))
		buf_str(out, ": have the JIT write that file, as node's "
			     "--perf-basic-prof does\n");
	else
		buf_str(out, ": build with -g and do not strip, or install "
			     "the debug symbols; the binary must be here and "
			     "unchanged\n");
}

static void report_count(struct buf *out, const struct profile *profile)
{
	uint64_t samples = count_samples(profile);
	uint64_t recorded = profile->sampling.samples;
	uint64_t lost = profile->sampling.lost;

	if (recorded < samples)
		recorded = samples;
	if (lost) {
		units_format(out, lost, 0, NULL);
		if (recorded && lost <= UINT64_MAX - recorded) {
			buf_str(out, " (");
			add_share(out, lost, recorded + lost);
			buf_char(out, ')');
		}
		buf_str(out, " lost in recording: record at a lower rate\n");
	}
	if (samples && samples < ENOUGH_SAMPLES) {
		buf_str(out, "only ");
		units_format(out, samples, 0, NULL);
		buf_str(out, ", too few to trust: record for longer, or at a "
			     "higher rate\n");
	}
}

static void report(struct buf *out, const struct profile *profile,
		   const struct settings *s)
{
	uint64_t total = profile->tree.total;
	struct health health = health_measure(
		profile, (struct health_options){ .native = s->call_graph,
						  .threads = s->threads });
	struct buf amount = { 0 };

	units_format(&amount, total, profile->decimals, profile->unit);
	text_clean(out, buf_span(&amount));
	buf_deinit(&amount);
	buf_char(out, '\n');
	report_cut(out, &health, total, s->call_graph);
	report_unnamed(out, &health, total);
	report_count(out, profile);
}

static int print(const struct profile *profile, const struct settings *s)
{
	struct buf text = { 0 };
	struct writer out;

	if (s->unit) {
		text_clean(&text,
			   span_of(profile->unit ? profile->unit : "samples"));
		buf_char(&text, '\n');
	} else {
		report(&text, profile, s);
	}
	writer_init(&out);
	writer_add(&out, buf_span(&text));
	buf_deinit(&text);
	return writer_close(&out) ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const struct option_row options[] = {
		{ "call-graph", 0, "fp|dwarf",
		  "the stacks are of machine code, walked this way: look for "
		  "those cut short",
		  set_call_graph, &s.call_graph },
		{ "threads", 0, NULL, "each stack starts with a thread's name",
		  option_flag, &s.threads },
		{ "unit", 0, NULL, "only print what the weights count",
		  option_flag, &s.unit },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-check",
		.summary = "Print a profile's total, then a line for each "
			   "reason not to trust it.",
		.options = options,
	};
	struct profile profile;
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	if (status != OPTIONS_RUN)
		return status;
	profile_init(&profile);
	status = folded_read_files(&profile, &files, FOLDED_PAIRS)
			 ? print(&profile, &s)
			 : STATUS_FAILED;
	profile_deinit(&profile);
	return status;
}
