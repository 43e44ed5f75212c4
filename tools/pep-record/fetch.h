/* Takes a profile from a gperftools or Go server, through curl. */
#pragma once

#include "report.h"
#include "request.h"

/* Returns the exit status. */
int fetch_run(const struct request *request, struct report *report);
