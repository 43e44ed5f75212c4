/* speedscope's file format, as one profile of the type "sampled". */
#include "export.h"

#include "lib/base/units.h"
#include "lib/codec/quote.h"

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

static void write_samples(const struct job *job, struct writer *out)
{
	struct ids stack = { 0 };

	for (size_t i = 0; i < job->sample_count && !out->error; i++) {
		profile_stack(job->profile, job->samples[i].node, &stack);
		writer_str(out, i ? ",\n" : "\n");
		for (size_t depth = 0; depth < stack.len; depth++) {
			writer_char(out, depth ? ',' : '[');
			writer_u64(out, job->numbers[stack.at[depth]]);
		}
		writer_char(out, ']');
	}
	ids_deinit(&stack);
}

bool export_speedscope(const struct job *job, struct writer *out)
{
	const struct profile *profile = job->profile;
	struct span name = span_of(job->name	   ? job->name
				   : profile->unit ? profile->unit
						   : "profile");
	struct buf scratch = { 0 };

	writer_str(out,
		   "{\"$schema\":"
		   "\"https://www.speedscope.app/file-format-schema.json\","
		   "\n\"exporter\":\"folded-export@" VERSION "\",\"name\":");
	quote_json(out, name);
	writer_str(out, ",\"activeProfileIndex\":0,\n\"shared\":{\"frames\":[");
	write_frames(job, out);
	writer_str(out, "]},\n\"profiles\":[{\"type\":\"sampled\",\"name\":");
	quote_json(out, name);
	writer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":",
		      unit_of(profile));
	write_weight(out, &scratch, profile, profile->tree.total);
	writer_str(out, ",\n\"samples\":[");
	write_samples(job, out);
	writer_str(out, "],\n\"weights\":[");
	for (size_t i = 0; i < job->sample_count; i++) {
		writer_str(out, i ? "," : "");
		write_weight(out, &scratch, profile, job->samples[i].weight);
	}
	writer_str(out, "]}]}\n");
	buf_deinit(&scratch);
	return true;
}
