/*
 * Whether a file is the recorded one. A build id has settled that by the time
 * the file is open, so these weigh what is left when there is none.
 */
#pragma once

#include "lib/resolve/binary.h"

/*
 * By what the collapser said of the file at the module's path. A copy that was
 * found elsewhere passes, as the user has pointed to it.
 */
enum problem verify_origin(const char *path, const struct target *target);
/* By the code, and the recorded names. The sites must have been placed. */
bool verify_contents(struct binary *binary, const struct target *target);
/*
 * Whether the recorded name is that of a function which ends before the site.
 * samply names the hidden functions of a stripped file so.
 */
bool verify_is_borrowed(const struct symbols *table, const struct site *site);
