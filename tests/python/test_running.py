import contextlib
import importlib.util
import io
import unittest

import numpy as np

import pleat
from programs import DIVIDE, LAYER, Case, calling, identity

SHIFT = """
func.func @main(%from: memref<3xi32>, %to: memref<3xi32>) {
  affine.for %i = 0 to 2 {
    %x = affine.load %from[%i] : memref<3xi32>
    affine.store %x, %to[%i + 1] : memref<3xi32>
  }
  return
}"""


def random_bits(dtype, *shape):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(np.random.default_rng(0).bytes(size), dtype).reshape(shape)


class Arguments(Case):
    def test_they_go_by_position_or_by_name(self):
        module = pleat.read(DIVIDE)
        for results in [module.run(7, 2), module.run(b=2, a=np.int64(7)), module.run("7", b="2")]:
            self.assertEqual(results, (3, 1))
            self.assertIs(type(results[0]), np.int32)
        self.assert_refused("no argument is given for %b", module.run, 7)
        self.assert_refused("too many arguments", module.run, 7, 2, 1)
        self.assert_refused("no parameter %c", module.run, 7, c=2)
        self.assert_refused("%a is given twice", module.run, 7, a=2)
        self.assert_refused("no function @other", module.run, entry="@other")
        self.assert_refused("result 0 has no value", module.run, "?", 2)

    def test_every_dtype_of_numpy_passes_unchanged(self):
        names = {"i8": "i1", "si16": "i2", "ui32": "u4", "i64": "i8", "index": "i8", "f16": "f2"}
        names |= {"f32": "f4", "f64": "f8", "complex<f32>": "c8", "complex<f64>": "c16"}
        names |= {"!quant.uniform<u8:f32, 0.5>": "u1"}
        for element, dtype in names.items():
            for shape in [(), (0, 3), (2, 3), (100, 7)]:
                array = random_bits(dtype, *shape)
                self.assert_same(identity(f"tensor<*x{element}>").run(array), array)

    def test_any_layout_gives_the_same_elements(self):
        module = identity("tensor<?x?xf32>")
        whole = np.arange(600, dtype=np.float32).reshape(20, 30)
        unaligned = np.frombuffer(b"." + whole.tobytes(), np.float32, offset=1).reshape(20, 30)
        views = [whole.T, whole[::-1, ::3], np.broadcast_to(whole[0], (4, 30)), unaligned]
        for view in [*views, whole.astype(">f4"), memoryview(whole), whole.tolist()]:
            self.assert_same(module.run(view), np.array(view, np.float32))

    def test_integers_of_any_width(self):
        self.assertEqual(identity("i32").run(2**32 - 1), -1)
        self.assertEqual(identity("tensor<2xi8>").run(np.uint8([255, 1])).tolist(), [-1, 1])
        self.assert_same(identity("vector<3xi4>").run([-8, 7, 15]), np.int8([-8, 7, -1]))
        self.assert_same(identity("vector<1xui4>").run(np.uint8([15])), np.uint8([15]))
        self.assertEqual(identity("i63").run(-(2**62)), -(2**62))
        self.assertEqual(identity("i128").run(-(2**100)), -(2**100))
        self.assertEqual(identity("tensor<2xui65>").run([2**64, 1]).tolist(), [2**64, 1])
        self.assertEqual(identity("!shape.shape").run([2, 3]).tolist(), [2, 3])
        self.assertIs(identity("i1").run(True), np.True_)

    def test_a_bool_is_only_its_lowest_bit(self):
        odd = np.uint8([0, 1, 255] * 100).view(bool)
        self.assert_same(identity("tensor<300xi1>").run(odd), np.array([0, 1, 1] * 100, bool))

    def test_nothing_is_converted_with_loss(self):
        for type_text, value, words in [
            ("tensor<2xf32>", np.zeros(2), "its dtype is float64"),
            ("tensor<2xui8>", np.int8([1, 2]), "its dtype is int8"),
            ("tensor<2xi4>", np.int8([1, 16]), "16 is not between -8 and 15"),
            ("tensor<2xf32>", np.zeros(3, np.float32), "extents [3]"),
            ("tensor<1xf32>", 1.0, "extents []"),
            ("tensor<2xf32>", [1.0, None], "object cannot be converted"),
            ("tensor<2xi32>", [[1], [2, 3]], "does not fit"),
            ("tensor<1xi64>", np.array([object()]), "its dtype is object"),
            ("f32", 1j, "complex128 cannot be converted"),
            ("i32", 1.5, "'float' object"),
            ("si8", 128, "128 is not between"),
            ("tf32", 1.0, "NumPy has no type"),
        ]:
            self.assert_refused(words, identity(type_text).run, value)

    @unittest.skipUnless(importlib.util.find_spec("ml_dtypes"), "needs ml_dtypes")
    def test_small_formats_are_those_of_ml_dtypes(self):
        import ml_dtypes

        names = {"bf16": "bfloat16", "f8E4M3FN": "float8_e4m3fn", "f8E5M2FNUZ": "float8_e5m2fnuz"}
        names |= {"f8E8M0FNU": "float8_e8m0fnu", "f6E3M2FN": "float6_e3m2fn"}
        names |= {"f4E2M1FN": "float4_e2m1fn"}
        for element, name in names.items():
            array = np.array([0.5, 1, 2], getattr(ml_dtypes, name))
            for given in [array, [0.5, 1, 2], "[0.5, 1.0, 2.0]"]:
                self.assert_same(identity(f"tensor<3x{element}>").run(given), array)
        narrow = np.array([-8, 7], ml_dtypes.int4)
        self.assert_same(identity("tensor<2xi4>").run(narrow), np.int8([-8, 7]))


