#include "data_survey.h"

#include "lib/names/names.h"

static bool read_mappings(struct data_survey *survey, struct data_times *times)
{
	struct data_file *file = &survey->file;
	struct data_record record;
	uint32_t object;

	while (data_file_next(file, &record)) {
		uint32_t type = record_type(record.bytes);
		bool maps = type == RECORD_MMAP || type == RECORD_MMAP2;
		uint64_t time;

		if (!maps && type != RECORD_SAMPLE && type != RECORD_EXIT)
			continue;
		time = events_record_time(&file->facts.events, record.bytes);
		times_add(times, time);
		if (maps && !objects_from_mmap(&survey->objects, record.bytes,
					       time, &object))
			return data_corrupt(file->in, record.offset,
					    MMAP_UNENDED);
	}
	return data_file_finish(file);
}

/* perf's text has only the path, so its least trusted object stands for it. */
static void choose_objects(struct data_survey *survey)
{
	for (uint32_t i = 0; i < survey->objects.len; i++) {
		const struct data_object *object = &survey->objects.at[i];
		uint32_t path;

		if (object->identity.kind != OBJECT_FILE)
			continue;
		path = strtab_intern(&survey->paths, object->path);
		if (path == survey->path_objects.len)
			ids_push(&survey->path_objects, i);
		survey->name.len = 0;
		if (verifier_judge(&survey->verifier, object, &survey->name) ==
		    VERDICT_CHANGED) {
			survey->path_objects.at[path] = i;
			survey->any_changed = true;
		}
	}
}

bool survey_init(struct data_survey *survey, struct collapse *c,
		 const char *path, uint64_t started)
{
	struct data_times times = { .started = started };
	struct reader again;

	*survey = (struct data_survey){
		.modules = { .c = c, .verifier = &survey->verifier },
	};
	objects_init(&survey->objects);
	if (!reader_open(&again, path))
		return false;
	again.name = c->in->name;
	if (data_file_open(&survey->file, &again) && !survey->file.opaque)
		read_mappings(survey, &times);
	survey->file.in = c->in;
	if (!reader_close(&again))
		return false;
	verifier_init(&survey->verifier, &survey->file, &survey->objects,
		      times);
	choose_objects(survey);
	return true;
}

void survey_deinit(struct data_survey *survey)
{
	modules_deinit(&survey->modules);
	verifier_deinit(&survey->verifier);
	objects_deinit(&survey->objects);
	data_file_close(&survey->file);
	strtab_deinit(&survey->paths);
	ids_deinit(&survey->path_objects);
	buf_deinit(&survey->name);
}

static void correct(struct profile *profile, uint32_t index, struct ids *out,
		    void *arg)
{
	struct data_survey *survey = arg;
	struct frame frame = profile->frames[index];
	uint32_t module = frame.module, path;

	if (module && strcmp(profile->modules[module].addr, "offset") == 0 &&
	    strtab_find(&survey->paths, span_of(profile->modules[module].path),
			&path)) {
		module = modules_get(&survey->modules,
				     survey->path_objects.at[path]);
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
