import zipfile
from pathlib import Path

from tests.support import ROOT, SCHOOL, Case, python, slow


class ZipArchiveTests(Case):
    def assert_same_output_from_zip(self, *arguments, output):
        with zipfile.ZipFile("dslr.zip", "w") as archive:
            for path in (ROOT / "dslr").rglob("*"):
                if path.is_file() and path.suffix != ".pyc":
                    archive.write(path, path.relative_to(ROOT))
        environment = {"PYTHONPATH": str(Path("dslr.zip").resolve())}
        imported = python("-c", "import dslr; print(dslr.__file__)", env=environment)
        self.assertIn("dslr.zip", imported.out)

        result = python("-m", "dslr", *arguments, "-o", output, env=environment)
        self.assertEqual(result.code, 0, result.err)
        actual = self.read(output)
        self.ok(*arguments, "-o", output)
        self.assertTrue(actual == self.read(output))  # assertEqual would diff megabytes

    def test_learn_runs_from_zip(self):
        self.assert_same_output_from_zip("learn", output="course.html")

    @slow
    def test_play_runs_from_zip(self):
        self.assert_same_output_from_zip("play", output="playground.html")

    def test_scatter_runs_from_zip(self):
        self.assert_same_output_from_zip("scatter", SCHOOL, output="chart.svg")
