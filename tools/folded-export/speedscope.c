/* speedscope's file format, as a profile of the type "sampled" for each thread.
 */
#include "export.h"

#include "lib/base/units.h"
#include "lib/codec/quote.h"
#include "lib/profile/times.h"

static const char *unit_of(const struct profile *profile)
{
	return units_is_measure(profile->unit) ? profile->unit : "none";
}

static void write_weight(struct writer *out, struct buf *scratch,
			 const struct profile *profile, uint64_t weight)
{
	scratch->len = 0;
	units_plain(scratch, weight, profile->decimals);
	writer_add(out, buf_span(scratch));
}

static void write_frames(const struct job *job, struct writer *out)
{
	for (size_t i = 0; i < job->frames.len; i++) {
		writer_str(out, i ? ",\n{\"name\":" : "\n{\"name\":");
		quote_json(out, profile_name(job->profile, job->frames.at[i]));
		writer_char(out, '}');
	}
}

/* One of the file's profiles: the samples from `first` up to `end`. */
struct part {
	size_t first, end;
};

static void write_samples(const struct job *job, struct part part,
			  struct writer *out)
{
	struct ids stack = { 0 };

	for (size_t i = part.first; i < part.end && !out->error; i++) {
		profile_stack(job->profile, job->samples[i].node, &stack);
		writer_str(out, i > part.first ? ",\n" : "\n");
		for (size_t depth = 0; depth < stack.len; depth++) {
			writer_char(out, depth ? ',' : '[');
			writer_u64(out, job->numbers[stack.at[depth]]);
		}
		writer_char(out, ']');
	}
	ids_deinit(&stack);
}

/* "worker (4242)"; the title, for samples that are of no known thread. */
static void name_part(struct buf *name, const struct job *job, struct part part,
		      struct span title)
{
	struct sampled_thread thread =
		job->profile->threads[job->samples[part.first].thread];

	buf_str(name, thread.name);
	if (thread.tid != THREAD_NO_ID) {
		buf_str(name, name->len ? " (" : "thread (");
		buf_u64(name, (uint64_t)thread.tid);
		buf_char(name, ')');
	}
	if (!name->len)
		buf_add(name, part.end - part.first == job->sample_count
				      ? title
				      : SPAN("[unknown thread]"));
}

static void write_part(const struct job *job, struct part part,
		       struct span title, struct writer *out)
{
	struct buf scratch = { 0 };
	uint64_t total = 0;

	for (size_t i = part.first; i < part.end; i++)
		total += job->samples[i].weight;
	name_part(&scratch, job, part, title);
	writer_str(out, "{\"type\":\"sampled\",\"name\":");
	quote_json(out, buf_span(&scratch));
	writer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":",
		      unit_of(job->profile));
	write_weight(out, &scratch, job->profile, total);
	writer_str(out, ",\n\"samples\":[");
	write_samples(job, part, out);
	writer_str(out, "],\n\"weights\":[");
	for (size_t i = part.first; i < part.end; i++) {
		writer_str(out, i > part.first ? "," : "");
		write_weight(out, &scratch, job->profile,
			     job->samples[i].weight);
	}
	writer_str(out, "]}");
	buf_deinit(&scratch);
}

/* Where the thread of sample `first` ends, or the samples with no time do. */
static size_t part_end(const struct job *job, size_t first)
{
	size_t end = first;

	if (first >= job->timed_count)
		return job->sample_count;
	while (end < job->timed_count &&
	       job->samples[end].thread == job->samples[first].thread)
		end++;
	return end;
}

bool export_speedscope(const struct job *job, struct writer *out)
{
	const struct profile *profile = job->profile;
	struct span name = span_of(job->name	   ? job->name
				   : profile->unit ? profile->unit
						   : "profile");

	writer_str(out,
		   "{\"$schema\":"
		   "\"https://www.speedscope.app/file-format-schema.json\","
		   "\n\"exporter\":\"folded-export@" VERSION "\",\"name\":");
	quote_json(out, name);
	writer_str(out, ",\"activeProfileIndex\":0,\n\"shared\":{\"frames\":[");
	write_frames(job, out);
	writer_str(out, "]},\n\"profiles\":[");
	for (struct part part = { 0 }; part.end < job->sample_count;) {
		part = (struct part){ part.end, part_end(job, part.end) };
		writer_str(out, part.first ? ",\n" : "");
		write_part(job, part, name, out);
	}
	writer_str(out, "]}\n");
	return true;
}
