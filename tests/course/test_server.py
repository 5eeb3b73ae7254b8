"""`dslr learn --serve`, through HTTP. Every request goes to a server that the test started."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import unittest
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from unittest import mock
from urllib.parse import urlsplit

from dslr.cli import console
from dslr.course.grader.exercises import EXERCISES
from dslr.course.grader.workbook import format_solution, generate_workbook
from dslr.course.server import process
from dslr.course.server.editing import find_functions, read_workbook, save_function
from dslr.course.server.transport import MAX_REQUEST_BYTES, CourseServer
from dslr.errors import DslrError
from tests.support import DATASETS, ROOT, Case, slow

# Starts a child process and loops. Both append to `heartbeat` for as long as they are alive.
HEARTBEAT_SOURCE = """import subprocess, sys
loop = '''import time
for _ in range(3000):
    with open("heartbeat", "a") as file: file.write("%s")
    time.sleep(0.01)'''
subprocess.Popen([sys.executable, "-c", loop % "child"])
exec(loop % "worker")"""


def wait_until(predicate):
    for _ in range(1200):
        if value := predicate():
            return value
        time.sleep(0.05)
    raise AssertionError("the condition never became true")


def start_server_process(test, *options, import_root=ROOT):
    """Run the command in the current directory. Return the process and its first line."""
    server = subprocess.Popen(
        [sys.executable, "-m", "dslr", "learn", "--serve", *options],
        env={**os.environ, "PYTHONPATH": str(import_root)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    test.addCleanup(server.communicate)
    test.addCleanup(server.terminate)
    return server, server.stdout.readline().strip()


class ClientCase(Case):
    """Sends requests to `self.url`."""

    def send_request(self, target, body=None, method="POST", **headers):
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        try:
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers
        finally:
            connection.close()

    @property
    def query(self):
        return urlsplit(self.url).query

    def post_action(self, action, **parameters):
        status, text, _ = self.send_request(f"/{action}?{self.query}", json.dumps(parameters))
        self.assertEqual(status, 200, text)
        return json.loads(text)

    def run_examples(self, *sources, session_id="a", action="run"):
        """A source that begins with "$ " is a command."""
        examples = [
            [f"example {number}", source.removeprefix("$ "), source.startswith("$ ")]
            for number, source in enumerate(sources, 1)
        ]
        return self.post_action(action, session_id=session_id, examples=examples)

    def get_output(self, *sources, **options):
        return self.run_examples(*sources, **options)["output"]

    def start_heartbeat(self):
        """Return the connection of a run that is in progress."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=120)
        self.addCleanup(connection.close)
        request = {"session_id": "a", "examples": [["example 1", HEARTBEAT_SOURCE, False]]}
        connection.request("POST", f"/run?{self.query}", json.dumps(request))
        wait_until(lambda: os.path.exists("heartbeat") and "child" in self.read("heartbeat"))
        return connection

    def assert_heartbeat_stops(self):
        for _ in range(20):
            before = self.read("heartbeat")
            time.sleep(0.3)
            if self.read("heartbeat") == before:
                return
        self.fail("a process is still running")


class ServerCase(ClientCase):
    def setUp(self):
        super().setUp()
        self.server = CourseServer(0, "<body>The course</body>")
        self.url = self.server.url
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.stop_server)

    def stop_server(self):
        self.server.shutdown()
        self.server.server_close()
        self.server.app.stop_workers()


