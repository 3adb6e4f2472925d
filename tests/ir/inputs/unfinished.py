"""unfinished.py: a program that prints for ever is stopped in each way. The exit is a failure, and
the current folder is left as it was."""

import resource
import signal
import subprocess
import time
from pathlib import Path

Path("chatter.mlir").write_text("""func.func @main() {
  cf.br ^again
^again:
  vector.print str "more"
  cf.br ^again
}""")
KEPT = Path("kept.txt")
KEPT.write_text("whole")
FILES = set(Path().iterdir())


def start(*words, prepare=None, **streams):
    return subprocess.Popen(["pleat", *words], preexec_fn=prepare,
                            **{"stderr": subprocess.PIPE, **streams})


def expect(process, status, words=""):
    assert process.wait(120) == status, process
    assert not words or words in process.stderr.read().decode()
    assert set(Path().iterdir()) == FILES and KEPT.read_text() == "whole"


def fill_the_disk(handler):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))
    signal.signal(signal.SIGXFSZ, handler)


for command in ["run", "fmt", "analyze", "repl"]:
    with open("/dev/full", "wb") as full:
        expect(start(command, "chatter.mlir", stdout=full, stdin=subprocess.DEVNULL), 1,
               "cannot write standard output: No space left on device")
    into_file = [command, "chatter.mlir", "-o", KEPT]
    expect(start(*into_file, prepare=lambda: fill_the_disk(signal.SIG_IGN),
                 stdin=subprocess.DEVNULL), 1, "cannot write kept.txt: File too large")
    expect(start(*into_file, prepare=lambda: fill_the_disk(signal.SIG_DFL),
                 stdin=subprocess.DEVNULL), -signal.SIGXFSZ)

for command in ["run", "repl"]:
    for handler, status in [(signal.SIG_DFL, -signal.SIGPIPE), (signal.SIG_IGN, 1)]:
        process = start(command, "chatter.mlir", stdout=subprocess.PIPE, stdin=subprocess.PIPE,
                        prepare=lambda: signal.signal(signal.SIGPIPE, handler))
        process.stdin.write(b"continue\n")
        process.stdin.close()
        assert len(process.stdout.read(4096)) == 4096
        process.stdout.close()
        expect(process, status)

# The debugger waits for a command, with its output open.
for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
    process = start("repl", "-o", KEPT, stdin=subprocess.PIPE,
                    prepare=lambda: signal.signal(number, signal.SIG_DFL))
    while set(Path().iterdir()) == FILES and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    expect(process, -number)
