"""Following a row's links through a root, from resources to the objects that they name."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from reviewer.engine.graph.nodes import Node
from reviewer.engine.identity import same_scope
from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.engine.source import Span
from reviewer.engine.values.conditions import Conditions
from reviewer.engine.values.instances import Instance
from reviewer.engine.values.model import NULL
from reviewer.rules.ordering.model import PROVIDER, SELF, Hop, Link, Side
from reviewer.rules.ordering.objects import Handle


class Reached(NamedTuple):
    """An object that a resource names."""

    holder: Instance
    handle: Handle
    span: Span
    """Where the link starts in the resource."""
    conditions: Conditions

    def is_same(self, other: Reached, any_provider: bool = False) -> bool:
        if self.handle.is_same(other.handle):
            return True
        return self.handle.has_same_name(other.handle) and (any_provider or same_scope(self.holder, other.holder))


def nodes_of(root: Root, side: Side) -> list[Node]:
    kind = Kind.DATA if side.is_data else Kind.RESOURCE
    types = [name for name in root.types(kind) if side.covers(name)] if "*" in side.type else None
    if types is None:
        return root.nodes(kind, side.type.removeprefix("data."))
    return root.nodes(kind, *types) if types else []


class Links:
    """Remembers what has been followed in one root."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self._reached: dict[tuple[Instance, Link], list[Reached]] = {}
        self._indexes: dict[Side, dict[Hashable, list[Reached]]] = {}

    def follow(self, instance: Instance, link: Link) -> list[Reached]:
        if (instance, link) not in self._reached:
            found = list(_start(instance, link.argument))
            for hop in link.hops:
                found = [further for reached in found for further in self._step(reached, hop)]
            self._reached[instance, link] = found
        return self._reached[instance, link]

    def naming(self, side: Side, wanted: Reached, any_provider: bool = False) -> list[Reached]:
        """The resources of a side whose link leads to the same object."""
        if side not in self._indexes:
            index = self._indexes[side] = {}
            for node in nodes_of(self.root, side):
                for instance in self.root.instances(node):
                    for reached in self.follow(instance, side.link):
                        for key in set(reached.handle.index_keys()):
                            index.setdefault(key, []).append(reached)
        near = {id(one): one for key in wanted.handle.index_keys() for one in self._indexes[side].get(key, ())}
        return [reached for reached in near.values() if wanted.is_same(reached, any_provider)]

    def _step(self, reached: Reached, hop: Hop) -> Iterator[Reached]:
        if hop.back_to:
            holders = self.naming(Side(hop.back_to, Link(hop.argument)), reached)
            further = [one for holder in holders for one in _start(holder.holder, SELF)]
        else:
            further = [one for block in reached.handle.origins for one in self.follow(block, Link(hop.argument))]
        return (reached._replace(handle=one.handle, conditions=reached.conditions | one.conditions) for one in further)


def _start(instance: Instance, argument: str) -> Iterator[Reached]:
    header = instance.block.header
    if argument in (SELF, ""):
        yield Reached(instance, Handle(NULL, instance if argument else None), header, instance.conditions)
        return
    in_provider = argument.startswith(PROVIDER)
    body = instance.provider if in_provider else instance
    for member in body.members(argument.removeprefix(PROVIDER)) if body else ():
        span = header if in_provider else member.span
        yield Reached(instance, Handle(member.value), span, instance.conditions | member.conditions)
