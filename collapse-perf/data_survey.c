#include "data_survey.h"

#include "lib/names/names.h"

static bool read_mappings(struct data_survey *survey, struct data_times *times)
{
	struct data_file *file = &survey->file;
	struct perf_record record;
	uint32_t dso;

	while (data_file_next(file, &record)) {
		uint32_t type = record_type(record.bytes);
		bool maps = type == RECORD_MMAP || type == RECORD_MMAP2;
		uint64_t time;

		if (!maps && type != RECORD_SAMPLE && type != RECORD_EXIT)
			continue;
		time = events_record_time(&file->facts.events, record.bytes);
		times_add(times, time);
		if (maps &&
		    !dsos_from_mmap(&survey->dsos, record.bytes, time, &dso))
			return data_corrupt(file->in, record.offset,
					    MMAP_UNENDED);
	}
	return data_file_finish(file);
}

/*
 * Chooses one dso for each path, as perf's text has only paths. A changed one
 * wins.
 */
static void choose_dsos(struct data_survey *survey)
{
	for (uint32_t i = 0; i < survey->dsos.len; i++) {
		const struct dso *dso = &survey->dsos.at[i];
		enum verdict verdict;
		uint32_t path;

		if (dso->identity.kind != DSO_FILE)
			continue;
		path = strtab_intern(&survey->paths, dso->path);
		if (path == survey->path_dsos.len)
			ids_push(&survey->path_dsos, i);
		survey->name.len = 0;
		verdict = verifier_judge(&survey->verifier, dso, &survey->name);
		if (verdict != VERDICT_SAME && verdict != VERDICT_MISSING) {
			survey->path_dsos.at[path] = i;
			survey->any_changed = true;
		}
	}
}

bool survey_init(struct data_survey *survey, struct collapse *c,
		 const struct perf_options *options, const char *path,
		 uint64_t started)
{
	struct data_times times = { .started = started };
	struct reader again;

	*survey = (struct data_survey){
		.modules = { .c = c,
			     .options = options,
			     .verifier = &survey->verifier },
	};
	dsos_init(&survey->dsos);
	if (!reader_open(&again, path))
		return false;
	again.name = c->in->name;
	if (data_file_open(&survey->file, &again) && !survey->file.opaque)
		read_mappings(survey, &times);
	survey->file.in = c->in;
	if (!reader_close(&again))
		return false;
	verifier_init(&survey->verifier, &survey->file, &survey->dsos, times);
	choose_dsos(survey);
	return true;
}

void survey_deinit(struct data_survey *survey)
{
	modules_deinit(&survey->modules);
	verifier_deinit(&survey->verifier);
	dsos_deinit(&survey->dsos);
	data_file_close(&survey->file);
	strtab_deinit(&survey->paths);
	ids_deinit(&survey->path_dsos);
	buf_deinit(&survey->name);
}

static void correct(struct profile *profile, uint32_t index, struct ids *out,
		    void *arg)
{
	struct data_survey *survey = arg;
	struct frame frame = profile->frames[index];
	uint32_t module = frame.module, path;

	if (module && profile->modules[module].kind == ADDRESS_OFFSET &&
	    strtab_find(&survey->paths, span_of(profile->modules[module].path),
			&path)) {
		module = modules_get(&survey->modules,
				     survey->path_dsos.at[path]);
		survey->name.len = 0;
		name_from_module(&survey->name,
				 strtab_get(&survey->paths, path));
		if (!module)
			index = profile_frame(profile, buf_span(&survey->name));
	}
	if (!survey->keep_locations)
		module = 0;
	ids_push(out, profile_locate(profile, index, module,
				     module ? frame.address : 0));
}

void survey_correct(struct data_survey *survey, bool keep_locations)
{
	survey->keep_locations = keep_locations;
	profile_map(&survey->modules.c->profile, correct, survey);
}
