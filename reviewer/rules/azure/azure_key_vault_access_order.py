"""Creating a vault gives the deployer no access to what is in it. That takes a grant, and a role takes time too."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reviewer.engine.findings import Severity
from reviewer.engine.graph.nodes import Node
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.engine.values.instances import Instance
from reviewer.rules import overlaps
from reviewer.rules.ordering.needs import needs_of
from reviewer.rules.ordering.reporting import faults_of
from reviewer.rules.ordering.table import rows_for
from reviewer.rules.rule import Fault, Rule

_ID = "azure-key-vault-access-order"
_SPREADS = Text(
    "{item} follows {grant} at once. A new role can take minutes to reach the vault, and the provider does not retry "
    "the 403; a time_sleep between the two lowers the odds.",
    "{item} 紧接在 {grant} 之后创建。新分配的角色可能要几分钟才能在保管库生效，"
    "而 provider 不会重试 403 错误；在两者之间加入 time_sleep 可以降低失败的概率。",
)
_GRANT = Text("the role is assigned here", "角色在此处分配")
_ALSO = Text("this follows it at once too", "此资源同样紧接其后")


def check(root: Root) -> Iterator[Fault]:
    needs = list(needs_of(root, rows_for(root, _ID)))
    items = {need.consumer.address: need.consumer for need in needs}
    for fault in faults_of(root, needs):
        reported = [items[place.address] for place in (fault.place, *fault.related) if place.address in items]
        sleeps = {wait for wait in root.waits for item in reported if root.waits_for(item, wait)}
        yield replace(fault, settles=fault.settles | {overlaps.fault("fixed-sleep", wait) for wait in sleeps})
    hurried: dict[Node, dict[Node, None]] = {}
    for need in needs:
        if need.met and not need.excused and all(_is_fresh_role(root, need.consumer, grant) for grant in need.met):
            hurried.setdefault(need.met[0].node, {})[need.consumer.node] = None
    for grant, (first, *others) in hurried.items():
        related = [grant.place(_GRANT), *(other.place(_ALSO) for other in others)]
        yield Fault(first.place(_SPREADS.format(item=first.address, grant=grant.address)), related, Severity.INFO)


def _is_fresh_role(root: Root, item: Instance, grant: Instance) -> bool:
    return grant.type == "azurerm_role_assignment" and not root.has_wait_between(item, grant)


RULE = Rule(
    _ID,
    Severity.WARNING,
    Text(
        "A vault item does not wait for the deployer's access to the vault.",
        "保管库中的对象没有等待部署者获得访问权限。",
    ),
    check,
)
