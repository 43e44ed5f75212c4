/* A command line or an environment being built. Zeroed, it is empty. */
#pragma once

#include "lib/base/buf.h"

struct words {
	const char **at; /* copies, and then a NULL */
	size_t len, cap;
};

void words_add(struct words *words, const char *word);
/* Adds each of the words in `text`, which has spaces between them. */
void words_split(struct words *words, const char *text);
void words_printf(struct words *words, const char *format, ...)
	PRINTF_LIKE(2, 3);
/* Prints "+" and the words, quoted for a shell, on standard error. */
void words_trace(const struct words *words);
void words_deinit(struct words *words);
