/* Lets processes take turns at the files of the current folder. */
#pragma once

/*
 * Waits until no other process holds the lock. Returns a descriptor that holds
 * it until os_close, or -1 where the folder cannot be locked. Advisory: it
 * stops only those who ask for it.
 */
int os_lock_folder(void);
