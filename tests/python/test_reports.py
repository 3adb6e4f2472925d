import types

import numpy as np

import pleat
from programs import DIVIDE, LAYER, SUM, Case

MARKUP = """
func.func @"<b>\\1B"(%t: tensor<?xf32>, %i: index) -> f32 {
  // </iframe><script>
  %x = tensor.extract %t[%i] : tensor<?xf32>
  return %x : f32
}"""


class Folding(Case):
    def test_the_first_module_is_unchanged(self):
        module = pleat.read(DIVIDE)
        before = str(module)
        folded = module.fold(7, 2)
        self.assertIn("arith.constant 3 : i32", str(folded))
        self.assertEqual(str(module), before)
        self.assertEqual((module.run(9, 2), folded.run(9, 2)), ((4, 1), (3, 1)))

    def test_a_folded_module_prints_the_same_once_it_has_been_used(self):
        folded = pleat.read(LAYER).fold("shape(8, 3)")
        text = str(folded)
        self.assertEqual(folded.shapes().results[0].dims, [8, 64])
        self.assertEqual(str(folded), text)
        self.assertNotIn("?", str(folded.fold()))

    def test_an_array_is_copied_into_the_module(self):
        w = np.ones((3, 64), np.float32)
        folded = pleat.read(LAYER).fold(w=w)
        w[:] = 0
        self.assertEqual(folded.run([[1, 1, 2]], w)[0, 0], 2)

    def test_growth_lets_a_constant_be_larger(self):
        module = pleat.read("""
        func.func @main(%w: tensor<40000xi8>) -> tensor<40000xi32> {
          %wide = arith.extsi %w : tensor<40000xi8> to tensor<40000xi32>
          return %wide : tensor<40000xi32>
        }""")
        w = np.arange(40000).astype(np.int8)
        narrow = module.fold(w)
        self.assertIn("arith.extsi", str(narrow))
        self.assertNotIn("arith.extsi", str(narrow.fold(growth=4)))


class Shapes(Case):
    def test_symbols_reach_the_results(self):
        module = pleat.read(LAYER)
        shapes = module.shapes("shape(b, 3)")
        self.assertEqual(shapes.results[0].dims, ["b", 64])
        self.assertEqual((str(shapes["%y"]), shapes["%y"].line), ("f32[b, 64]", 3))
        self.assertIn("  0: f32[b, 64]", str(shapes))
        self.assertIn(">f32[b, 64]</td>", shapes._repr_html_())
        abstract = types.SimpleNamespace(shape=(5, 3))
        self.assertEqual(module.shapes(abstract).results[0].dims, [5, 64])

    def test_a_constraint_is_open_proved_or_an_error(self):
        module = pleat.read(MARKUP)
        [constraint] = module.shapes("shape(n)", 4).constraints
        self.assertEqual((constraint.status, constraint.condition), ("open", "n >= 5"))
        [constraint] = module.shapes("shape(n)", 4, assume="n >= 8").constraints
        self.assertEqual(constraint.status, "proved")
        self.assertRaisesRegex(pleat.ProgramError, "tensor.extract", module.shapes, "shape(2)", 4)


class Analyses(Case):
    def test_facts_are_data(self):
        analysis = pleat.read(SUM).analyze()
        self.assertEqual(analysis["%one"].constant, "1 : i64")
        self.assertEqual((analysis["@main:%i"].smin, analysis["%i"].line), (0, 5))
        self.assertTrue(all(block.reachable for block in analysis.blocks))
        self.assertFalse(pleat.read(SUM).analyze(0)["%next"].reachable)
        self.assertRaises(KeyError, analysis.__getitem__, "%none")

    def test_accesses(self):
        module = pleat.read("""func.func @main(%m: memref<?xi8>) {
            %x = affine.load %m[7] : memref<?xi8>
            return
        }""")
        access, = module.analyze().accesses
        self.assertEqual((access.verdict, access.condition), ("may be out of bounds", "m_0 >= 8"))

    def test_reports_are_those_of_the_command(self):
        analysis = pleat.read(SUM).analyze()
        self.assertRegex(str(analysis), r"%i in \[0, ")
        self.assertIn("%n is an argument", analysis.why("%sum"))
        self.assert_refused("there is no value %none", analysis.why, "%none")
        self.assertTrue(analysis.html().startswith("<!DOCTYPE html>"))

    def test_an_earlier_failure_does_not_spoil_a_report(self):
        module = pleat.read(DIVIDE)
        self.assertRaises(pleat.ProgramError, module.run, 1, 0)
        self.assertEqual(module.analyze(7, 2)["%q"].smax, 3)

    def test_values_are_related_at_a_line(self):
        analysis = pleat.read(SUM).analyze()
        relations = ["%i < %n", "%i+1 > %n", "%i == 5", "-1 != %i"]
        self.assertEqual([analysis.holds(r, line=7) for r in relations], [True, False, None, True])
        self.assertEqual(analysis.bounds("%i", line=7, terms=["%n"]), ("0", "n - 1"))
        self.assert_refused("no value %i on line 10", analysis.holds, "%i < 5", line=10)
        self.assert_refused("no op starts on line 99", analysis.holds, "%i < 5", line=99)
        self.assert_refused("found '2 * %i'", analysis.holds, "2 * %i < 5", line=7)
        self.assert_refused("exactly one of", analysis.holds, "0 < %i < 5", line=7)
        for unusable in ["%next < 5", "dim(%i, 0) < 5"]:
            self.assertRaises(pleat.UsageError, analysis.holds, unusable, line=6)
        self.assertTrue(analysis.values)

    def test_the_text_of_a_module_stays_text(self):
        module = pleat.read(MARKUP)
        self.assertEqual(module.analyze()._repr_html_().count("<"), 2)
        self.assertIn("@&lt;b&gt;", module.shapes()._repr_html_())
        self.assertNotIn("\x1b", str(module.shapes()) + str(pleat.check(module, module, inputs=1)))
