"""The whole course as one page: the lessons, with their interactive demos.

With --serve, you can also run the examples and write the exercises in the page.

Example:
    dslr learn --serve --open
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from threading import Thread

from dslr.cli.console import CommandResult, format_written_paths, open_in_browser
from dslr.cli.options import HtmlOutput, add_output
from dslr.course.book.lessons import list_lesson_names
from dslr.course.playground.page import render_course
from dslr.course.playground.samples import generate_demo_data
from dslr.errors import DslrError, UsageError

DEFAULT_OUTPUT = "course.html"
DEFAULT_PORT = 8642  # fixed, because a browser keeps the page's unsaved text by port


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser, DEFAULT_OUTPUT, kind=HtmlOutput, can_open=True)
    add = parser.add_argument
    add("--serve", action="store_true", help="serve the page to this computer, until Ctrl-C")
    add("--port", type=int, metavar="N", help="for --serve (default: 8642, or else a free port)")


def run(args: Namespace) -> CommandResult:
    if args.serve and (args.json or args.output != DEFAULT_OUTPUT):
        raise UsageError("--serve writes no page and no JSON. Leave out -o and --json")
    if args.port is not None and not args.serve:
        raise UsageError("--port is the port of the server. Add --serve")
    page = render_course(generate_demo_data())
    if args.serve:
        _serve_course(page, args)
    return CommandResult(
        [f"{format_written_paths(args.output)}. Open it in a browser."],
        {"lessons": list_lesson_names()},
        {args.output: page},
    )


def _serve_course(page: str, args: Namespace) -> None:
    from dslr.course.server.transport import CourseServer  # slow to import

    for port in [DEFAULT_PORT, 0] if args.port is None else [args.port]:
        with suppress(OSError, OverflowError):
            server = CourseServer(port, page)
            break
    else:
        raise DslrError(f"port {port} is in use or not allowed. Choose another with --port")
    with server, suppress(KeyboardInterrupt):
        print(f"{server.url}\nOpen that address in a browser. Press Ctrl-C to stop.", flush=True)
        if args.open:  # in a thread, since the call may last until the browser exits
            Thread(target=open_in_browser, args=[server.url], daemon=True).start()
        server.serve_forever()
    server.app.stop_workers()
    raise SystemExit(0)