class Guards(ServerCase):
    body = json.dumps({"session_id": "", "examples": [["example 1", "open('ran', 'x')", False]]})

    def assert_refused(self, expected_status, target, method="POST", **headers):
        # No body: a server that closes with one unread may reset the connection.
        status, text, response_headers = self.send_request(target, None, method, **headers)
        self.assertEqual(status, expected_status, text)
        self.assertNotIn(self.query, text)
        self.assertNotIn("access-control", str(response_headers).lower())

    def test_server_binds_only_loopback_with_random_token(self):
        self.assertEqual(self.server.socket.getsockname()[0], "127.0.0.1")
        self.assertRegex(self.url, r"^http://127\.0\.0\.1:\d+/\?token=[\w-]{43}$")
        with CourseServer(0, "") as other:
            other.app.stop_workers()
        self.assertNotEqual(other.query, self.query)

    def test_own_page_is_admitted(self):
        origin = f"http://{urlsplit(self.url).netloc}"
        self.assertEqual(self.send_request(f"/run?{self.query}", self.body, Origin=origin)[0], 200)
        self.assertTrue(os.path.exists("ran"))

    def test_every_request_needs_token(self):
        for query in ("", "token=", self.query[:-1], self.query + "x", "token=%C3%A9"):
            for path in ("/", *self.server.app.actions):
                for method in ("GET", "POST"):
                    with self.subTest(method, path=path, query=query):
                        self.assert_refused(403, f"{path}?{query}", method)

    def test_token_is_compared_in_constant_time(self):
        with mock.patch("secrets.compare_digest", return_value=False):
            self.assert_refused(403, f"/?{self.query}", "GET")

    def test_foreign_host_or_origin_is_refused(self):
        host = urlsplit(self.url).netloc
        for name, value in [
            ("Host", "other.invalid"),
            ("Host", f"{host}.other.invalid"),
            ("Host", ""),
            ("Origin", "http://other.invalid"),
            ("Origin", f"http://{host}0"),
            ("Origin", "null"),
        ]:
            with self.subTest(name, value=value):
                self.assert_refused(403, f"/run?{self.query}", **{name: value})
                self.assert_refused(403, f"/?{self.query}", "GET", **{name: value})

    def test_preflight_is_not_granted(self):
        self.assert_refused(501, f"/run?{self.query}", "OPTIONS", Origin="http://other.invalid")

    def test_page_cannot_be_framed_or_cached(self):
        status, text, headers = self.send_request(f"/?{self.query}", method="GET")
        self.assertEqual(status, 200)
        self.assertIn("The course", text)
        self.assertEqual(headers["X-Frame-Options"], "DENY")
        self.assertEqual(headers["Cache-Control"], "no-store")
        self.assertIn("frame-ancestors 'none'", headers["Content-Security-Policy"])
        self.assertNotIn("access-control", str(headers).lower())

    def test_request_size_is_limited(self):
        for size, status in [(MAX_REQUEST_BYTES + 1, 413), (-1, 413), ("many", 400)]:
            with self.subTest(size):
                self.assert_refused(status, f"/run?{self.query}", **{"Content-Length": str(size)})

    def test_no_file_is_served_by_path(self):
        self.write("a,b\n")
        for path in ("/data.csv", "/../data.csv", "/%2e%2e/data.csv", "/read", "/run"):
            with self.subTest(path):
                self.assert_refused(404, f"{path}?{self.query}", "GET")

    def test_malformed_body_is_refused(self):
        for body in ("", "[]", "{", '{"path": "data.csv"}'):
            with self.subTest(body):
                self.assertEqual(self.send_request(f"/read?{self.query}", body)[0], 400)


