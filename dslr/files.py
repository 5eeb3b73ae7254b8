"""Write output files atomically, and back up any file whose content would otherwise be lost.

Each output directory has a hidden manifest with the checksum of every file that dslr wrote there.
An existing file is replaced if it still has that checksum, and is renamed to a backup otherwise.
So a missing or corrupt manifest causes extra backups, and never data loss.
"""

from __future__ import annotations

import json
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from dslr.errors import DslrError, UsageError, emit_warning

MANIFEST_NAME = ".dslr-checksums.json"  # {file name: checksum}
REPORT_TAG = " report"  # follows the checksum of a file that a report wrote


def require_extension(path: str, extension: str) -> str:
    """Reject a `path` such as chart.png, whose extension implies another format."""
    stem, actual_extension = os.path.splitext(path)
    if actual_extension.lower() not in (extension, extension[:4], "") and not _is_device(path):
        message = (
            f"cannot write {path}: the output is {extension[1:].upper()}. "
            f"Name it {stem}{extension}."
        )
        if extension == ".svg":
            message += " For a picture, convert that with rsvg-convert or Inkscape."
        raise UsageError(message)
    return path


def check_outputs(outputs: Iterable[str], inputs: Iterable[str] = ()) -> dict[str, Path]:
    """Resolve each output but devices. Reject one that is unwritable, repeated or an input.

    Every check uses the resolved path: `absent/../a.csv` does not exist, yet resolves to `a.csv`.
    """
    roles = {_get_file_id(0 if path == "-" else path): "an input" for path in inputs}
    targets = {}
    for path in outputs:
        target = os.path.realpath(path)
        if os.path.isdir(target) or not os.path.basename(path):
            raise DslrError(f"cannot write {path}: it is a directory. Give a file name")
        if _is_device(path) or _is_device(target):
            continue
        file_id = _get_file_id(target)
        if file_id in roles:
            raise DslrError(
                f"will not write {path}: it is also {roles[file_id]}. Choose another name"
            )
        roles[file_id] = "another output"
        targets[path] = Path(target)
        with _translate_os_errors(path):
            _check_writable(targets[path])
    return targets


def write_files(
    texts: Mapping[str, str],
    inputs: Iterable[str] = (),
    report_directory: str | None = None,
    is_user_data: bool = False,
) -> None:
    """Write each of `texts` to its path: all of them or, after an error, none.

    With `report_directory`, `texts` is a report, and the unmodified files of the previous report
    there are deleted. With `is_user_data`, the files get no checksum, so later writes back them up.
    """
    stale_paths = [] if report_directory is None else _find_stale_files(report_directory, texts)
    targets = check_outputs([*texts, *stale_paths], inputs)
    with ExitStack() as cleanup, ExitStack() as rollback:
        staged = {}
        for path, text in texts.items():
            with _translate_os_errors(path):
                if path in targets:
                    staged[path] = _stage_file(targets[path], text.encode(), cleanup)
                else:
                    with open(path, "ab") as device:
                        device.write(text.encode())
        backups = {}
        for path, temporary in staged.items():
            target = targets[path]
            with _translate_os_errors(path):
                if not target.exists():
                    rollback.callback(_remove_file, target)
                elif _needs_backup(target, texts[path].encode()):
                    backups[path] = _rename_to_backup(target, rollback)
                elif len(staged) > 1:  # a single rename is atomic, and needs no rollback
                    _rename_file(target, _make_temporary_path(target, cleanup), rollback)
                os.replace(temporary, target)
        rollback.pop_all()
    for path in stale_paths:
        _remove_file(targets[path])
    for path in () if is_user_data else staged:
        tag = "" if report_directory is None else REPORT_TAG
        _record_checksum(targets[path], _compute_checksum(texts[path].encode()) + tag)
    for path, backup in backups.items():
        emit_warning(
            f"renamed the existing {path} to {backup if os.path.islink(path) else backup.name}"
        )


def replace_file(target: Path, content: bytes) -> None:
    """Replace `target` atomically, with no backup."""
    with ExitStack() as cleanup:
        os.replace(_stage_file(target, content, cleanup), target)


