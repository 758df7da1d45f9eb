"""Why input is refused."""

from __future__ import annotations

from collections.abc import Sequence

from reviewer.engine.findings import Unchecked
from reviewer.engine.text import Text, TextError

NO_SOURCES = Text(
    "There is nothing to review: no Terraform file (.tf, .tf.json, .tofu, .tfvars) and no Go source was found.",
    "没有可审查的内容：未找到 Terraform 文件（.tf、.tf.json、.tofu、.tfvars）或 Go 源文件。",
)


class IntakeError(TextError):
    """`too_large` tells a limit (HTTP 413) from any other fault of the input (400)."""

    def __init__(self, message: Text, too_large: bool = False) -> None:
        super().__init__(message)
        self.too_large = too_large


def no_sources(left_out: Sequence[Unchecked]) -> IntakeError:
    message = NO_SOURCES
    for note in left_out[:3]:
        message = message.then(about(note.file, note.reason))
    return IntakeError(message)


def about(name: object, problem: Text) -> Text:
    """`main.tf: The file holds binary data.`"""
    return Text("{name}: {problem}", "{name}：{problem}").format(name=name, problem=problem)
