#include "lib/folded/header.h"

#include "lib/base/units.h"
#include "lib/folded/count.h"
#include "lib/folded/recording.h"

/* The `addr` of a key that two modules claim, so that it names nothing. */
#define AMBIGUOUS "ambiguous"

static bool field_is(struct span fields, const char *name, const char *want)
{
	struct buf value = { 0 };
	bool same = fields_get(fields, name, &value) &&
		    span_is(buf_span(&value), want);

	buf_deinit(&value);
	return same;
}

static const char *field_string(struct profile *profile, struct span fields,
				const char *name)
{
	struct buf value = { 0 };
	const char *string;

	fields_get(fields, name, &value);
	string = profile_string(profile, span_of(buf_string(&value)));
	buf_deinit(&value);
	return string;
}

static bool read_meta(struct folded_header *header, struct profile *profile,
		      struct reader *in, struct span fields, unsigned flags)
{
	const char *unit = field_string(profile, fields, "unit");

	header->one_count |= field_is(fields, "counts", "1");
	if ((flags & FOLDED_FOLLOW_ORDER) &&
	    field_is(fields, "order", "time") && !profile->tree.total &&
	    !profile->tree.before_total)
		profile->ordered = true;
	if (!*unit)
		return true;
	header->has_unit = true;
	return profile_set_unit(profile, span_of(unit)) ||
	       reader_fail(in,
			   "counts %s, but earlier stacks count %s; different "
			   "units cannot be added",
			   unit, profile->unit);
}

static bool read_type(struct profile *profile, struct reader *in,
		      struct span fields)
{
	const char *type = field_string(profile, fields, "type");

	return !*type || profile_set_type(profile, span_of(type)) ||
	       reader_fail(in,
			   "counts %s, but earlier stacks count %s; collapse "
			   "both with one --weight",
			   type, profile->type);
}

static void read_sampling(struct profile *profile, struct span fields)
{
	struct span weight = span_of(field_string(profile, fields, "weight"));
	struct sampling more = { 0 };

	if (!fields_get_u64(fields, "samples", &more.samples) ||
	    !folded_is_count(weight) || !folded_fit_decimals(profile, weight) ||
	    !span_take_fixed(&weight, profile->decimals, &more.weight))
		more.samples = 0;
	fields_get_u64(fields, "lost", &more.lost);
	profile_add_sampling(profile, more);
}

static const char *other_fields(struct profile *profile, struct span fields)
{
	struct buf others = { 0 };
	struct span field;
	const char *string;

	while (span_take_word(&fields, &field)) {
		if (span_starts(field, "addr=") ||
		    span_starts(field, "path=") ||
		    span_starts(field, "build-id="))
			continue;
		if (others.len)
			buf_char(&others, ' ');
		buf_add(&others, field);
	}
	string = profile_string(profile, buf_span(&others));
	buf_deinit(&others);
	return string;
}

static void read_module(struct profile *profile, struct reader *in,
			struct folded_record record)
{
	struct module read = { 0 }, *have;
	uint32_t index;

	if (!location_take_key(&record.id, &read.key) || record.id.len) {
		reader_skip(in, "a module's key must be 8 hex digits");
		return;
	}
	read.kind_text = field_string(profile, record.fields, "addr");
	read.build_id = field_string(profile, record.fields, "build-id");
	read.path = field_string(profile, record.fields, "path");
	read.fields_text = other_fields(profile, record.fields);
	index = profile_module_by_key(profile, read.key);
	have = &profile->modules[index];
	if (!*have->kind_text && !*have->path) {
		profile_set_module(profile, index, read);
	} else if (have->kind_text == read.kind_text &&
		   have->path == read.path && have->build_id == read.build_id) {
		/* Any choice will do that does not depend on the order. */
		if (strcmp(read.fields_text, have->fields_text) > 0)
			profile_set_module(profile, index, read);
	} else if (strcmp(have->kind_text, AMBIGUOUS) != 0) {
		reader_warn(in,
			    "%s and %s have one key; their frames keep the "
			    "names they have",
			    have->path, read.path);
		profile_set_module(profile, index,
				   (struct module){ .kind_text = AMBIGUOUS });
	}
}

bool folded_header_read(struct folded_header *header, struct profile *profile,
			struct reader *in, struct span line, unsigned flags)
{
	struct folded_record record;
	bool meta;

	if (!folded_record_parse(line, &record))
		return true;
	if (span_is(record.type, "times"))
		return !header->times ||
		       times_read(header->times, profile, in, &record);
	meta = span_is(record.type, "meta");
	if (meta && span_is(record.id, "profile"))
		return read_meta(header, profile, in, record.fields, flags);
	if (meta && span_is(record.id, "weight"))
		return read_type(profile, in, record.fields);
	if (meta && span_is(record.id, "sampling")) {
		header->has_sampling = true;
		read_sampling(profile, record.fields);
	} else if (meta && span_is(record.id, "recording")) {
		recording_read(profile, &header->recording, record.fields);
	} else if (!meta && !(flags & FOLDED_LOCATIONS)) {
		return true;
	} else if (span_is(record.type, "module")) {
		read_module(profile, in, record);
	} else {
		folded_record_keep(profile, &record);
	}
	return true;
}

