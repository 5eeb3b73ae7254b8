"""Run the learner's code in a worker process, which is killed and restarted when it misbehaves."""

import json
import subprocess
import sys
from contextlib import suppress
from threading import RLock, Timer
from typing import Any

from dslr.course.grader.runner import IMPORT_ROOT
from dslr.course.server.worker import END_OF_OUTPUT, kill_process_tree

TIMEOUT_SECONDS = 60
MAX_OUTPUT_BYTES = 100_000
# Puts the current directory last in sys.path, so that a random.py there shadows nothing.
WORKER_SCRIPT = """import sys
sys.path = [sys.argv.pop(), *filter(None, sys.path), ""]
from dslr.course.server.worker import main
main()"""


class Worker:
    def __init__(self) -> None:
        self.lock = RLock()
        self._start_process()

    def _start_process(self) -> None:
        self.process: Any = subprocess.Popen(
            # runpy warns of a program whose module an example has already imported.
            [sys.executable, "-Wignore:::runpy", "-c", WORKER_SCRIPT, str(IMPORT_ROOT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.stop_reason = ""

    def stop(self, reason: str = "Stopped.") -> None:
        if not self.stop_reason:
            self.stop_reason = reason
            process = self.process
            kill_process_tree(process.pid)
            # The lock lets `run` read the last output. Leaving the block closes the pipes.
            with self.lock, suppress(OSError), process:
                process.wait()

    def run(self, **request: object) -> dict[str, object]:
        """Call `worker.handle_request`. If the process is stopped, return its output so far."""
        with self.lock:
            if self.stop_reason:
                self._start_process()
            timer = Timer(TIMEOUT_SECONDS, self.stop, [f"Timed out after {TIMEOUT_SECONDS} s."])
            timer.start()
            output = bytearray()
            charts = None
            with suppress(OSError, ValueError):  # the process has ended
                self.process.stdin.write(json.dumps(request).encode() + b"\n")
                self.process.stdin.flush()
                while line := self.process.stdout.readline(MAX_OUTPUT_BYTES):
                    output += line
                    if output.endswith(END_OF_OUTPUT):
                        charts = json.loads(self.process.stdout.readline())
                        break
                    if len(output) > MAX_OUTPUT_BYTES:
                        self.stop(f"Stopped, as the output exceeded {MAX_OUTPUT_BYTES:,} bytes.")
                        break
            timer.cancel()
            if charts is None:
                self.stop("The code ended its Python process. The next run starts a new one.")
            text = output.removesuffix(END_OF_OUTPUT)[:MAX_OUTPUT_BYTES].decode(errors="replace")
            return {"output": text, "charts": charts, "stopReason": self.stop_reason}
