"""transcripts.py FILE DIRECTORY [--update]: checks each session in a file against the real thing.

A session starts with `$ COMMAND`, which is run in the directory, and ends at a fence or the next
session. What follows each prompt in it is the command's input. With --update the file is rewritten.
"""

import difflib
import re
import subprocess
import sys

SESSION = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
PROMPTED = re.compile(r"^(?:\(pleat\)|    \.\.\.)(?: (.*))?$", re.MULTILINE)


def replay(session):
    command, transcript = session.groups()
    typed = "".join(line + "\n" for line in PROMPTED.findall(transcript))
    done = subprocess.run(command, shell=True, cwd=sys.argv[2], input=typed, text=True, timeout=60,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    status = f"[exit {done.returncode}]\n" if done.returncode else ""
    return f"$ {command}\n{done.stdout}{status}"


with open(sys.argv[1], encoding="utf-8") as file:
    expected = file.read()
found, count = SESSION.subn(replay, expected)
if "--update" in sys.argv:
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        file.write(found)
elif found != expected or count == 0:
    sys.exit("".join(difflib.unified_diff(expected.splitlines(True), found.splitlines(True))))
