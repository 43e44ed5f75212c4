/*
 * The terminal of a full-screen program, on POSIX systems. Windows has none of
 * these functions.
 */
#pragma once

#include "lib/base/buf.h"

#include <stdio.h>

/* The terminal that the user types on, whatever standard input is; or NULL. */
FILE *os_terminal_open(void);
/* Also ends os_terminal_guard, without restoring anything. */
void os_terminal_close(FILE *terminal);
/* False after a hang-up. */
bool os_terminal_is_open(FILE *terminal);
/*
 * Takes the character set from the environment, and returns whether it is
 * UTF-8. ssh passes on locales that the server lacks: then `utf8` decides.
 */
bool os_terminal_locale(bool utf8);

/*
 * Saves the terminal's modes. From now on exit, and each signal that ends the
 * process, first restores them and writes the reset text to standard output.
 * SIGWINCH follows each SIGCONT.
 */
void os_terminal_guard(FILE *terminal);
void os_terminal_set_reset(struct span text);

/*
 * Holds back what we and our children write to standard error, until
 * os_release_errors or exit writes it. The former also appends it to `text`.
 */
void os_hold_errors(void);
void os_release_errors(struct buf *text);
