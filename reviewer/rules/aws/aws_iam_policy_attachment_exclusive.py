"""An account-wide attachment of a shared policy. The rows are in ownership/rows/aws/iam.toml."""

from __future__ import annotations

from functools import partial

from reviewer.engine.findings import Severity
from reviewer.engine.text import Text
from reviewer.rules.ownership.reporting import built_in_faults
from reviewer.rules.rule import Rule

ID = "aws-iam-policy-attachment-exclusive"

RULE = Rule(
    id=ID,
    severity=Severity.WARNING,
    summary=Text(
        "aws_iam_policy_attachment detaches a shared policy from everyone else.",
        "aws_iam_policy_attachment 会把共用的策略从其他所有主体上解除。",
    ),
    check=partial(built_in_faults, rule=ID),
)
