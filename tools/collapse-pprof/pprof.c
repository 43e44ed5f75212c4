#include "pprof.h"

#include "lib/folded/folded.h"
#include "lib/names/names.h"
#include "lib/os/os.h"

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

/* When a regular file was last written, or 0. */
static uint64_t modified(const char *path)
{
	int fd = path ? os_open_regular(path) : -1;
	struct os_stamp stamp;
	bool known;

	if (fd < 0)
		return 0;
	known = os_file_stamp(fd, &stamp);
	os_close(fd);
	return known ? stamp.modified : 0;
}

static bool is_newer_than_profile(const struct pprof *pprof, const char *path)
{
	uint64_t recorded = modified(pprof->in->path);

	return recorded && modified(path) > recorded;
}

static uint32_t make_module(struct pprof *pprof, const struct mapping *mapping)
{
	struct profile *profile = &pprof->c->profile;
	struct span path = mapping->path;
	struct buf extra = { 0 };
	bool deleted = span_take_last(&path, " (deleted)");
	struct module module = {
		.addr = "offset",
		.build_id = profile_string(profile, mapping->build_id),
		.path = profile_string(profile, path),
	};
	uint32_t index;

	buf_str(&extra, "bias=0x");
	buf_hex(&extra, mapping->start - mapping->offset);
	if (mapping->inode)
		record_add_u64(&extra, "inode", mapping->inode);
	/* Without a build id, nothing else keeps symbolize from wrong names. */
	if (!mapping->build_id.len &&
	    (deleted || is_newer_than_profile(pprof, module.path)))
		buf_str(&extra, " changed=1");
	if (pprof->c->name_flags & NAME_NO_DEMANGLE)
		buf_str(&extra, " demangle=no");
	module.extra = buf_string(&extra);
	index = profile_module(profile, &module);
	buf_deinit(&extra);
	return index;
}

uint32_t pprof_locate(struct pprof *pprof, uint32_t frame,
		      struct mapping *mapping, uint64_t address)
{
	struct profile *profile = &pprof->c->profile;

	if (!is_file(mapping)) {
		struct module nowhere = { .addr = "runtime" };

		if (pprof->c->name_flags & NAME_NO_DEMANGLE)
			nowhere.extra = "demangle=no";
		return profile_locate(profile, frame,
				      profile_module(profile, &nowhere),
				      address);
	}
	if (!mapping->module)
		mapping->module = make_module(pprof, mapping);
	return profile_locate(profile, frame, mapping->module,
			      address - mapping->start + mapping->offset);
}
