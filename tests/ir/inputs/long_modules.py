"""Writes modules that are long enough to be shared among threads, and checks that each command
gives the same output, errors and status on one thread as on several."""

import subprocess
import sys
from pathlib import Path

COUNT = 1200
COMMANDS = [["fold"], ["fold", "--locations"], ["fmt", "--generic"], ["analyze"]]

PRELUDE = """#shared = dense<[1, 2, 3, 4]> : tensor<4xi32>
#map = affine_map<(d0) -> (d0 * 2 + 1)>
#early = loc("early.py":1:2)
!wide = i200
memref.global "private" constant @table : memref<4xi32> = dense<[5, 6, 7, 8]>
"""

POSTLUDE = """#late = loc(callsite(#early at "late.py":3:4))
{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
"""


def function(n):
    """Each uses what all of them share: aliases, a global, a resource and types."""
    integer = f"i{n % 90 + 9}"
    callee = n - 90 if n >= 90 and n % 7 == 0 else n
    return f"""func.func private @scale{n}(%x: {integer}, %k: {integer}) -> {integer} {{
  %r = arith.muli %x, %k : {integer} loc(#late)
  return %r : {integer}
}}
func.func @f{n}(%x: {integer}, %i: index) -> (i32, i32, i32, !wide, index, {integer}) {{
  cf.br ^define
^use:
  return %a, %b, %c, %w, %j, %s : i32, i32, i32, !wide, index, {integer} loc(#early)
^define:
  %at = arith.constant {n % 2} : index
  %list = arith.constant #shared
  %doubled = arith.addi %list, %list : tensor<4xi32>
  %a = tensor.extract %doubled[%at] : tensor<4xi32>
  %table = memref.get_global @table : memref<4xi32>
  %b = memref.load %table[%at] : memref<4xi32>
  %blob = arith.constant dense_resource<blob> : tensor<2xi32>
  %c = tensor.extract %blob[%at] : tensor<2xi32>
  %w = arith.constant {n}000000000000000000000000 : !wide
  %j = affine.apply #map(%i)
  %k = arith.constant {n % 100} : {integer}
  %s = call @scale{callee}(%x, %k) : ({integer}, {integer}) -> {integer}
  cf.br ^use
}}
"""


def module(middle="", end=""):
    halves = [range(COUNT // 2), range(COUNT // 2, COUNT)]
    first, second = ("".join(map(function, half)) for half in halves)
    return PRELUDE + first + middle + second + end + POSTLUDE


def nested():
    inner = """module @m{0} {{
func.func private @g() -> index {{
  %c = arith.constant {0} : index
  return %c : index
}}
func.func @f() -> index {{
  "other.use"() {{of = @m0::@g}} : () -> ()
  %r = call @g() : () -> index
  return %r : index
}}
}}
"""
    return "module {\n" + "".join(map(inner.format, range(3 * COUNT))) + "}\n"


# This needs more fuel than the share of its part of the module, and less than the whole has.
HUNGRY = """func.func @hungry() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.constant 50000 : i64
  %sum = scf.for %i = %zero to %end step %one iter_args(%s = %zero) -> i64 : i64 {
    %t = arith.addi %s, %i : i64
    scf.yield %t : i64
  }
  return %sum : i64
}
"""

UNDEFINED = "func.func @bad{0}() -> i32 {{\n  return %missing{0} : i32\n}}\n"
INVALID = "func.func @bad{0}(%x: i64) -> i32 {{\n  return %x : i64\n}}\n"

MODULES = {
    "plain": module(HUNGRY),
    "nested": nested(),
    "late-alias": module("#more = 5 : i32\n",
                         'func.func private @last() attributes {a = #foo.bar<#more>}\n'),
    "loose-code": module("%top = arith.constant 1 : index\nvector.print %top : index\n"),
    "shadowing": module("%at = arith.constant 1 : index\n"),
    "false-start": module('"other.op"() {a = #other<\n' + 99 * function(7) + ">} : () -> ()\n"),
    "syntax-errors": module("func.func @bad(\n", "func.func ]\n"),
    "undefined-values": module(UNDEFINED.format(1), UNDEFINED.format(2)),
    "invalid-ops": module(INVALID.format(1), INVALID.format(2)),
    "symbol-twice": module(function(3)),
}


def outcome(command, path, threads):
    done = subprocess.run(["pleat", *command, path, f"--threads={threads}"], capture_output=True)
    return done.returncode, done.stdout, done.stderr


for name, text in MODULES.items():
    path = Path(f"{name}.mlir")
    path.write_text(text)
    for command in COMMANDS if name == "plain" else COMMANDS[:1]:
        alone = outcome(command, path, 1)
        if any(outcome(command, path, threads) != alone for threads in (2, 5)):
            sys.exit(f"{name}: {' '.join(command)} depends on the number of threads")
    print(f"{name}: exit {alone[0]}", *alone[2].decode().splitlines()[:1])
