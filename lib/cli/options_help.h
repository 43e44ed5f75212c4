/* Private to options.c. */
#pragma once

#include "lib/cli/options.h"

/* Every tool has three tables: its own, a shared one and the universal one. */
#define OPTION_TABLES 3

/* Print --help and --version, and return the exit status. */
int options_print_help(const struct command *command,
		       const struct option_row *const tables[OPTION_TABLES]);
int options_print_version(const struct command *command);
