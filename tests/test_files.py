"""Output files are replaced atomically, and never overwrite an input."""

import errno
import os
import unittest
from unittest import mock

from tests.support import (
    DATASETS,
    Case,
)

TRAIN = ["train", DATASETS / "tiny.csv", "--target", "passed"]
OLD_MODEL = '{"format": "dslr-model"}'


class OutputFiles(Case):
    def test_train_keeps_existing_files_if_a_write_fails(self):
        self.write(OLD_MODEL, "model.json")
        arguments = [*TRAIN, "--weights", "weights.csv"]
        original = open

        for failure, phrase in (
            (OSError(errno.ENOSPC, "No space left"), "No space"),
            (KeyboardInterrupt, "interrupted"),
        ):
            with self.subTest(failure=failure):
                opened = []

                def fail_on_second_write(path, mode="r", failure=failure, opened=opened, **options):
                    opened += [path] * (mode == "wb")
                    if len(opened) == 2:
                        raise failure
                    return original(path, mode, **options)

                with mock.patch("dslr.files.open", fail_on_second_write, create=True):
                    self.refused(arguments, phrase)

    def test_train_keeps_existing_files_if_a_replace_fails(self):
        self.write(OLD_MODEL, "model.json")
        self.write("term,yes\nintercept,0\n", "weights.csv")
        original = os.replace

        def replace_unless_locked(source, target):
            if "weights.csv" in (os.path.basename(source), os.path.basename(target)):
                raise PermissionError(errno.EACCES, "Access is denied")
            original(source, target)

        with mock.patch("os.replace", replace_unless_locked):
            self.refused([*TRAIN, "--loss-curve", "new.svg", "--weights", "weights.csv"], "Excel")

    def test_train_writes_to_a_file_system_whose_inodes_are_all_zero(self):
        self.write(OLD_MODEL, "model.json")
        original = os.stat

        def stat(path, **options):
            mode, _, *rest = original(path, **options)
            return os.stat_result((mode, 0, *rest))

        with mock.patch("os.stat", stat):
            self.ok(*TRAIN)
        self.assertIn("passed", self.read("model.json"))

    def test_commands_reject_an_unwritable_output_before_reading(self):
        self.write("a file", "blocked")
        for command in ("train", "report"):
            with self.subTest(command=command):
                self.refused([command, "absent.csv", "-o", "blocked/out"], "cannot write blocked")

    def test_train_rejects_an_output_that_is_an_input_or_another_output(self):
        self.write("x,y\n1,a\n2,b\n")
        os.link("data.csv", "link.csv")
        for output in ("data.csv", "./data.csv", "link.csv"):
            with self.subTest(output=output):
                self.refused(["train", "data.csv", "--target", "y", "-o", output], "also an input")
        self.refused([*TRAIN, "--weights", "model.json"], "another output")
        self.refused([*TRAIN, "-o", "."], "directory")

    def test_report_does_not_replace_its_input(self):
        self.ok("report", *TRAIN[1:], "--predict", TRAIN[1], "-o", ".")
        self.refused(["report", "predictions.csv", "-o", "."], "also an input")

    @unittest.skipUnless(os.name == "posix", "needs POSIX permissions and links")
    def test_train_keeps_the_permissions_of_a_symlink_target(self):
        os.chmod(self.write(OLD_MODEL, "real.json"), 0o600)
        os.symlink("real.json", "model.json")
        self.ok(*TRAIN)
        self.assertIn("passed", self.read("real.json"))
        self.assertEqual(os.stat("real.json").st_mode & 0o777, 0o600)
