"""Read the files that ship inside the package, whether it is a directory or a zip archive."""

from importlib.resources import files

PACKAGE_ROOT = files("dslr")


def read_resource(path: str) -> str:
    """Return the text at `path`, which is relative to the package, as in "report/page.css"."""
    return PACKAGE_ROOT.joinpath(path).read_text(encoding="utf-8")
