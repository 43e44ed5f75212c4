/* UTF-8 and escapes, for untrusted text that may hold any byte. */
#pragma once

#include "lib/base/buf.h"

/*
 * Decodes the character at the front of `text`. Returns its length, or 0 when
 * `text` is empty or does not start with valid UTF-8.
 */
size_t text_decode(struct span text, uint32_t *code);
void text_encode(struct buf *out, uint32_t code);
bool text_is_utf8(struct span text);
/*
 * Appends `text` as it is safe to show on a terminal or in XML: each byte of a
 * control character, a non-character or invalid UTF-8 becomes "\xNN".
 */
void text_clean(struct buf *out, struct span text);
/* Appends a byte as "%XX". */
void text_percent_encode(struct buf *out, char byte);
/*
 * Appends `text` with each "%XX" decoded. A "%" without two hex digits is
 * copied, and makes it return false.
 */
bool text_percent_decode(struct buf *out, struct span text);
/* True for a pasted shell prompt: "$ perf script" or "me@host:~$ cat out". */
bool text_is_prompt(struct span line);
/*
 * `text` with a space for each no-break space, which web pages use to indent.
 * The result may lie in `scratch`.
 */
struct span text_plain_spaces(struct buf *scratch, struct span text);
/* `text` without a terminal's colour codes. The result may lie in `scratch`. */
struct span text_without_colors(struct buf *scratch, struct span text);
