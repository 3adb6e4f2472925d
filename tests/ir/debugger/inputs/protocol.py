"""protocol.py INPUTS: holds `pleat dap` to the protocol, with requests in an unusual order and with
bad ones. It needs no Node. With `session` after INPUTS, it prints a usual session's requests."""

import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

INPUTS = Path(sys.argv[1]).resolve()
CALLS = str(INPUTS / "calls.mlir")
MOVES = {"continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue"}
CONFIGURED = ("configurationDone", None)
CONTINUE = ("continue", {"threadId": 1})
IN_FACTORIAL = ("setFunctionBreakpoints", {"breakpoints": [{"name": "factorial"}]})
IN_NO_FUNCTION = ("setFunctionBreakpoints", {"breakpoints": []})


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(*requests, first=1):
    return b"".join(frame({"seq": number, "type": "request", "command": name, "arguments": given})
                    for number, (name, given) in enumerate(requests, first))


class Exchange:
    """As an editor does, it waits for each response, and for a program that runs to stop. A request
    that came sooner would be taken in mid-run or after it, depending on the load."""

    def __init__(self, *requests, head=b"", tail=b"", extra=0):
        self.messages = []
        with subprocess.Popen(["pleat", "dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as self.adapter:
            watchdog = threading.Timer(120, self.adapter.kill)
            watchdog.daemon = True
            watchdog.start()
            self.send(head)
            self.converse(requests)
            self.send(tail)
            self.adapter.stdin.close()
            while self.receive():
                pass
        self.status = self.adapter.returncode
        self.responses = [message for message in self.messages if message["type"] == "response"]
        self.bodies = [response.get("body") for response in self.responses]
        assert [message["seq"] for message in self.messages] == list(
            range(1, len(self.messages) + 1))
        assert len(self.responses) == len(requests) + extra, self.messages

    def send(self, data):
        self.adapter.stdin.write(data)
        self.adapter.stdin.flush()

    def receive(self):
        header = self.adapter.stdout.readline() + self.adapter.stdout.readline()
        if not header:
            return None
        self.messages.append(json.loads(self.adapter.stdout.read(int(header.split()[1]))))
        return self.messages[-1]

    def converse(self, requests):
        before_start = {"launch", "configurationDone"}
        for number, (name, given) in enumerate(requests, 1):
            self.send(encode((name, given), first=number))
            if requests[number:] and requests[number][0] == "pause":
                continue
            while (response := self.receive()).get("request_seq") != number:
                pass
            starts = before_start == {name}
            if response["success"]:
                before_start.discard(name)
            if response["success"] and (starts or name in MOVES):
                while self.receive().get("event") not in ("stopped", "terminated"):
                    pass

    def events(self, name):
        return [message.get("body") for message in self.messages if message.get("event") == name]


def launch(program, *arguments, **settings):
    return "launch", {"program": str(program), "args": arguments, **settings}


def test_breakpoints_before_the_launch():
    talk = Exchange(
        ("initialize", {"linesStartAt1": False}),
        ("setBreakpoints", {"source": {"path": CALLS}, "breakpoints": [{"line": 4}, {"line": 99}]}),
        ("setBreakpoints", {"source": {"path": __file__}, "lines": [1]}),
        IN_FACTORIAL, CONFIGURED, launch(CALLS, 3), IN_NO_FUNCTION,
        CONTINUE, ("stackTrace", {"levels": 1}))
    assert talk.status == 0 and all(response["success"] for response in talk.responses)
    asked = [point for body in talk.bodies[1:4] for point in body["breakpoints"]]
    assert [point.get("line") for point in asked] == [5, None, None, None]
    changed = [event["breakpoint"] for event in talk.events("breakpoint")]
    assert [point["id"] for point in changed] == [point["id"] for point in asked]
    assert [point["verified"] for point in changed] == [True, False, False, True]
    assert [(stop["reason"], stop["hitBreakpointIds"]) for stop in talk.events("stopped")] == [
        ("function breakpoint", [asked[3]["id"]]), ("breakpoint", [asked[0]["id"]])]
    assert talk.bodies[-1]["stackFrames"][0]["line"] == 5
    assert talk.bodies[-1]["totalFrames"] == 2


def test_bad_requests():
    talk = Exchange(
        ("next", {}), launch("absent.mlir"), launch(CALLS, "1", "2"),
        ("launch", {"program": CALLS, "args": "1"}), launch(CALLS, "%count=1"),
        ("variables", {"variablesReference": 7}), ("scopes", {"frameId": 9}),
        ("evaluate", {"expression": "%\u00e9\0"}), ("{teleport}", 5),
        head=frame({"seq": 1, "type": "event", "event": "next"}),
        tail=b"Content-Length: 9\r\n\r\n{{{")
    assert talk.status == 1
    assert [answer["success"] for answer in talk.responses] == [False] * 4 + [True] + [False] * 4
    assert "too many arguments" in talk.responses[2]["message"]
    error = talk.bodies[-1]["error"]
    assert error["format"].format(**error["variables"]) == "'{teleport}' is not supported"


def test_the_session_outlives_messages_that_cannot_be_read():
    start = b'{"seq": 40, "type": "request", "command": "evaluate", "arguments": '
    for rest in [b'"\\ud800"}', b"1e999}", b"%d}" % 2**70, b'"\xff"}', 3000 * b"[", b""]:
        talk = Exchange(launch(CALLS, 1), head=frame(start + rest) + frame(b""), extra=2)
        assert talk.status == 0
        assert [(answer["request_seq"], answer["success"]) for answer in talk.responses] == [
            (40, False), (0, False), (1, True)]


def test_without_debugging():
    for program, given, status in [("calls", [3], 0), ("arrays", [0], 3), ("unknown", [], 0)]:
        talk = Exchange(launch(INPUTS / f"{program}.mlir", *given, noDebug=True, stopOnEntry=True),
                        IN_FACTORIAL, CONFIGURED)
        assert not talk.events("stopped") and talk.events("exited") == [{"exitCode": status}]


def test_the_session_ends_once():
    for ending in [[], [CONTINUE], [("evaluate", {"expression": "quit", "context": "repl"})]]:
        talk = Exchange(launch(CALLS, 1, stopOnEntry=True), CONFIGURED, *ending, ("disconnect", {}))
        assert len(talk.events("terminated")) == 1 and talk.messages[-1]["type"] == "response"


def test_many_steps_in_the_console_can_be_paused():
    talk = Exchange(launch(INPUTS / "endless.mlir", stopOnEntry=True), CONFIGURED,
                    ("evaluate", {"expression": f"step {2**63 - 1}", "context": "repl"}),
                    ("pause", {"threadId": 1}))
    assert [stop["reason"] for stop in talk.events("stopped")] == ["entry", "pause"]


def test_uris_and_columns():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder).resolve() / "a b\u00e9%41.mlir"
        before = 'func.func @main() attributes {note = "\u00e9\u65e5\U0001F600"} { '
        path.write_text(before + "return }", encoding="utf-8")
        talk = Exchange(("initialize", {"pathFormat": "uri", "columnsStartAt1": False}),
                        launch(path.as_uri()),
                        ("setBreakpoints", {"source": {"path": path.as_uri()}, "lines": [1]}),
                        CONFIGURED, ("stackTrace", {}))
    assert talk.bodies[2]["breakpoints"][0]["verified"]
    top = talk.bodies[-1]["stackFrames"][0]
    assert top["source"]["path"] == path.as_uri()
    assert top["column"] == len(before.encode("utf-16-le")) // 2


def test_pages():
    def names(body):
        return [variable["name"] for variable in body["variables"]]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deep.mlir"
        path.write_text("func.func @main(%a: tensor<1500xi8>, %b: tensor<100001xi8>, %c: i8) {\n"
                        "call @main(%a, %b, %c) : (tensor<1500xi8>, tensor<100001xi8>, i8) -> ()\n"
                        "return }")
        detailed = {"parameters": True, "parameterNames": True, "line": True}
        talk = Exchange(
            launch(path, "dense<1> : tensor<1500xi8>", "dense<1> : tensor<100001xi8>", 3,
                   stopOnEntry=True),
            CONFIGURED, ("evaluate", {"expression": "step 1200", "context": "repl"}),
            ("stackTrace", {}), ("stackTrace", {"levels": 1, "format": detailed}),
            ("scopes", {"frameId": 1}),
            ("variables", {"variablesReference": 1}),
            ("variables", {"variablesReference": 1, "start": 2, "count": 1}),
            ("variables", {"variablesReference": 1, "filter": "indexed"}),
            ("variables", {"variablesReference": 3}),
            ("variables", {"variablesReference": 4}),
            ("variables", {"variablesReference": 4, "start": 100000}))
    assert len(talk.bodies[3]["stackFrames"]) == talk.bodies[3]["totalFrames"] == 1201
    assert talk.bodies[4]["stackFrames"][0]["name"] == "main(%a, %b, %c) line 2"
    assert [names(body) for body in talk.bodies[6:9]] == [["%a", "%b", "%c"], ["%c"], []]
    assert [len(names(body)) for body in talk.bodies[9:]] == [1500, 100000, 1]


def test_data_breakpoints():
    """One stays with the frame that it was described in, wherever the others are set from."""
    start = [launch(CALLS, 3), IN_FACTORIAL, CONFIGURED, IN_NO_FUNCTION]
    talk = Exchange(*start, ("dataBreakpointInfo", {"name": "%i", "frameId": 2}),
                    ("dataBreakpointInfo", {"name": "%i", "frameId": 1}))
    assert talk.bodies[-1]["dataId"] is None and "%i" in talk.bodies[-1]["description"]
    point = {"dataId": talk.bodies[-2]["dataId"]}
    more = [point, {**point, "accessType": "read"}, {**point, "condition": "%i == 2"}]
    talk = Exchange(*start, ("setDataBreakpoints", {"breakpoints": [point]}), CONTINUE,
                    ("setDataBreakpoints", {"breakpoints": more}), CONTINUE)
    assert [point["verified"] for point in talk.bodies[-2]["breakpoints"]] == [True, False, False]
    assert [stop["reason"] for stop in talk.events("stopped")[1:]] == ["data breakpoint"] * 2


def test_the_programs_own_lines():
    own = {"path": str(INPUTS / "attention.toy")}
    program = INPUTS / "attention.mlir"
    talk = Exchange(
        ("setBreakpoints", {"source": own, "lines": [1, 6]}), launch(program, "1.0", "true"),
        ("setBreakpoints", {"source": {"path": str(program)}, "lines": [17]}),
        CONFIGURED, ("stackTrace", {}), ("stackTrace", {"startFrame": 2, "levels": 2}),
        ("evaluate", {"expression": "%mask[0, 0]", "frameId": 2 + 2**24}), CONTINUE,
        ("stackTrace", {"levels": 1}))
    changed = [event["breakpoint"] for event in talk.events("breakpoint")]
    assert [(point["verified"], point.get("line")) for point in changed] == [
        (True, 2), (False, None)]
    frames = talk.bodies[4]["stackFrames"]
    assert [(frame["name"], frame["source"]["name"], frame["line"]) for frame in frames] == [
        ("softmax", "attention.mlir", 9), ("softmax", "attention.toy", 2),
        ("attend", "attention.toy", 5), ("main", "attention.mlir", 5),
        ("attend", "attention.toy", 5)]
    assert frames[1]["source"]["path"] == own["path"] and frames[4]["id"] == 2 + 2**24
    assert talk.bodies[5] == {"stackFrames": frames[2:4], "totalFrames": 5}
    assert talk.bodies[6]["result"] == "true"
    assert talk.bodies[-1]["stackFrames"][0]["line"] == 17


def test_stopping_on_a_nan():
    hidden = (INPUTS / "attention.mlir", "1.0", "false")
    for start in [[launch(*hidden, stopOn="nan")],
                  [("setExceptionBreakpoints", {"filters": ["nan", "inf"]}), launch(*hidden)]]:
        talk = Exchange(*start, CONFIGURED, CONTINUE)
        [stop] = talk.events("stopped")
        assert stop["reason"] == "exception" and "makes a NaN at [0, 0]" in stop["text"]
        assert "attention.toy:2" in talk.events("output")[0]["output"]
        assert talk.events("exited") == [{"exitCode": 0}]
    assert not Exchange(launch(*hidden, stopOn=True)).responses[0]["success"]


if sys.argv[2:] == ["session"]:
    sys.stdout.buffer.write(encode(
        ("initialize", {}), ("setBreakpoints", {"source": {"path": CALLS}, "lines": [6]}),
        launch(CALLS, 3), CONFIGURED, ("stackTrace", {}), ("scopes", {"frameId": 1}),
        ("variables", {"variablesReference": 1}), ("evaluate", {"expression": "next"}),
        ("stepBack", {}), CONTINUE, ("disconnect", {})))
else:
    for test in [test for name, test in globals().items() if name.startswith("test_")]:
        test()
