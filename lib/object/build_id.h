/*
 * Build ids, in lower-case hex, and the .build-id folders that index files by
 * them.
 */
#pragma once

#include "lib/base/buf.h"

/* Appends the hex digits of `text` in lower case, and nothing else of it. */
void build_id_add_digits(struct buf *out, struct span text);
/*
 * Whether a file with the id `found` is the one recorded as `wanted`. Recorders
 * pad a short id with zeros, and perf cuts a long one to 20 bytes.
 */
bool build_id_matches(struct span wanted, struct span found);
/*
 * Replaces `path` with "FOLDER/.build-id/XX/REST" and `suffix`. A NULL folder
 * means perf's cache. False when there is no such path.
 */
bool build_id_path(struct buf *path, const char *folder, struct span id,
		   const char *suffix);
