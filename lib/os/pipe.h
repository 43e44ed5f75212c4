/*
 * Private to file.c: a cheaper way to read a pipe on Linux. Folded stacks
 * repeat their callers, so much of a pipeline's time is the kernel's copying.
 */
#pragma once

#include "lib/base/span.h"

/* Enlarges a pipe's buffer, which saves most context switches. */
void pipe_widen(int fd);
/* As read, on standard input. Returns 0 where a plain read has to be tried. */
ptrdiff_t pipe_read_input(char *to, size_t len);
