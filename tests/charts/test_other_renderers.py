"""Renderers other than Chromium draw the markers too. Each is skipped where it is not installed."""

import os
import shutil
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

from tests.support import Case

FIREFOX = os.environ.get("DSLR_FIREFOX")  # it is slow to start, so it runs only when asked for


def measure_compressed_size(path):
    """The compressed size of a PNG file's pixels, as a measure of its detail."""
    data, offset, compressed = Path(path).read_bytes(), 8, b""
    while offset < len(data):
        length, chunk_type = struct.unpack(">I4s", data[offset : offset + 8])
        compressed += data[offset + 8 : offset + 8 + length] if chunk_type == b"IDAT" else b""
        offset += length + 12
    return len(zlib.compress(zlib.decompress(compressed)))


class MarkerRenderingTest(Case):
    def assert_renders_markers(self, command):
        """The image from `command` must lose detail when the markers are removed."""
        rows = [["a", "b", "y"], *([i * 37 % 401, i * i % 397, i % 4] for i in range(400))]
        self.ok("pairplot", self.write(rows), "--target", "y", "-o", "with.svg")
        self.write(self.read("with.svg").replace(' d="m', ' data-d="m'), "without.svg")
        for name in ("with", "without"):
            arguments = command(Path(f"{name}.svg").resolve(), Path(f"{name}.png").resolve())
            subprocess.run(
                list(map(str, arguments)),
                check=True,
                capture_output=True,
                timeout=120,
            )
        self.assertGreater(
            measure_compressed_size("with.png"), 1.3 * measure_compressed_size("without.png")
        )

    @unittest.skipUnless(shutil.which("rsvg-convert"), "rsvg-convert is not installed")
    def test_rsvg_renders_markers(self):
        self.assert_renders_markers(lambda svg, png: ["rsvg-convert", svg, "-o", png])

    @unittest.skipUnless(FIREFOX, "DSLR_FIREFOX is not set")
    def test_firefox_renders_markers(self):
        Path("profile").mkdir()
        arguments = [FIREFOX, "--headless", "--offline", "--profile", "profile", "--screenshot"]
        self.assert_renders_markers(lambda svg, png: [*arguments, png, svg.as_uri()])
