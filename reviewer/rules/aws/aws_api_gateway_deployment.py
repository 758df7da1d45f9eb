"""A REST API's deployment is a snapshot that refers only to the API: nothing makes it follow the routes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reviewer.engine.cures import Cure
from reviewer.engine.findings import Severity
from reviewer.engine.identity import exclusive, sources
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.engine.values.instances import Instance
from reviewer.rules.faults import cures
from reviewer.rules.ordering.needs import unmet_needs
from reviewer.rules.ordering.reporting import faults_of
from reviewer.rules.ordering.table import rows_for
from reviewer.rules.rule import Fault, Rule

_ID = "aws-api-gateway-deployment"
_REDEPLOYS = ("triggers", "variables", "stage_description")
_IN_USE = Text(
    "{deployment} is replaced when the API changes, but is destroyed first, while {stage} still points to it. "
    "API Gateway refuses that.",
    "API 变更时 {deployment} 会被替换，但它会先被销毁，而此时 {stage} 仍指向它。API Gateway 会拒绝这一操作。",
)
_STALE = Text(
    "{deployment} has no triggers, so a later change to the API is applied but never deployed.",
    "{deployment} 没有 triggers，之后对 API 的修改虽然会被应用，却永远不会部署。",
)
_STAGE = Text("this stage holds the deployment", "该阶段正在使用此部署")
_HASH_ROUTES = Text(
    "Hash the routes into triggers, and create before destroying.", "把路由的哈希写入 triggers，并设置先创建后销毁。"
)
_PUBLISHES = Text(
    "It makes a new deployment, which publishes all that was changed and never deployed. The next apply may make "
    "one more.",
    "这会生成新的部署，所有改过却从未部署的内容都会随之上线。下一次 apply 可能还会再部署一次。",
)
_API = "aws_api_gateway_rest_api"
_ROUTES = tuple(
    f"aws_api_gateway_{part}"
    for part in ("resource", "method", "integration", "method_response", "integration_response")
)


def check(root: Root) -> Iterator[Fault]:
    deployments = root.resources("aws_api_gateway_deployment")
    needs = [need for need in unmet_needs(root, rows_for(root, _ID)) if need.missing] if deployments else []
    untriggered = {need.consumer.address: need.consumer for need in needs if not _redeploys(need.consumer)}
    for fault in faults_of(root, needs):
        alone = untriggered.get(fault.place.address)
        yield replace(fault, cure=_with_triggers(root, alone)) if alone else fault
    early = {need.consumer.node for need in needs}
    for deployment in deployments:
        if deployment.node in early:
            continue
        if _is_set(deployment, "triggers") or deployment.node.lifecycle("replace_triggered_by"):
            yield from _destroyed_in_use(root, deployment)
        elif not _redeploys(deployment):
            place = deployment.place(_STALE.format(deployment=deployment.address))
            yield Fault(place, severity=Severity.INFO, cure=_with_triggers(root, deployment))


def _redeploys(deployment: Instance) -> bool:
    return any(_is_set(deployment, name) for name in _REDEPLOYS) or bool(
        deployment.node.lifecycle("replace_triggered_by")
    )


def _is_set(deployment: Instance, argument: str) -> bool:
    return not deployment.get(argument).is_null


def _destroyed_in_use(root: Root, deployment: Instance) -> Iterator[Fault]:
    if root.creates_before_destroying(deployment):
        return
    for stage in root.resources("aws_api_gateway_stage"):
        held = sources(stage.get("deployment_id"), deployment.type)
        if any(map(deployment.may_be, held)) and not exclusive(stage, deployment):
            message = _IN_USE.format(deployment=deployment.address, stage=stage.address)
            cure = cures.cure(cures.CREATE_FIRST, cures.creating_first(deployment.block))
            yield Fault(deployment.place(message), [stage.place(_STAGE, "deployment_id")], cure=cure)
            return


def _with_triggers(root: Root, deployment: Instance) -> Cure | None:
    """The references give the order too. Routes in other modules would need outputs, which is not mechanical."""
    apis = {api.node for api in sources(deployment.get("rest_api_id"), _API)}
    routes = {
        route.node: None
        for route in root.resources(*_ROUTES)
        if apis.intersection(api.node for api in sources(route.get("rest_api_id"), _API))
    }
    if not routes or "triggers" in deployment.block.attributes:
        return None
    if any(route.module is not deployment.node.module for route in routes):
        return None
    lines = ["triggers = {", "  routes = sha1(jsonencode([", *(f"    {route.name}," for route in routes), "  ]))", "}"]
    return cures.cure(_HASH_ROUTES, cures.creating_first(deployment.block, lines), _PUBLISHES)


RULE = Rule(
    _ID,
    Severity.WARNING,
    Text("A REST API deployment does not follow the API's routes.", "REST API 的部署没有跟随 API 的路由。"),
    check,
)