def _check_writable(target: Path) -> None:
    """Raise OSError unless `target` can be opened for writing and its directory can be written."""
    with suppress(FileNotFoundError):
        open(target, "r+b").close()
    while not target.parent.exists() and target.parent != target:
        target = target.parent  # a directory that the write will create
    with ExitStack() as cleanup:
        _make_temporary_path(target, cleanup).touch()


def _stage_file(target: Path, content: bytes, cleanup: ExitStack) -> Path:
    """Write `content` to a temporary file that has the directory and permissions of `target`."""
    os.makedirs(target.parent, exist_ok=True)
    temporary = _make_temporary_path(target, cleanup)
    with open(temporary, "wb") as file:
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        file.write(content)
    return temporary


def _needs_backup(target: Path, new_content: bytes) -> bool:
    content = target.read_bytes()
    checksum = _compute_checksum(content)
    is_recorded = _read_manifest(target.parent).get(target.name) in (
        checksum,
        checksum + REPORT_TAG,
    )
    return not is_recorded and content not in (b"", new_content)


def _rename_to_backup(target: Path, rollback: ExitStack) -> Path:
    """Rename `target` to the first unused `stem.backup-N.suffix`, and return that path."""
    for number in count(1):
        backup = target.with_name(f"{target.stem}.backup-{number}{target.suffix}")
        with suppress(FileExistsError):
            backup.touch(exist_ok=False)  # exclusive, so that no concurrent run can choose it
            break
    try:
        _rename_file(target, backup, rollback)
    except OSError:
        _remove_file(backup)
        raise
    return backup


def _rename_file(source: Path, destination: Path, rollback: ExitStack) -> None:
    os.replace(source, destination)
    rollback.callback(_restore_file, destination, source)


def _restore_file(source: Path, destination: Path) -> None:
    """If this fails too, the error that caused the rollback is the one to report."""
    with suppress(OSError):
        os.replace(source, destination)


def _find_stale_files(directory: str, new_paths: Iterable[str]) -> list[str]:
    """The unmodified files of the previous report in `directory` that are not in `new_paths`."""
    resolved = Path(os.path.realpath(directory))
    new_names = set(map(os.path.basename, new_paths))
    paths = []
    for name, entry in _read_manifest(resolved).items():
        file = resolved / name
        if str(entry).endswith(REPORT_TAG) and name not in new_names and not file.is_symlink():
            with suppress(OSError):
                if entry == _compute_checksum(file.read_bytes()) + REPORT_TAG:
                    paths.append(str(file))
    return paths


def _read_manifest(directory: Path) -> dict[str, object]:
    """The manifest's entries for files that are still in `directory`; none if it is unreadable."""
    with suppress(OSError, ValueError, TypeError):
        entries = dict(json.loads((directory / MANIFEST_NAME).read_bytes()))
        return {name: entries[name] for name in os.listdir(directory) if name in entries}
    return {}


def _record_checksum(target: Path, entry: str) -> None:
    """A failure is ignored: the output is written, and the worst result is a later backup."""
    manifest = target.parent / MANIFEST_NAME
    text = json.dumps({**_read_manifest(target.parent), target.name: entry}, sort_keys=True)
    with suppress(OSError):
        replace_file(manifest, text.encode())


def _compute_checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


@contextmanager
def _translate_os_errors(path: str) -> Iterator[None]:
    """Raise an OSError as a DslrError that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = "Free some disk space, or choose another path"
        if isinstance(error, PermissionError):
            remedy = (
                "If another program such as Excel has it open, close it; or choose another path"
            )
        raise DslrError(f"cannot write {path}: {error.strerror}. {remedy}") from None


def _make_temporary_path(target: Path, cleanup: ExitStack) -> Path:
    """An unused path in the directory of `target`. `cleanup` removes any file left there."""
    path = target.parent / f".dslr-{os.urandom(6).hex()}"
    cleanup.callback(_remove_file, path)
    return path


def _remove_file(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _is_device(path: str) -> bool:
    """A pipe, a device or an open stream can be appended to, but must not be replaced."""
    stream = path.startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return stream or (os.path.exists(path) and not os.path.isfile(path))


def _get_file_id(file: str | int) -> object:
    """A value that is equal for every path to one file, links included."""
    with suppress(OSError):
        status = os.stat(file)
        if status.st_ino:  # some Windows drives give every file inode 0
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(str(file)))
