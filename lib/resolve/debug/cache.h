/*
 * What earlier runs worked out, in a folder under XDG_CACHE_HOME. An entry is a
 * file that is replaced whole, and holds its key and a checksum: so two runs at
 * once, a crash or a full disk can only make it miss. Nothing here prints.
 *
 * A key must name all that the value depends on. A NULL folder is no cache.
 */
#pragma once

#include "lib/base/buf.h"

/* Replaces `folder` with the cache's. False if the user has turned it off. */
bool cache_find(struct buf *folder);
/* Starts a key: what kind of value it is, and which release made it. */
void cache_start_key(struct buf *key, const char *kind);
/* Adds a file's path, size, inode and times to a key. */
void cache_add_file(struct buf *key, const char *path);

struct cache_entry {
	struct span value;
	/* Private. */
	struct span file;
};

/* The value lasts until cache_close, which also takes a zeroed entry. */
bool cache_open(struct cache_entry *entry, const char *folder, struct span key);
void cache_close(struct cache_entry *entry);
/* Stores a value, and removes the least recently used ones past the limit. */
void cache_store(const char *folder, struct span key, struct span value);
