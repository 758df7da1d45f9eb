"""What the rules about particular kinds of loop share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from reviewer.engine.graph.nodes import Edge, Node
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.faults import overlaps
from reviewer.rules.faults.pictures import loop_links
from reviewer.rules.faults.proofs import loop_places, loop_text, loop_through
from reviewer.rules.rule import Fault


def loops_leaving(
    root: Root, nodes: Iterable[Node], arguments: tuple[str, ...]
) -> Iterator[tuple[list[Edge], list[Node]]]:
    """Each loop, once, that leaves one of the nodes through one of the arguments, with all the nodes tied into it."""
    seen = set()
    for node in sorted(nodes, key=lambda node: node.address):
        first = [edge for edge in node.edges if edge.argument in arguments]
        members = root.graph.loop_of.get(node, [node])
        loop = loop_through([edge for edge in first if edge.target is not node], members)
        # A block that names itself fails only at plan, and only if it has an instance.
        if not loop and any(edge.target is node for edge in first) and root.instances(node):
            loop, members = [next(edge for edge in first if edge.target is node)], [node]
        if loop and (key := overlaps.loop(members)) not in seen:
            seen.add(key)
            yield loop, members


def loop_fault(loop: list[Edge], members: list[Node], message: Text, *also_settles: object) -> Fault:
    """`message` may use `{block}` and `{loop}`."""
    first = loop[0]
    words = message.format(block=first.source.address, loop=loop_text(loop))
    place = first.source.place(words, first.use.reference if first.use else None)
    # A member that also names itself is part of the same tangle.
    settles = frozenset({overlaps.loop(members), *(overlaps.loop([node]) for node in members), *also_settles})
    return Fault(place, loop_places(loop, members), settles=settles, links=loop_links(loop))
