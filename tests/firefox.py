"""Drive headless Firefox from the standard library, over Marionette on the loopback address."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from tests.browser import convert_to_url

FIREFOX = os.environ.get("DSLR_FIREFOX")  # it is slow to start, so it runs only on request
KEYS = {"Tab": "\ue004", "ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
KEYS |= {"Backspace": "\ue003", "Enter": "\ue007", "Escape": "\ue00c"}
MODIFIERS = {"": "", "Shift": "\ue008", "Control": "\ue009"}
# A window cannot be as narrow as a phone, so its content area is resized instead.
RESIZE_SCRIPT = """const [width, height] = arguments;
gBrowser.selectedBrowser.style.cssText = `min-width: ${width}px; max-width: ${width}px;
  min-height: ${height}px; max-height: ${height}px`;
gBrowser.selectedBrowser.getBoundingClientRect();"""
PREFERENCES = {
    "marionette.port": 0,  # any free port, which Firefox writes to the profile
    "ui.useOverlayScrollbars": 1,  # as on a phone, scrollbars take no space
}

needs_firefox = unittest.skipUnless(FIREFOX, "DSLR_FIREFOX is not set")


class Firefox:
    """Has the methods of `tests.browser.Chromium` that tests of both browsers use."""

    def __init__(self):
        self.profile_directory = Path(tempfile.mkdtemp())
        lines = (f'user_pref("{name}", {value});\n' for name, value in PREFERENCES.items())
        (self.profile_directory / "user.js").write_text("".join(lines), encoding="utf-8")
        flags = ["--headless", "--offline", "--marionette", "--remote-allow-system-access"]
        self.process = subprocess.Popen(
            [FIREFOX, *flags, "--no-remote", "--profile", str(self.profile_directory)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            with socket.create_connection(
                ("127.0.0.1", self._wait_for_port()), timeout=120
            ) as connection:
                self.stream = connection.makefile("rwb")
            self._receive_message()  # the handshake
            self.send_command("WebDriver:NewSession")
            self.send_command("WebDriver:SetWindowRect", width=1500, height=1100)
        except BaseException:
            self._stop_process()
            raise

    def _wait_for_port(self):
        file = self.profile_directory / "MarionetteActivePort"
        for _ in range(1200):
            if file.exists() and (port := file.read_text(encoding="utf-8")):
                return int(port)
            time.sleep(0.05)
        raise RuntimeError("Firefox did not start")

    def _stop_process(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.profile_directory, ignore_errors=True)

    def close(self):
        self.stream.close()
        self._stop_process()

    def _receive_message(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise RuntimeError("Firefox closed the connection")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send_command(self, command, **parameters):
        request = json.dumps([0, 0, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self._receive_message()
        if error:
            raise RuntimeError(error)
        return result

    def open(self, path, width=1280, height=800, fragment=""):
        self.send_command("WebDriver:Navigate", url="about:blank")
        self.resize(width, height)
        self.send_command("WebDriver:Navigate", url=convert_to_url(path) + fragment)

    def resize(self, width, height):
        self.send_command("Marionette:SetContext", value="chrome")
        self.send_command("WebDriver:ExecuteScript", script=RESIZE_SCRIPT, args=[width, height])
        self.send_command("Marionette:SetContext", value="content")

    def reload(self):
        self.send_command("WebDriver:Refresh")

    def evaluate(self, expression):
        script = "return window.eval(arguments[0])"
        return self.send_command("WebDriver:ExecuteScript", script=script, args=[expression])[
            "value"
        ]

    def press_key(self, key):
        self.type_keys(key)

    def type_keys(self, *keys):
        key_events = []
        for key in keys:
            modifier, _, name = key.rpartition("+")
            for chord in [MODIFIERS[modifier] + KEYS[name]] if name in KEYS else key:
                key_events += [{"type": "keyDown", "value": value} for value in chord]
                key_events += [{"type": "keyUp", "value": value} for value in reversed(chord)]
        keyboard = {"type": "key", "id": "keyboard", "actions": key_events}
        self.send_command("WebDriver:PerformActions", actions=[keyboard])

    def click(self, selector):
        element = self.send_command("WebDriver:FindElement", using="css selector", value=selector)
        (element_id,) = element["value"].values()
        self.send_command("WebDriver:ElementClick", id=element_id)

    def save_screenshot(self, path):
        png_base64 = self.send_command("WebDriver:TakeScreenshot", full=False)["value"]
        Path(path).write_bytes(base64.b64decode(png_base64))
