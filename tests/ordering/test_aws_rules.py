import json
from functools import partial

import pytest

from tests.support.blocks import FLAG, IF_FLAG, block, remote_module, severities

BUCKET = block("aws_s3_bucket.b", 'bucket = "site"')
ON_BUCKET = "bucket = aws_s3_bucket.b.id"


class TestCertificates:
    found = staticmethod(partial(severities, "aws-acm-certificate-not-validated"))
    certificate = block("aws_acm_certificate.c", 'validation_method = "DNS"')
    validation = block("aws_acm_certificate_validation.v", "certificate_arn = aws_acm_certificate.c.arn")
    listener = block("aws_alb_listener.l", "certificate_arn = aws_acm_certificate.c.arn")

    def test_absence_counts_only_in_a_complete_root(self):
        assert self.found(self.certificate, self.listener) == ["warning"]
        assert self.found(self.certificate, self.listener, complete=False) == []

    def test_a_remote_module_that_gets_the_certificate_may_validate_it(self):
        validator = remote_module("dns", "options = aws_acm_certificate.c.domain_validation_options")
        assert self.found(self.certificate, self.listener, validator) == []
        assert self.found(self.certificate, self.listener, remote_module("vpc")) == ["warning"]

    @pytest.mark.parametrize("line", ['certificate_body = "x"', 'certificate_authority_arn = "x"'])
    def test_imported_and_private_certificates_need_no_validation(self, line):
        assert self.found(block("aws_acm_certificate.c", line), self.listener) == []

    def test_the_validation_of_another_certificate_is_no_excuse(self):
        other = block("aws_acm_certificate.other", 'validation_method = "DNS"') + block(
            "aws_acm_certificate_validation.other", "certificate_arn = aws_acm_certificate.other.arn"
        )
        listener = self.listener.replace("}", "depends_on = [aws_acm_certificate_validation.other]\n}")
        assert self.found(self.certificate, self.validation, other, listener) == ["warning"]

    @pytest.mark.parametrize("count", [0, 1])
    def test_try_prefers_the_validated_arn(self, count):
        validation = self.validation.replace("}", f"count = {count}\n}}")
        arn = "try(aws_acm_certificate_validation.v[0].certificate_arn, aws_acm_certificate.c.arn)"
        assert self.found(self.certificate, validation, block("aws_lb_listener.l", f"certificate_arn = {arn}")) == []


class TestServices:
    found = staticmethod(partial(severities, "aws-ecs-service-before-listener"))
    group = block("aws_lb_target_group.g") + block("aws_lb.lb")
    forwards = "default_action {\ntarget_group_arn = aws_lb_target_group.g.arn\n}"
    listener = block("aws_lb_listener.l", "load_balancer_arn = aws_lb.lb.arn", forwards)

    def service(self, *lines, group="aws_lb_target_group.g.id"):
        return block("aws_ecs_service.s", f"load_balancer {{\ntarget_group_arn = {group}\n}}", *lines)

    def test_it_is_info_where_the_retry_covers_the_gap(self):
        assert self.found(self.group, self.listener, self.service()) == ["warning"]
        assert self.found(self.group, self.listener, self.service("depends_on = [aws_lb.lb]")) == ["info"]

    def test_a_remote_module_before_the_listener_is_slow(self):
        listener = block("aws_lb_listener.l", "load_balancer_arn = module.lb.arn", self.forwards)
        assert self.found(self.group, remote_module("lb"), listener, self.service()) == ["warning"]

    def test_any_one_forwarder_is_enough(self):
        weighted = "action {\nforward {\ntarget_group {\narn = aws_lb_target_group.g.arn\n}\n}\n}"
        rule = block("aws_lb_listener_rule.r", weighted)
        assert self.found(self.group, self.listener, rule, self.service("depends_on = [aws_lb_listener_rule.r]")) == []

    def test_the_arn_may_be_read_from_the_listener(self):
        service = self.service(group="aws_lb_listener.l.default_action[0].target_group_arn")
        assert self.found(self.group, self.listener, service) == []

    def test_a_group_from_a_variable_is_left_alone(self):
        listener = self.listener.replace("aws_lb_target_group.g.arn", "var.group")
        assert self.found('variable "group" {}\n', self.group, listener, self.service(group="var.group")) == []


