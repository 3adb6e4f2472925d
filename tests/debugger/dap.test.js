// Drives `pleat dap` with the client that VS Code's own adapters are tested with.
const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const inputs = path.resolve(__dirname, "../ir/debugger/inputs");
const thread = { threadId: 1 };

function session(name, body) {
  test(name, async () => {
    const client = new DebugClient(process.env.PLEAT, "dap", "pleat");
    client.defaultTimeout = 30000;
    await client.start();
    try {
      await body(client);
    } finally {
      await client.stop();
    }
  });
}

async function stopsAfter(client, request, reason, line) {
  const [, stack] = await Promise.all([request, client.assertStoppedLocation(reason, { line })]);
  return stack.body.stackFrames;
}

function launchAndStop(client, file, settings, reason, line) {
  const launched = client.launch({ program: path.join(inputs, file), ...settings });
  return stopsAfter(client, Promise.all([client.configurationSequence(), launched]), reason, line);
}

async function variables(client, variablesReference) {
  const { body } = await client.variablesRequest({ variablesReference });
  return Object.fromEntries(body.variables.map((variable) => [variable.name, variable]));
}

async function localsReference(client, frameId) {
  return (await client.scopesRequest({ frameId })).body.scopes[0].variablesReference;
}

async function evaluate(client, expression, context = "watch") {
  return (await client.evaluateRequest({ expression, context, frameId: 1 })).body.result;
}

session("breakpoints, the stack, and steps both ways", async (client) => {
  const program = path.join(inputs, "calls.mlir");
  await client.hitBreakpoint({ program, args: ["4"] }, { path: program, line: 8 });
  const frames = (await client.stackTraceRequest(thread)).body.stackFrames;
  assert.deepEqual(frames.map((frame) => frame.name), ["factorial", "main"]);
  const locals = await variables(client, await localsReference(client, frames[1].id));
  assert.equal(locals["%i"].value, "2 : i64");

  await stopsAfter(client, client.stepBackRequest(thread), "step", 7);
  await stopsAfter(client, client.stepInRequest(thread), "step", 2);
  await stopsAfter(client, client.nextRequest(thread), "step", 3);
  await stopsAfter(client, client.stepOutRequest(thread), "breakpoint", 8);
  await stopsAfter(client, client.continueRequest(thread), "breakpoint", 8);
  assert.equal(await evaluate(client, "%n"), "2 : i64");
  await stopsAfter(client, client.reverseContinueRequest(thread), "breakpoint", 8);
  await stopsAfter(client, client.reverseContinueRequest(thread), "entry", 15);

  const breakpoints = [{ line: 21, condition: "%i == 3" }];
  await client.setBreakpointsRequest({ source: { path: program }, breakpoints });
  await stopsAfter(client, client.continueRequest(thread), "breakpoint", 21);
  assert.equal(await evaluate(client, "term", "hover"), "6 : i64");
  assert.equal(await evaluate(client, "%y = arith.muli %i, %i : i64", "repl"), "%y = 9 : i64");
  await Promise.all([
    client.assertOutput("stdout", "10 : i64\n2 : i64\n"),
    client.waitForEvent("terminated"),
    client.continueRequest(thread),
  ]);
});

session("a failure, rows of a buffer, data breakpoints and edits", async (client) => {
  await launchAndStop(client, "arrays.mlir", { args: [1] }, "exception", 23);
  assert.match(await evaluate(client, "why %last", "repl"), /never written since memref.alloc/);
  await stopsAfter(client, evaluate(client, "reverse-next 5", "repl"), "step", 18);
  const buffer = (await variables(client, await localsReference(client, 1)))["%buffer"];
  assert.equal((await variables(client, buffer.variablesReference))["[0]"].value, "4 : i32");

  const element = { variablesReference: buffer.variablesReference, name: "[0]" };
  const { dataId } = (await client.dataBreakpointInfoRequest(element)).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  await stopsAfter(client, client.reverseContinueRequest(thread), "data breakpoint", 15);
  const variablesReference = await localsReference(client, 1);
  await client.setVariableRequest({ variablesReference, name: "%four", value: "8" });
  await stopsAfter(client, client.continueRequest(thread), "data breakpoint", 16);
  assert.equal(await evaluate(client, "%buffer[0]"), "8 : i32");
});

session("a running program takes breakpoints, and can be paused", async (client) => {
  await launchAndStop(client, "endless.mlir", { stopOnEntry: true }, "entry", 2);
  const source = { path: path.join(inputs, "endless.mlir") };
  await client.continueRequest(thread);
  await client.threadsRequest();
  const set = client.setBreakpointsRequest({ source, breakpoints: [{ line: 7 }] });
  await stopsAfter(client, set, "breakpoint", 7);
  await client.setBreakpointsRequest({ source, breakpoints: [] });
  await client.continueRequest(thread);
  await stopsAfter(client, client.pauseRequest(thread), "pause");
  assert.match(await evaluate(client, "%count"), /^[1-9]\d* : i64$/);
});
