/* What the readers of ELF, Mach-O and PE files have in common. */
#pragma once

/* The outcome of looking for a binary with a given build id. */
enum object_result {
	OBJECT_FOUND,
	OBJECT_MISSING, /* no regular file can be read at the path */
	OBJECT_FOREIGN, /* the file there has another format */
	OBJECT_CHANGED, /* it has another build id */
};