class Memory(Case):
    def test_a_result_is_its_own(self):
        given = np.ones(1000, np.float32)
        module = identity("tensor<1000xf32>")
        first, second = module.run(given), module.run(given)
        first[:] = 2
        del module
        self.assertEqual((given.sum(), first.sum(), second.sum()), (1000, 2000, 1000))

    def test_a_tensor_is_never_written_to(self):
        text = """
        !t = tensor<1000xf32>
        func.func @main(%t: !t, %s: !t, %x: f32) -> (!t, !t) {
          %r = affine.for %i = 0 to 4 iter_args(%own = %t) -> !t {
            %u = tensor.insert %x into %own[%i] : !t
            affine.yield %u : !t
          }
          %v = stablehlo.negate %s : !t
          return %r, %v : !t, !t
        }"""
        given = np.ones((2, 1000), np.float32)
        for when in ["never", "always"]:
            results = pleat.read(text, compile=when).run(*given, 5.0)
            self.assertEqual([array.sum() for array in (*results, given)], [1016, -1000, 2000])

    def test_neither_an_argument_nor_a_result_is_copied(self):
        size = 4 << 20
        module = pleat.read(
            """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
              %y = stablehlo.negate %x : tensor<?xf32>
              return %y : tensor<?xf32>
            }""",
            memory_limit=size * 3 // 2,
        )
        given = np.ones(size // 4, np.float32)
        self.assertEqual([module.run(given)[-1] for _ in range(3)], [-1, -1, -1])

    def test_a_memref_gets_what_was_stored(self):
        module = pleat.read(SHIFT)
        source, wider = np.int32([1, 2, 3]), np.zeros(6, np.uint32)
        self.assertIsNone(module.run(source, wider[::2]))
        self.assertEqual(wider.tolist(), [0, 0, 1, 0, 2, 0])
        self.assert_refused("must not overlap %from", module.run, source, source)
        source.flags.writeable = False
        module.run([7, 8, 9], source)
        self.assertEqual(source.tolist(), [1, 2, 3])


class Failures(Case):
    def test_undefined_behaviour_has_the_message_of_the_command(self):
        module = pleat.read(DIVIDE)
        with self.assertRaises(pleat.ProgramError) as caught:
            module.run(7, 0)
        self.assertIn("<input>:3:8: error: 'arith.divsi' op is undefined", str(caught.exception))
        self.assertIn("note: with %a = 7 : i32, %b = 0 : i32", str(caught.exception))
        self.assertEqual(module.run(7, 2), (3, 1))

    def test_poison_is_not_given_as_a_number(self):
        with self.assertRaisesRegex(pleat.ProgramError, r"result 0 holds poison at \[1, 0\]"):
            identity("tensor<2x1xi8>").run("[[1], [poison]]")
        with self.assertRaisesRegex(pleat.ProgramError, "result 0 is poison"):
            identity("i8").run("poison")

    def test_an_op_without_a_meaning_is_a_limit(self):
        module = pleat.read(str(calling(abs)))
        self.assertRaisesRegex(pleat.LimitError, "has no body", module.run, 1)

    def test_a_nan_is_traced_to_its_line(self):
        module = pleat.read(LAYER)
        x, w = np.ones((8, 3), np.float32), np.ones((3, 64), np.float32)
        self.assertEqual(module.run(x, w, stop_on="nan").shape, (8, 64))
        x[5] = -1
        self.assertTrue(np.isnan(module.run(x, w, stop_on="inf")[5]).all())
        for runnable in [module, module.fold("shape(8, 3)")]:
            with self.assertRaisesRegex(pleat.ProgramError, r"NaN at \[5, 0\]") as caught:
                runnable.run(x, w, stop_on=["nan", "inf"])
            self.assertEqual(caught.exception.location, ("model.py", 41))
        self.assert_refused("stop_on must be", module.run, x, w, stop_on="zero")


class Output(Case):
    def test_what_a_program_prints_goes_to_sys_stdout(self):
        module = pleat.read("""
        func.func @main(%x: i32) {
          vector.print str "größe "
          vector.print %x : i32
          return
        }""")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            module.run(5)
        self.assertEqual(output.getvalue(), "größe 5\n")
        output.close()
        with contextlib.redirect_stdout(output):
            self.assertRaisesRegex(ValueError, "closed file", module.run, 5)
