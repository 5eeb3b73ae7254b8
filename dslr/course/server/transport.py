"""HTTP for the course page. A request can run code, so only that page's requests are admitted.

`GET /` returns the page, and `POST /ACTION` calls an action with a JSON object as its arguments.
"""

import json
import os
import secrets
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from dslr.course.server.app import CourseApp

MAX_REQUEST_BYTES = 1_000_000
RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; frame-src blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the page's address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class CourseServer(ThreadingTCPServer):
    allow_reuse_address = os.name != "nt"  # on Windows, it lets two servers bind the same port
    daemon_threads = True

    def __init__(self, port: int, course_page: str) -> None:
        super().__init__(("127.0.0.1", port), RequestHandler)
        self.app = CourseApp(course_page)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.query = f"token={secrets.token_urlsafe()}"
        self.url = f"http://{self.host}/?{self.query}"

    def handle_error(self, *_: object) -> None:
        """Ignore a connection that the browser closed, as it does on a reload."""


class RequestHandler(BaseHTTPRequestHandler):
    server: CourseServer
    timeout = 30  # seconds for which a client may stall

    def do_GET(self) -> None:
        status, text = self._route_request()
        media_type = "html" if (status, self.command) == (200, "GET") else "plain"
        self.send_response(status)
        self.send_header("Content-Type", f"text/{media_type}; charset=utf-8")
        for header in RESPONSE_HEADERS.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode(errors="replace"))

    do_POST = do_GET

    def _route_request(self) -> tuple[int, str]:
        """The status and the body of the response."""
        server = self.server
        path, _, query = self.path.partition("?")
        origin = f"http://{server.host}"
        # A foreign Host is DNS rebinding. A foreign Origin is a request from another site's page.
        if self.headers["Host"] != server.host or self.headers.get("Origin", origin) != origin:
            return 403, "The Host or Origin is foreign. Open the address that dslr printed."
        if not secrets.compare_digest(query.encode(), server.query.encode()):
            return 403, "The token is missing or out of date. Open the address that dslr printed."
        if (self.command, path) == ("GET", "/"):
            return 200, server.app.page
        if self.command != "POST" or path not in server.app.actions:
            return 404, "There is no such page or action."
        try:
            size = int(self.headers["Content-Length"])
            if not 0 <= size <= MAX_REQUEST_BYTES:
                return 413, f"The request exceeds {MAX_REQUEST_BYTES:,} bytes. Shorten the code."
            return 200, json.dumps(server.app.actions[path](**json.loads(self.rfile.read(size))))
        except Exception as error:  # the page displays it
            return 400, str(error)

    def log_message(self, *_: object) -> None:
        """Log nothing, since each request line holds the token."""
