import copy
import pickle
import tempfile
from pathlib import Path

import pleat
from programs import DIVIDE, LAYER, Case, identity

INPUTS = Path(__file__).parent.parent / "ir" / "inputs"


class Reading(Case):
    def test_a_file_reads_alike_however_it_was_saved(self):
        expected = str(pleat.read(DIVIDE))
        commented = "// Größe\n" + DIVIDE
        for saved in [
            commented.encode("utf-8-sig"),
            commented.encode("utf-16"),
            commented.replace("\n", "\r\n").encode(),
            bytearray(commented.replace("\n", "\r").encode()),
        ]:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "módulo.mlir")
                path.write_bytes(saved)
                self.assertEqual(str(pleat.read(path)), expected)
            self.assertEqual(str(pleat.read(saved)), expected)

    def test_an_error_has_the_message_and_the_place(self):
        with self.assertRaises(pleat.InputError) as caught:
            pleat.read(DIVIDE.replace("%a, %b : i32\n  ret", "%a, %c : i32\n  ret"), name="d.mlir")
        self.assertIsNone(caught.exception.__context__)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(error.diagnostics[0][1:], ("d.mlir", 4, 24))
        self.assertRegex(str(error), r"^d.mlir:4:24: error: .*%c.*\n  %r = arith.remsi")

    def test_what_is_no_module_is_refused(self):
        self.assert_refused("pathlib.Path", pleat.read, "model.mlir")
        self.assert_refused("from a 'int'", pleat.read, 5)
        self.assert_refused("index_bits must be", pleat.read, DIVIDE, index_bits=65)
        self.assert_refused("threads must be", pleat.read, DIVIDE, threads=-1)
        self.assert_refused("compile must be", pleat.read, DIVIDE, compile=True)
        for source in [Path("no/such.mlir"), b"ML\xefR\x0d", b"\xff\xfe\x00", "func\0\ud800 {"]:
            self.assertRaises(pleat.InputError, pleat.read, source)

    def test_one_dump_of_a_log_is_read(self):
        log = INPUTS / "passes.log"
        self.assertNotEqual(str(pleat.read(log, dump=1)), str(pleat.read(log)))
        self.assert_refused("there is no dump 99", pleat.read, log, dump=99)

    def test_options_reach_the_library(self):
        self.assertEqual(identity("index", index_bits=16).run(-3).dtype, "int16")
        self.assertEqual(identity("vector<[2]xi8>", vscale=2).run([1, 2, 3, 4]).shape, (4,))
        self.assertRaises(pleat.LimitError, pleat.read, LAYER, memory_limit=1)

    def test_text_has_other_forms(self):
        module = pleat.read(LAYER)
        self.assertIn('"stablehlo.sqrt"(', module.text(generic=True))
        self.assertIn('"model.py":41:0', module.text(locations=True))

    def test_a_module_can_be_pickled_and_copied(self):
        for module in [pleat.read(DIVIDE), pleat.read(DIVIDE).fold()]:
            self.assertEqual(pickle.loads(pickle.dumps(module)).run(7, 2), (3, 1))
            self.assertEqual(str(copy.deepcopy(module)), str(module))
