"""Standard output: closed pipes, partial writes and encodings."""

import os
import subprocess
import sys
import unittest

from tests.support import (
    DATASETS,
    ROOT,
    Case,
    python,
)

TRAIN = ["train", DATASETS / "tiny.csv", "--target", "passed"]


class StandardOutput(Case):
    @unittest.skipUnless(os.name == "posix", "needs POSIX pipes")
    def test_describe_exits_silently_on_a_closed_pipe(self):
        read_end, write_end = os.pipe()
        os.close(read_end)
        command = [sys.executable, ROOT / "tools" / "describe.py", DATASETS / "tiny.csv"]
        result = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE)
        os.close(write_end)
        self.assertEqual((result.returncode, result.stderr), (0, b""))

    def predict_into(self, file, *arguments, **options):
        self.ok(*TRAIN)
        command = [sys.executable, "-u", ROOT / "tools" / "logreg_predict.py", TRAIN[1], *arguments]
        return subprocess.run(command, stdout=file, stderr=subprocess.PIPE, **options)

    @unittest.skipUnless(os.name == "posix", "needs a limit on a file's size")
    def test_predict_reports_a_partial_write(self):
        import resource

        with open("out.csv", "w") as file:
            result = self.predict_into(
                file,
                "-o",
                "-",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
            )
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"cannot write the results", result.stderr)

    @unittest.skipUnless(os.name == "posix", "needs /dev/stdout")
    def test_predict_appends_to_dev_stdout(self):
        with open(self.write("before\n", "out.csv"), "a") as file:
            self.predict_into(file, "-o", "/dev/stdout")
        self.assertRegex(self.read("out.csv"), r"\Abefore\nIndex,passed\n(\d,\w+\n){6}\Z")

    def test_describe_escapes_characters_that_the_console_cannot_encode(self):
        result = python(
            "-m", "dslr", "describe", self.write("身長\n1\n2\n"), env={"PYTHONIOENCODING": "ascii"}
        )
        self.assertEqual((result.code, result.err), (0, ""))
        self.assertIn("\\u8eab", result.out)
