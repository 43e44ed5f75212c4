/*
 * Lists of "name=value" with spaces between, as in a folded record. In a value,
 * spaces, "%", ";" and control bytes are escaped as %XX.
 */
#pragma once

#include "lib/base/buf.h"

/* Finds a field's value as it is written. False if there is none. */
bool fields_find(struct span fields, const char *name, struct span *raw);
/* Replaces `value` with that of a field, unescaped. False if there is none. */
bool fields_get(struct span fields, const char *name, struct buf *value);
bool fields_get_u64(struct span fields, const char *name, uint64_t *value);
/* Appends "name=value", escaped, after a space unless `fields` is empty. */
void fields_add(struct buf *fields, const char *name, struct span value);
void fields_add_u64(struct buf *fields, const char *name, uint64_t value);
