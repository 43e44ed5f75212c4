/*
 * Fuzzes a whole tool through its main, which the build has renamed. Besides
 * what the sanitizers find, it holds the tool to its exit statuses. The
 * arguments come from $FUZZ_ARGS; files are made in the current folder.
 */
#define _POSIX_C_SOURCE 200809L
#include "tests/fuzz/fuzz.h"

#include "lib/base/mem.h"
#include "lib/io/diag.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define INPUT "fuzz-input"
#define OUTPUT "fuzz-output"

int tool_main(int argc, char **argv);

static void require(bool holds, const char *what)
{
	if (!holds) {
		fprintf(stderr, "fuzz: expected %s\n", what);
		abort();
	}
}

static void redirect(int stream, const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT, 0600);

	/* Not O_TRUNC, which makes ext4 write the file out on closing it. */
	require(fd >= 0 && dup2(fd, stream) == stream && close(fd) == 0,
		"a folder to write in");
}

static void prepare_streams(const uint8_t *data, size_t size)
{
	redirect(STDIN_FILENO, INPUT);
	redirect(STDOUT_FILENO, OUTPUT);
	require(pwrite(STDIN_FILENO, data, size, 0) == (ssize_t)size &&
			ftruncate(STDIN_FILENO, (off_t)size) == 0,
		"room for the input");
}

static int call_main(void)
{
	const char *setting = getenv("FUZZ_ARGS");
	const char *words = setting ? setting : "";
	char *copy = mem_string(words, strlen(words)), *rest = copy, *word;
	char **argv = mem_alloc(strlen(words) + 2, sizeof *argv);
	char name[] = "fuzz", input[] = INPUT;
	int argc = 0, status;

	argv[argc++] = name;
	while ((word = strtok_r(rest, " ", &rest)))
		argv[argc++] = strcmp(word, "@@") == 0 ? input : word;
	status = tool_main(argc, argv);
	free(argv);
	free(copy);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int status;

	prepare_streams(data, size);
	status = call_main();
	require(status == STATUS_OK || status == STATUS_FAILED,
		"exit status 0 or 1");
	require(status != STATUS_OK || lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0,
		"output, since the exit status is 0");
	return 0;
}
