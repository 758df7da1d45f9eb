"""The parts of a finding that the naming rules share: its proof, its advice, its cure, and how findings are grouped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from reviewer.engine.cures import Cure
from reviewer.engine.findings import Place
from reviewer.engine.graph.nodes import Node
from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.engine.values.provenance import Hop, history
from reviewer.rules import cures
from reviewer.rules.naming.finder import Spelling
from reviewer.rules.rule import Fault

MAX_HOPS = 4
MAX_SEPARATE = 3
"""More blocks than this that race one object are one finding."""

_CREATED = Text("created here with the same name", "在此处以相同名称创建")
_PASSES = Text(
    "the name comes through {name}, which carries no dependency on it",
    "名称经由 {name} 传入，而它并不带有对该对象的依赖",
)
_CALLED = Text("called here", "在此处调用")
_REFER = Text("Refer to {reference} instead.", "请改为引用 {reference}。")
_WAIT = Text("Add it to depends_on.", "请把它加入 depends_on。")
_PASS_ON = Text(
    "Pass on the resource's own attribute instead of the spelled name.", "请传递该资源自身的属性，而不是直接写名称。"
)
_MORE = Text("{count} more blocks name it in the same way.", "另有 {count} 个块以同样的方式使用该名称。")
_ONE_MORE = Text("One more block names it in the same way.", "另有 1 个块以同样的方式使用该名称。")
_ALSO = Text("also names {target} without waiting for it", "同样写了 {target} 的名称，却没有等待它")
_ALL = Text("Make every block that names {target} wait for it.", "让所有使用 {target} 名称的块都等待它。")


class Race(NamedTuple):
    """A fault, with the two blocks that it is about."""

    consumer: Node
    target: Node
    fault: Fault


def proof(spelling: Spelling) -> list[Place]:
    """The object, then the way by which its name reaches the consumer."""
    hops = islice((step for step in history(spelling.mention.value) if isinstance(step, Hop)), MAX_HOPS)
    way = [hop.target.place(_PASSES.format(name=hop.target.address)) for hop in hops if hop.target.declaration]
    calls = [call.place(_CALLED) for call in islice(spelling.consumer.node.module.calls(), 1)]
    return [spelling.target.place(_CREATED, spelling.named.span), *reversed(way), *calls]


def advice(spelling: Spelling) -> Text:
    if spelling.consumer.node.module is not spelling.target.node.module:
        return _PASS_ON
    reference = spelling.attribute and cures.reference_to(spelling.consumer, spelling.target, spelling.attribute)
    return _REFER.format(reference=reference) if reference else _WAIT


def cure_for(spelling: Spelling) -> Cure | None:
    """The reference, where it has the same value whatever the variables are. Otherwise `depends_on`."""
    mention, named = spelling.mention, spelling.named
    steps = (step for value in (mention.value, named.name) for step in history(value))
    by_chance = mention.span.source != named.span.source and any(
        isinstance(step, Hop) and step.target.kind is Kind.VARIABLE for step in steps
    )
    if spelling.bare and mention.whole and not by_chance and named.conditions == spelling.target.conditions:
        return cures.use_reference(mention.span, spelling.consumer, spelling.target, spelling.attribute)
    return cures.wait_for(spelling.consumer.node, [spelling.target.node])


def grouped(root: Root, races: Iterable[Race]) -> Iterator[Fault]:
    """One cause is one finding: a block that is after another racing block, or a crowd, becomes related places."""
    by_consumer: dict[Node, dict[Node, Fault]] = defaultdict(dict)
    for race in races:
        by_consumer[race.consumer].setdefault(race.target, race.fault)
    by_target: dict[Node, dict[Node, Fault]] = defaultdict(dict)
    for consumer, by_object in by_consumer.items():
        for target, fault in by_object.items():
            # To wait for the later of two objects cures both races.
            if not any(root.waits_for(other, target) and not root.waits_for(target, other) for other in by_object):
                by_target[target][consumer] = fault
    for target, faults in by_target.items():
        nodes = sorted(faults, key=lambda node: (faults[node].place.file, faults[node].place.line))
        first = [node for node in nodes if faults.keys().isdisjoint(root.upstream(node))] or nodes
        groups = [first] if len(first) > MAX_SEPARATE else [[node] for node in first]
        left = [node for node in nodes if node not in first]
        for group in groups:
            after = [node for node in left if len(groups) == 1 or root.waits_for(node, group[0])]
            left = [node for node in left if node not in after]
            yield _merged(target, [faults[node] for node in group], [faults[node] for node in after])


def _merged(target: Node, leading: list[Fault], following: list[Fault]) -> Fault:
    fault, *others = (*leading, *following)
    if not others:
        return fault
    count = _MORE.format(count=len(others)) if len(others) > 1 else _ONE_MORE
    also = [replace(other.place, message=_ALSO.format(target=target.address)) for other in others]
    cure = fault.cure
    found = [one.cure for one in leading if one.cure]
    if len(leading) > 1:
        edits = dict.fromkeys(edit for one in found for edit in one.edits)
        risk = next((one.risk for one in found if one.risk), None)
        cure = cures.cure(_ALL.format(target=target.address), edits, risk) if len(found) == len(leading) else None
    return replace(
        fault,
        place=replace(fault.place, message=fault.place.message.then(count)),
        related=[*fault.related, *also],
        settles=fault.settles.union(*(other.settles for other in others)),
        cure=cure,
    )