class TestAcls:
    found = staticmethod(partial(severities, "aws-s3-acl-before-ownership"))

    def controls(self, ownership):
        return block("aws_s3_bucket_ownership_controls.o", ON_BUCKET, f'rule {{\nobject_ownership = "{ownership}"\n}}')

    def test_enforced_ownership_is_an_error_in_any_order(self):
        acl = block("aws_s3_bucket_acl.a", "bucket = aws_s3_bucket_ownership_controls.o.id")
        assert self.found(BUCKET, self.controls("BucketOwnerEnforced"), acl) == ["error"]
        assert self.found(BUCKET, self.controls("ObjectWriter"), acl) == []

    def test_controls_that_wait_for_the_acl_come_too_late(self):
        controls = self.controls("ObjectWriter").replace("aws_s3_bucket.b.id", "aws_s3_bucket_acl.a.bucket")
        assert self.found(BUCKET, controls, block("aws_s3_bucket_acl.a", ON_BUCKET)) == ["warning"]

    def test_an_optional_acl_is_only_checked_for_order(self):
        acl = block("aws_s3_bucket_acl.a", IF_FLAG, ON_BUCKET)
        assert self.found(FLAG, BUCKET, acl) == []
        assert self.found(FLAG, BUCKET, acl, self.controls("ObjectWriter")) == ["warning"]

    def test_a_bucket_that_exists_already_is_left_alone(self):
        imported = 'import {\nto = aws_s3_bucket.b\nid = "site"\n}\n'
        assert self.found(BUCKET, imported, block("aws_s3_bucket_acl.a", ON_BUCKET)) == []
        assert self.found(block("aws_s3_bucket_acl.a", 'bucket = "elsewhere"')) == []

    def test_controls_that_spell_the_name_are_not_absent(self):
        controls = self.controls("ObjectWriter").replace("aws_s3_bucket.b.id", '"site"')
        acl = block("aws_s3_bucket_acl.a", ON_BUCKET, "depends_on = [aws_s3_bucket_ownership_controls.o]")
        assert self.found(BUCKET, controls, acl) == []


class TestPublicPolicies:
    found = staticmethod(partial(severities, "aws-s3-public-policy-before-access-block"))
    waits = "depends_on = [aws_s3_bucket_public_access_block.p]"

    def policy(self, *lines, **statement):
        written = json.dumps({"Statement": {"Effect": "Allow", "Principal": {"AWS": ["*"]}, **statement}})
        return block("aws_s3_bucket_policy.p", ON_BUCKET, f"policy = <<EOT\n{written}\nEOT", *lines)

    def access_block(self, blocks, *lines):
        return block("aws_s3_bucket_public_access_block.p", ON_BUCKET, f"block_public_policy = {blocks}", *lines)

    @pytest.mark.parametrize(
        ("statement", "public"),
        [
            ({"Resource": "${aws_s3_bucket.b.arn}/*"}, True),
            ({"Principal": "*", "Condition": {"StringLike": {"aws:Referer": "x"}}}, True),
            ({"Condition": {"StringLike": {"aws:Referer": "x"}, "IpAddress": {"aws:SourceIp": "x"}}}, False),
            ({"Effect": "Deny"}, False),
            ({"Principal": {"Service": "cloudfront.amazonaws.com"}}, False),
        ],
    )
    def test_what_counts_as_public(self, statement, public):
        assert self.found(BUCKET, self.policy(**statement)) == ["warning"] * public

    def test_a_blocked_policy_is_an_error_once_the_order_is_certain(self):
        assert self.found(BUCKET, self.access_block("true"), self.policy(self.waits)) == ["error"]
        assert self.found(BUCKET, self.access_block("true"), self.policy()) == ["warning"]

    def test_a_block_that_waits_for_the_policy_comes_too_late(self):
        late = self.access_block("false", "depends_on = [aws_s3_bucket_policy.p]")
        assert self.found(BUCKET, late, self.policy()) == ["warning"]

    def test_an_override_replaces_the_statement_of_its_sid(self):
        everyone = 'principals {\ntype = "*"\nidentifiers = ["*"]\n}'
        base = block("data.aws_iam_policy_document.base", f'statement {{\nsid = "A"\n{everyone}\n}}')
        policy = block("aws_s3_bucket_policy.p", ON_BUCKET, "policy = data.aws_iam_policy_document.all.json")
        source = "source_policy_documents = [data.aws_iam_policy_document.base.json]"
        assert self.found(BUCKET, base, policy, block("data.aws_iam_policy_document.all", source)) == ["warning"]
        denying = block("data.aws_iam_policy_document.all", source, 'statement {\nsid = "A"\neffect = "Deny"\n}')
        assert self.found(BUCKET, base, policy, denying) == []

    def test_a_policy_that_cannot_be_read_is_left_alone(self):
        policy = block("aws_s3_bucket_policy.p", ON_BUCKET, "policy = var.policy")
        assert self.found('variable "policy" {}\n', BUCKET, policy) == []


