#include "findings.h"
#include "unsampled.h"

#include "lib/base/text.h"
#include "lib/base/units.h"
#include "lib/folded/folded.h"
#include "lib/io/diag.h"
#include "lib/load/load.h"
#include "lib/os/output/output.h"

#include <errno.h>

struct settings {
	const char *call_graph; /* NULL unless the stacks are native */
	const char *records;
	struct expectation expect;
	bool threads, unit;
};

static const char *set_call_graph(void *target, const char *value)
{
	if (strcmp(value, "auto") != 0 && strcmp(value, "fp") != 0 &&
	    strcmp(value, "dwarf") != 0)
		return "auto, fp or dwarf";
	return option_string(target, value);
}

static bool write_records(const struct strtab *records, const char *path)
{
	struct buf text = { 0 };
	struct output out;
	bool ok;

	for (uint32_t i = 0; i < records->count; i++) {
		buf_add(&text, strtab_get(records, i));
		buf_char(&text, '\n');
	}
	ok = (output_open(&out, path, false) &&
	      output_close(&out, os_write(out.fd, buf_span(&text)))) ||
	     diag_error("cannot write %s: %s", path, strerror(errno));
	buf_deinit(&text);
	return ok;
}

static bool report(struct buf *out, const struct profile *profile,
		   const struct settings *s)
{
	struct buf amount = { 0 };
	struct profile found;
	bool ok;

	units_format(&amount, profile->tree.total, profile->decimals,
		     profile->unit);
	text_clean(out, buf_span(&amount));
	buf_deinit(&amount);
	buf_char(out, '\n');
	profile_init(&found);
	findings_list(profile, s->call_graph, s->threads, out, &found);
	ok = !s->records || write_records(&found.records, s->records);
	profile_deinit(&found);
	return ok;
}

static int print(const struct profile *profile, const struct settings *s)
{
	struct buf text = { 0 };
	struct writer out;
	bool ok = true;

	writer_init(&out);
	if (s->expect.len) {
		unsampled_write(profile, &s->expect, &out);
	} else if (s->unit) {
		text_clean(&text,
			   span_of(profile->unit ? profile->unit : "samples"));
		buf_char(&text, '\n');
	} else {
		ok = report(&text, profile, s);
	}
	writer_add(&out, buf_span(&text));
	buf_deinit(&text);
	return writer_close(&out) && ok ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const struct option_row options[] = {
		{ "call-graph", 0, "auto|fp|dwarf",
		  "the stacks are of machine code, walked this way: look for "
		  "those cut short",
		  set_call_graph, &s.call_graph },
		{ "threads", 0, NULL, "each stack starts with a thread's name",
		  option_flag, &s.threads },
		{ "unit", 0, NULL, "only print what the weights count",
		  option_flag, &s.unit },
		{ "records", 0, "FILE",
		  "also write the findings as records, to add to the profile",
		  option_string, &s.records },
		{ "expect", 0, "SAMPLES",
		  "only print the stack [unsampled], if over a tenth of that "
		  "many are missing",
		  expectation_parse, &s.expect },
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
	unsigned flags = FOLDED_PAIRS | LOAD_KEEP_TAGS | LOAD_LINES |
			 (s.expect.len ? FOLDED_TIMES : 0);

	profile_init(&profile);
	if (status == OPTIONS_RUN)
		status = load_files(&profile, &files, flags)
				 ? print(&profile, &s)
				 : STATUS_FAILED;
	profile_deinit(&profile);
	free(s.expect.at);
	return status;
}
