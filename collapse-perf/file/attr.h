/* Private to this folder: the constants of <linux/perf_event.h>. */
#pragma once

#include "events.h"

/* Where a perf_event_attr keeps its fields. */
enum {
	ATTR_TYPE = 0,
	ATTR_CONFIG = 8,
	ATTR_PERIOD = 16,
	ATTR_SAMPLE_TYPE = 24,
	ATTR_READ_FORMAT = 32,
	ATTR_FLAGS = 40,
	ATTR_CONFIG1 = 56,
	ATTR_BRANCH_TYPE = 72,
	ATTR_USER_REGISTERS = 80,
	ATTR_STACK_SIZE = 88,
	ATTR_CLOCK = 92,
};

enum {
	TYPE_HARDWARE,
	TYPE_SOFTWARE,
	TYPE_TRACEPOINT,
};

enum {
	FLAG_INHERIT = 1 << 1,
	FLAG_NO_USER = 1 << 4,
	FLAG_NO_KERNEL = 1 << 5,
	FLAG_FREQUENCY = 1 << 10,
	FLAG_SAMPLE_ID_ALL = 1 << 18,
	FLAG_NO_USER_CHAIN = 1 << 22,
	FLAG_OWN_CLOCK = 1 << 25,
	FLAG_SWITCHES = 1 << 26,
	/* These ask for records of mappings, names, tasks and switches. */
	FLAGS_OF_TRACKING =
		1 << 8 | 1 << 9 | 1 << 13 | 1 << 23 | 1 << 24 | FLAG_SWITCHES,
};

enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_IDENTIFIER = 1 << 16,
	SAMPLE_AUX = 1 << 20,
	SAMPLE_COPIES = SAMPLE_REGS_USER | SAMPLE_STACK_USER,
	/* Each word of a sample lies after those that these name. */
	BEFORE_TID = SAMPLE_IDENTIFIER | SAMPLE_IP,
	BEFORE_TIME = BEFORE_TID | SAMPLE_TID,
	BEFORE_ID = BEFORE_TIME | SAMPLE_TIME | SAMPLE_ADDR,
	BEFORE_PERIOD = BEFORE_ID | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU,
	BEFORE_READ = BEFORE_PERIOD | SAMPLE_PERIOD,
	/* At the end of other records, these words are the last. */
	FROM_ID = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
	FROM_TIME = SAMPLE_TIME | FROM_ID,
	FROM_TID = SAMPLE_TID | FROM_TIME,
};

enum {
	READ_TIMES = 1 << 0 | 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
};

enum {
	SOFTWARE_TASK_CLOCK = 1,
	SOFTWARE_SWITCHES = 3,
	SOFTWARE_BPF_OUTPUT = 10,
};

enum {
	BRANCH_CALL_STACK = 1 << 11,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};
