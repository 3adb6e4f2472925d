"""No use of the package may crash the interpreter, or leave it stuck."""

import _thread
import concurrent.futures
import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
import unittest
import warnings
import weakref

import numpy as np

import pleat
from pleat import _core
from pleat._engine import Engine, Settings
from pleat._sources import Source
from programs import DIVIDE, FOR_EVER, LAYER, SUM, Case, calling, sum_below


def soon(action, *args):
    threading.Timer(0.01, action, args).start()


class Interrupts(Case):
    def setUp(self):
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)

    def assert_interrupted(self, function, *args, **kwargs):
        with self.assertRaises(KeyboardInterrupt):
            soon(os.kill, os.getpid(), signal.SIGINT)
            function(*args, **kwargs)

    def test_ctrl_c_stops_a_run(self):
        module = pleat.read(SUM, compile="always")
        self.assertEqual(module.run(5), sum_below(5))
        self.assert_interrupted(module.run, FOR_EVER)
        self.assert_interrupted(pleat.read(SUM, compile="never").run, FOR_EVER)
        with self.assertRaises(KeyboardInterrupt):
            soon(_thread.interrupt_main)
            module.run(FOR_EVER)
        self.assertEqual(module.run(10), sum_below(10))

    def test_ctrl_c_stops_a_check(self):
        self.assert_interrupted(pleat.check, SUM, SUM, inputs=2**31, steps=2**31, proofs=False)

    def test_signals_are_handled_while_the_solver_works(self):
        header = "func.func @f(%a: i64, %b: i64) -> i64 {"
        product = header + "%r = arith.muli %a, %b : i64  return %r : i64 }"
        by_bits = header + """
            %or = arith.ori %a, %b : i64
            %and = arith.andi %a, %b : i64
            %x = arith.subi %a, %and : i64
            %y = arith.subi %b, %and : i64
            %s = arith.muli %or, %and : i64
            %t = arith.muli %x, %y : i64
            %r = arith.addi %s, %t : i64
            return %r : i64 }"""
        calls = itertools.count()

        def handle(*_):
            if next(calls) == 8:
                raise KeyboardInterrupt
            soon(os.kill, os.getpid(), signal.SIGINT)

        # With one input, only the solver takes long enough for so many signals.
        signal.signal(signal.SIGINT, handle)
        self.assert_interrupted(pleat.check, product, by_bits, inputs=1)
        self.assertEqual(pleat.check(product, product).functions[0].verdict, "proved")

    def test_ctrl_c_pauses_a_debugger(self):
        debugger = pleat.read(SUM).debug(FOR_EVER)
        self.assert_interrupted(debugger.resume)
        debugger.go_to(0)
        debugger.break_at(7, "%i == 4")
        debugger.resume()
        self.assertEqual(debugger["%s"], sum_below(4))

    def test_a_handler_that_does_not_raise_lets_the_run_go_on(self):
        module = pleat.read(SUM)
        seen = []

        def handle(*_):
            seen.append(module.run(len(seen) + 3))
            if len(seen) == 2:
                raise TimeoutError
            soon(_thread.interrupt_main)

        signal.signal(signal.SIGINT, handle)
        with self.assertRaises(TimeoutError):
            soon(_thread.interrupt_main)
            module.run(FOR_EVER)
        self.assertEqual(seen, [sum_below(3), sum_below(4)])


class Threads(Case):
    def test_calls_of_one_module_overlap(self):
        barrier = threading.Barrier(4, timeout=60)
        module = calling(lambda x: x + 0 * barrier.wait())
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(module.run, range(8))), list(range(8)))

    def test_threads_take_turns_at_a_debugger_and_a_folded_module(self):
        debugger = pleat.read(SUM).debug(1000)
        folded = pleat.read(SUM).fold()

        def work(number):
            return debugger.step().step, str(folded), folded.run(number)

        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            steps, texts, sums = zip(*pool.map(work, range(100)))
        self.assertEqual((sorted(steps), len(set(texts))), (list(range(1, 101)), 1))
        self.assertEqual(list(sums), list(map(sum_below, range(100))))

    def test_a_small_stack_is_enough(self):
        nested = "scf.execute_region {" * 200 + "scf.yield }" * 200
        module = calling(lambda x: len(str(pleat.read(f"func.func @f() {{ {nested} return }}"))))
        previous = threading.stack_size(1 << 18)
        self.addCleanup(threading.stack_size, previous)
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            self.assertEqual(pool.submit(module.run, 1).result(), module.run(1))

    def test_the_interpreter_may_exit_during_a_call(self):
        script = f"""if True:
            import threading, time, pleat
            module = pleat.read({SUM!r})
            threading.Thread(target=module.run, args=[{FOR_EVER}], daemon=True).start()
            time.sleep(0.02)"""
        self.assertEqual(subprocess.run([sys.executable, "-B", "-c", script]).returncode, 0)


