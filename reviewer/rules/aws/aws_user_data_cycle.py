from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.findings import Severity
from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.faults import overlaps
from reviewer.rules.faults.loops import loop_fault, loops_leaving
from reviewer.rules.rule import Fault, Rule

LOOP = Text(
    "The user data of {block} needs something that exists only after the instance is launched: {loop}.",
    "{block} 的 user data 需要一个在实例启动之后才存在的值：{loop}。",
)


def check(root: Root) -> Iterator[Fault]:
    machines = root.nodes(Kind.RESOURCE, "aws_instance", "aws_spot_instance_request")
    for loop, members in loops_leaving(root, machines, ("user_data", "user_data_base64")):
        yield loop_fault(loop, members, LOOP, overlaps.fault("aws-security-group-cycle", *members))


RULE = Rule(
    "aws-user-data-cycle",
    Severity.ERROR,
    Text(
        "An instance's user data refers to something that needs the instance.",
        "实例的 user data 引用了依赖该实例的对象。",
    ),
    check,
)
