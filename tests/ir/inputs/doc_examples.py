"""doc_examples.py ROOT PAGE: runs each `$ command` in the page's console blocks, from the project's
root, and compares what it prints with the lines that follow. A line of `...` stands for any lines.
"""

import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])
blocks = re.findall(r"(?ms)^```console\n(.*?)^```", (root / sys.argv[2]).read_text())
examples = [example for block in blocks for example in re.split(r"(?m)^\$ ", block)[1:]]
assert examples, "the page has no examples"
for example in examples:
    command, _, expected = example.partition("\n")
    printed = subprocess.run(
        command, shell=True, cwd=root, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ).stdout
    pattern = "(?s:.*)".join(map(re.escape, re.split(r"(?m)^ *\.\.\.\n", expected)))
    assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"
