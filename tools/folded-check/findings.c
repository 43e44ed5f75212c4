#include "findings.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/cli/share.h"
#include "lib/folded/notes.h"

/* Below this, one sample moves a share by more than a percentage point. */
#define ENOUGH_SAMPLES 100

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

static void report_truncated(struct buf *out, const struct health *health,
			     uint64_t total)
{
	if (!is_real_share(health->truncated, total))
		return;
	add_share(out, health->truncated, total);
	buf_str(out, " of the stacks did not reach their root, and stand under "
		     "[truncated]: build with -fno-omit-frame-pointer\n");
}

static void report_unsampled(struct buf *out, const struct health *health,
			     const struct profile *profile)
{
	const char *profiler = profile->recording.profiler;

	if (!health->unsampled)
		return;
	add_share(out, health->unsampled, profile->tree.total);
	buf_str(out,
		" of the CPU time has no samples, and is drawn as " UNSAMPLED);
	if (profiler && strcmp(profiler, "py-spy") == 0)
		buf_str(out, ": py-spy does not see the other programs that "
			     "Python runs; record with --profiler perf\n");
	else
		buf_str(out, ": threads or processes that end before their "
			     "first sample is due are missed; record at a "
			     "higher rate (-F), or with --all\n");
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
	else if (!library.len)
		buf_str(out, ": build with -g and do not strip; or a JIT left "
			     "the code out of its map, as Node does with "
			     "regular expressions\n");
	else
		buf_str(out, ": build with -g and do not strip, or install "
			     "the debug symbols; the binary must be here and "
			     "unchanged\n");
}

static void report_lost(struct buf *out, const struct profile *profile,
			uint64_t samples)
{
	uint64_t recorded = profile->sampling.samples;
	uint64_t lost = profile->sampling.lost;

	if (!lost)
		return;
	if (recorded < samples)
		recorded = samples;
	units_format(out, lost, 0, NULL);
	if (recorded && lost <= UINT64_MAX - recorded) {
		buf_str(out, " (");
		add_share(out, lost, recorded + lost);
		buf_char(out, ')');
	}
	buf_str(out, " lost in recording: record at a lower rate\n");
}

static void report_few(struct buf *out, uint64_t samples)
{
	if (!samples || samples >= ENOUGH_SAMPLES)
		return;
	buf_str(out, "only ");
	units_format(out, samples, 0, NULL);
	buf_str(out, ", too few to trust: record for longer, or at a higher "
		     "rate\n");
}

static bool has_warning(const struct profile *profile, const char *wanted)
{
	struct buf kind = { 0 }, text = { 0 };
	bool found = false;

	for (uint32_t i = 0; !found && i < profile->records.count; i++)
		found = folded_parse_warning(strtab_get(&profile->records, i),
					     &kind, &text) &&
			span_is(buf_span(&kind), wanted);
	buf_deinit(&kind);
	buf_deinit(&text);
	return found;
}

/* Where findings go. */
struct sink {
	const struct profile *profile;
	struct buf *text, line;
	struct profile *records;
};

/* A kind that the profile warns of already gets no second record. */
static void flush(struct sink *sink, const char *kind)
{
	struct span line = span_trim_right(buf_span(&sink->line));

	if (line.len && !has_warning(sink->profile, kind))
		folded_warn(sink->records, kind, "%.*s", (int)line.len,
			    line.ptr);
	buf_add(sink->text, buf_span(&sink->line));
	sink->line.len = 0;
}

void findings_list(const struct profile *profile, const char *call_graph,
		   bool threads, struct buf *text, struct profile *records)
{
	struct sink sink = { profile, text, { 0 }, records };
	uint64_t total = profile->tree.total, samples = count_samples(profile);
	struct health health = health_measure(
		profile, (struct health_options){
				 .native = call_graph,
				 .guess_roots = call_graph &&
						strcmp(call_graph, "auto") != 0,
				 .threads = threads });

	report_unsampled(&sink.line, &health, profile);
	flush(&sink, "unsampled");
	report_cut(&sink.line, &health, total, call_graph);
	flush(&sink, "truncated");
	/* A collapser that marks them has said so. */
	if (!has_warning(profile, "truncated"))
		report_truncated(&sink.line, &health, total);
	flush(&sink, "truncated");
	report_unnamed(&sink.line, &health, total);
	flush(&sink, "unnamed");
	report_lost(&sink.line, profile, samples);
	flush(&sink, "lost");
	report_few(&sink.line, samples > health.unsampled
				       ? samples - health.unsampled
				       : samples);
	flush(&sink, "few");
	buf_deinit(&sink.line);
}
