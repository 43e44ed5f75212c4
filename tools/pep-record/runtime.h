/*
 * Language runtimes, whose compiled or interpreted functions a profiler of
 * machine code cannot name by itself. Each can write their names to a JIT map,
 * /tmp/perf-PID.map.
 */
#pragma once

#include "words.h"

#include <stdint.h>

struct runtime {
	const char *name;     /* for --runtime */
	const char *title;    /* for messages */
	const char *programs; /* its executables, less any version */
	const char *library;  /* how the name of its shared library starts */
	/* `setting` in the variable `variable` makes it write a map. */
	const char *variable, *setting;
	bool is_list;	      /* the user's own value follows `setting` */
	const char *own_flag; /* with this the user has asked for the map */
	bool writes_at_exit;  /* and not as it goes */
	/* A program, and its word after the id, that has a map written now. */
	const char *dumper, *dump_command;
	const char *profiler; /* one made for it, which needs no map; or NULL */
	const char *remedy;   /* for a missing map */
};

/* Adds what follows the "#!". False if the file is no script. */
bool script_first_line(const char *path, struct buf *line);

/* These return NULL for none. */
const struct runtime *runtime_named(const char *name);
/* By the executable's name, or for a script by its first line. */
const struct runtime *runtime_of_program(const char *path);
const struct runtime *runtime_of_executable(struct span path);
/* By the executable, or a library that it has loaded. */
const struct runtime *runtime_of_process(uint32_t pid);

/* Adds the variable that makes it write its map. */
void runtime_set_up(const struct runtime *runtime, struct words *env);
/* Whether the user's environment or command line asks for the map. */
bool runtime_map_is_wanted(const struct runtime *runtime,
			   const char *const *command, size_t len);
/* Replaces the contents of `path`. Finds a container's map too. */
void runtime_map_path(struct buf *path, uint32_t pid);
/* False when the process cannot safely be asked for its map now. */
bool runtime_dump_command(const struct runtime *runtime, uint32_t pid,
			  struct words *argv);
