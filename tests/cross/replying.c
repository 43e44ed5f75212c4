/*
 * Stands in for llvm-symbolizer.exe: keeps its input in ./asked, and answers
 * with ./reply. With no such file it hangs.
 */
#include <stdio.h>
#include <unistd.h>

static void copy(FILE *from, FILE *to)
{
	for (int c; (c = getc(from)) != EOF;)
		putc(c, to);
}

int main(void)
{
	FILE *asked = fopen("asked", "wb"), *reply;

	if (!asked)
		return 1;
	copy(stdin, asked);
	fclose(asked);
	reply = fopen("reply", "rb");
	if (!reply)
		return (int)sleep(600);
	copy(reply, stdout);
	fclose(reply);
	return 0;
}
