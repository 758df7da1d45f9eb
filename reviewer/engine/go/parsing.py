"""Go source to syntax trees, for whole files and for snippets as people paste them.

Every repair keeps byte offsets, so positions in a tree are positions in the user's text.
"""

from __future__ import annotations

import re

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from reviewer.engine.findings import Place
from reviewer.engine.go.nodes import Tree
from reviewer.engine.source import SourceFile
from reviewer.engine.text import Text

_LANGUAGE = Language(tree_sitter_go.language())

_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+\w+[ \t]*(?://.*|;.*)?\r?$", re.MULTILINE)
_ELISION = re.compile(rb"^[ \t]*(?:\.\.\.|\xe2\x80\xa6),?[ \t]*\r?$|\xc2\xa0", re.MULTILINE)
# Valid Go that the grammar lacks: new(expression), and type parameters on a method.
_NEW = re.compile(rb"\bnew\(")
_GENERIC_METHOD = re.compile(rb"^(func \([^()\n]*\) \w+)(\[[^()\n]*\])(?=\()", re.MULTILINE)
_PIECE = re.compile(
    rb'^[ \t]*(?:(?P<attribute>"\w+":[ \t]*\w+\.\w+Attribute\{)|func[ (].*[{(,][ \t]*\r?$|type \w+ struct \{)',
    re.MULTILINE,
)
_BRACKET = re.compile(rb'//.*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|"(?:\\.|[^"\\\n])*"|`[^`]*`|\'(?:\\.|.)\'|[{}()]')
_ATTRIBUTES_OPEN = b"var _ = map[string]schema.Attribute{"

_UNREADABLE = Text(
    "This is not valid Go, so the file was not reviewed. `gofmt -e` names the exact mistake.",
    "这里不是合法的 Go 代码，该文件未被审查。可以用 `gofmt -e` 查看具体错误。",
)


class GoSyntaxError(Exception):
    def __init__(self, place: Place) -> None:
        super().__init__(place.message.en)
        self.place = place


def parse(file: SourceFile) -> list[Tree]:
    """The trees of a file. A snippet may be declarations, bare statements or schema attributes, amid prose."""
    data = file.text.encode(errors="replace")
    snippet = not _PACKAGE.search(data)
    if snippet:
        data = _ELISION.sub(lambda match: _blank(match[0]), data)
    trees = [Tree(file, _root(data), snippet)]
    if snippet and trees[0].root.has_error:
        trees = _pieces(file, data) or trees
    for tree in trees:
        if tree.root.has_error:
            raise GoSyntaxError(Place.at(tree.span(_first_error(tree.root)), "", _UNREADABLE))
    return trees


def _root(data: bytes) -> Node:
    parser = Parser(_LANGUAGE)
    # The grammar needs a line end after a final type declaration.
    root = parser.parse(data + b"\n").root_node
    if root.has_error:
        data = _GENERIC_METHOD.sub(lambda match: match[1] + _blank(match[2]), _NEW.sub(b"neW(", data))
        root = parser.parse(data + b"\n").root_node
    return root


def _blank(data: bytes) -> bytes:
    return re.sub(rb"[^\n]", b" ", data)


def _pieces(file: SourceFile, data: bytes) -> list[Tree]:
    """A tree of the snippet's declarations and one of its loose attributes, with all else blanked out."""
    empty = _blank(data) + b" "
    declarations, attributes = bytearray(empty), bytearray(empty)
    position = 0
    while piece := _PIECE.search(data, position):
        start, position = piece.start(), _piece_end(data, piece.start())
        if piece["attribute"]:
            attributes[start : position + 1] = data[start:position] + b","
        else:
            declarations[start:position] = data[start:position]
    trees = [Tree(file, _root(bytes(declarations)), snippet=True)] if declarations.strip() else []
    if attributes.strip():
        root = _root(_ATTRIBUTES_OPEN + bytes(attributes) + b"}")
        trees.append(Tree(file, root, snippet=True, shift=len(_ATTRIBUTES_OPEN)))
    return trees


def _piece_end(data: bytes, start: int) -> int:
    """Just past the brace that closes the piece; the end of the text if none does."""
    depth = 0
    for token in _BRACKET.finditer(data, start):
        if token[0] in (b"{", b"("):
            depth += 1
        elif token[0] in (b"}", b")"):
            depth -= 1
            if depth <= 0 and token[0] == b"}":
                return token.end()
    return len(data)


def _first_error(node: Node) -> Node:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node
