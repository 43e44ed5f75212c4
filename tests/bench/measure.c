/*
 * measure REPORT PROGRAM [ARGUMENT...]
 *
 * Runs a program, then writes its CPU seconds, wall seconds and peak resident
 * bytes to REPORT. Python cannot do this itself: a child's peak starts at its
 * parent's size, and the interpreter is larger than some of our tools.
 */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define RSS_UNIT 1
#else
#define RSS_UNIT 1024
#endif

static double now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static double seconds(struct timeval t)
{
	return (double)t.tv_sec + (double)t.tv_usec / 1e6;
}

static int report(const char *path, const struct rusage *used, double wall)
{
	FILE *out = fopen(path, "w");

	if (!out)
		return -1;
	fprintf(out, "%f %f %lld\n",
		seconds(used->ru_utime) + seconds(used->ru_stime), wall,
		(long long)used->ru_maxrss * RSS_UNIT);
	return fclose(out);
}

int main(int argc, char **argv)
{
	double start = now();
	struct rusage used;
	pid_t child;
	int status;

	if (argc < 3) {
		fputs("usage: measure REPORT PROGRAM [ARGUMENT...]\n", stderr);
		return 2;
	}
	child = fork();
	if (child == 0) {
		execvp(argv[2], argv + 2);
		perror(argv[2]);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &used) < 0 ||
	    report(argv[1], &used, now() - start) != 0) {
		perror("measure");
		return 1;
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
