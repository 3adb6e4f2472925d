import itertools
import tempfile
from pathlib import Path

import numpy as np

import pleat
from programs import LAYER, Case, calling

DOUBLE = """
func.func @main(%x: i8, %y: i8) -> i8 {
  %z = arith.addi %x, %x : i8
  return %z : i8
}"""
SHIFTED = """
func.func @main(%x: i8, %y: i8) -> i8 {
  %one = arith.constant 1 : i8
  %z = arith.shli %x, %one : i8
  return %z : i8
}"""
WRONG = DOUBLE.replace("%x, %x", "%x, %y")


def dump(name, text):
    return f"// -----// IR Dump After {name.title()} ({name}) //----- //\nmodule {{{text}}}\n"


class Checking(Case):
    def test_modules_that_agree_are_ok(self):
        result = pleat.check(pleat.read(DOUBLE), SHIFTED)
        self.assertTrue(result.ok and result)
        self.assertEqual([(f.function, f.verdict) for f in result.functions], [("main", "proved")])

    def test_a_counterexample_can_be_run(self):
        before, after = pleat.read(DOUBLE), pleat.read(WRONG)
        result = pleat.check(before, after, proofs=False)
        self.assertFalse(result.ok or result)
        self.assertIn("@main: differs in result 0", str(result))
        [found] = result.functions
        self.assertEqual([before.run(*found.arguments)], found.before_results)
        self.assertEqual([after.run(*found.arguments)], found.after_results)
        self.assertNotEqual(found.before_results, found.after_results)

    def test_arguments_fix_inputs(self):
        self.assertTrue(pleat.check(DOUBLE, WRONG, (3, 3)))
        self.assertEqual(pleat.check(DOUBLE, WRONG, {"y": 9}).functions[0].arguments[1], 9)
        module = pleat.read(LAYER)
        fixed = (np.ones((2, 3), np.float32),)
        self.assertEqual(pleat.check(module, module.fold(), fixed, inputs=3).functions[0].tried, 3)

    def test_what_was_not_compared_is_not_ok(self):
        unknown = DOUBLE.replace("arith.addi %x, %x : i8", '"my.op"(%x) : (i8) -> i8')
        result = pleat.check(DOUBLE, unknown)
        self.assertEqual((result.ok, result.functions[0].verdict), (False, "not compared"))
        defined = pleat.read(unknown, ops={"my.op": lambda x: int(x) * 2 % 256})
        self.assertTrue(pleat.check(DOUBLE, defined, inputs=20))

    def test_a_specialisation_is_compared_on_its_own_shapes(self):
        module = pleat.read("""func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
            %y = arith.negf %x : tensor<?x3xf32>
            return %y : tensor<?x3xf32> }""")
        found = pleat.check(module, module.fold("shape(8, 3)"))
        self.assertTrue(found.ok)
        self.assertIn("only where %x is a tensor<8x3xf32>", str(found))

    def test_a_name_cannot_have_two_meanings(self):
        text = """func.func @f(%a: i1) -> i1 {
            %r = "my.op"(%a) : (i1) -> i1
            return %r : i1 }"""
        same = "func.func @my.op(%a: i1) -> i1 { return %a : i1 }"
        zero = same.replace("return %a", "%z = arith.constant false return %z")
        meanings = [{"define": same}, {"define": zero}, {"ops": {"my.op": np.logical_not}}]
        modules = [pleat.read(text, **meaning) for meaning in meanings]
        for module, meaning in zip(modules, meanings):
            self.assertTrue(pleat.check(module, pleat.read(text, **meaning)).ok)
        for pair in itertools.combinations(modules, 2):
            with self.assertRaisesRegex(pleat.UsageError, "different definitions of 'my.op'"):
                pleat.check(*pair)

    def test_faults_of_the_caller_are_raised(self):
        self.assertRaises(pleat.InputError, pleat.check, DOUBLE, "func.func {")
        self.assertRaises(pleat.UsageError, pleat.check, DOUBLE, DOUBLE, entry="none")
        self.assertRaises(TypeError, pleat.check, DOUBLE, DOUBLE, input=5)
        self.assert_refused("tolerance", pleat.check, DOUBLE, DOUBLE, tolerance=float("nan"))
        failing = calling(lambda x: 1 // 0)
        self.assertRaises(ZeroDivisionError, pleat.check, failing, failing, proofs=False)


class Bisecting(Case):
    def test_the_first_wrong_pass_of_a_log_is_named(self):
        log = dump("cse", DOUBLE) + dump("shift", SHIFTED) + dump("bad", WRONG) + dump("dce", WRONG)
        result = pleat.bisect(DOUBLE, log, proofs=False, inputs=50)
        self.assertEqual((result.ok, result.wrong_pass), (False, "bad"))
        self.assertEqual([len(step.functions) for step in result.steps], [0, 1, 1])
        self.assertTrue(str(result).endswith("first wrong pass: bad"))
        self.assertEqual((result.before.run(1, 5), result.after.run(1, 5)), (2, 6))
        self.assertTrue(pleat.bisect(log, args=(3, 3)))

    def test_versions_may_be_modules(self):
        result = pleat.bisect(pleat.read(DOUBLE), pleat.read(SHIFTED).fold(), WRONG, inputs=50)
        self.assertEqual(result.wrong_pass, "<version 2>")
        self.assert_refused("not two versions", pleat.bisect, DOUBLE)
        self.assert_refused("not two versions", pleat.bisect)

    def test_a_folder_is_taken_in_the_order_of_its_passes(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "inner").mkdir()
            files = {"2_first.mlir": DOUBLE, "inner/9_0_then.mlir": SHIFTED, "10_last.mlir": WRONG}
            for name, text in files.items():
                Path(folder, name).write_text(text)
            result = pleat.bisect(Path(folder), inputs=50)
        names = [Path(step.name).name for step in result.steps]
        self.assertEqual(names, ["9_0_then.mlir", "10_last.mlir"])
