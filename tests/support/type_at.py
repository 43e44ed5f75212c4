"""type_at.py KEYS FILE COMMAND...

Runs the command on a terminal, types the keys once FILE exists, prints what the
terminal showed, and exits as the command did.
"""

import contextlib
import os
import pty
import signal
import sys
import time

keys, file, *command = sys.argv[1:]
pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(command[0], command)
signal.alarm(60)
while not os.path.exists(file):
    time.sleep(0.05)
os.write(terminal, keys.encode())
# Linux reports the terminal's end as an error.
with contextlib.suppress(OSError):
    while shown := os.read(terminal, 4096):
        sys.stdout.buffer.write(shown)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
