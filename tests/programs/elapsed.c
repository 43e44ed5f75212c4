/*
 * Computes for a fifth of a second, sleeps for half and waits for a mutex for
 * the rest. Prints how long each part really took.
 */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t locked;
static volatile unsigned sink;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

KEEP void compute(void)
{
	for (double end = now() + 0.2; now() < end;)
		for (int i = 0; i < 10000; i++)
			sink++;
}

KEEP void doze(void)
{
	usleep(500000);
	sink++;
}

static void *hold(void *unused)
{
	pthread_mutex_lock(&mutex);
	pthread_barrier_wait(&locked);
	usleep(300000);
	pthread_mutex_unlock(&mutex);
	return unused;
}

KEEP void contend(void)
{
	pthread_t holder;

	pthread_barrier_init(&locked, NULL, 2);
	pthread_create(&holder, NULL, hold, NULL);
	pthread_barrier_wait(&locked);
	pthread_mutex_lock(&mutex);
	pthread_join(holder, NULL);
	sink++;
}

int main(void)
{
	double times[4];

	times[0] = now();
	compute();
	times[1] = now();
	doze();
	times[2] = now();
	contend();
	times[3] = now();
	printf("compute %f\ndoze %f\ncontend %f\n", times[1] - times[0],
	       times[2] - times[1], times[3] - times[2]);
	return 0;
}