class Reentry(Case):
    def test_a_function_may_run_its_own_module(self):
        module = calling(lambda n: 1 if n == 0 else int(n) * module.run(int(n) - 1))
        self.assertEqual(module.run(10), 3628800)

    def test_endless_recursion_is_an_exception(self):
        module = calling(lambda n: module.run(n))
        self.assertRaises(RecursionError, module.run, 1)

    def test_a_function_may_not_move_its_own_debugger(self):
        debugger = calling(lambda x: debugger.step().step).debug(1)
        self.assertRaisesRegex(RuntimeError, "in use by a call", debugger.resume)
        self.assertEqual(debugger["%x"], 1)


@unittest.skipIf("libasan" in os.environ.get("LD_PRELOAD", ""),
                 "a child may inherit AddressSanitizer's allocator locked")
class Forks(Case):
    def test_a_child_uses_a_module_that_another_thread_was_in(self):
        entered, forked = threading.Barrier(3), threading.Event()

        def wait(x):
            if x == 0:
                entered.wait()
                forked.wait()
            return x

        def use_in_child():
            with self.assertRaises(RuntimeError):
                debugger.step()
            with self.assertRaises(KeyboardInterrupt):
                signal.signal(signal.SIGALRM, signal.default_int_handler)
                signal.setitimer(signal.ITIMER_REAL, 0.01)
                pleat.read(SUM).run(FOR_EVER)
            return int(module.run(7))

        module = calling(wait)
        debugger = module.debug(0)
        with concurrent.futures.ThreadPoolExecutor(2) as pool, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pool.submit(module.run, 0)
            pool.submit(debugger.resume)
            entered.wait()
            child, status = os.fork(), 1
            if child == 0:
                try:
                    status = use_in_child()
                finally:
                    os._exit(status)
            forked.set()
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 7)


class Lifetimes(Case):
    def test_each_thing_outlives_the_others(self):
        x, w = np.ones((40, 3), np.float32), np.ones((3, 64), np.float32)
        for first_dropped in range(5):
            module = pleat.read(bytearray(LAYER.encode()))
            things = [module.fold(), module.analyze(), module.debug(x, w), module.run(x, w), module]
            uses = [str, str, lambda debugger: debugger.resume().reason, np.sum, str]
            del module, things[first_dropped], uses[first_dropped]
            while things:
                self.assertTrue(uses.pop()(things.pop()))

    def test_a_cycle_through_a_function_is_collected(self):
        def cycle():
            module = calling(lambda x: len(repr(module)))
            module.run(1)
            return weakref.ref(module)

        reference = cycle()
        gc.collect()
        self.assertIsNone(reference())

    def test_a_call_keeps_no_reference_to_its_arguments(self):
        module = pleat.read(LAYER)
        x, w = np.ones((8, 3), np.float32), np.ones((3, 63), np.float32)
        counts = sys.getrefcount(x), sys.getrefcount(w)
        module.shapes(x)
        self.assert_refused("extents [3, 63]", module.run, x, w)
        self.assertEqual((sys.getrefcount(x), sys.getrefcount(w)), counts)

    def test_the_extension_refuses_any_arguments_in_any_state(self):
        values = [None, -1, 2**70, "%a", "\0", b"", (), ((None, object(), 0),), [(1,)]]
        calls = [()] + [(value,) * count for value in values for count in (1, 2, 3, 4)]
        calls += [(None, value, (), 0) for value in values] + [(None, (), (), 0)]
        methods = [name for name in vars(_core.Engine) if not name.startswith("_")]
        refusals = 0
        for engine in [
            _core.Engine(0, 0, 0, 0, 0, 0),
            Engine.reading(Source(b"", DIVIDE.encode()), Settings()),
            pleat.read(DIVIDE).analyze()._engine,
            pleat.read(DIVIDE).debug(7, 2)._engine,
        ]:
            for name, arguments in itertools.product(methods, calls):
                try:
                    getattr(engine, name)(*arguments)
                except Exception as error:
                    self.assertNotIsInstance(error, SystemError, (name, arguments))
                    refusals += 1
        self.assertGreater(refusals, 1000)
