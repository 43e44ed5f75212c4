/* macOS's sample. It takes whole seconds, and an interval in milliseconds. */
#include "tools/pep-record/plan.h"

#include <inttypes.h>

#define A_WEEK 604800

static bool command(struct recorder *recorder, struct words *argv,
		    struct job_spec *spec)
{
	const struct request *r = recorder->plan->request;
	uint64_t interval = (1000 + r->rate / 2) / r->rate;

	(void)spec;
	words_printf(argv, "%" PRIu32, recorder->pids[0]);
	words_printf(argv, "%" PRIu64,
		     r->duration ? request_seconds(r) : A_WEEK);
	words_printf(argv, "%" PRIu64, interval ? interval : 1);
	words_split(argv, "-mayDie -file");
	words_add(argv, buf_string(&recorder->file));
	return true;
}

const struct profiler profiler_sample = {
	.name = "sample",
	.install = "it comes with macOS",
	.file = "sample.txt",
	.format = "sample",
	.start = START_AFTER,
	.stop = STOP_WHILE_RECORDING,
	.keeps_time = true,
	.command = command,
};
