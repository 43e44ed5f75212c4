/* A module with addresses to name, for the targets of symbolize's parsers. */
#pragma once

#include "tests/fuzz/fuzz.h"

#include "lib/io/diag.h"
#include "lib/resolve/target.h"

struct sites {
	struct profile profile;
	struct resolve_options options;
	struct targets targets;
	struct target *target;
};

/* The addresses lie where the seeds have their functions. */
static inline void sites_init(struct sites *s, enum address_kind kind)
{
	const uint64_t starts[] = { 0, 0x1000, 0xffffffff81000000,
				    0xffffffffc0001000, UINT64_MAX - 0x700 };
	uint32_t module, frame;

	diag_init("fuzz");
	*s = (struct sites){ .options.demangle = true };
	profile_init(&s->profile);
	module = profile_module(&s->profile, &(struct module){ .kind = kind });
	frame = profile_frame(&s->profile, SPAN("[app]"));
	for (size_t i = 0; i < COUNT_OF(starts); i++)
		for (uint64_t step = 0; step <= 0x700; step += 0x100)
			profile_locate(&s->profile, frame, module,
				       starts[i] + step);
	targets_init(&s->targets, &s->profile, &s->options);
	s->target = &s->targets.at[module];
}

static inline void sites_deinit(struct sites *s)
{
	targets_deinit(&s->targets);
	profile_deinit(&s->profile);
}
