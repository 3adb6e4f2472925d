"""saved_files.py PROGRAM: however a file is saved, and in whatever locale, each command says the
same of it, lines and columns too. It works in the current folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

NAME = "\u043f\u0440\u043e \u65e5\u672c.mlir"
COMMENT = "// \u65e5\u672c\u8a9e \u0639\u0631\u0628\u064a \U0001F600\n"
GOOD = COMMENT + Path(sys.argv[1]).read_text() + """\
func.func @floats() -> (f64, f64) attributes {note = "\u00e9\U0001F600"} {
  %long = arith.constant 1.2345678901234567e+300 : f64
  %root = math.sqrt %long : f64
  return %long, %root : f64, f64
}
"""
BAD = GOOD + "// -----\n\nwrong\n"
CASES = [(GOOD, command) for command in [
    "fold", "fmt --locations", "run --entry floats --trace", "analyze", "analyze --json",
    "analyze --html", "shapes --entry floats", "repl --entry floats"]]
CASES.append((BAD, "fmt --split-input-file"))
WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "no last newline": lambda text: text.encode()[:-1],
    "UTF-16LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


def outcome(contents, command, program="pleat", **environment):
    Path(NAME).write_bytes(contents)
    done = subprocess.run([program, *command.split(), NAME], input=b"list\nnext 2\n",
                          capture_output=True, env={**os.environ, **environment}, check=False)
    # A page's anchors are named after offsets in the file.
    return done.returncode, re.sub(rb'(?<=["#])v\d+"', b'v"', done.stdout), done.stderr


def make_locale_with_comma():
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    Path("characters").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    Path("rules").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\n'
                             "END LC_NUMERIC\n")
    subprocess.run("localedef -c -f ./characters -i ./rules ./comma".split(), check=False,
                   capture_output=True)
    environment = {"LOCPATH": os.getcwd(), "LC_NUMERIC": "comma"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "2"], env=environment) == b"2,0"
    return environment


comma = make_locale_with_comma()
for text, command in CASES:
    clean = outcome(text.encode(), command)
    assert clean[0] == (text == BAD), clean
    for way, save in WAYS.items():
        assert outcome(save(text), command) == clean, (way, command)
    assert outcome(text.encode(), command, LC_ALL="C.UTF-8") == clean, command
    assert outcome(text.encode(), command, "pleat-starved", **comma) == clean, command
    if command == "fold":
        assert outcome(text.replace(" ", "\t").encode(), command) == clean

status, _, message = outcome(b"\xff\xfe\x00\xd8a", "fmt")
assert status == 1 and b"cannot read" in message, message

# UTF-16 with half of a surrogate pair, or half of a unit.
for broken in ["fffe00d8", "fffe00dc2000", "feffd8000020", "fffe20"]:
    status, _, complaint = outcome(bytes.fromhex(broken), "fmt")
    assert status != 0 and b"cannot read" in complaint, (broken, complaint)
