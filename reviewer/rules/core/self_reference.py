from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.findings import Severity
from reviewer.engine.graph.nodes import Node
from reviewer.engine.graph.uses import Use
from reviewer.engine.modules.names import RESOURCE_KINDS, Kind, split_reference
from reviewer.engine.root import Root, is_for_destroy
from reviewer.engine.syntax.tree import AttrStep, IndexStep, Literal
from reviewer.engine.text import Text
from reviewer.rules.faults import overlaps
from reviewer.rules.rule import Fault, Rule

NEEDS_ITSELF = Text(
    "{block} refers to itself, but its result does not exist while it is being worked out.",
    "{block} 引用了自己，而求值时它自己的结果还不存在。",
)
NEEDS_SIBLINGS = Text(
    "This names all the instances of {block}, so each waits for the others. Use self for the instance's own values.",
    "这里引用的是 {block} 的全部实例，于是各个实例互相等待。要取本实例的值，请使用 self。",
)
MISPLACED_SELF = Text(
    "self exists only in provisioner, connection and postcondition blocks.",
    "self 只能在 provisioner、connection 和 postcondition 块中使用。",
)
_AFTER_CREATION = ("provisioner", "connection")


def check(root: Root) -> Iterator[Fault]:
    for node in root.graph.nodes:
        own = [edge.use for edge in node.edges if edge.target is node and edge.use]
        misplaced = [use for use in node.uses if use.reference.root == "self" and not _has_self(use)]
        if not (own or misplaced) or node.kind is Kind.CALL_END:
            continue
        if node.kind in RESOURCE_KINDS and not root.instances(node):
            # Conditions are checked on loading, and count and for_each before there is any instance.
            checked = {"precondition", "postcondition"}
            if root.reading.frames(node.module):
                checked |= {"count", "for_each"}
            own, misplaced = [use for use in own if checked.intersection((use.path[0], *use.path[1:-1]))], []
        key = overlaps.loop([node])
        direct = [use for use in own if not use.path or use.path[0] not in (*_AFTER_CREATION, "depends_on", "import")]
        if direct:
            yield Fault(node.place(NEEDS_ITSELF.format(block=node.address), direct[0].reference), key=key)
        elif fault := _between_instances(root, node, own):
            yield fault
        if misplaced:
            yield Fault(node.place(MISPLACED_SELF, misplaced[0].reference))


def _has_self(use: Use) -> bool:
    return bool({*_AFTER_CREATION, "postcondition", "action_trigger"} & set(use.path))


def _between_instances(root: Root, node: Node, own: list[Use]) -> Fault | None:
    """A provisioner or `depends_on` may name its own block if there is one instance, or by a literal index."""
    on_destroy = [block for block in node.block.children("provisioner") if is_for_destroy(block)]
    for use in own:
        reference = use.reference
        if use.path[0] == "import" or any(b.start <= reference.start < b.end for b in on_destroy):
            continue
        _, steps = split_reference(reference) or (None, [])
        first = steps[0] if steps else None
        if isinstance(first, AttrStep) or (isinstance(first, IndexStep) and isinstance(first.key, Literal)):
            continue
        groups = [frame.instances(node) for frame in root.reading.frames(node.module)]
        certain = any(sum(one.conditions == one.frame.conditions for one in group) > 1 for group in groups)
        possible = any(
            len(group) > 1 or any(one.generic and not one.frame.generic for one in group) for group in groups
        )
        if certain or (possible and use.path[0] in _AFTER_CREATION):
            place = node.place(NEEDS_SIBLINGS.format(block=node.address), reference)
            return Fault(place, severity=None if certain else Severity.WARNING)
    return None


RULE = Rule(
    "self-reference",
    Severity.ERROR,
    Text("A block or local value needs its own result.", "块或局部值引用了自己的结果。"),
    check,
)
