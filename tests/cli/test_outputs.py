"""The overwrite rule: a file is replaced only if dslr wrote it, and is backed up otherwise."""

import errno
import os
import random
import unittest
from pathlib import Path
from unittest import mock

import dslr
from dslr.files import MANIFEST_NAME, write_files
from tests.support import DATASETS, Case

TINY = [DATASETS / "tiny.csv", "--target", "passed"]
USER_TEXT = "gene,effect,P(adj)\nabc,2,0.01\n"


def read_directory(directory="."):
    """The text of each file but the manifest, by name."""
    paths = (path for path in Path(directory).iterdir() if path.name != MANIFEST_NAME)
    return {path.name: path.read_bytes().decode() for path in paths if path.is_file()}


class WriteFiles(Case):
    def test_write_files_replaces_recorded_identical_and_empty_files(self):
        write_files({"recorded.csv": "old"})
        self.write("new", "identical.csv")
        self.write("", "empty.csv")
        expected = dict.fromkeys(["recorded.csv", "identical.csv", "empty.csv"], "new")
        write_files(expected)
        self.assertEqual((read_directory(), self.notes), (expected, ""))

    def test_write_files_backs_up_to_first_free_name(self):
        self.write("first", "a.csv")
        write_files({"a.csv": "output"})
        self.write("edited", "a.csv")
        write_files({"a.csv": "output"})
        expected = {"a.csv": "output", "a.backup-1.csv": "first", "a.backup-2.csv": "edited"}
        self.assertEqual(read_directory(), expected)
        self.assertIn("renamed the existing a.csv to a.backup-2.csv", self.notes)

    def test_write_files_backs_up_when_manifest_is_corrupt(self):
        for index, manifest in enumerate([b"", b"{", b"\xff\0", b"7", b"[1]", b'{"a": [null]}']):
            with self.subTest(manifest):
                write_files({f"{index}/a": "old"})
                self.write(manifest, f"{index}/{MANIFEST_NAME}")
                write_files({f"{index}/a": "new"})
                write_files({f"{index}/a": "newer"})
                self.assertEqual(read_directory(str(index)), {"a": "newer", "a.backup-1": "old"})

    def test_write_files_succeeds_when_manifest_is_unwritable(self):
        os.mkdir(MANIFEST_NAME)
        write_files({"a": "old"})
        write_files({"a": "new"})
        self.assertEqual(read_directory(), {"a": "new", "a.backup-1": "old"})

    def test_write_files_rolls_back_after_failure_of_any_rename(self):
        write_files({"recorded": "old"})
        self.write(USER_TEXT, "mine")
        expected = read_directory()
        replace = os.replace
        for failing_call in range(1, 6):  # two renames for each existing file, one for the new one

            def replace_or_fail(source, target, failing_call=failing_call):
                if os.replace.call_count == failing_call:
                    raise OSError(errno.EIO, "Input/output error")
                replace(source, target)

            with self.subTest(failing_call), mock.patch("os.replace", side_effect=replace_or_fail):
                with self.assertRaisesRegex(dslr.DslrError, "cannot write"):
                    write_files(dict.fromkeys(["mine", "absent", "recorded"], "new"))
                self.assertEqual((read_directory(), self.notes), (expected, ""))

    def test_write_files_preserves_user_text_in_random_sequences(self):
        generator = random.Random(0)
        names = ["a.csv", "b.csv", "a.backup-1.csv"]
        for step in range(200):
            name, text = generator.choice(names), f"{generator.choice(['user', 'dslr'])} {step}"
            if text.startswith("user"):
                self.write(text, generator.choice([name, name, MANIFEST_NAME]))
                continue
            expected = {text for text in read_directory().values() if text.startswith("user")}
            write_files({name: text}, report_directory=generator.choice([".", None]))
            self.assertLessEqual({text, *expected}, set(read_directory().values()))

    @unittest.skipUnless(os.name == "posix", "needs POSIX links and devices")
    def test_write_files_backs_up_link_target_and_appends_to_device(self):
        os.mkdir("real")
        os.symlink(self.write(USER_TEXT, "real/a.csv"), "link.csv")
        for text in ("old", "new"):
            write_files({"link.csv": text, os.devnull: text})
        self.assertEqual(read_directory("real"), {"a.csv": "new", "a.backup-1.csv": USER_TEXT})
        self.assertTrue(os.path.islink("link.csv"))
        self.assertIn("real/a.backup-1.csv", self.notes)


