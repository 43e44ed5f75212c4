/*
 * Spends CPU time in the ways that its arguments name, one after another:
 * spin, threads, fork, exec:PROGRAM, dlopen:LIBRARY, signal, kernel, clock,
 * faults and jit. Built with -DPLUGIN=name, it is a library with that function.
 */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#ifndef ROUNDS
#define ROUNDS 20000000
#endif
#define PAGE 4096

/* In each function itself, so that it is the leaf. */
#define SPIN()                                                                 \
	for (volatile long i = 0; i < ROUNDS; i++)                             \
	continue

#ifdef PLUGIN

static KEPT void PLUGIN(void)
{
	SPIN();
}

void plugin_run(void)
{
	PLUGIN();
}

#else

#ifndef LEAF
#define LEAF leaf
#endif

static KEPT void LEAF(void)
{
	SPIN();
}

static KEPT void middle(void)
{
	LEAF();
}

static KEPT void in_child(void)
{
	SPIN();
}

static void *in_thread(void *name)
{
	middle();
	pthread_setname_np(pthread_self(), name);
	SPIN();
	return NULL;
}

static void run_threads(void)
{
	pthread_t first, second;

	pthread_create(&first, NULL, in_thread, "worker 1");
	pthread_create(&second, NULL, in_thread, "worker;2");
	pthread_join(first, NULL);
	pthread_join(second, NULL);
}

static void run_child(const char *program)
{
	if (fork() != 0) {
		wait(NULL);
		return;
	}
	in_child();
	if (program)
		execl(program, program, "spin", (char *)NULL);
	_exit(0);
}

/* The next library takes the addresses that this one gives up. */
static void run_plugin(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	void (*run)(void);

	*(void **)&run = dlsym(library, "plugin_run");
	run();
	dlclose(library);
}

static void in_handler(int number)
{
	(void)number;
	middle();
}

static void run_handler(void)
{
	signal(SIGUSR1, in_handler);
	raise(SIGUSR1);
}

static void read_zeros(void)
{
	static char room[1 << 20];
	int fd = open("/dev/zero", O_RDONLY);

	for (int i = 0; i < 500 && read(fd, room, sizeof room) > 0; i++)
		continue;
	close(fd);
}

static void read_clock(void)
{
	for (int i = 0; i < ROUNDS / 2; i++)
		time(NULL);
}

static void touch_pages(void)
{
	static volatile char pages[500][PAGE];

	for (int i = 0; i < 500; i++)
		pages[i][0] = 1;
}

/* It refers to nothing outside itself, so a copy runs anywhere. */
static __attribute__((noinline, section("movable"))) void spin_anywhere(void)
{
	SPIN();
}

static void run_jit(void)
{
	extern char code_start[] __asm__("__start_movable");
	extern char code_end[] __asm__("__stop_movable");
	size_t size = (size_t)(code_end - code_start);
	char *copy = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	void (*run)(void) = spin_anywhere;
	char path[64];
	FILE *map;

	memcpy(copy, code_start, size);
	__builtin___clear_cache(copy, copy + size);
	memcpy(&run, &copy, sizeof run);
	run();
	/* Written last, as a reader of a live recording must wait for it. */
	snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
	map = fopen(path, "w");
	fprintf(map, "%lx %zx JS:*hot (a; b) app.js:1\n", (unsigned long)copy,
		size);
	fclose(map);
	map = fopen("jit-maps", "a");
	fprintf(map, "%s\n", path);
	fclose(map);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		const char *colon = strchr(argv[i], ':');

		if (strcmp(argv[i], "spin") == 0)
			middle();
		else if (strcmp(argv[i], "threads") == 0)
			run_threads();
		else if (strcmp(argv[i], "fork") == 0)
			run_child(NULL);
		else if (strncmp(argv[i], "exec:", 5) == 0)
			run_child(colon + 1);
		else if (strncmp(argv[i], "dlopen:", 7) == 0)
			run_plugin(colon + 1);
		else if (strcmp(argv[i], "signal") == 0)
			run_handler();
		else if (strcmp(argv[i], "kernel") == 0)
			read_zeros();
		else if (strcmp(argv[i], "clock") == 0)
			read_clock();
		else if (strcmp(argv[i], "faults") == 0)
			touch_pages();
		else if (strcmp(argv[i], "jit") == 0)
			run_jit();
		else
			return 2;
	}
	return 0;
}

#endif
