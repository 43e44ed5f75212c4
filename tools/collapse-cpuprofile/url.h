/* The URLs that V8 gives its scripts. */
#pragma once

#include "lib/base/buf.h"

/* Appends the script's short name, or if `whole` its path or address. */
void url_name(struct buf *out, struct span url, bool whole);
