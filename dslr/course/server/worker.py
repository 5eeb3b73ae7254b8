"""Run examples, in a process that `process.Worker` starts.

A request is one line of JSON on standard input. The response, on standard output, is whatever the
example prints, then END_OF_OUTPUT, then one line of JSON with the charts.
"""

import ast
import json
import os
import re
import runpy
import shlex
import signal
import subprocess
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from io import StringIO
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TextIO

from dslr.charts.chart import Chart
from dslr.data.samples import SAMPLES, sample
from dslr.files import write_files

END_OF_OUTPUT = b"\0end of output\0\n"
COMMAND = re.compile(r"(?:(?:python3?|py) +-m +)?(dslr(?:\.course\.sorting_hat)?(?: .*)?)")
# The frames of a traceback that precede the example's own
WORKER_FRAMES = re.compile(r'(?<=:\n)  File ".*worker\.py", (?:.*\n)+?(?=  File "example |\S)')

chart_paths: list[str] = []  # of the charts that the current example has saved


def main() -> None:
    sys.addaudithook(_record_chart_path)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read_requests, args=[os.dup(0), requests], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so `input()` raises EOFError at once
    while True:
        request = json.loads(requests.get())
        # Line-buffered, so that the output survives if the process is killed.
        with open(os.dup(1), "w", 1, "utf-8", "backslashreplace", "\n") as output:
            charts = handle_request(output, **request)
            output.write(f"{END_OF_OUTPUT.decode()}{json.dumps(charts)}\n")


def _read_requests(descriptor: int, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the server ends, even if it is killed. Then no process may remain."""
    with open(descriptor, "rb") as pipe:
        for line in pipe:
            requests.put(line)
    kill_process_tree(os.getpid())


def kill_process_tree(pid: int) -> None:
    """Kill the worker `pid` and its descendants, such as the grader."""
    with suppress(OSError):  # it has already ended
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
            os.kill(pid, signal.SIGTERM)  # if taskkill failed, `Worker.stop` would wait forever
        else:
            os.killpg(pid, signal.SIGKILL)


@lru_cache(maxsize=1)
def _get_session(session_id: str) -> tuple[dict[str, Any], set[str]]:
    """The global variables that a session's examples share, and the names of those that ran."""
    return {"__name__": "__main__"}, set()


def handle_request(output: TextIO, session_id: str, examples: list[Any]) -> dict[str, str]:
    """Run the last of `examples`, and return the SVG of its charts, by file name.

    The others are its prerequisites. They run first, with their output discarded, unless they
    already ran in this session.
    """
    namespace, finished = _get_session(session_id)
    for example in examples:
        name, source, is_shell = example
        is_last = example is examples[-1]
        if is_last or name not in finished:
            finished.add(name)
            chart_paths.clear()
            stream = output if is_last else StringIO()
            value = None
            with redirect_stdout(stream), redirect_stderr(stream):
                try:
                    _create_datasets(source, output)
                    if is_shell:
                        _run_command(source)
                    else:
                        value = _run_python(source, name, namespace)
                except SystemExit as error:
                    stream.write(f"{error}\n" if isinstance(error.code, str) else "")
                except BaseException:
                    stream.write(WORKER_FRAMES.sub("", traceback.format_exc()))
    charts = {path: Path(path).read_text("utf-8") for path in filter(os.path.isfile, chart_paths)}
    return {**charts, "": value.svg} if isinstance(value, Chart) else charts


def _run_python(source: str, name: str, namespace: dict[str, Any]) -> object:
    """As in a notebook, display and return the value of a final expression."""
    tree: Any = ast.parse(source, name)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec"), namespace)
    value = last and eval(compile(ast.Expression(last.value), name, "eval"), namespace)
    sys.displayhook(value)
    return value


def _run_command(line: str) -> None:
    """Run `line` as `python3 -m` would. There is no shell, and no other program."""
    match = COMMAND.fullmatch(line)
    if not match:
        raise SystemExit("error: only dslr's commands run here. Begin with python3 -m dslr")
    sys.argv = shlex.split(match[1])
    runpy.run_module(sys.argv[0], run_name="__main__")


def _create_datasets(source: str, output: TextIO) -> None:
    """Write each invented file in datasets/ that `source` names, unless it exists."""
    for path, file_name in re.findall(r"(datasets/(\w+\.csv))", source):
        for name in SAMPLES:
            if not os.path.lexists(path) and (text := sample(name).get(file_name)):
                write_files({path: text}, is_user_data=True)
                output.write(f"note: wrote {path}. The data is invented.\n")


def _record_chart_path(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook. dslr saves every file by renaming a temporary one to its path."""
    if event == "os.rename" and re.fullmatch(r"(?!.*\.backup-).*\.svg", str(arguments[1])):
        chart_paths.append(str(arguments[1]))
