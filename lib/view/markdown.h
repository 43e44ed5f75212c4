/*
 * Untrusted text in GitHub's Markdown. It goes into code spans, since no escape
 * keeps "@name", "#12" or an address from becoming a link. Pass it through
 * text_clean first.
 */
#pragma once

#include "lib/base/buf.h"

/* Appends `text` as one code span. Its spaces do not collapse. */
void markdown_code(struct buf *out, struct span text, bool in_table);
/* Appends a line of prose: plain words and numbers, and any other as code. */
void markdown_words(struct buf *out, struct span text, bool in_table);
