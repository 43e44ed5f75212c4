"""press_tab.py bash|zsh SCRIPTS TEXT

Types TEXT and a Tab into a shell that has our completion, on a terminal, and
prints the command line that results.
"""

import os
import pty
import shlex
import signal
import sys
import tempfile
from pathlib import Path

shell, scripts, text = sys.argv[1:]

with tempfile.TemporaryDirectory() as home:
    # Ctrl-T saves the line and ends the shell.
    line = Path(home, "line")
    if shell == "bash":
        command = ["bash", "--noprofile", "--rcfile", f"{home}/rc", "-i"]
        Path(home, "rc").write_text(f"""
            source {shlex.quote(scripts)}/pep-profile.bash
            save() {{ printf %s "$READLINE_LINE" >~/line; exit; }}
            bind -x '"\\C-t": save'
            PS1='ready> '
        """)
    else:
        command = ["zsh", "--no-globalrcs", "-i"]
        Path(home, "_pep-profile").symlink_to(f"{scripts}/pep-profile.zsh")
        Path(home, ".zshrc").write_text("""
            fpath=(~ $fpath)
            autoload compinit && compinit -u -D
            save() { printf %s "$BUFFER" >~/line; kill -9 $$; }
            zle -N save && bindkey -e && bindkey '^T' save
            PS1='ready> '
        """)

    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(shell, command, {"PATH": os.environ["PATH"], "HOME": home, "TERM": "xterm"})
    signal.alarm(60)
    seen = b""
    while b"ready> " not in seen:
        seen += os.read(terminal, 4096)
    os.write(terminal, f"{text}\t\x14".encode())
    try:
        while os.read(terminal, 4096):
            pass
    except OSError:  # Linux reports a closed terminal as an error
        pass
    os.waitpid(child, 0)
    print(line.read_text().rstrip())
