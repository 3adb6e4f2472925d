"""address_space.py COMMAND...: runs `pleat COMMAND` with ever more address space, as `ulimit -v`
sets it, from the least in which it can be loaded. Until it has enough, it exits with 4."""

import resource
import subprocess
import sys

MEBIBYTE = 1 << 20


def run(words, space):
    return subprocess.run(["pleat", *words], capture_output=True, timeout=120, check=False,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (space, space)))


usual = run(sys.argv[1:], resource.getrlimit(resource.RLIMIT_AS)[1])
assert usual.returncode == 0, usual.stderr
if b"Sanitizer" in run(["--version"], 1024 * MEBIBYTE).stderr:
    print("a sanitizer cannot start in a limited address space")
    sys.exit()
space = MEBIBYTE
while run(["--version"], space).returncode != 0:
    space += MEBIBYTE // 8
refusals = 0
while (done := run(sys.argv[1:], space)).returncode != 0:
    assert done.returncode == 4 and b"memory" in done.stderr, (space, done.returncode, done.stderr)
    refusals += 1
    space += space // 40
assert done.stdout == usual.stdout and refusals > 0
