import errno
import io
import os
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import dslr
from dslr import cli
from dslr.cli import COMMANDS, progress
from tests.support import DATASETS, SCHOOL, Case, python, run, slow


class Usage(Case):
    @slow
    def test_help_example_of_each_command_runs_in_empty_directory(self):
        root_directory = os.getcwd()
        for name in COMMANDS:
            with self.subTest(name):
                os.mkdir(os.path.join(root_directory, name))
                os.chdir(os.path.join(root_directory, name))
                example = self.ok(name, "--help").out.partition("example:\n")[2]
                self.assertIn(f"dslr {name} ", example)
                self.assertIn(name, self.ok("--help").out)
                for line in example.splitlines():
                    arguments = [
                        argument
                        for argument in shlex.split(line)[1:]
                        if argument not in ("--open", "--watch", "--serve")
                    ]
                    # Only the file names matter.
                    should_limit_rows = arguments[0] == "sample" and arguments[1] != "tiny"
                    self.ok(*arguments, *(["--rows", 120] if should_limit_rows else []))
        self.assertIn("(default: 32)", " ".join(self.ok("train", "--help").out.split()))

    def test_run_treats_closed_pipe_as_success(self):
        for error_number, code in ((errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 1)):
            with self.subTest(error_number):
                stdout = mock.Mock(**{"write.side_effect": OSError(error_number, "no")})
                with redirect_stdout(stdout), redirect_stderr(io.StringIO()), mock.patch("os.dup2"):
                    self.assertEqual(cli.run(["describe", str(DATASETS / "tiny.csv")]), code)

    def test_run_returns_2_for_usage_error(self):
        for arguments in (
            ["dance"],
            ["train"],
            ["train", SCHOOL, "--epochs", "0"],
            ["histogram", SCHOOL, "--bins", "0"],
        ):
            with self.subTest(arguments):
                self.assertEqual(run(*arguments).code, 2)

    @slow
    def test_report_is_identical_for_any_hash_seed(self):
        outputs = []
        for seed in "12":
            arguments = (
                "report",
                DATASETS / "pokemon.csv",
                "--target",
                "Legendary",
                "--optimizer",
                "adam",
            )
            process = python("-m", "dslr", *arguments, env={"PYTHONHASHSEED": seed})
            outputs.append(
                [process, *(self.read(f"report/{name}") for name in sorted(os.listdir("report")))]
            )
        self.assertTrue(outputs[0] == outputs[1])

    def test_pairplot_suggests_runnable_train_command(self):
        command = self.json("pairplot", SCHOOL)["command"]
        self.assertEqual(len(self.json(*shlex.split(command)[3:])["features"]), 14 - 2)

    def test_open_in_browser_redirects_to_chart(self):
        with mock.patch("webbrowser.open") as browser, mock.patch("tempfile.tempdir", os.getcwd()):
            self.ok("histogram", DATASETS / "tiny.csv", "--open")
        if not os.path.isdir("/snap/bin"):
            (page,) = Path().resolve().glob("*.html")
            self.assertRegex(self.read(page), "url=file:.*histogram.svg")
            self.assertTrue(browser.call_args.args[0].endswith(page.name))
        browser.assert_called_once()

    def test_progress_line_prints_only_on_terminal_after_delay(self):
        table = dslr.read_csv(DATASETS / "tiny.csv")
        for terminal, delay, expected in ((True, 0, True), (True, 3600, False), (False, 0, False)):
            with self.subTest(terminal=terminal, delay=delay):
                stream = io.StringIO()
                stream.isatty = lambda terminal=terminal: terminal
                with (
                    redirect_stderr(stream),
                    mock.patch.multiple(
                        progress, INITIAL_DELAY_SECONDS=delay, UPDATE_INTERVAL_SECONDS=0
                    ),
                ):
                    dslr.train(table, "passed", watch=progress.ProgressLine())
                self.assertEqual("fit 1, epoch 1: cost 0." in stream.getvalue(), expected)
