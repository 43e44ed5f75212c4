/*
 * The only place that escapes markup. Any bytes may go in: what XML cannot
 * hold comes out as "\xNN", as from text_clean.
 */
#pragma once

#include "lib/base/buf.h"

/* Appends text that is safe in an element and in a double-quoted attribute. */
void xml_text(struct buf *out, struct span text);
/* Appends ` name="value"`. The name is trusted. */
void xml_attribute(struct buf *out, const char *name, struct span value);
void xml_attribute_u64(struct buf *out, const char *name, uint64_t value);
/* Appends a whole comment. Line breaks stay, and "--" becomes "-&#45;". */
void xml_comment(struct buf *out, struct span text);
/* Appends a UTF-8 document with a reference for each character past ASCII. */
void xml_to_ascii(struct buf *out, struct span document);

/*
 * Appends bytes in a form that no XML tool changes: markup, "%", a space at
 * either end and all that XML cannot hold become %XX.
 */
void xml_encode(struct buf *out, struct span bytes);
