from functools import partial

import pytest

from tests.support.blocks import block, severities

found = partial(severities, "missing-prerequisite")


def release(chart, *lines):
    return block(f"helm_release.{chart}", f'chart = "{chart}"', *lines)


@pytest.mark.parametrize(("kind", "expected"), [("Application", ["warning"]), ("Rollout", [])])
def test_only_argo_cds_own_kinds_wait_for_its_chart(kind, expected):
    manifest = block("kubectl_manifest.m", f'yaml_body = "apiVersion: argoproj.io/v1alpha1\\nkind: {kind}"')
    assert found(release("argo-cd"), manifest) == expected


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ["warning"]),
        ('set {\nname = "enableServiceMutatorWebhook"\nvalue = false\n}', []),
        ('set = [{ name = "enableServiceMutatorWebhook", value = false }]', []),
        ('values = ["enableServiceMutatorWebhook: false"]', []),
    ],
)
def test_a_chart_need_not_wait_for_a_controller_whose_webhook_is_off(setting, expected):
    assert found(release("aws-load-balancer-controller", setting), release("keda")) == expected
