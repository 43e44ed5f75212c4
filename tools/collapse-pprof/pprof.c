#include "pprof.h"

#include "lib/names/names.h"
#include "lib/object/identity.h"

static bool fail_type(struct pprof *pprof, const struct sample_type *types,
		      size_t count)
{
	struct buf names = { 0 };

	for (size_t i = 0; i < count && i < 32; i++)
		buf_printf(&names, "%s%.*s", i ? ", " : "",
			   SPAN_ARG(types[i].name));
	reader_fail(pprof->in, "no sample type \"%s\"; --weight takes %s here",
		    pprof->c->weight, buf_string(&names));
	buf_deinit(&names);
	return false;
}

/* The unit "count" does not say of what, but the type's name does. */
static bool has_own_unit(const struct sample_type *type)
{
	return type->unit.len && !span_is(type->unit, "count");
}

static struct span unit_of(const struct sample_type *type)
{
	if (has_own_unit(type))
		return type->unit;
	if (span_ends(type->name, "_objects"))
		return SPAN("objects");
	if (span_is(type->name, "goroutine"))
		return SPAN("goroutines");
	if (span_is(type->name, "threadcreate"))
		return SPAN("threads");
	if (!type->name.len || span_is(type->name, "sample"))
		return SPAN("samples");
	return type->name;
}

/* False where one unit has several meanings: bytes in use or allocated. */
static bool unit_says_it_all(const struct sample_type *type)
{
	return !type->name.len ||
	       (!has_own_unit(type) && !span_ends(type->name, "_objects"));
}

bool pprof_choose(struct pprof *pprof, const struct sample_type *types,
		  size_t count, size_t *chosen)
{
	struct collapse *c = pprof->c;
	const struct sample_type *type;

	if (c->weight) {
		*chosen = 0;
		while (*chosen < count &&
		       !span_is(types[*chosen].name, c->weight))
			++*chosen;
		if (*chosen == count)
			return fail_type(pprof, types, count);
	}
	type = &types[*chosen];
	if (!collapse_unit(c, profile_string(&c->profile, unit_of(type))))
		return false;
	return unit_says_it_all(type) ||
	       profile_set_type(&c->profile, type->name) ||
	       reader_fail(pprof->in,
			   "this counts %.*s and an earlier input %s; choose "
			   "one with --weight",
			   SPAN_ARG(type->name), c->profile.type);
}

uint32_t pprof_hex_frame(struct pprof *pprof, uint64_t address)
{
	struct buf name = { 0 };
	uint32_t frame;

	buf_str(&name, "0x");
	buf_hex(&name, address);
	frame = profile_frame(&pprof->c->profile, buf_span(&name));
	buf_deinit(&name);
	return frame;
}

static bool is_file(const struct mapping *mapping)
{
	return mapping && mapping->path.len;
}

uint32_t pprof_unnamed(struct pprof *pprof, const struct mapping *mapping,
		       uint64_t address)
{
	struct buf name = { 0 };
	struct span path;
	uint32_t frame;

	if (!is_file(mapping))
		return pprof_hex_frame(pprof, address);
	path = mapping->path;
	span_take_last(&path, " (deleted)");
	name_from_module(&name, path);
	frame = profile_frame(&pprof->c->profile, buf_span(&name));
	buf_deinit(&name);
	return frame;
}

static bool is_newer_than_profile(const struct pprof *pprof, struct span path)
{
	struct os_stamp profile;

	return pprof->in->path &&
	       identity_stamp(span_of(pprof->in->path), &profile) &&
	       identity_by_stamp(
		       path, (struct os_stamp){ .modified = profile.modified },
		       UINT64_MAX) == VERDICT_CHANGED;
}

static uint32_t make_module(struct pprof *pprof, const struct mapping *mapping)
{
	struct profile *profile = &pprof->c->profile;
	struct span path = mapping->path;
	bool deleted = span_take_last(&path, " (deleted)");
	struct module module = {
		.kind = ADDRESS_OFFSET,
		.build_id = profile_string(profile, mapping->build_id),
		.path = profile_string(profile, path),
		.bias = KNOWN(mapping->start - mapping->offset),
		.inode = { mapping->inode != 0, mapping->inode },
		/* With no build id, only this keeps wrong names out. */
		.changed = !mapping->build_id.len &&
			   (deleted || is_newer_than_profile(pprof, path)),
		.no_demangle = pprof->c->name_flags & NAME_NO_DEMANGLE,
	};

	return profile_module(profile, &module);
}

uint32_t pprof_locate(struct pprof *pprof, uint32_t frame,
		      struct mapping *mapping, uint64_t address)
{
	struct profile *profile = &pprof->c->profile;

	if (!is_file(mapping)) {
		struct module nowhere = {
			.kind = ADDRESS_RUNTIME,
			.no_demangle = pprof->c->name_flags & NAME_NO_DEMANGLE,
		};

		return profile_locate(profile, frame,
				      profile_module(profile, &nowhere),
				      address);
	}
	if (!mapping->module)
		mapping->module = make_module(pprof, mapping);
	return profile_locate(profile, frame, mapping->module,
			      address - mapping->start + mapping->offset);
}
