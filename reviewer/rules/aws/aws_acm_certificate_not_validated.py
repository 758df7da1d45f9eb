"""A certificate has its ARN while it is still pending. Only the validation resource waits until it is issued."""

from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.findings import Severity
from reviewer.engine.modules.names import Kind
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.ordering.absence import certainly_absent
from reviewer.rules.ordering.needs import Need, needs_of
from reviewer.rules.ordering.reporting import faults_of
from reviewer.rules.ordering.table import rows_for
from reviewer.rules.rule import Fault, Rule

_ID = "aws-acm-certificate-not-validated"
_ABSENT = Text(
    "{consumer} uses {certificate}, and no aws_acm_certificate_validation waits until it is issued. "
    "On first creation, AWS refuses the pending certificate.",
    "{consumer} 使用了 {certificate}，却没有 aws_acm_certificate_validation 等待它签发。"
    "首次创建时，AWS 会拒绝仍在等待验证的证书。",
)
_REQUESTED = Text("requested here", "证书在此处申请")


def check(root: Root) -> Iterator[Fault]:
    if not root.nodes(Kind.RESOURCE, "aws_acm_certificate"):
        return
    needs = [need for need in needs_of(root, rows_for(root, _ID)) if not _waits_for_validation(root, need)]
    yield from faults_of(root, needs)
    for need in needs:
        if certainly_absent(root, need):
            certificate = need.objects[0]
            message = _ABSENT.format(consumer=need.consumer.address, certificate=certificate.address)
            yield Fault(need.consumer.place(message, need.span), [certificate.place(_REQUESTED)])


def _waits_for_validation(root: Root, need: Need) -> bool:
    """A module that prefers the validated ARN does right, even where its caller has switched validation off."""
    return any(
        not root.instances(validation)
        and root.waits_for(need.consumer, validation)
        and any(root.waits_for(validation, certificate) for certificate in need.objects)
        for validation in root.nodes(Kind.RESOURCE, "aws_acm_certificate_validation")
    )


RULE = Rule(
    _ID,
    Severity.WARNING,
    Text("An ACM certificate is used before it is issued.", "ACM 证书尚未签发就被使用。"),
    check,
)
