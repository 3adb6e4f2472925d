"""A run that goes on shows progress on a terminal."""

import os
import pty
import subprocess

ENDLESS = b"func.func @main() { cf.br ^again\n^again: cf.br ^again }"

master, terminal = pty.openpty()
with subprocess.Popen(["pleat", "run"], stdin=subprocess.PIPE, stderr=terminal) as run:
    os.close(terminal)
    run.stdin.write(ENDLESS)
    run.stdin.close()
    shown = os.read(master, 100)
    run.kill()
assert shown.split()[:3] == b"pleat: 1 s,".split(), shown
