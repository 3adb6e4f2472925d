"""What `pleat dap` does with requests in an unusual order, and with bad ones. It needs no Node."""

import json
import os
import re
import subprocess
import sys

CALLS = os.path.join(sys.argv[1], "calls.mlir")


def exchange(*requests, tail=b""):
    text = b""
    for number, (command, arguments) in enumerate(requests, 1):
        body = json.dumps({"seq": number, "type": "request", "command": command,
                           "arguments": arguments}).encode()
        text += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    done = subprocess.run(["pleat", "dap"], input=text + tail, capture_output=True, timeout=60)
    messages = map(json.loads, re.split(rb"Content-Length: \d+\r\n\r\n", done.stdout)[1:])
    return [message for message in messages if message["type"] == "response"], done.returncode


responses, status = exchange(
    ("initialize", {"linesStartAt1": False}),
    ("setBreakpoints", {"source": {"path": CALLS}, "breakpoints": [{"line": 4}, {"line": 99}]}),
    ("configurationDone", None),
    ("launch", {"program": CALLS, "args": [3]}),
    ("stackTrace", {"levels": 1}),
)
assert status == 0 and all(response["success"] for response in responses)
assert [point.get("line") for point in responses[1]["body"]["breakpoints"]] == [5, None]
assert responses[4]["body"]["stackFrames"][0]["line"] == 5
assert responses[4]["body"]["totalFrames"] == 2

responses, status = exchange(
    ("next", {}),
    ("launch", {"program": "absent.mlir"}),
    ("launch", {"program": CALLS, "args": ["1", "2"]}),
    ("launch", {"program": CALLS, "args": ["%count=1"]}),
    ("variables", {"variablesReference": 7}),
    ("scopes", {"frameId": 9}),
    ("evaluate", {"expression": "%\u00e9"}),
    ("teleport", 5),
    tail=b"Content-Length: 3\r\n\r\n{{{",
)
assert status == 1
assert [response["success"] for response in responses] == [False] * 3 + [True] + [False] * 4
assert "too many arguments" in responses[2]["message"]
