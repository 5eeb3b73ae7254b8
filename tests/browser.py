"""Drive headless Chromium from the standard library, over its DevTools pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import SLOW, Case

EXECUTABLE_NAMES = (
    os.environ.get("DSLR_CHROMIUM", "chromium"),
    "chromium-browser",
    "google-chrome",
)
CHROMIUM = (
    next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None) if os.name == "posix" else None
)
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--hide-scrollbars"),
    "--remote-debugging-pipe",
]
TIMEOUT_SECONDS = 120
KEY_CODES = {"Tab": 9, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}
KEY_CODES |= {"Backspace": 8, "Enter": 13, "Escape": 27}

needs_chromium = unittest.skipUnless(CHROMIUM and SLOW, "it needs Chromium and DSLR_SLOW_TESTS")


def convert_to_url(path):
    """The URL of a file. The URL of a test's own server is returned as it is."""
    return path if str(path).startswith("http://127.0.0.1:") else Path(path).resolve().as_uri()


class Chromium:
    def __init__(self):
        import fcntl

        self.profile_directory = tempfile.mkdtemp()
        (child_read_fd, self.write_fd), (self.read_fd, child_write_fd) = os.pipe(), os.pipe()

        def connect_pipes():  # Chromium reads commands from descriptor 3 and responds on 4
            duplicates = [
                fcntl.fcntl(pipe_end, fcntl.F_DUPFD, 10)
                for pipe_end in (child_read_fd, child_write_fd)
            ]
            os.dup2(duplicates[0], 3)
            os.dup2(duplicates[1], 4)

        sandbox_flags = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            [
                CHROMIUM,
                *FLAGS,
                *sandbox_flags,
                f"--user-data-dir={self.profile_directory}",
                "about:blank",
            ],
            preexec_fn=connect_pipes,
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(child_read_fd)
        os.close(child_write_fd)
        self.buffer, self.events, self.request_id, self.session = b"", [], 0, {}
        target = self.send_command("Target.createTarget", url="about:blank")
        self.session = self.send_command("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send_command(f"{domain}.enable")

    def close(self):
        os.close(self.write_fd)
        os.close(self.read_fd)
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.profile_directory, ignore_errors=True)

    def _receive_message(self):
        while b"\0" not in self.buffer:
            ready, _, _ = select.select([self.read_fd], [], [], TIMEOUT_SECONDS)
            data = os.read(self.read_fd, 1 << 20) if ready else b""
            if not data:
                raise RuntimeError("Chromium closed the pipe or timed out")
            self.buffer += data
        text, self.buffer = self.buffer.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send_command(self, method, **params):
        self.request_id += 1
        request = {"id": self.request_id, "method": method, "params": params, **self.session}
        os.write(self.write_fd, json.dumps(request).encode() + b"\0")
        while (message := self._receive_message()).get("id") != self.request_id:
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def open(self, path, width=1400, height=1500, dark=False, fragment=""):
        if fragment:  # otherwise the open page would only scroll, and not reload
            self._load_page("Page.navigate", url="about:blank")
        self.resize(width, height)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.send_command("Emulation.setEmulatedMedia", features=[scheme])
        self._load_page("Page.navigate", url=convert_to_url(path) + fragment)

    def resize(self, width, height):
        is_mobile = min(width, height) < 500
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_mobile}
        self.send_command("Emulation.setDeviceMetricsOverride", **screen)

    def reload(self):
        self._load_page("Page.reload")

    def _load_page(self, method, **params):
        self.events.clear()
        self.send_command(method, **params)
        while not self.get_events("Page.loadEventFired"):
            self._receive_message()

    def get_events(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression):
        response = self.send_command(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in response:
            raise RuntimeError(response["result"])
        return response["result"].get("value")

    def press_key(self, key, code=0):
        code = code or KEY_CODES.get(key, 0)
        for event_type in ("keyDown", "keyUp"):
            self.send_command(
                "Input.dispatchKeyEvent", type=event_type, key=key, windowsVirtualKeyCode=code
            )

    def type_keys(self, *keys):
        """Type each of `keys`: text, or a name in KEY_CODES after "Control+" or "Shift+"."""
        for key in keys:
            modifier, _, name = key.rpartition("+")
            if name not in KEY_CODES:
                self.send_command("Input.insertText", text=key)
                continue
            event = {"key": name, "windowsVirtualKeyCode": KEY_CODES[name]}
            event["modifiers"] = {"": 0, "Control": 2, "Shift": 8}[modifier]
            for event_type in ("keyDown", "keyUp"):
                self.send_command("Input.dispatchKeyEvent", type=event_type, **event)

    def click(self, selector):
        """Dispatch mouse events, so that a hidden or covered element is not clicked."""
        x, y = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: 'center', inline: 'center'}});
            const box = element.getBoundingClientRect();
            const {{offsetLeft, offsetTop}} = visualViewport;  // a phone pans within a wide page
            return [box.x + box.width / 2 - offsetLeft, box.y + box.height / 2 - offsetTop];
        }})(document.querySelector({json.dumps(selector)}))""")
        for event_type in ("mousePressed", "mouseReleased"):
            self.send_command(
                "Input.dispatchMouseEvent", type=event_type, x=x, y=y, button="left", clickCount=1
            )

    def get_errors(self):
        logged = [
            e["entry"] for e in self.get_events("Log.entryAdded") if e["entry"]["level"] == "error"
        ]
        return logged + self.get_events("Runtime.exceptionThrown")

    def get_request_urls(self):
        return [event["request"]["url"] for event in self.get_events("Network.requestWillBeSent")]

    def save_screenshot(self, path, **options):
        png_base64 = self.send_command("Page.captureScreenshot", **options)["data"]
        Path(path).write_bytes(base64.b64decode(png_base64))


@needs_chromium
class BrowserCase(Case):
    """Tests that share one browser."""

    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)
