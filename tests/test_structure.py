import ast
import doctest
import importlib
import sys
import unittest

import dslr
from tests.support import ROOT

LAYERS = [
    "errors",
    "limits",
    "files",
    "resources",
    "formatting",
    "maths",
    "learn",
    "metrics",
    "data",
    "preprocessing",
    "models",
    "model_selection",
    "inference",
    "analysis",
    "charts",
    "report",
    "course",
    "cli",
    "__main__",
]
SOURCES = sorted((ROOT / "dslr").rglob("*.py"))


def list_imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def get_layer(path):
    return path.relative_to(ROOT / "dslr").parts[0].removesuffix(".py")


class Structure(unittest.TestCase):
    def test_imports_follow_layer_order(self):
        for path in SOURCES:
            with self.subTest(path):
                for name in list_imports(path):
                    package, layer, *_ = *name.split("."), None
                    if (
                        package == "dslr"
                        and layer != "__version__"
                        and get_layer(path) != "__init__"
                    ):
                        self.assertLessEqual(
                            LAYERS.index(layer), LAYERS.index(get_layer(path)), (path, name)
                        )

    def test_only_entry_points_use_import_module(self):
        actual = [path for path in SOURCES if "importlib.import_module" in list_imports(path)]
        self.assertEqual(actual, [ROOT / "dslr/__init__.py", ROOT / "dslr/cli/__init__.py"])

    def test_package_imports_neither_gc_nor_multiprocessing(self):
        used = {name.split(".")[0] for path in SOURCES for name in list_imports(path)}
        self.assertFalse(used & {"gc", "multiprocessing"})

    def test_learn_imports_only_maths(self):
        for path in SOURCES:
            with self.subTest(path):
                for name in list_imports(path):
                    if get_layer(path) == "learn" and name.startswith("dslr."):
                        self.assertRegex(name, r"^dslr\.(learn|maths|errors\.DslrError)")

    def test_tests_mirror_source_packages(self):
        packages = (
            {p.parent.name for p in (ROOT / top).glob("*/__init__.py")} for top in ("dslr", "tests")
        )
        self.assertEqual(*packages)

    @unittest.skipUnless(hasattr(sys, "stdlib_module_names"), "Python 3.10 lists its modules")
    def test_package_imports_only_stdlib_except_statistics(self):
        used = {name.split(".")[0] for path in SOURCES for name in list_imports(path)}
        self.assertEqual(used - (sys.stdlib_module_names - {"statistics"}), {"dslr"})

    def test_only_cli_prints_or_exits(self):
        for path in SOURCES:
            with self.subTest(path):
                is_program = path.name == "sorting_hat.py" or path.parent.name == "starters"
                if get_layer(path) != "cli" and not is_program:
                    self.assertNotRegex(
                        path.read_text(encoding="utf-8"), r"(?<![\w\"])print\(|sys\.(exit|std)"
                    )

    def test_statistics_avoid_builtin_min_max_and_count(self):
        for name in ("maths/stats.py", "analysis/describe.py"):
            with self.subTest(name):
                self.assertNotRegex(
                    (ROOT / "dslr" / name).read_text(encoding="utf-8"), r"\b(min|max)\(|\.count\("
                )

    def test_public_names_load_and_are_declared_for_editors(self):
        declared_names = [name.split(".")[-1] for name in list_imports(ROOT / "dslr/__init__.py")]
        for name in dslr.__all__:
            with self.subTest(name):
                self.assertIn(name, declared_names)
                self.assertEqual(getattr(dslr, name).__name__, name)


def load_tests(loader, tests, pattern):
    """The examples in the docstrings."""
    for path in SOURCES:
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        tests.addTests(doctest.DocTestSuite(importlib.import_module(name)))
    return tests
