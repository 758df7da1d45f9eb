"""Files and folders on this machine to an Upload. Only the command line reads from disk."""

from __future__ import annotations

import os
import posixpath
import stat
from collections import deque
from pathlib import Path

from reviewer.engine.findings import Unchecked
from reviewer.engine.source import SourceFile
from reviewer.engine.text import Text
from reviewer.engine.upload import Upload
from reviewer.intake import paths, terragrunt
from reviewer.intake.budget import Budget, check_nesting
from reviewer.intake.bundle import add_source, add_unreadable
from reviewer.intake.decoding import DecodingError, decode
from reviewer.intake.errors import IntakeError

_MOST_ASSET_FOLDERS = 50
_UNREADABLE = Text("This could not be read: {cause}.", "无法读取：{cause}。")
_LINKED_FOLDER = Text(
    "This link to a folder was not searched. Name it on the command line to review it.",
    "未搜索这个指向文件夹的链接。如需审查，请在命令行中直接指定它。",
)


def shown_path(location: str) -> str:
    """Relative to the working folder, which is itself the empty string."""
    try:
        relative = os.path.relpath(location)
    except ValueError:  # Another drive on Windows.
        relative = location
    return "" if relative == "." else paths.readable(relative.replace(os.sep, "/"))


class DiskReader:
    """Add what was asked for, then hand `upload` to the review, which asks for the local modules that it meets."""

    def __init__(self) -> None:
        self.upload = Upload(complete=True, add_folder=self._add_module)
        self._budget = Budget()
        self._read_folders: set[str] = set()
        self._searched_folders: set[str] = set()
        self._terragrunt_noted = False

    def add_tree(self, location: str) -> None:
        """A folder and all below it. Add folders before files, so that none of them is taken for mere context."""
        pending = [(shown_path(location), location)]
        while pending:
            folder, place = pending.pop()
            if folder in self._searched_folders:
                continue
            self._searched_folders.add(folder)
            for path, entry in self._read_folder(folder, place, context=False):
                if not entry.is_symlink():
                    pending.append((path, entry.path))
                elif not Path(entry.path).resolve().is_relative_to(Path(location).resolve()):
                    self.upload.unchecked.append(Unchecked(path, None, _LINKED_FOLDER))

    def add_file(self, location: str) -> None:
        """One source to report on, with the rest of its folder as context."""
        path = shown_path(location)
        folder = posixpath.dirname(path)
        if folder not in self._read_folders:
            self._list_assets(self._read_folder(folder, str(Path(location).parent), context=True))
        if path in self.upload.other_paths:
            self.upload.other_paths.remove(path)
            self._read_source(path, location)
        self.upload.context_only.discard(path)

    def read_var_file(self, location: str) -> SourceFile:
        path = shown_path(location)
        try:
            return decode(path, self._read_bytes(path, location))
        except OSError as error:
            reason = _UNREADABLE.format(cause=error.strerror)
        except DecodingError as error:
            reason = error.message
        raise IntakeError(Text("--var-file {path}:", "--var-file {path}：").format(path=path).then(reason))

    def _add_module(self, folder: str) -> None:
        if folder not in self._read_folders and os.path.isdir(folder or "."):  # noqa: PTH112 (never raises)
            self._list_assets(self._read_folder(folder, folder or ".", context=not self._searched_folders))

    def _read_folder(self, folder: str, location: str, *, context: bool) -> list[tuple[str, os.DirEntry[str]]]:
        """Reads the sources directly inside, and returns the subfolders."""
        self._read_folders.add(folder)
        try:
            files, subfolders = _listing(folder, location)
        except OSError as error:
            add_unreadable(self.upload, folder or ".", _UNREADABLE.format(cause=error.strerror))
            return []
        for path, entry in files:
            if paths.is_source(path):
                self.upload.other_paths.discard(path)
                self._read_source(path, entry.path)
                if context:
                    self.upload.context_only.add(path)
            else:
                self.upload.other_paths.add(path)
                if entry.name in paths.TERRAGRUNT:
                    self._read_terragrunt(path, entry.path)
        return subfolders

    def _list_assets(self, subfolders: list[tuple[str, os.DirEntry[str]]]) -> None:
        """Note the templates and scripts near a module, without walking all of a large folder above them."""
        pending = deque(subfolders)
        for _ in range(_MOST_ASSET_FOLDERS):
            if not pending:
                return
            folder, entry = pending.popleft()
            try:
                files, deeper = _listing(folder, entry.path)
            except OSError:
                continue
            self.upload.other_paths.update(path for path, _ in files if not paths.is_source(path))
            pending.extend(deeper)

    def _read_source(self, path: str, location: str) -> None:
        try:
            data = self._read_bytes(path, location)
        except OSError as error:
            add_unreadable(self.upload, path, _UNREADABLE.format(cause=error.strerror))
        else:
            check_nesting(path, data)
            add_source(self.upload, path, data)

    def _read_terragrunt(self, path: str, location: str) -> None:
        try:
            data = self._read_bytes(path, location)
        except OSError:
            data = b""
        self.upload.partial_folders |= terragrunt.affected_folders(path, data)
        if not self._terragrunt_noted:
            self._terragrunt_noted = True
            self.upload.unchecked.append(terragrunt.note(path))

    def _read_bytes(self, path: str, location: str) -> bytes:
        file = Path(location)
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):  # A pipe or a device would never end.
            raise OSError(0, "Not a regular file")
        self._budget.spend(path, status.st_size)
        return file.read_bytes()


def _listing(
    folder: str, location: str
) -> tuple[list[tuple[str, os.DirEntry[str]]], list[tuple[str, os.DirEntry[str]]]]:
    """The files and the subfolders, each with its shown path."""
    files, subfolders = [], []
    with os.scandir(location) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            path = posixpath.join(folder, paths.readable(entry.name))
            if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):  # noqa: PTH112 (never raises)
                files.append((path, entry))
            elif entry.name not in paths.SKIPPED_FOLDERS:
                subfolders.append((path, entry))
    return files, subfolders
