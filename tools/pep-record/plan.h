/* What will be recorded and with which profiler, settled before anything runs.
 */
#pragma once

#include "family.h"
#include "profiler.h"
#include "report.h"

struct plan {
	const struct request *request;
	struct buf name;	       /* of the program or the first process */
	struct buf program;	       /* its path, for a command */
	const struct runtime *runtime; /* of the program; or NULL */
	/* For --pid: those named and their descendants. */
	struct family family;
	const struct profiler *profiler;
	struct buf path; /* of the profiler */
	enum start start;
};

/* Returns STATUS_OK, or reports why the request cannot be served. */
int plan_init(struct plan *plan, const struct request *request);
/* Adds the choices that were made. */
void plan_report(const struct plan *plan, struct report *report);
void plan_deinit(struct plan *plan);
/* The profiler that a name or a path stands for, or NULL. */
const struct profiler *plan_profiler_named(const char *name);
/* Chooses `profiler`, `path` and `start`. Returns as plan_init does. */
int plan_choose(struct plan *plan);
