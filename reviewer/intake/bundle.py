"""An upload as plain data that a server can store."""

from __future__ import annotations

from dataclasses import dataclass, field

from reviewer.engine.findings import Place, Unchecked
from reviewer.engine.text import Text
from reviewer.engine.upload import Upload
from reviewer.intake.decoding import DecodingError, decode


@dataclass(slots=True)
class Bundle:
    """The fields mean what they do on Upload."""

    files: dict[str, bytes] = field(default_factory=dict)
    complete: bool = False
    partial_folders: set[str] = field(default_factory=set)
    other_paths: set[str] = field(default_factory=set)
    unchecked: list[Unchecked] = field(default_factory=list)
    has_code: bool = True
    """False for a paste of only prose, YAML or a log, which `unchecked` then explains. Need not be stored."""

    def open(self) -> Upload:
        upload = Upload(
            complete=self.complete,
            partial_folders=set(self.partial_folders),
            other_paths=set(self.other_paths),
            unchecked=list(self.unchecked),
        )
        for path in sorted(self.files):
            add_source(upload, path, self.files[path])
        return upload


def add_source(upload: Upload, path: str, data: bytes) -> None:
    try:
        upload.files[path] = decode(path, data)
    except DecodingError as error:
        add_unreadable(upload, path, error.message)


def add_unreadable(upload: Upload, path: str, reason: Text) -> None:
    upload.unreadable.append(Place(path, 1, 1, 1, 1, "", reason))
    upload.partial_folders.add(path.rpartition("/")[0])
