/* Writing an output. These report their failures. */
#pragma once

#include <stdbool.h>

/* On a terminal, control bytes are shown as text. */
bool copy_input(const char *to);
/*
 * perf.data becomes private, and samply's symbols go along. `names` may be
 * NULL, or a file that is missing or empty.
 */
bool copy_recording(const char *from, const char *names, const char *to);
