/*
 * Gives each of N threads the same work, under 16 KB of stack as in a typical
 * program, and prints the CPU and elapsed seconds that it took.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MOST_THREADS 64
#define NUMBERS 4096

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void *work(void *arg)
{
	int numbers[NUMBERS];
	unsigned seed = 1;

	for (int round = 0; round < 5000; round++) {
		for (int i = 0; i < NUMBERS; i++)
			numbers[i] = rand_r(&seed);
		qsort(numbers, NUMBERS, sizeof *numbers, compare);
	}
	return arg;
}

static double now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	pthread_t threads[MOST_THREADS];
	double cpu = now(CLOCK_PROCESS_CPUTIME_ID), wall = now(CLOCK_MONOTONIC);

	if (count > MOST_THREADS)
		return 2;
	for (long i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	printf("%f %f\n", now(CLOCK_PROCESS_CPUTIME_ID) - cpu,
	       now(CLOCK_MONOTONIC) - wall);
	return 0;
}
