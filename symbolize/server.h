/* One request to pprof's symbol endpoint. Failures name the URL. */
#pragma once

#include "lib/resolve/target.h"

/* What the server was asked, and said. */
struct exchange {
	struct buf url, request, reply;
	struct map64 names; /* by address: 0, or 1 plus an index in `answers` */
	struct strtab answers;
};

void exchange_deinit(struct exchange *x);
/* Sends `request` to the endpoint that `server` implies, and fills `reply`. */
bool exchange_ask(struct exchange *x, const char *server, uint64_t timeout);
/* Fills `names` and `answers` from `reply`. */
bool exchange_parse(struct exchange *x);
/* Names the target's open sites from those. */
void exchange_apply(const struct exchange *x, struct target *target);

/*
 * Asks about every target that has run-time addresses, in one request. False
 * after reporting a failure.
 */
bool server_name_sites(struct targets *targets,
		       const struct resolve_options *options);