/* Adds a record to the lines to be written, and empties `fields`. */
static void add_line(struct strtab *lines, const char *type, struct span id,
		     struct buf *fields)
{
	struct folded_record record = { span_of(type), id, buf_span(fields) };
	struct buf line = { 0 };

	if (!fields->len)
		return;
	folded_record_format(&line, &record);
	strtab_intern(lines, buf_span(&line));
	buf_deinit(&line);
	fields->len = 0;
}

bool folded_looks_differential(const struct profile *profile)
{
	const struct tree *tree = &profile->tree;

	for (uint32_t i = 1; i < tree->node_count; i++)
		if (tree->nodes[i].self &&
		    !folded_ends_in_count(
			    profile_name(profile, tree->nodes[i].frame)))
			return false;
	return !tree->before;
}

bool folded_needs_meta(const struct profile *profile)
{
	return profile->unit && strcmp(profile->unit, "samples") != 0;
}

void folded_keep_meta_only(struct profile *profile)
{
	struct strtab all = profile->records;

	profile->records = (struct strtab){ 0 };
	for (uint32_t i = 0; i < all.count; i++)
		if (span_starts(strtab_get(&all, i), "# meta "))
			strtab_intern(&profile->records, strtab_get(&all, i));
	strtab_deinit(&all);
}

static void add_meta(struct strtab *lines, const struct profile *profile)
{
	struct sampling sampling = profile->sampling;
	struct buf fields = { 0 };
	/* Then the stacks themselves say it all. */
	bool implied = profile->unit && strcmp(profile->unit, "samples") == 0 &&
		       sampling.samples ==
			       sampling.weight / units_scale(profile->decimals);

	if (profile->unit)
		fields_add(&fields, "unit", span_of(profile->unit));
	if (profile->ordered)
		fields_add(&fields, "order", SPAN("time"));
	if (folded_looks_differential(profile))
		fields_add(&fields, "counts", SPAN("1"));
	add_line(lines, "meta", SPAN("profile"), &fields);
	if (profile->type)
		fields_add(&fields, "type", span_of(profile->type));
	add_line(lines, "meta", SPAN("weight"), &fields);
	recording_write(&profile->recording, &fields);
	add_line(lines, "meta", SPAN("recording"), &fields);
	if (sampling.lost || (sampling.samples && !implied)) {
		fields_add_u64(&fields, "samples", sampling.samples);
		fields_add(&fields, "weight", SPAN(""));
		units_plain(&fields, sampling.weight, profile->decimals);
		fields_add_u64(&fields, "lost", sampling.lost);
		add_line(lines, "meta", SPAN("sampling"), &fields);
	}
	buf_deinit(&fields);
}

static void add_module(struct strtab *lines, const struct module *module)
{
	struct buf fields = { 0 }, key = { 0 };

	if (*module->kind_text)
		fields_add(&fields, "addr", span_of(module->kind_text));
	if (*module->build_id)
		fields_add(&fields, "build-id", span_of(module->build_id));
	if (*module->path)
		fields_add(&fields, "path", span_of(module->path));
	if (*module->fields_text && fields.len)
		buf_char(&fields, ' ');
	buf_str(&fields, module->fields_text);
	location_format_key(&key, module->key);
	add_line(lines, "module", buf_span(&key), &fields);
	buf_deinit(&fields);
	buf_deinit(&key);
}

static void add_modules(struct strtab *lines, const struct profile *profile,
			const bool *live)
{
	bool *used = mem_alloc(profile->module_count, sizeof *used);

	for (uint32_t i = 0; i < profile->frame_count; i++)
		if (live[i])
			used[profile->frames[i].module] = true;
	for (uint32_t i = 1; i < profile->module_count; i++)
		if (used[i])
			add_module(lines, &profile->modules[i]);
	free(used);
}

void folded_header_write(const struct profile *profile, const bool *live,
			 struct writer *out, unsigned flags)
{
	struct strtab lines = { 0 };
	uint32_t *order;

	add_meta(&lines, profile);
	if (flags & FOLDED_LOCATIONS)
		add_modules(&lines, profile, live);
	for (uint32_t i = 0; i < profile->records.count; i++) {
		struct span line = strtab_get(&profile->records, i);

		if ((flags & FOLDED_LOCATIONS) || span_starts(line, "# meta "))
			strtab_intern(&lines, line);
	}
	order = strtab_order(&lines);
	for (size_t i = 0; i < lines.count; i++) {
		writer_untrusted(out, strtab_get(&lines, order[i]));
		writer_char(out, '\n');
	}
	free(order);
	strtab_deinit(&lines);
}
