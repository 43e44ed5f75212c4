/* A file of any format that the suite reads. */
#pragma once

#include "lib/io/detect.h"

struct input {
	const char *path;
	enum format format;
	struct reader reader;
	bool open;  /* `reader` is */
	bool piped; /* it can be read only once, through `reader` */
};

/*
 * Opens the file and tells its format, which may be FORMAT_UNKNOWN. Call
 * input_close whatever it returns.
 */
bool input_open(struct input *input, const char *path);
/* Reports why the format is unknown. Always returns false. */
bool input_refuse(struct input *input);
/* False if reading had failed. It may be called twice. */
bool input_close(struct input *input);
