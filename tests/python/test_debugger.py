import numpy as np

import pleat
from programs import DIVIDE, LAYER, SUM, Case, sum_below

CALLS = """
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @main(%a: i32, %c: i1) -> i32 {
  %b = func.call @twice(%a) : (i32) -> i32
  cf.cond_br %c, ^yes, ^no
^yes:
  return %b : i32
^no:
  return %a : i32
}"""


class Stepping(Case):
    def test_a_breakpoint_is_reached_from_either_side(self):
        debugger = pleat.read(SUM).debug(10)
        number = debugger.break_at(7, "%i == 4")
        stop = debugger.resume()
        self.assertEqual((stop.reason, stop.breakpoint), ("breakpoint", number))
        self.assertEqual((debugger["%s"], debugger.frame.op), (sum_below(4), "arith.addi"))
        self.assertEqual(debugger.resume().reason, "end")
        self.assertEqual(str(debugger.produced()[0]), f"{sum_below(10)} : i64")
        self.assertEqual(debugger.resume(reverse=True), stop)
        debugger.delete(number)
        self.assertEqual(debugger.resume(reverse=True).reason, "start")
        self.assertEqual((debugger.go_to(stop.step).step, debugger["%i"]), (stop.step, 4))

    def test_frames_can_be_selected(self):
        debugger = pleat.read(CALLS).debug(21)
        debugger.step()
        self.assertEqual([frame.function for frame in debugger.backtrace()], ["twice", "main"])
        self.assertEqual(debugger["%x"], 21)
        self.assertEqual((debugger.select(1).line, debugger.backtrace()[0].line), (7, 3))
        self.assertEqual([each.name for each in debugger.parameters()], ["%a", "%c"])
        self.assertRaises(pleat.UsageError, debugger.select, 2)
        debugger.select(0)
        debugger.finish()
        self.assertEqual((debugger.step().reason, debugger["%b"]), ("undecided", 42))
        self.assert_refused("%c has no value", debugger.__getitem__, "%c")
        debugger.pick(False)
        self.assertEqual(debugger.frame.source_line, "  return %a : i32")

    def test_a_failure_can_be_mended(self):
        debugger = pleat.read(DIVIDE).debug(7, 0)
        stop = debugger.resume()
        self.assertEqual((stop.reason, type(stop.error)), ("failed", pleat.ProgramError))
        debugger["%b"] = np.int32(2)
        self.assertEqual((debugger.until("func.return").error, debugger["%q"]), (None, 3))
        self.assertEqual(str(debugger.evaluate("%s = arith.addi %q, %r : i32")[0]), "%s = 4 : i32")
        debugger.restart()
        self.assertEqual(debugger["%b"], 0)

    def test_a_watchpoint_gives_both_values(self):
        debugger = pleat.read(SUM).debug(10)
        debugger.until(6)
        debugger.watch("%i")
        stop = debugger.resume()
        self.assertEqual(stop.reason, "watchpoint")
        self.assertEqual((stop.before, stop.after), ("0 : i64", "1 : i64"))

    def test_values_are_copies(self):
        x, w = np.ones((100, 3), np.float32), np.ones((3, 64), np.float32)
        x[5] = -1
        debugger = pleat.read(LAYER).debug(x, w, stop_on="nan")
        x[:] = 0
        self.assertEqual(debugger.resume().reason, "non-finite")
        self.assertEqual(debugger.frame.locations, [("model.py", 41)])
        self.assertIn("stablehlo.dot_general", debugger.why("%y[5, 0]"))
        debugger["%y"][:] = 0
        debugger["%y[0, 0:2]"] = [7.0, 8.0]
        self.assertEqual(debugger["%y[0, 0:3]"].tolist(), [7, 8, 3])
        self.assertEqual(debugger["%y"].sum(), 98 * 64 * 3 + 9)