class Examples(ServerCase):
    def test_run_returns_prints_and_last_value(self):
        self.assertEqual(self.get_output("print('θ', end=' ')\n1\n2 + 3"), "θ 5\n")
        self.assertEqual(self.get_output(""), "")

    def test_run_executes_each_prerequisite_once_and_silently(self):
        sources = ["xs = []\nprint('hidden')", "xs.append(1)\n1 / 0", "xs"]
        self.assertEqual(self.get_output(*sources), "[1]\n")
        self.assertEqual(self.get_output(*sources), "[1]\n")
        self.assertIn("NameError", self.get_output("xs", session_id="b"))

    def test_traceback_starts_in_example(self):
        for source, error in [("x = 1\n1 / 0", "ZeroDivisionError"), ("x = 1\nx +", "SyntaxError")]:
            with self.subTest(error):
                lines = self.get_output(source).splitlines()
                self.assertRegex(lines[1], '^  File "example 1", line 2')
                self.assertIn(error, lines[-1])

    def test_misbehaving_code_costs_one_run(self):
        for source, expected in [
            ("input()", "EOFError"),
            ("raise SystemExit('farewell')", "farewell"),
            ("import os\nos._exit(0)", "ended its Python process"),
            ("while True: print('y' * 99)", "exceeded 100,000 bytes"),
            ("print('y' * 10**7)", "exceeded 100,000 bytes"),
        ]:
            with self.subTest(source):
                result = self.run_examples("x = 7", source)
                self.assertIn(expected, result["output"] + result["stopReason"])
                self.assertLessEqual(len(result["output"]), 100_000)
                self.assertEqual(self.get_output("x = 7", "x"), "7\n")

    def test_timeout_keeps_output_so_far(self):
        self.get_output("")  # waits for the worker to start
        with mock.patch.object(process, "TIMEOUT_SECONDS", 1):
            result = self.run_examples("print('begun')\nwhile True: pass")
        self.assertEqual(result["output"], "begun\n")
        self.assertEqual(result["stopReason"], "Timed out after 1 s.")
        self.assertEqual(self.get_output("1"), "1\n")

    def test_stop_kills_worker_and_its_children(self):
        if os.name == "nt" and "/T" not in subprocess.getoutput("taskkill /?").upper():
            self.skipTest("this taskkill, as in Wine, cannot kill a process tree")
        connection = self.start_heartbeat()
        self.post_action("stop")
        self.assertEqual(json.load(connection.getresponse())["stopReason"], "Stopped.")
        self.assert_heartbeat_stops()
        self.assertEqual(self.get_output("1"), "1\n")

    def test_command_creates_absent_dataset_and_returns_chart(self):
        command = '$ python3 -m dslr trace datasets/tiny.csv --target passed -o "my chart.svg"'
        result = self.run_examples(command)
        self.assertIn("note: wrote datasets/tiny.csv. The data is invented.", result["output"])
        self.assertEqual(self.read("datasets/tiny.csv"), (DATASETS / "tiny.csv").read_text())
        self.assertEqual(list(result["charts"].values()), [self.read("my chart.svg")])
        self.assertEqual(self.run_examples("1")["charts"], {})

    def test_command_keeps_existing_dataset(self):
        os.mkdir("datasets")
        self.write("mine\n1\n2\n", "datasets/tiny.csv")
        self.assertIn("mine", self.get_output("$ dslr describe datasets/tiny.csv"))
        self.assertEqual(os.listdir("datasets"), ["tiny.csv"])

    def test_chart_value_is_returned(self):
        source = "from dslr.charts.chart import Chart\nChart('A title', '<svg/>')"
        self.assertEqual(self.run_examples(source)["charts"], {"": "<svg/>"})

    def test_command_runs_only_dslr_with_no_shell(self):
        for line in ("echo hello", "python3 -c 1", "python3 -m json.tool", "dslr.other"):
            with self.subTest(line):
                self.assertIn("only dslr's commands", self.get_output(f"$ {line}"))
        self.assertIn("unrecognized arguments: > a", self.get_output("$ dslr sample tiny > a"))
        self.assertEqual(os.listdir(), [])

    def test_file_in_working_directory_shadows_no_module(self):
        self.write("raise RuntimeError", "random.py")
        self.write("x = 7", "mine.py")
        self.post_action("stop")
        self.assertEqual(self.get_output("import random, mine\nmine.x"), "7\n")

    def test_example_cannot_affect_check(self):
        self.get_output("import os\nos.mkdir('other')\nos.chdir('other')")
        self.get_output("$ dslr practice", action="check")
        self.assertEqual(self.post_action("read")["text"], generate_workbook())


