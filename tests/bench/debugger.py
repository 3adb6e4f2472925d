"""debugger.py PLEAT: what the debugger costs beside `pleat run`, and how fast it goes back."""

import re
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 3
PROGRAMS = Path(__file__).parent / "debugger"
MARKER = "There are no breakpoints"


def best_seconds(command: list[str], typed: str = "") -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, input=typed, text=True, capture_output=True, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(ROUNDS))


def line_marked(program: Path, mark: str) -> int:
    lines = program.read_text(encoding="utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


def ask(repl: "subprocess.Popen[str]", command: str) -> tuple[float, str]:
    """The time until the whole answer has come, which the answer to a second command shows."""
    assert repl.stdin and repl.stdout
    start = time.perf_counter()
    print(f"{command}\ninfo breakpoints", file=repl.stdin, flush=True)
    answer = ""
    while MARKER not in answer:
        line = repl.stdout.readline()
        assert line, answer
        answer += line
    return time.perf_counter() - start, answer


def going_back(pleat: str, program: Path) -> tuple[int, float, float]:
    """At the end of the run: its steps, the slowest of 20 steps back, and the history in MiB."""
    with subprocess.Popen([pleat, "repl", str(program)], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as repl:
        ask(repl, "continue")
        numbers = re.findall(r"\d+", ask(repl, "info history")[1])
        slowest = max(ask(repl, "reverse-step")[0] for _ in range(20))
    return int(numbers[0]), slowest, int(numbers[3]) / 1024


def main(pleat: str) -> None:
    print("program     million steps    run s  continue  hot test  back ms  history MiB")
    for program in sorted(PROGRAMS.glob("*.mlir")):
        repl = [pleat, "repl", str(program)]
        run = best_seconds([pleat, "run", str(program)])
        cold = best_seconds(repl, f"break {line_marked(program, 'last')}\ncontinue\n")
        hot = best_seconds(repl, f"break {line_marked(program, 'hot')} if %n < 0\ncontinue\n")
        steps, back, history = going_back(pleat, program)
        print(f"{program.stem:<12}{steps / 1e6:13.0f}{run:9.3f}{cold / run:9.2f}x{hot / run:9.1f}x"
              f"{back * 1000:9.1f}{history:13.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
