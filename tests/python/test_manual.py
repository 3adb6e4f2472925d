"""Runs the examples of docs/python.md. Those that import JAX are skipped where there is none."""

import contextlib
import doctest
import importlib.util
import sys
import unittest.mock
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECTIONS = (ROOT / "docs" / "python.md").read_text().split("\n## ")


class Manual(unittest.TestCase):
    def assert_examples_hold(self, sections):
        examples = doctest.DocTestParser().get_doctest("".join(sections), {}, "python.md", None, 0)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
        path = [str(ROOT / "docs" / "examples"), *sys.path]
        with contextlib.chdir(ROOT), unittest.mock.patch("sys.path", path):
            failed, attempted = runner.run(examples)
        self.assertEqual((failed, attempted > 0), (0, True))

    def test_the_examples_with_numpy(self):
        self.assert_examples_hold(text for text in SECTIONS if "import jax" not in text)

    @unittest.skipUnless(importlib.util.find_spec("jax"), "needs JAX")
    def test_the_walk_from_a_nan_to_its_line(self):
        self.assert_examples_hold(text for text in SECTIONS if "import jax" in text)
