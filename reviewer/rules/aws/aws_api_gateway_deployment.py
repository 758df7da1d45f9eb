"""A REST API's deployment is a snapshot that refers only to the API: nothing makes it follow the routes."""

from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.cures import Cure
from reviewer.engine.findings import Severity
from reviewer.engine.identity import exclusive, sources
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.engine.values.instances import Instance
from reviewer.rules import cures
from reviewer.rules.editing import appending, setting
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
_CREATE_FIRST = Text("Set create_before_destroy = true.", "设置 create_before_destroy = true。")


def check(root: Root) -> Iterator[Fault]:
    deployments = root.resources("aws_api_gateway_deployment")
    needs = [need for need in unmet_needs(root, rows_for(root, _ID)) if need.missing] if deployments else []
    yield from faults_of(root, needs)
    early = {need.consumer.node for need in needs}
    for deployment in deployments:
        if deployment.node in early:
            continue
        if _is_set(deployment, "triggers") or deployment.node.lifecycle("replace_triggered_by"):
            yield from _destroyed_in_use(root, deployment)
        elif not any(_is_set(deployment, argument) for argument in _REDEPLOYS):
            yield Fault(deployment.place(_STALE.format(deployment=deployment.address)), severity=Severity.INFO)


def _is_set(deployment: Instance, argument: str) -> bool:
    return not deployment.get(argument).is_null


def _destroyed_in_use(root: Root, deployment: Instance) -> Iterator[Fault]:
    if root.creates_before_destroying(deployment):
        return
    for stage in root.resources("aws_api_gateway_stage"):
        held = sources(stage.get("deployment_id"), deployment.type)
        if any(map(deployment.may_be, held)) and not exclusive(stage, deployment):
            message = _IN_USE.format(deployment=deployment.address, stage=stage.address)
            yield Fault(
                deployment.place(message), [stage.place(_STAGE, "deployment_id")], cure=_create_first(deployment)
            )
            return


def _create_first(deployment: Instance) -> Cure | None:
    lifecycles = deployment.block.children("lifecycle")
    if lifecycles:
        return cures.cure(_CREATE_FIRST, setting(lifecycles[0], "create_before_destroy", "true"))
    return cures.cure(
        _CREATE_FIRST, appending(deployment.block, ["lifecycle {", "  create_before_destroy = true", "}"])
    )


RULE = Rule(
    _ID,
    Severity.WARNING,
    Text("A REST API deployment does not follow the API's routes.", "REST API 的部署没有跟随 API 的路由。"),
    check,
)
