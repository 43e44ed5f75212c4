/* Escapes untrusted names for JSON and for tab-separated values. */
#pragma once

#include "lib/io/writer.h"

/* A JSON string with no raw control character. Invalid UTF-8 reads "\xNN". */
void quote_json(struct writer *out, struct span text);
/*
 * A field of tab-separated values, cleaned as by text_clean. An apostrophe goes
 * before one that a spreadsheet would take for a formula, or that has one.
 */
void quote_tsv(struct writer *out, struct span text);
