import numpy as np

import pleat
from programs import Case, calling

CLAMP = """
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "my.clamp"(%x) {low = 0.5 : f32, high = 2 : i8} : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}"""

FILL = """
func.func private @fill(memref<4xf32>, f32)
func.func @main(%x: f32) -> memref<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %f = func.constant @fill : (memref<4xf32>, f32) -> ()
  func.call_indirect %f(%m, %x) : (memref<4xf32>, f32) -> ()
  return %m : memref<4xf32>
}"""


def clamp(x, *, low, high):
    return np.clip(x.astype(float), low, high)


class Functions(Case):
    def test_a_function_takes_and_gives_values(self):
        self.assertEqual(calling(lambda x: int(x) + 1).run(41), 42)
        sort = calling(np.sort, "(tensor<?xf64>) -> tensor<?xf64>")
        self.assertEqual(sort.run([3, 1, 2]).tolist(), [1, 2, 3])

    def test_a_function_fills_a_buffer(self):
        module = pleat.read(FILL, functions={"@fill": lambda buffer, x: buffer.fill(x)})
        self.assertEqual([module.run(x).tolist() for x in (0, 2)], [[0] * 4, [2] * 4])

    def test_a_wrong_result_is_refused(self):
        self.assert_refused("must return 1 value", calling(lambda x: None).run, 1)
        self.assert_refused("does not fit 'i32'", calling(lambda x: 1.5).run, 1)
        self.assert_refused("not between", calling(lambda x: np.int64(2**40)).run, 1)
        self.assert_refused("extents [2]", calling(lambda x: [1, 2]).run, 1)
        self.assert_refused("cannot be called", calling, 5)

    def test_poison_is_not_passed_as_a_number(self):
        with self.assertRaisesRegex(pleat.ProgramError, "operand 0 .* poison"):
            calling(abs).run("poison")

    def test_an_exception_goes_through_with_a_note(self):
        module = calling(lambda x: 6 // int(x))
        with self.assertRaises(ZeroDivisionError) as caught:
            module.run(0)
        self.assertIn("%y = func.call @outside(%x)", caught.exception.__notes__[0])
        self.assertEqual(module.run(2), 3)

    def test_operands_may_be_kept(self):
        kept = []
        module = calling(lambda x: kept.append(x) or x, "(tensor<500xf32>) -> tensor<500xf32>")
        for value in range(3):
            module.run(np.full(500, value, np.float32))
        del module
        self.assertEqual([array.sum() for array in kept], [0, 500, 1000])


class Ops(Case):
    def test_only_a_pure_op_is_folded(self):
        for function, is_kept in [(clamp, True), (pleat.pure(clamp), False)]:
            module = pleat.read(CLAMP, ops={"my.clamp": function})
            self.assertEqual(module.run([0, 1, 3]).tolist(), [0.5, 1, 2])
            self.assertEqual("my.clamp" in str(module.fold([0, 1, 3])), is_kept)

    def test_an_exception_ends_a_fold(self):
        module = pleat.read(CLAMP, ops={"my.clamp": pleat.pure(lambda x: {}[0])})
        self.assertRaises(KeyError, module.fold, [0, 1, 3])
        self.assertIn("my.clamp", str(module.fold()))

    def test_attributes_become_values(self):
        seen = {}
        text = r"""
        func.func @main() {
          "my.op"() {a = true, b, c = -7, d = 0x7F800000 : f32, e = "é\"\\\n", f = [1, -2 : i8],
                     g = array<i64: 3, 4>, h = dense<[1.5, 2.0]> : tensor<2xf32>, i = i32}
              : () -> ()
          return
        }"""
        pleat.read(text, ops={"my.op": lambda **attributes: seen.update(attributes)}).run()
        self.assertEqual(seen.pop("h").tolist(), [1.5, 2])
        expected = dict(a=True, b=True, c=-7, d=np.inf, e='é"\\\n', f=(1, -2), g=(3, 4), i="i32")
        self.assertEqual(seen, expected)

    def test_a_type_of_your_own_passes_as_its_representation(self):
        definitions = """
        !my.int<#w> = i#w
        !my.pair = tensor<2xf32>
        func.func @my.twice(%x: !my.int<#w>) -> !my.int<#w> {
          %y = arith.addi %x, %x : !my.int<#w>
          return %y : !my.int<#w>
        }"""
        text = """
        !t = tensor<2x!my.int<16>>
        func.func @main(%x: !t, %p: !my.pair) -> (!t, !my.pair) {
          %y = my.twice %x : !t
          %q = "my.swap"(%p) : (!my.pair) -> !my.pair
          return %y, %q : !t, !my.pair
        }"""
        module = pleat.read(text, define=[definitions], ops={"my.swap": lambda pair: pair[::-1]})
        doubled, swapped = module.run([1, -2], [3, 4])
        self.assert_same(doubled, np.int16([2, -4]))
        self.assert_same(swapped, np.float32([4, 3]))
        self.assertEqual(module.debug([1, -2])["%x[1]"], -2)
        self.assertTrue(pleat.check(module, module.fold(), inputs=5))
        self.assertRaises(pleat.InputError, pleat.read, text, define="func.func @my.twice(")

    def test_a_known_dialect_cannot_be_redefined(self):
        self.assert_refused("dialect of its own", pleat.read, CLAMP, ops={"arith.addi": abs})