class Editing(Case):
    def write_workbook(self, content):
        os.makedirs("practice", exist_ok=True)
        self.write(content, "practice/workbook.py")

    def test_find_functions_ends_at_last_line_of_body(self):
        function = "def mean(\n    xs,\n):\n    a = (\n\n# comment\n\treturn a\n"
        text = f"def mean(): 0\n{function}\n    \n# heading\nx = 1\ndef helper(): 0\ndef count(): 0"
        self.assertEqual(find_functions(text), {"mean": function, "count": "def count(): 0"})

    def test_save_function_keeps_every_other_byte(self):
        random = Random(0)
        for newline in ("\n", "\r\n"):
            original = f"\ufeff{generate_workbook()}\n\n# é\nx = (\n".replace("\n", newline)
            self.write_workbook(original)
            expected = original
            for name in random.sample(list(EXERCISES), len(EXERCISES)):
                base, source = read_workbook()["functions"][name], format_solution(EXERCISES[name])
                save_function(name, source, base)
                expected = expected.replace(base, source.replace("\n", newline))
            self.assertEqual(self.read("practice/workbook.py"), expected)
            self.assertEqual(os.listdir("practice"), ["workbook.py"])

    def test_save_function_replaces_helpers_that_it_saved(self):
        self.write_workbook("def mean(): 0\ndef count(): 0\n")
        result = save_function("mean", "import math\ndef mean(): 1\nx = 1", "def mean(): 0\n")
        result = save_function("mean", "def mean(): 2", result["saved"])
        self.assertEqual(result["text"], "def mean(): 2\ndef count(): 0\n")

    def test_save_function_appends_missing_function(self):
        self.write_workbook("x = 1")
        result = save_function("mean", "def mean(): 1", "")
        self.assertEqual(result["text"], "x = 1\n\ndef mean(): 1\n")

    def test_save_function_writes_nothing_after_conflicting_change(self):
        base = "def mean():\n    a\n    b\n"
        for text in (base + "    c\n", "def mean():\n    a\n", base.replace("b", "c"), "x = 1\n"):
            with self.subTest(text):
                self.write_workbook(text)
                self.assertNotIn("saved", save_function("mean", "def mean(): 1", base))
                self.assertEqual(self.read("practice/workbook.py"), text)

    def test_save_function_backs_up_overwritten_version(self):
        self.write_workbook("def mean(): 0\n")
        save_function("mean", "def mean(): 1", "def mean(): 0\n", keep_backup=True)
        self.assertEqual(self.read("practice/workbook.backup-1.py"), "def mean(): 0\n")
        self.assertEqual(self.read("practice/workbook.py"), "def mean(): 1\n")

    def test_save_function_refuses_text_that_changes_another_function(self):
        text = "def count():\n    0\ndef mean(): 0\n"
        self.write_workbook(text)
        for source in ("", "def maen(): 1", "def mean(): 1\ndef count(): 1", " 1\ndef mean(): 1"):
            with self.subTest(source), self.assertRaisesRegex(DslrError, "Not saved"):
                save_function("mean", source, "def mean(): 0\n")
        self.assertEqual(self.read("practice/workbook.py"), text)

    def test_read_workbook_refuses_other_encoding(self):
        self.write_workbook("x = 1".encode("utf-16"))
        self.assertRaisesRegex(DslrError, "not UTF-8", read_workbook)


class Command(ClientCase):
    def test_conflicting_options_are_refused(self):
        self.refused(["learn", "--port", 8000], "Add --serve", code=2)
        self.refused(["learn", "--serve", "--json"], "Leave out", code=2)
        self.refused(["learn", "--serve", "-o", "a.html"], "Leave out", code=2)

    @slow
    def test_unavailable_port_is_refused(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            for port in (listener.getsockname()[1], 70000):
                self.refused(["learn", "--serve", "--port", port], f"port {port} is in use or not")

    def test_open_in_browser_keeps_token_out_of_command_line(self):
        url = "http://127.0.0.1:8642/?token=abc"
        with (
            mock.patch("webbrowser.open") as open_url,
            mock.patch("os.path.isdir", return_value=False),
            mock.patch("tempfile.tempdir", os.getcwd()),
        ):
            console.open_in_browser(url)
        (page,) = Path().iterdir()
        self.assertIn(url, page.read_text())
        self.assertNotIn("token", open_url.call_args[0][0])

    @slow
    def test_server_runs_from_zip_in_empty_directory(self):
        archive = os.path.abspath(shutil.make_archive("dslr", "zip", ROOT, "dslr"))
        _, self.url = start_server_process(self, "--port", "0", import_root=archive)
        self.addCleanup(self.post_action, "stop")  # Windows cannot delete a running worker's files
        self.assertIn("course-data", self.send_request(f"/?{self.query}", method="GET")[1])
        self.assertIn("dslr.zip", self.get_output("import dslr\ndslr.__file__"))
        self.assertIn("study", self.get_output("$ py -m dslr describe datasets/tiny.csv"))
        self.assertIn("Next: write count", self.get_output("$ dslr practice", action="check"))

    @slow
    @unittest.skipIf(os.name == "nt", "it sends POSIX signals")
    def test_ended_server_leaves_no_process(self):
        # A child inherits an ignored SIGINT, as in a background job, but not a handler.
        previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous_handler)
        for signal_number, expected_code in [(signal.SIGINT, 0), (signal.SIGKILL, -9)]:
            with self.subTest(signal_number):
                server, self.url = start_server_process(self, "--port", "0")
                self.start_heartbeat()
                server.send_signal(signal_number)
                self.assertEqual(server.wait(), expected_code)
                self.assert_heartbeat_stops()
                os.remove("heartbeat")
