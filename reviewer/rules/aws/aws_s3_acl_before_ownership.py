"""Since April 2023 a new bucket refuses every ACL, until its ownership controls say otherwise."""

from __future__ import annotations

from collections.abc import Iterator

from reviewer.engine.findings import Severity
from reviewer.engine.graph.nodes import Node
from reviewer.engine.root import Root
from reviewer.engine.text import Text
from reviewer.rules.ordering.absence import certainly_absent
from reviewer.rules.ordering.needs import Need, needs_of
from reviewer.rules.ordering.reporting import faults_of
from reviewer.rules.ordering.table import rows_for
from reviewer.rules.rule import Fault, Rule

_ID = "aws-s3-acl-before-ownership"
_CONTROLS = "aws_s3_bucket_ownership_controls"
_ABSENT = Text(
    "{acl} sets an ACL on {bucket}, which has no ownership controls. On first creation the bucket refuses every ACL, "
    "even a private one.",
    "{acl} 为 {bucket} 设置了 ACL，但该存储桶没有所有权控制。首次创建时，存储桶会拒绝任何 ACL，即使是 private。",
)
_ENFORCED = Text(
    "{acl} sets an ACL, but {controls} is BucketOwnerEnforced, which turns ACLs off. S3 refuses it in any order.",
    "{acl} 设置了 ACL，但 {controls} 为 BucketOwnerEnforced，已禁用 ACL。无论顺序如何，S3 都会拒绝。",
)
_BUCKET = Text("created with ACLs turned off", "创建时默认禁用 ACL")
_TURNED_OFF = Text("ACLs are turned off here", "此处禁用了 ACL")


def check(root: Root) -> Iterator[Fault]:
    reported: set[Node] = set()
    needs = list(needs_of(root, rows_for(root, _ID)))
    for need in needs:
        if need.row.prerequisites[0].side.type == _CONTROLS and need.consumer.on and (fault := _refused(root, need)):
            reported.add(need.consumer.node)
            yield fault
    yield from faults_of(root, (need for need in needs if need.consumer.node not in reported))


def _refused(root: Root, need: Need) -> Fault | None:
    """The faults that no order cures."""
    acl = need.consumer
    for controls in (*need.met, *need.missing, *need.later):
        if controls.on and controls.get("rule.object_ownership").text == "BucketOwnerEnforced":
            message = _ENFORCED.format(acl=acl.address, controls=controls.address)
            return Fault(
                acl.place(message, need.span), [controls.place(_TURNED_OFF, "rule.object_ownership")], Severity.ERROR
            )
    if not certainly_absent(root, need):
        return None
    bucket = need.objects[0]
    return Fault(acl.place(_ABSENT.format(acl=acl.address, bucket=bucket.address), need.span), [bucket.place(_BUCKET)])


RULE = Rule(
    _ID,
    Severity.WARNING,
    Text("A bucket ACL is set while the bucket does not allow ACLs.", "存储桶还不允许 ACL 时就设置了 ACL。"),
    check,
)
