/*
 * Whose code a frame is, judged by its mark, its source file, its name and its
 * binary. folded-filter(1) gives the rules, under --own.
 */
#pragma once

#include "lib/profile/profile.h"

enum code_kind {
	CODE_UNKNOWN, /* a name alone that tells nothing, such as a thread's */
	CODE_OWN,
	CODE_LIBRARY,
	CODE_KERNEL,
	CODE_JIT,     /* compiled at run time, and not known as a library's */
	CODE_WAITING, /* see name_is_waiting */
};

bool code_is_waiting(const struct profile *profile, uint32_t frame);
enum code_kind code_kind(const struct profile *profile, uint32_t frame);
/* The value for a module's `code` field that says what its path says now. */
const char *module_code_name(const struct module *module);
/*
 * Removes the frames of libraries and of the kernel, which gives their weight
 * to the nearest caller that is left. A stack with none of the user's own code
 * stays whole, and "[waiting]" stays.
 */
void profile_keep_own(struct profile *profile);
