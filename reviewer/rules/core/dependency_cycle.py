from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reviewer.engine.findings import Severity
from reviewer.engine.modules.names import RESOURCE_KINDS
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.faults import overlaps
from reviewer.rules.faults.pictures import loop_links
from reviewer.rules.faults.proofs import edge_place, loop_places, loop_text, loop_through
from reviewer.rules.rule import Fault, Rule

LOOP = Text("These wait for each other, so none can go first: {loop}.", "它们互相等待，没有一个能先创建：{loop}。")


def check(root: Root) -> Iterator[Fault]:
    for members in root.graph.loops:
        inside = set(members)
        written = [
            edge
            for node in members
            for edge in node.edges
            if edge.use and edge.target in inside and edge.target is not node
        ]
        # By name, not by line, so that the finding stays the same when blocks move.
        start = min((edge.source for edge in written), key=lambda n: (n.kind not in RESOURCE_KINDS, n.address))
        loop = loop_through([edge for edge in written if edge.source is start], members)
        place = replace(edge_place(loop[0]), message=LOOP.format(loop=loop_text(loop)))
        yield Fault(place, loop_places(loop, members), key=overlaps.loop(members), links=loop_links(loop))


RULE = Rule(
    "dependency-cycle",
    Severity.ERROR,
    Text("Blocks wait for each other in a loop.", "多个块互相依赖，形成循环。"),
    check,
)
