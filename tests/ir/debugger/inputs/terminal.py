"""Drives `pleat repl` on a pseudo-terminal, as a person at the keyboard would."""

import os
import pty
import re
import select
import sys
import tempfile
import termios
import time

UP, LEFT, CONTROL_C, CONTROL_D = "\x1b[A", "\x1b[D", "\x03", "\x04"
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
PROMPT = r"\(pleat\) $"


class Terminal:
    def __init__(self, home, *arguments, **variables):
        self.everything = ""
        self.process, self.master = pty.fork()
        if self.process == 0:
            os.chdir(sys.argv[1])
            os.execvpe("pleat", ["pleat", "repl", *arguments],
                       {"PATH": os.environ["PATH"], "TERM": "xterm", "HOME": home, **variables})
        self.press("", PROMPT)

    def press(self, keys, pattern):
        os.write(self.master, keys.encode())
        seen = ""
        while not (match := re.search(pattern, COLOUR.sub("", seen), re.DOTALL)):
            assert select.select([self.master], [], [], 60)[0], f"no {pattern!r} in {seen!r}"
            seen += os.read(self.master, 4096).decode()
        self.everything += seen
        # The prompt shows just before the terminal is raw, and until then Ctrl-D would be garbled.
        while pattern.endswith(PROMPT) and termios.tcgetattr(self.master)[3] & termios.ICANON:
            time.sleep(0.001)
        return match

    def enter(self, keys, pattern):
        return self.press(keys + "\n", pattern + ".*" + PROMPT)

    def interrupt(self, pattern):
        """Ctrl-C at the prompt only drops a line, so it can be pressed until it is noticed."""
        while not select.select([self.master], [], [], 0.2)[0]:
            os.write(self.master, CONTROL_C.encode())
        return self.press("", pattern + ".*" + PROMPT)

    def leave(self):
        os.write(self.master, CONTROL_D.encode())
        assert os.waitpid(self.process, 0)[1] == 0


with tempfile.TemporaryDirectory() as directory:
    terminal = Terminal(directory, "calls.mlir", "--arg", "3")
    terminal.enter("ne\t", "%zero = 0 : i64")
    terminal.enter("", "%one = 1 : i64")
    terminal.enter("print %cou\t", "%count = 3 : i64")
    terminal.enter(UP, "%count = 3 : i64")
    terminal.enter("print %oe" + LEFT + "n", "%one = 1 : i64")
    terminal.enter("%p = arith.shl\t %count, %count : i64", "%p = 24 : i64")
    terminal.enter("break @fac\t", "Breakpoint 1 at line 2")
    terminal.press("contin", "contin")
    terminal.interrupt("")
    terminal.enter("print %p", "%p = 24 : i64")
    assert COLOUR.search(terminal.everything)
    terminal.leave()

    terminal = Terminal(directory, "endless.mlir", NO_COLOR="1")
    terminal.enter(UP, "there is no %p in scope")
    terminal.press("continue\n", "continue\r*\n")
    terminal.interrupt("Interrupted in @main")
    count = int(terminal.enter("print %count", r"%count = (\d+)").group(1))
    terminal.enter("reverse-step 2", "=>")
    terminal.enter("print %count", f"%count = {count - 1} : i64")
    assert not COLOUR.search(terminal.everything)
    terminal.leave()
