/*
 * replay FILE...
 *
 * Stands in for libFuzzer, so that any compiler can run a target on the inputs
 * that once broke it.
 */
#include "tests/fuzz/fuzz.h"

#include "lib/base/mem.h"
#include "lib/os/os.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct span file;
		uint8_t *copy;

		fprintf(stderr, "replay: %s\n", argv[i]);
		if (!os_map(argv[i], &file)) {
			perror(argv[i]);
			return 1;
		}
		/* On the heap, a sanitizer sees a read past the end. */
		copy = mem_alloc(file.len, 1);
		if (file.len)
			memcpy(copy, file.ptr, file.len);
		LLVMFuzzerTestOneInput(copy, file.len);
		free(copy);
		os_unmap(file);
	}
	return 0;
}
