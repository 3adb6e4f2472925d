"""Modules that several tests use."""

import unittest

import pleat

LAYER = """
func.func @main(%x: tensor<?x3xf32>, %w: tensor<3x64xf32>) -> tensor<?x64xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<?x3xf32>, tensor<3x64xf32>) -> tensor<?x64xf32>
  %z = stablehlo.sqrt %y : tensor<?x64xf32> loc("model.py":41:0)
  return %z : tensor<?x64xf32>
}"""

DIVIDE = """
func.func @main(%a: i32, %b: i32) -> (i32, i32) {
  %q = arith.divsi %a, %b : i32
  %r = arith.remsi %a, %b : i32
  return %q, %r : i32, i32
}"""

SUM = """
func.func @main(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %sum = scf.for %i = %zero to %n step %one iter_args(%s = %zero) -> i64 : i64 {
    %mixed = arith.xori %s, %i : i64
    %next = arith.addi %mixed, %i : i64
    scf.yield %next : i64
  }
  return %sum : i64
}"""

FOR_EVER = 2**62


def sum_below(n):
    total = 0
    for i in range(n):
        total = (total ^ i) + i
    return total


def identity(type_text, **options):
    text = f"func.func @main(%x: {type_text}) -> {type_text} {{ return %x : {type_text} }}"
    return pleat.read(text, **options)


def calling(function, signature="(i32) -> i32", **options):
    """A module that passes its one argument to an external function."""
    given, _, returned = signature.partition(" -> ")
    text = f"""
    func.func private @outside{signature}
    func.func @main(%x: {given[1:-1]}) -> {returned} {{
      %y = func.call @outside(%x) : {signature}
      return %y : {returned}
    }}"""
    return pleat.read(text, functions={"outside": function}, **options)


class Case(unittest.TestCase):
    def assert_same(self, actual, expected):
        """In type, shape and every bit."""
        self.assertEqual(
            (actual.dtype, actual.shape, actual.tobytes()),
            (expected.dtype, expected.shape, expected.tobytes()),
        )

    def assert_refused(self, words, function, *args, **kwargs):
        with self.assertRaises(pleat.UsageError) as caught:
            function(*args, **kwargs)
        self.assertIn(words, str(caught.exception))
