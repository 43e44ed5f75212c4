#include "lib/os/lock.h"
#include "lib/os/windows.h"

#define RETRY_MILLISECONDS 20

/* Windows cannot lock a folder, so a file that is not shared stands for it. */
int os_lock_folder(void)
{
	for (;;) {
		HANDLE file = CreateFileA(".pep-profile.lock", GENERIC_WRITE, 0,
					  NULL, OPEN_ALWAYS,
					  FILE_FLAG_DELETE_ON_CLOSE, NULL);

		if (file != INVALID_HANDLE_VALUE)
			return windows_descriptor(file);
		if (GetLastError() != ERROR_SHARING_VIOLATION)
			return -1;
		Sleep(RETRY_MILLISECONDS);
	}
}
