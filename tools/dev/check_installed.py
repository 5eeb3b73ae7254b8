"""Check the manual of an installed dslr: its links, and the commands that the lessons open with.

Run it with the Python that dslr is installed for, in an empty directory.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import dslr

docs = Path(dslr.__file__).with_name("docs")

for page in docs.rglob("*.md"):
    for link in re.findall(r"]\(([^)\s#]+)[^)\s]*\)", page.read_text(encoding="utf-8")):
        if not (page.parent / link).exists():
            sys.exit(f"{page}: the link to {link} is broken")

lessons = (docs / "lessons" / "README.md").read_text(encoding="utf-8")
commands = re.findall(r"^\$ python3 (.*)", lessons, re.M)
if not commands:
    sys.exit("the lessons open with no command")
for command in commands:
    subprocess.run([sys.executable, *shlex.split(command)], check=True)
