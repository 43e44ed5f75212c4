#include "lib/profile/source.h"

#include "lib/base/buf.h"
#include "lib/profile/code.h"

static uint32_t line_module(struct profile *profile, uint32_t index,
			    const char *file)
{
	const struct module *binary = &profile->modules[index];
	struct module lines = { .kind = ADDRESS_LINE,
				.build_id = binary->build_id,
				.path = binary->path,
				.source = file,
				.code = binary->code };

	/* The binary's kind said this, and the new module has another. */
	if (binary->kind == ADDRESS_KERNEL || binary->kind == ADDRESS_JIT)
		lines.code = module_code_name(binary);
	return profile_module(profile, &lines);
}

uint32_t profile_at_line(struct profile *profile, uint32_t frame,
			 uint32_t module, struct span file, uint32_t line)
{
	uint32_t file_id = strtab_intern(&profile->strings, file), lines;
	uint64_t key = (uint64_t)module << 32 | file_id;

	if (!module && !file.len)
		return profile_locate(profile, frame, 0, 0);
	if (!map64_get(&profile->line_modules, key, &lines)) {
		lines = line_module(profile, module,
				    strtab_get(&profile->strings, file_id).ptr);
		map64_set(&profile->line_modules, key, lines);
	}
	return profile_locate(profile, frame, lines, file.len ? line : 0);
}

struct source_line profile_source(const struct profile *profile, uint32_t frame)
{
	struct frame at = profile->frames[frame];
	const struct module *module = &profile->modules[at.module];

	if (module->kind != ADDRESS_LINE)
		return (struct source_line){ module->path, "", 0 };
	return (struct source_line){ module->path, module->source,
				     at.address <= UINT32_MAX
					     ? (uint32_t)at.address
					     : 0 };
}