class TestNotifications:
    found = staticmethod(partial(severities, "aws-s3-notification-before-permission"))
    function = block("aws_lambda_function.f", 'function_name = "resize"')
    to_function = "lambda_function {\nlambda_function_arn = aws_lambda_function.f.arn\n}"
    to_queue = "queue {\nqueue_arn = aws_sqs_queue.q.arn\n}"
    queue_policy = block("aws_sqs_queue_policy.q", "queue_url = aws_sqs_queue.q.url")

    def permission(self, principal="s3.amazonaws.com", source="aws_s3_bucket.b.arn"):
        lines = ('function_name = "resize"', f'principal = "{principal}"', f"source_arn = {source}")
        return block("aws_lambda_permission.p", *lines)

    def test_only_a_permission_for_this_bucket_counts(self):
        rest = (BUCKET, block("aws_s3_bucket.other"), self.function)
        notification = block("aws_s3_bucket_notification.n", ON_BUCKET, self.to_function)
        assert self.found(*rest, notification, self.permission()) == ["warning"]
        assert self.found(*rest, notification, self.permission(source='"arn:aws:s3:::site"')) == ["warning"]
        assert self.found(*rest, notification, self.permission(source='"arn:aws:s3:::site-logs"')) == []
        assert self.found(*rest, notification, self.permission(source="aws_s3_bucket.other.arn")) == []
        assert self.found(*rest, notification, self.permission("sns.amazonaws.com")) == []

    def test_each_destination_is_checked(self):
        waits = "depends_on = [aws_lambda_permission.p]"
        notification = block("aws_s3_bucket_notification.n", ON_BUCKET, self.to_function, self.to_queue, waits)
        rest = (BUCKET, self.function, self.permission(), notification, self.queue_policy)
        assert self.found(*rest, block("aws_sqs_queue.q")) == ["warning"]
        assert self.found(*rest, block("aws_sqs_queue.q", 'policy = "{}"')) == []


class TestDeployments:
    found = staticmethod(partial(severities, "aws-api-gateway-deployment"))
    api = block("aws_api_gateway_rest_api.a") + block("aws_api_gateway_rest_api.other")
    of_api = "rest_api_id = aws_api_gateway_rest_api.a.id"
    triggers = 'triggers = { version = "1" }'
    stage = block("aws_api_gateway_stage.s", "deployment_id = aws_api_gateway_deployment.d.id")

    def deployment(self, *lines):
        return block("aws_api_gateway_deployment.d", self.of_api, *lines)

    def test_every_integration_of_its_own_api_comes_first(self):
        first = block("aws_api_gateway_integration.first", self.of_api)
        second = block("aws_api_gateway_integration.second", self.of_api)
        deployment = self.deployment(self.triggers, "depends_on = [aws_api_gateway_integration.first]")
        assert self.found(self.api, first, second, deployment) == ["warning"]
        assert self.found(self.api, first, second.replace("api.a.", "api.other."), deployment) == []

    def test_a_stage_needs_the_new_deployment_first(self):
        assert self.found(self.api, self.deployment(self.triggers), self.stage) == ["warning"]
        inheriting = self.stage.replace("}", "lifecycle {\ncreate_before_destroy = true\n}\n}")
        assert self.found(self.api, self.deployment(self.triggers), inheriting) == []

    def test_nothing_that_redeploys_is_info(self):
        assert self.found(self.api, self.deployment(), self.stage) == ["info"]
        assert self.found(self.api, self.deployment('variables = { at = "1" }'), self.stage) == []
