"""starve.py COMMAND...: runs `pleat COMMAND` again and again, with another allocation failing each
time. Every run gives the usual output, or says that memory is short and exits with 4.

At most STARVE_POINTS allocations are tried, spread evenly. Standard input is passed on.
"""

import difflib
import os
import subprocess
import sys
from pathlib import Path

POINTS = int(os.environ.get("STARVE_POINTS", 24))
GIVEN = sys.stdin.buffer.read()
# The debugger reports a command that fails, and takes the next.
GOES_ON = sys.argv[1] in ("repl", "dap")


def run(point):
    return subprocess.run(["pleat-starved", *sys.argv[1:]], input=GIVEN, capture_output=True,
                          env={**os.environ, "STARVE": str(point)}, timeout=120, check=False)


def is_sound(done, usual):
    if b"Sanitizer" in done.stderr or b"runtime error" in done.stderr:
        return False
    if (done.returncode, done.stdout) == (usual.returncode, usual.stdout):
        return True
    # A run that is short of memory is undecided, so the counts and the shrunken input may differ.
    if sys.argv[1] == "check" and done.returncode == usual.returncode:
        return True
    is_told = b"memory" in done.stderr + done.stdout
    return is_told and (done.returncode == 4 or GOES_ON and done.returncode == 0)


usual = run(0)
files = set(Path().iterdir())
count = int(usual.stderr.split()[-1])
assert usual.returncode in (0, 3), usual.stderr
faults = refusals = 0
for point in range(1, count + 1, -(-count // POINTS)):
    for signed in (point, -point):
        done = run(signed)
        refusals += done.returncode == 4
        if not is_sound(done, usual) or set(Path().iterdir()) != files:
            faults += 1
            print(f"STARVE={signed}: exit {done.returncode}\n{done.stderr.decode()}", end="")
            sys.stdout.writelines(difflib.unified_diff(
                *(each.stdout.decode().splitlines(True) for each in (usual, done)), n=0))
print(f"{count} allocations, {refusals} refusals, {faults} faults")
sys.exit(faults > 0 or refusals == 0)
