/* Threads on Windows. */
#include "lib/os/windows.h"

#include "lib/base/mem.h"

unsigned os_cpu_count(void)
{
	DWORD_PTR ours, all;

	if (!GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) || !ours)
		return 1;
	return (unsigned)__builtin_popcountll(ours);
}

struct job {
	void (*work)(unsigned index, void *arg);
	void *arg;
	unsigned index;
	HANDLE thread;
};

static DWORD WINAPI run_job(void *arg)
{
	struct job *job = arg;

	job->work(job->index, job->arg);
	return 0;
}

void os_parallel(unsigned count, void (*work)(unsigned index, void *arg),
		 void *arg)
{
	struct job *jobs = mem_alloc(count, sizeof *jobs);

	for (unsigned i = 0; i < count; i++) {
		jobs[i] = (struct job){ work, arg, i, NULL };
		if (i > 0)
			jobs[i].thread = CreateThread(NULL, 0, run_job,
						      &jobs[i], 0, NULL);
	}
	for (unsigned i = 0; i < count; i++) {
		if (jobs[i].thread) {
			WaitForSingleObject(jobs[i].thread, INFINITE);
			CloseHandle(jobs[i].thread);
		} else {
			run_job(&jobs[i]);
		}
	}
	free(jobs);
}

/* A zeroed SRWLOCK is unlocked, and needs no freeing. */
struct os_mutex {
	SRWLOCK lock;
};

struct os_mutex *os_mutex_new(void)
{
	return mem_alloc(1, sizeof(struct os_mutex));
}

void os_mutex_free(struct os_mutex *mutex)
{
	free(mutex);
}

void os_mutex_lock(struct os_mutex *mutex)
{
	AcquireSRWLockExclusive(&mutex->lock);
}

void os_mutex_unlock(struct os_mutex *mutex)
{
	ReleaseSRWLockExclusive(&mutex->lock);
}
