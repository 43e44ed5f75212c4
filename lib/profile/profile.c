/* A profile's frames and modules. */
#include "lib/profile/profile.h"

#include "lib/base/buf.h"
#include "lib/base/hash/hash.h"
#include "lib/profile/times.h"
#include "lib/profile/tree.h"

void profile_set_module(struct profile *profile, uint32_t index,
			struct module module)
{
	module.key = profile->modules[index].key;
	module_complete(&module, &profile->strings);
	profile->modules[index] = module;
}

static uint32_t add_module(struct profile *profile, uint32_t key)
{
	uint32_t index = profile->module_count++;

	profile->modules =
		mem_grow(profile->modules, &profile->module_cap,
			 profile->module_count, sizeof(struct module));
	profile->modules[index].key = key;
	profile_set_module(profile, index, (struct module){ 0 });
	return index;
}

void profile_init(struct profile *profile)
{
	*profile = (struct profile){ 0 };
	tree_init(&profile->tree, false);
	add_module(profile, 0);
	profile_thread(profile, THREAD_NO_ID, THREAD_NO_ID, SPAN(""));
}

void profile_deinit(struct profile *profile)
{
	tree_deinit(&profile->tree);
	strtab_deinit(&profile->names);
	strtab_deinit(&profile->records);
	strtab_deinit(&profile->strings);
	ids_deinit(&profile->plain);
	map64_deinit(&profile->module_keys);
	map64_deinit(&profile->line_modules);
	strtab_deinit(&profile->thread_keys);
	free(profile->threads);
	free(profile->frames);
	free(profile->modules);
	free(profile->located);
	*profile = (struct profile){ 0 };
}

static uint32_t add_frame(struct profile *profile, struct frame frame)
{
	profile->frames =
		mem_grow(profile->frames, &profile->frame_cap,
			 (size_t)profile->frame_count + 1, sizeof frame);
	profile->frames[profile->frame_count] = frame;
	return profile->frame_count++;
}

static uint32_t intern_name(struct profile *profile, struct span name)
{
	struct buf clean = { 0 };
	uint32_t id;

	if (span_find_char(name, ';') == SPAN_NONE &&
	    span_find_char(name, '\n') == SPAN_NONE &&
	    span_find_char(name, '\r') == SPAN_NONE)
		return strtab_intern(&profile->names,
				     name.len ? name : SPAN("[unknown]"));
	buf_add(&clean, name);
	for (size_t i = 0; i < clean.len; i++) {
		if (clean.ptr[i] == ';')
			clean.ptr[i] = ':';
		else if (clean.ptr[i] == '\n' || clean.ptr[i] == '\r')
			clean.ptr[i] = ' ';
	}
	id = strtab_intern(&profile->names, buf_span(&clean));
	buf_deinit(&clean);
	return id;
}

uint32_t profile_frame(struct profile *profile, struct span name)
{
	uint32_t id;

	if (!strtab_find(&profile->names, name, &id))
		id = intern_name(profile, name);
	if (id == profile->plain.len)
		ids_push(&profile->plain,
			 add_frame(profile, (struct frame){ id, 0, 0 }));
	return profile->plain.at[id];
}

static size_t hash_located(struct frame frame)
{
	uint64_t where = hash_u64((uint64_t)frame.name << 32 | frame.module);

	return (size_t)hash_u64(where ^ frame.address);
}

/* A slot holds a frame's index plus one. */
static inline uint32_t *probe_located(const struct profile *profile,
				      struct frame want)
{
	for (size_t at = hash_located(want);; at++) {
		uint32_t *slot = &profile->located[at & profile->located_mask];
		const struct frame *frame;

		if (!*slot)
			return slot;
		frame = &profile->frames[*slot - 1];
		if (frame->address == want.address &&
		    frame->name == want.name && frame->module == want.module)
			return slot;
	}
}

static void grow_located(struct profile *profile)
{
	profile->located_mask = 2 * profile->located_mask + 1;
	if (!profile->located)
		profile->located_mask = 255;
	free(profile->located);
	profile->located =
		mem_dense(profile->located_mask + 1, sizeof *profile->located);
	for (uint32_t i = 0; i < profile->frame_count; i++) {
		size_t at = hash_located(profile->frames[i]);

		if (!profile->frames[i].module)
			continue;
		while (profile->located[at & profile->located_mask])
			at++;
		profile->located[at & profile->located_mask] = i + 1;
	}
}

uint32_t profile_locate(struct profile *profile, uint32_t frame,
			uint32_t module, uint64_t address)
{
	struct frame want = { profile->frames[frame].name, module, address };
	uint32_t *slot;

	if (!module)
		return profile->plain.at[want.name];
	if (profile->located_count >= profile->located_mask / 2)
		grow_located(profile);
	slot = probe_located(profile, want);
	if (!*slot) {
		*slot = add_frame(profile, want) + 1;
		profile->located_count++;
	}
	return *slot - 1;
}

const char *profile_string(struct profile *profile, struct span text)
{
	uint32_t id = strtab_intern(&profile->strings, text);

	return strtab_get(&profile->strings, id).ptr;
}

static bool set_once(struct profile *profile, const char **word,
		     struct span value)
{
	if (*word)
		return span_is(value, *word);
	*word = profile_string(profile, value);
	return true;
}

bool profile_set_unit(struct profile *profile, struct span unit)
{
	return set_once(profile, &profile->unit, unit);
}

bool profile_set_type(struct profile *profile, struct span type)
{
	return set_once(profile, &profile->type, type);
}

uint32_t profile_module_by_key(struct profile *profile, uint32_t key)
{
	uint32_t index;

	if (!map64_get(&profile->module_keys, key, &index)) {
		index = add_module(profile, key);
		map64_set(&profile->module_keys, key, index);
	}
	return index;
}

uint32_t profile_module(struct profile *profile, const struct module *module)
{
	struct buf identity = { 0 };
	struct module want = *module;
	uint64_t hash;

	module_complete(&want, &profile->strings);
	buf_printf(&identity, "%s\n%s\n%s\n%s\n", want.kind_text, want.build_id,
		   want.path, want.fields_text);
	hash = hash_stable(buf_span(&identity));
	buf_deinit(&identity);
	/* Equal strings of one profile have one address. */
	for (want.key = (uint32_t)(hash ^ hash >> 32);; want.key++) {
		uint32_t count = profile->module_count;
		uint32_t index = profile_module_by_key(profile, want.key);
		struct module *have = &profile->modules[index];

		if (index == count)
			*have = want;
		if (have->kind_text == want.kind_text &&
		    have->path == want.path &&
		    have->build_id == want.build_id &&
		    have->fields_text == want.fields_text)
			return index;
	}
}