class Commands(Case):
    def test_commands_back_up_user_file_once(self):
        self.ok("train", *TINY)
        for name, command in {
            "model": ["train", *TINY, "-o"],
            "weights": ["train", *TINY, "--weights"],
            "predictions": ["predict", TINY[0], "-o"],
            "chart": ["histogram", *TINY, "-o"],
        }.items():
            with self.subTest(name):
                self.write(USER_TEXT, name)
                self.assertIn(f"{name}.backup-1", self.ok(*command, f"absent/../{name}").err)
                self.assertNotIn("backup", self.ok(*command, name).err)
                self.assertEqual(self.read(f"{name}.backup-1"), USER_TEXT)

    def test_train_rejects_input_behind_missing_directory(self):
        self.write("x,y\n1,a\n2,b\n")
        self.refused(["train", "data.csv", "-o", "absent/../data.csv"], "also an input")

    def test_practice_keeps_workbook_behind_missing_directory(self):
        source = "def mean(xs):\n    return 0\n"
        self.write(source, "workbook.py")
        self.assertNotIn("Wrote", self.ok("practice", "absent/..").out)
        self.assertEqual(list(read_directory()), ["workbook.py"])
        # The exercises that it lacks are appended, and its own text stays.
        self.assertTrue(self.read("workbook.py").startswith(source))

    def test_sample_replaces_nothing_and_backs_up_with_force(self):
        self.ok("sample", "credit", "--rows", 50)
        self.ok("sample", "credit", "--rows", 50)
        expected = set(read_directory().values())
        self.refused(["sample", "credit", "--rows", 60, "-o", "absent/.."], "--force")
        self.assertIn("backup-1", self.ok("sample", "credit", "--rows", 60, "--force").err)
        self.assertLess(expected, set(read_directory().values()))

    def test_save_functions_back_up_user_file(self):
        model = dslr.train(TINY[0], "passed").model
        dslr.save_model(model, Path(self.write(USER_TEXT, "model.json")))
        chart = dslr.histogram_chart(dslr.Exploration(dslr.read_csv(TINY[0]), "passed"))
        chart.save(self.write(USER_TEXT, "chart.svg"))
        self.write(USER_TEXT, "index.html")
        dslr.study(TINY[0]).save(".")
        for name in ("model.backup-1.json", "chart.backup-1.svg", "index.backup-1.html"):
            self.assertEqual(self.read(name), USER_TEXT)
            self.assertIn(name, self.notes)


class ReportDirectory(Case):
    def test_report_deletes_only_unmodified_files_of_previous_report(self):
        self.ok("report", *TINY, "--predict", TINY[0])
        self.ok("train", *TINY, "-o", "report/model.json")  # the same bytes, but now the user's
        self.write(USER_TEXT, "report/notes.svg")
        self.write(USER_TEXT, "report/predictions.csv")
        self.ok("report", self.write("x\n1\n2\n"), "-o", "absent/../report")
        expected = ["index.html", "histogram.svg", "model.json", "notes.svg", "predictions.csv"]
        self.assertCountEqual(read_directory("report"), expected)

    def test_report_preserves_previous_report_without_manifest(self):
        self.ok("report", *TINY, "--predict", TINY[0])
        os.remove(f"report/{MANIFEST_NAME}")
        expected = set(read_directory("report").values())
        self.assertIn("index.backup-1.html", self.ok("report", *TINY, "--l2", 5).err)
        self.assertNotIn("backup", self.ok("report", *TINY, "--l2", 6).err)
        self.assertLess(expected, set(read_directory("report").values()))

    def test_study_save_rejects_its_input(self):
        dslr.study(TINY[0], "passed", predict=TINY[0]).save(".")
        with self.assertRaisesRegex(dslr.DslrError, "also an input"):
            dslr.study("predictions.csv").save(".")
