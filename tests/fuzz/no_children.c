/*
 * Takes the place of the C library's ways to start a process, so that no input
 * can make a fuzz target run a program. The tools open no sockets themselves.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <sys/types.h>

/* Not as <spawn.h> declares them, since no argument is looked at. */
int posix_spawn(void);
int posix_spawnp(void);
int execv(const char *path, char *const argv[]);
pid_t fork(void);

int posix_spawn(void)
{
	return EPERM;
}

int posix_spawnp(void)
{
	return EPERM;
}

int execv(const char *path, char *const argv[])
{
	(void)path;
	(void)argv;
	errno = EPERM;
	return -1;
}

pid_t fork(void)
{
	errno = EPERM;
	return -1;
}
