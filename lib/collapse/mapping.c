#include "lib/collapse/mapping.h"

#include "lib/names/names.h"
#include "lib/object/identity.h"

uint32_t mapping_hex_frame(struct collapse *c, uint64_t address)
{
	struct buf name = { 0 };
	uint32_t frame;

	buf_str(&name, "0x");
	buf_hex(&name, address);
	frame = profile_frame(&c->profile, buf_span(&name));
	buf_deinit(&name);
	return frame;
}

static bool is_file(const struct mapping *mapping)
{
	return mapping && mapping->path.len;
}

uint32_t mapping_unnamed(struct collapse *c, const struct mapping *mapping,
			 uint64_t address)
{
	struct buf name = { 0 };
	struct span path;
	uint32_t frame;

	if (!is_file(mapping))
		return mapping_hex_frame(c, address);
	path = mapping->path;
	span_take_last(&path, " (deleted)");
	name_from_module(&name, path);
	frame = profile_frame(&c->profile, buf_span(&name));
	buf_deinit(&name);
	return frame;
}

static bool is_newer_than_profile(const struct collapse *c, struct span path)
{
	struct os_stamp profile;

	return c->in->path && identity_stamp(span_of(c->in->path), &profile) &&
	       identity_by_stamp(
		       path, (struct os_stamp){ .modified = profile.modified },
		       UINT64_MAX) == VERDICT_CHANGED;
}

static uint32_t make_module(struct collapse *c, const struct mapping *mapping)
{
	struct profile *profile = &c->profile;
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
			   (deleted || is_newer_than_profile(c, path)),
		.no_demangle = c->name_flags & NAME_NO_DEMANGLE,
	};

	return profile_module(profile, &module);
}

uint32_t mapping_locate(struct collapse *c, uint32_t frame,
			struct mapping *mapping, uint64_t address)
{
	struct profile *profile = &c->profile;

	if (!is_file(mapping)) {
		struct module nowhere = {
			.kind = ADDRESS_RUNTIME,
			.no_demangle = c->name_flags & NAME_NO_DEMANGLE,
		};

		return profile_locate(profile, frame,
				      profile_module(profile, &nowhere),
				      address);
	}
	if (!mapping->module)
		mapping->module = make_module(c, mapping);
	return profile_locate(profile, frame, mapping->module,
			      address - mapping->start + mapping->offset);
}
