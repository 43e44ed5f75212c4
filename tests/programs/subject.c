/*
 * A program to profile. It notes each run in ./runs, and its process id in
 * ./pid once it spins or sleeps. It obeys its arguments in order:
 *
 *	spin MS      use that much CPU time: 3/4 in heavy, 1/4 in light
 *	thread MS    the same on a thread called "helper"
 *	brief N      start N threads in turn, which each work for 0.3 ms
 *	sleep MS     wait
 *	block MS     wait that long for a mutex
 *	touch N      take that many page faults
 *	fork         leave a child that waits for ever; its id is in ./child
 *	ignore N     ignore that signal
 *	linger N     on that signal, take a moment to end
 *	cat          copy a line from standard input to standard output
 *	echo ...     print the remaining arguments, each in brackets
 *	exit N, crash
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define INLINE static inline __attribute__((always_inline))
#define OUTLINE __attribute__((noinline))

volatile uint64_t sink;

INLINE uint64_t heavy(uint64_t x)
{
	for (int i = 0; i < 300000; i++)
		x = x * x + 12345;
	return x;
}

INLINE uint64_t light(uint64_t x)
{
	for (int i = 0; i < 100000; i++)
		x = x * x + 54321;
	return x;
}

OUTLINE long cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

OUTLINE void spin(long ms)
{
	for (long end = cpu_ms() + ms; cpu_ms() < end;) {
		sink = heavy(sink);
		sink = light(sink);
	}
}

static void *helper(void *ms)
{
#ifdef __linux__
	pthread_setname_np(pthread_self(), "helper");
#endif
	spin(atol(ms));
	return NULL;
}

static void *request(void *unused)
{
	struct timespec now;

	do
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	while (now.tv_nsec < 300000);
	return unused;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile int held;

static void *holder(void *ms)
{
#ifdef __linux__
	pthread_setname_np(pthread_self(), "holder");
#endif
	pthread_mutex_lock(&mutex);
	held = 1;
	usleep((useconds_t)atol(ms) * 1000);
	pthread_mutex_unlock(&mutex);
	return NULL;
}

OUTLINE void block(char *ms)
{
	pthread_t thread;

	pthread_create(&thread, NULL, holder, ms);
	while (!held)
		usleep(100);
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
	sink++;
}

OUTLINE void touch(long faults)
{
	char *page =
		mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	while (faults--) {
		*page = 1;
		madvise(page, 1, MADV_DONTNEED);
	}
	sink++;
}

static void linger(int number)
{
	usleep(300000);
	_exit(128 + number);
}

static void note(const char *file, const char *mode, pid_t pid)
{
	FILE *out = fopen(file, mode);

	if (out) {
		fprintf(out, "%d\n", (int)pid);
		fclose(out);
	}
}

int main(int argc, char **argv)
{
	char line[256];
	pthread_t thread;
	pid_t child;

	note("runs", "a", getpid());
	for (int i = 1; i < argc; i++) {
		const char *word = argv[i];

		if (!strcmp(word, "spin")) {
			note("pid", "w", getpid());
			spin(atol(argv[++i]));
		} else if (!strcmp(word, "thread")) {
			pthread_create(&thread, NULL, helper, argv[++i]);
			pthread_join(thread, NULL);
		} else if (!strcmp(word, "brief")) {
			for (long n = atol(argv[++i]); n > 0; n--) {
				pthread_create(&thread, NULL, request, NULL);
				pthread_join(thread, NULL);
			}
		} else if (!strcmp(word, "block")) {
			block(argv[++i]);
		} else if (!strcmp(word, "touch")) {
			touch(atol(argv[++i]));
		} else if (!strcmp(word, "sleep")) {
			note("pid", "w", getpid());
			usleep((useconds_t)atol(argv[++i]) * 1000);
		} else if (!strcmp(word, "fork")) {
			if (!(child = fork()))
				return (int)sleep(60);
			note("child", "w", child);
		} else if (!strcmp(word, "ignore")) {
			signal(atoi(argv[++i]), SIG_IGN);
		} else if (!strcmp(word, "linger")) {
			signal(atoi(argv[++i]), linger);
		} else if (!strcmp(word, "cat")) {
			if (fgets(line, sizeof line, stdin))
				printf("read %s", line);
		} else if (!strcmp(word, "echo")) {
			while (++i < argc)
				printf("[%s]", argv[i]);
			puts("");
		} else if (!strcmp(word, "exit")) {
			return atoi(argv[++i]);
		} else if (!strcmp(word, "crash")) {
			raise(SIGSEGV);
		}
	}
	return 0;
}
