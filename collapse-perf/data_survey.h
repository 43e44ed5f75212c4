/*
 * A first pass over a recording that `perf script` will read, to learn its
 * mappings and build ids. perf's text has no build ids, and without one perf
 * takes names from a rebuilt file.
 */
#pragma once

#include "collapse-perf/data/modules.h"

struct data_survey {
	bool any_changed; /* a mapped file is no longer the recorded one */
	struct data_file file;
	/* Private. */
	struct dsos dsos;
	struct data_verifier verifier;
	struct data_modules modules;
	struct strtab paths;
	struct ids path_dsos;
	bool keep_locations;
	struct buf name;
};

/*
 * Reads c->in's bytes again, from `path`, and reports damage in them. `started`
 * is the os_now of when they began to arrive. Call survey_deinit even after a
 * failure.
 */
bool survey_init(struct data_survey *survey, struct collapse *c,
		 const struct perf_options *options, const char *path,
		 uint64_t started);
void survey_deinit(struct data_survey *survey);
/*
 * Gives the profile's located frames the recorded build ids, and takes the
 * names from those in files that have changed. The profile must hold this
 * recording alone.
 */
void survey_correct(struct data_survey *survey, bool keep_locations);
