"""All the printing. Results go to standard output; notes and progress go to standard error."""

from __future__ import annotations

import errno
import io
import json
import os
import sys
from collections.abc import Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from dslr.errors import DslrError
from dslr.formatting import Block, render_text, strip_control_characters

MAX_NOTES = 30

notes: list[str] = []  # the warnings that this run has printed


class CommandResult(NamedTuple):
    blocks: Sequence[Block]
    json: Any
    files: Mapping[str, str] = {}  # texts by path, where "-" is standard output
    report_directory: str | None = None  # this and `is_user_data` are passed to `write_files`
    is_user_data: bool = False


def configure_streams() -> None:
    notes.clear()
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # An unbuffered stream, as under PYTHONUNBUFFERED, does not report a partial write.
        sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for unencodable characters


def get_terminal_width() -> int:
    try:
        return int(os.environ.get("COLUMNS") or os.get_terminal_size().columns) or 100
    except (OSError, ValueError):
        return 100


def print_message(message: str) -> None:
    """Print `message` as one line on standard error, replacing any progress line."""
    print_status(" ".join(strip_control_characters(message).splitlines()) + "\n")


def print_status(text: str) -> None:
    if sys.stderr:
        clear = (
            "\r" + " " * (min(get_terminal_width(), 80) - 1) + "\r" if sys.stderr.isatty() else ""
        )
        print(clear + text, end="", file=sys.stderr, flush=True)


def print_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Replaces `warnings.showwarning`: print each distinct `message` once, up to MAX_NOTES."""
    if str(message) not in notes and len(notes) <= MAX_NOTES:
        notes.append(str(message) if len(notes) < MAX_NOTES else "further notes are left out")
        print_message(f"note: {notes[-1]}")


def print_result(result: CommandResult, as_json: bool, stdout_text: str | None) -> None:
    """Print `result`, or `stdout_text` if the command wrote an output file to `-`."""
    print_status("")
    if as_json:
        text = json.dumps(to_json_value(result.json), indent=2) + "\n"
    elif stdout_text is not None:
        text = stdout_text
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # the same bytes as -o FILE
    else:
        text = strip_control_characters(render_text(result.blocks, get_terminal_width()))
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Otherwise Python retries the write at exit, and prints a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe; Windows gives EINVAL
            raise DslrError(
                f"cannot write the results: {error.strerror}. Make room, and try again"
            ) from None


def to_json_value(value: Any) -> Any:
    """Convert `value` for strict JSON: a record by its `as_dict`, and NaN or infinity to None."""
    if hasattr(value, "as_dict"):
        value = value.as_dict()
    if isinstance(value, dict):
        return {key: to_json_value(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(to_json_value, value))
    return None if isinstance(value, float) and not isfinite(value) else value


def format_written_paths(*paths: str) -> str:
    return "Wrote " + ", ".join(paths) if paths else ""


def get_program_name() -> list[str]:
    """The arguments that start dslr on this system, for a command that is printed."""
    if os.path.basename(sys.argv[0]) in ("dslr", "dslr.exe"):
        return ["dslr"]
    if os.name != "nt":
        return ["python3", "-m", "dslr"]
    from shutil import which

    # Where `python` is not this Python, it is usually a shortcut to the Microsoft Store.
    is_current_interpreter = os.path.dirname(which("python") or "") == os.path.dirname(
        sys.executable
    )
    return ["py" if which("py") and not is_current_interpreter else "python", "-m", "dslr"]


def open_in_browser(path: str) -> None:
    """Open `path`, which may be the URL of the course server.

    An HTML redirect opens a chart, since .svg may start an image editor. It also opens a URL,
    since other users could read its token in the browser's command line.
    A browser that is installed as a snap cannot read that temporary file, so it gets `path` itself.
    """
    import tempfile
    import webbrowser

    url = path if path.startswith("http:") else Path(path).as_uri()
    if (url == path or path.lower().endswith(".svg")) and not os.path.isdir("/snap/bin"):
        with tempfile.NamedTemporaryFile("w", prefix="dslr-", suffix=".html", delete=False) as page:
            page.write(f'<meta http-equiv="refresh" content="0; url={url}">')
        url = Path(page.name).as_uri()
    if not webbrowser.open(url):
        print_message(f"note: found no browser to start. Open {path} yourself")
