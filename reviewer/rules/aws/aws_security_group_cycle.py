from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reviewer.engine.findings import Severity
from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.faults import overlaps
from reviewer.rules.faults.loops import loop_fault, loops_leaving
from reviewer.rules.rule import Fault, Rule

LOOP = Text(
    "Inline rules are part of their group, so {block} needs an id that cannot exist before it does: {loop}.",
    "内联规则属于安全组本身，因此 {block} 需要的 id 不可能先于它存在：{loop}。",
)
OWN_ID = Text(
    "An inline rule of {block} names the group itself. Write self = true instead.",
    "{block} 的内联规则引用了该安全组自己。请改写为 self = true。",
)


def check(root: Root) -> Iterator[Fault]:
    groups = root.nodes(Kind.RESOURCE, "aws_security_group")
    for loop, members in loops_leaving(root, groups, ("ingress", "egress")):
        fault = loop_fault(loop, members, LOOP if len(members) > 1 else OWN_ID)
        yield replace(fault, key=overlaps.fault(RULE.id, *members))


RULE: Rule[Root] = Rule(
    "aws-security-group-cycle",
    Severity.ERROR,
    Text("Security groups name each other in inline rules.", "安全组在内联规则中互相引用。"),
    check,
)
