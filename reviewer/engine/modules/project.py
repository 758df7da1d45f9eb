"""All the folders of an upload, parsed, and which of them are roots."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from reviewer.engine.findings import Place
from reviewer.engine.modules.folder import Folder, read_folder
from reviewer.engine.source import SourceFile
from reviewer.engine.syntax import ParseError, parse
from reviewer.engine.syntax.tree import Attribute, Document
from reviewer.engine.upload import Upload

LOCK_FILE = ".terraform.lock.hcl"
_SOURCE = re.compile(r"[^.].*\.(tf|tofu)(\.json)?")
_VARIABLES = re.compile(r".*\.tfvars(\.json)?")
_AUTOMATIC_VARIABLES = re.compile(r"(terraform|.*\.auto)\.tfvars(\.json)?")


@dataclass(slots=True)
class Project:
    upload: Upload
    folders: dict[str, Folder] = field(default_factory=dict)
    documents: dict[str, Document] = field(default_factory=dict)
    syntax_errors: list[Place] = field(default_factory=list)
    files_in: dict[str, list[SourceFile]] = field(default_factory=dict)

    def called(self, folder: Folder) -> Iterator[Folder]:
        for call in folder.calls():
            path = folder.called_path(call)
            if path is not None and path in self.folders:
                yield self.folders[path]

    def roots(self) -> list[Folder]:
        """The folders that nothing calls, and one from each ring of folders that only call each other."""
        folders = [self.folders[path] for path in sorted(self.folders)]
        called = {callee for folder in folders for callee in self.called(folder)}
        roots: list[Folder] = []
        reached: set[Folder] = set()
        for folder in sorted(folders, key=lambda folder: folder in called):
            if folder in reached:
                continue
            roots.append(folder)
            pending = [folder]
            while pending:
                if (current := pending.pop()) not in reached:
                    reached.add(current)
                    pending.extend(self.called(current))
        return roots

    def given_variables(self, root: Folder) -> dict[str, Attribute]:
        """What variable files set for a root, in Terraform's order of precedence."""
        automatic = [file for file in self.files_in[root.path] if _AUTOMATIC_VARIABLES.fullmatch(file.name)]
        automatic.sort(key=lambda file: (".auto." in file.name, file.name))
        given: dict[str, Attribute] = {}
        for file in (*automatic, *self.upload.var_files):
            if document := self.documents.get(file.path):
                given |= document.attributes
        return given

    def lock_file(self, root: Folder) -> Document | None:
        return next((self.documents.get(f.path) for f in self.files_in[root.path] if f.name == LOCK_FILE), None)


def load_project(upload: Upload, check_time: Callable[[], None]) -> Project:
    """Parse each file once, asking the upload for any called folder that it does not hold yet."""
    project = Project(upload)
    for file in upload.var_files:
        _parse(project, file)
    asked: set[str] = set()
    while new := _unread_folders(project):
        project.files_in |= new
        for path, files in new.items():
            check_time()
            _load_folder(project, path, files)
        if upload.add_folder is None:
            break
        folders = (project.folders[path] for path in new if path in project.folders)
        wanted = {named for f in folders for call in f.calls() if (named := f.called_path(call)) is not None}
        for path in sorted(wanted - asked - project.files_in.keys()):
            upload.add_folder(path)
        asked |= wanted
    return project


def _unread_folders(project: Project) -> dict[str, list[SourceFile]]:
    folders: dict[str, list[SourceFile]] = {}
    for file in project.upload.files.values():
        if (folder := file.folder) not in project.files_in:
            folders.setdefault(folder, []).append(file)
    return folders


def _load_folder(project: Project, path: str, files: list[SourceFile]) -> None:
    upload = project.upload
    names = {file.name for file in files}
    # OpenTofu reads x.tofu in place of x.tf.
    sources = [
        file
        for file in files
        if _SOURCE.fullmatch(file.name) and not (".tf" in file.name and _as_tofu(file.name) in names - {file.name})
    ]
    documents = [document for file in sources if (document := _parse(project, file))]
    for file in files:
        if file.name == LOCK_FILE or _VARIABLES.fullmatch(file.name):
            _parse(project, file)
    if sources:
        unreadable = any(place.file.rpartition("/")[0] == path for place in upload.unreadable)
        whole = len(documents) == len(sources) and not unreadable and path not in upload.partial_folders
        project.folders[path] = read_folder(path, documents, upload.complete and whole)


def _as_tofu(name: str) -> str:
    return re.sub(r"\.tf(\.json)?$", r".tofu\1", name)


def _parse(project: Project, file: SourceFile) -> Document | None:
    if file.path not in project.documents:
        try:
            project.documents[file.path] = parse(file)
        except ParseError as error:
            project.syntax_errors.append(Place.at(error.span, "", error.message))
    return project.documents.get(file.path)
