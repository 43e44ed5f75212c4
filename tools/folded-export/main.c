/* folded-export: folded stacks in the formats of other viewers. */
#include "export.h"

#include "lib/load/load.h"
#include "lib/os/os.h"

struct settings {
	export_fn *format;
	const char *name, *type;
};

static const char *set_format(void *target, const char *value)
{
	struct settings *settings = target;

	if (strcmp(value, "pprof") == 0)
		settings->format = export_pprof;
	else if (strcmp(value, "speedscope") == 0)
		settings->format = export_speedscope;
	else
		return "pprof or speedscope";
	return NULL;
}

static bool write_profile(struct profile *profile, const struct settings *s)
{
	struct job job;
	struct writer out;
	bool ok;

	job_init(&job, profile);
	job.name = s->name;
	job.type = s->type;
	writer_init(&out);
	ok = s->format(&job, &out);
	ok = writer_close(&out) && ok;
	job_deinit(&job);
	return ok;
}

static int run(const struct settings *s, const struct files *files)
{
	bool pprof = s->format == export_pprof, ok;
	struct profile profile;

	if (s->type && !pprof)
		return diag_usage("--sample-type needs --format pprof");
	if (pprof && os_is_terminal(OS_STDOUT))
		return diag_usage("pprof is binary and is not written to a "
				  "terminal; add > profile.pb.gz");
	profile_init(&profile);
	ok = load_files(&profile, files,
			LOAD_TIMES | LOAD_UNMARKED |
				(pprof ? LOAD_LINES : FOLDED_FOLLOW_ORDER)) &&
	     write_profile(&profile, s);
	profile_deinit(&profile);
	return ok ? STATUS_OK : STATUS_FAILED;
}

int main(int argc, char **argv)
{
	struct settings s = { .format = export_pprof };
	const struct option_row options[] = {
		{ "format", 0, "pprof|speedscope",
		  "the format (default: pprof)", set_format, &s },
		{ "title", 0, "TEXT", "the name that the viewer shows",
		  option_string, &s.name },
		{ "sample-type", 0, "NAME",
		  "what pprof calls the weights, such as cpu or alloc_space",
		  option_string, &s.type },
		{ 0 },
	};
	const struct command command = {
		.name = "folded-export",
		.summary = "Convert a profile for pprof or speedscope.",
		.options = options,
	};
	struct files files;
	int status = options_parse(&command, argc, argv, &files);

	return status == OPTIONS_RUN ? run(&s, &files) : status;
}
