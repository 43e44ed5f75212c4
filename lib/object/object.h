/* What the readers of ELF, Mach-O and PE files have in common. */
#pragma once

/* The answer to "is this the recorded file?"; see identity.h. */
enum verdict {
	VERDICT_SAME,	      /* nothing speaks against it */
	VERDICT_MISSING,      /* no regular file can be read at the path */
	VERDICT_CHANGED,      /* another build */
	VERDICT_ANOTHER_FILE, /* another inode, which may hold a copy */
	VERDICT_FOREIGN,      /* another format than the one asked for */
};
