/* Threads on POSIX systems. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* The demanglers recurse, and macOS gives a thread only 512 KiB. */
#define STACK_SIZE ((size_t)8 << 20)

struct os_mutex {
	pthread_mutex_t lock;
};

struct thread {
	pthread_t id;
	bool started;
	unsigned index;
	void (*work)(unsigned index, void *arg);
	void *arg;
};

unsigned os_cpu_count(void)
{
	long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		count = CPU_COUNT(&allowed);
#endif
	return count > 0 ? (unsigned)count : 1;
}

static void *run(void *arg)
{
	const struct thread *thread = arg;

	thread->work(thread->index, thread->arg);
	return NULL;
}

void os_parallel(unsigned count, void (*work)(unsigned index, void *arg),
		 void *arg)
{
	struct thread *threads = mem_alloc(count, sizeof *threads);
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	for (unsigned i = 0; i < count; i++) {
		struct thread *thread = &threads[i];

		thread->index = i;
		thread->work = work;
		thread->arg = arg;
		thread->started = i && !pthread_create(&thread->id, &attributes,
						       run, thread);
	}
	pthread_attr_destroy(&attributes);
	for (unsigned i = 0; i < count; i++) {
		if (threads[i].started)
			pthread_join(threads[i].id, NULL);
		else
			work(i, arg);
	}
	free(threads);
}

struct os_mutex *os_mutex_new(void)
{
	struct os_mutex *mutex = mem_alloc(1, sizeof *mutex);

	pthread_mutex_init(&mutex->lock, NULL);
	return mutex;
}

void os_mutex_free(struct os_mutex *mutex)
{
	pthread_mutex_destroy(&mutex->lock);
	free(mutex);
}

void os_mutex_lock(struct os_mutex *mutex)
{
	pthread_mutex_lock(&mutex->lock);
}

void os_mutex_unlock(struct os_mutex *mutex)
{
	pthread_mutex_unlock(&mutex->lock);
}
