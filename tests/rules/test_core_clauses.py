"""What each core rule reports, and the look-alikes that it leaves. A row is a severity, or `quiet`, and a sketch."""

import pytest

from tests.support.clauses import rows
from tests.support.reviewing import findings_of
from tests.support.sketches import sketch

WORDS = {
    "CALL": 'module "m" { source = "./m"',
    "ECHO": 'variable "x" {}; variable "y" {}; output "x" { value = var.x }; output "y" { value = var.y }',
    "RUN": 'provisioner "local-exec" { command =',
    "DESTROY": 'provisioner "local-exec" { when = destroy; command =',
    "SWITCH": 'variable "s" {};',
    "KUBE": 'provider "kubernetes" { host = U };',
    "FIRST": "lifecycle { create_before_destroy = true }",
    "WAITING": 'T.up {}; module "m" { source = "./m"; depends_on = [T.up] } == @m',
    "CERTIFICATE": 'aws_acm_certificate.c { validation_method = "DNS" };',
    "OPTIONS": "aws_acm_certificate.c.domain_validation_options",
    "WRITTEN": 'local_file.f { filename = "${path.module}/out/a" };',
}

CLAUSES = {
    "dependency-cycle": """
        error T.a { count = 0; input = T.b }; T.b { input = true ? 1 : T.a }
        error locals { a = { x = 1, y = local.b }; b = local.a.x }
        error T.a { RUN local.l } }; locals { l = T.a.id }
        error CALL; x = module.m.x; y = 1 } == @m ECHO
        error CALL; count = 1; x = module.m[*].y; y = 1 } == @m ECHO
        error provider "p" { host = p_thing.a.id }; p_thing.a {}
        error variable "a" { validation { condition = local.l } }; locals { l = var.a }
        error module "r" { source = "a/b/c"; depends_on = [T.a] }; T.a { input = module.r.o }
        error T.a { input = T.b.id } == @b.tf.json {"resource": {"T": {"b": {"depends_on": ["T.a"]}}}}
        quiet CALL; x = module.m.y; y = 1 } == @m ECHO
        quiet variable "a" { validation { condition = var.a } }
        quiet module "r" { source = "a/b/c"; x = T.a.id }; T.a { input = module.r.o }
        quiet T.a { input = T.b.id }; T.b { input = T.a.id } == @override.tf T.b { input = 1 }
    """,
    "self-reference": """
        error T.a { count = 2; input = count.index == 0 ? "" : T.a[0].id }
        error T.a { for_each = { x = {}, y = T.a }.x }
        error T.a { count = 0; lifecycle { precondition { condition = can(T.a) } } }
        error T.a { lifecycle { replace_triggered_by = [T.a.id] } }
        error T.a { count = 2; RUN T.a[count.index].id } }
        error T.a { for_each = toset(["a", "b"]); connection { host = T.a[each.key].id } }
        warning SWITCH T.a { count = var.s; RUN join(",", T.a[*].id) } }
        error T.a { input = self.id }
        error T.a { lifecycle { precondition { condition = self.id != "" } } }
        error locals { a = [local.a] }
        error T.a { count = 2; depends_on = [T.a] }
        quiet T.a { RUN T.a.id } }
        quiet T.a { count = 2; RUN T.a[0].id } }
        quiet SWITCH T.a { count = var.s ? 1 : 0; RUN T.a[count.index].id } }
        quiet T.a { depends_on = [T.a] }
        quiet T.a { count = 0; input = T.a[0].id }
        quiet data.x_y.a {}; x_y.a { id = data.x_y.a.id; self = true }
        quiet T.a { lifecycle { postcondition { condition = self.id != ""; error_message = "T.a.id" } } }
    """,
    "unknown-count": """
        error CALL; x = U } == @m variable "x" { nullable = false; default = "" }; T.a { count = var.x != "" ? 1 : 0 }
        error CALL; count = length(U) } == @m T.a {}
        error data.x_y.a { count = length(U) }
        error aws_vpc.v {} == @b.tf.json {"resource": {"T": {"b": {"count": "${aws_vpc.v.id == null ? 0 : 1}"}}}}
        warning SWITCH T.a { count = var.s ? length(U) : 0 }
        quiet T.a { count = strrev("ab") == "ba" ? 1 : length(U) }
        quiet CALL; count = 0; x = U } == @m variable "x" {}; T.a { count = length(var.x) }
        quiet CALL; x = "p-${U}" } == @m variable "x" { type = string }; T.a { count = var.x != "" ? 1 : 0 }
        quiet SWITCH module "r" { source = "a/b/c" }; T.a { count = length(module.r.ids) + var.s }
    """,
    "unknown-for-each": """
        error CALL; x = [U] } == @m variable "x" { type = set(string) }; T.a { for_each = var.x }
        error T.a { for_each = { for o in distinct([{ k = "a", id = U }]) : o.k => o } }
        warning SWITCH T.a { for_each = var.s }; T.b { for_each = toset([for a in T.a : a.id]) }
        quiet CALL; x = { a = U } } == @m variable "x" { type = map(string) }; T.a { for_each = var.x }
        quiet T.a { dynamic "d" { for_each = toset([U]); content {} } }
        error CERTIFICATE T.a { for_each = { for o in OPTIONS : o.resource_record_name => o } }
        error SWITCH CALL; count = var.s ? 1 : 0 } == @m T.a { for_each = toset([U]) }
        quiet random_pet.p {}; CALL; count = random_pet.p.prefix != null ? 1 : 0 } == @m T.a { for_each = toset([U]) }
        error CERTIFICATE T.a { for_each = toset(OPTIONS[*].resource_record_value) }
        quiet CERTIFICATE T.a { for_each = { for o in OPTIONS : o.domain_name => o } }
        quiet CERTIFICATE T.a { for_each = { for o in OPTIONS : o.domain_name => o if o.domain_name != "a" } }
        quiet CERTIFICATE T.a { for_each = { for i, o in tolist(OPTIONS) : i => o } }
        quiet aws_acm_certificate.c {}; T.a { for_each = { for o in OPTIONS : o.resource_record_name => o } }
    """,
    "provider-config-unknown": """
        error KUBE kubernetes_manifest.a { depends_on = [random_id.u] }
        error KUBE CALL } == @m kubernetes_manifest.a {}
        error module "c" { source = "terraform-aws-modules/eks/aws" }; locals { host = module.c.cluster_endpoint }
            provider "kubernetes" { host = local.host }; kubernetes_manifest.a {}
        error digitalocean_kubernetes_cluster.c {}; kubernetes_manifest.a {}
            provider "kubernetes" { host = digitalocean_kubernetes_cluster.c.kube_config[0].host }
        quiet digitalocean_kubernetes_cluster.c { name = "c" }; kubernetes_manifest.a {}
            provider "kubernetes" { host = "https://${digitalocean_kubernetes_cluster.c.name}.example.com" }
        quiet data.digitalocean_kubernetes_cluster.c { name = "c" }; kubernetes_manifest.a {}
            provider "kubernetes" { host = data.digitalocean_kubernetes_cluster.c.endpoint }
        warning KUBE data.kubernetes_service.a {}
        warning provider "helm" { kubernetes { host = U } }; data.helm_thing.a {}
        quiet KUBE kubernetes_namespace.a {}; data.kubernetes_service.a { depends_on = [random_id.u] }
        quiet KUBE provider "kubernetes" { alias = "z" }; kubernetes_manifest.a { provider = kubernetes.z }
        quiet KUBE SWITCH kubernetes_manifest.a { count = var.s ? 1 : 0 }
        quiet data.aws_eks_cluster.c { name = "c" }; kubernetes_manifest.a {}
            provider "kubernetes" { host = data.aws_eks_cluster.c.endpoint }
    """,
    "module-depends-on": """
        warning WAITING data.aws_vpc.v {}; locals { id = data.aws_vpc.v.id }; aws_subnet.s { vpc_id = local.id }
        warning WAITING CALL } == @m/m data.aws_vpc.v {}; null_resource.n { triggers = { v = data.aws_vpc.v.id } }
        warning WAITING data.aws_vpc.v {}; data.aws_subnet.s { vpc_id = data.aws_vpc.v.id }
            aws_instance.i { subnet_id = data.aws_subnet.s.id }
        quiet WAITING data.aws_vpc.v { id = "v" }; aws_subnet.s { vpc_id = data.aws_vpc.v.id }
        quiet WAITING data.aws_vpc.v {}; aws_subnet.s { vpc_id = data.aws_vpc.v.id; lifecycle { ignore_changes = all } }
        quiet WAITING SWITCH data.aws_vpc.v { count = var.s }; aws_subnet.s { vpc_id = data.aws_vpc.v[0].id }
        quiet WAITING data.aws_vpc.v {}; output "o" { value = data.aws_vpc.v.id }; x_y.p { policy = data.aws_vpc.v.id }
        quiet data.x_y.up {}; CALL; depends_on = [data.x_y.up] } == @m data.x_y.v {}; x_y.s { name = data.x_y.v.id }
    """,
    "redundant-depends-on": """
        info T.a {}; locals { l = T.a.id }; T.b { input = local.l; depends_on = [T.a] }
        info SWITCH T.b { input = var.s; depends_on = [var.s] }
        info data.x_y.a {}; T.b { input = data.x_y.a.id; depends_on = [data.x_y.a] }
        quiet T.a { count = 2 }; T.b { input = T.a[0].id; depends_on = [T.a] }
        quiet CALL; x = 1; y = 1 }; T.b { input = module.m.x; depends_on = [module.m] } == @m ECHO
        quiet T.a {}; data.x_y.b { id = T.a.id; depends_on = [T.a] }; output "o" { value = T.a; depends_on = [T.a] }
        quiet T.a {}; T.b { input = T.a.id }; T.c { input = T.b.id; depends_on = [T.a] }
    """,
    "fixed-sleep": r"""
        info locals { c = "echo 'Wait' && sleep 30" }; T.a { RUN local.c } }
        info SWITCH T.a { provisioner "remote-exec" { inline = ["date", "sleep ${var.s}"] } }
        info T.a { RUN "powershell -Command \"Start-Sleep -Seconds 60\"" } }
        info time_sleep.s { create_duration = "30s" }
        quiet T.a { RUN "sleep 2" } }
        quiet T.a { RUN "until curl x\ndo sleep 10\ndone" } }
        quiet T.a { RUN "echo 'sleep 30' > wait.sh" } }
        quiet T.a { RUN "docker run -d alpine sh -c 'sleep 3600'" } }
        quiet aws_instance.a { user_data = "sleep 30" }; time_sleep.s { destroy_duration = "30s" }
        quiet WAITING time_sleep.s { create_duration = "30s" }
    """,
    "create-before-destroy-name-clash": """
        warning SWITCH aws_security_group.g { name = "${var.s}-web"; FIRST }
        warning SWITCH aws_alb_target_group.g { name = lower(substr(var.s, 0, 32)); FIRST }
        warning CALL; x = "a" } == @m variable "x" { default = null }; local_file.f { filename = var.x; FIRST }
        quiet aws_security_group.g { name_prefix = "web"; FIRST }; aws_launch_template.t { name = "web"; FIRST }
        quiet variable "x" { default = null }; aws_security_group.g { name = var.x; FIRST }
        quiet variable "x" { default = false }; locals { n = var.x ? null : "a" }
            aws_security_group.g { name = local.n; FIRST }
        quiet aws_security_group.g { name = "a-${U}"; FIRST }; aws_security_group.h { name = md5("a"); FIRST }
        quiet aws_security_group.g { count = 0; name = "web"; FIRST }
        warning SWITCH aws_db_parameter_group.g { name = "app"; family = "postgres${var.s}"; FIRST }
        quiet SWITCH aws_db_parameter_group.g { name = "app-${var.s}"; family = "postgres${var.s}"; FIRST }
    """,
    "perpetual-diff-function": """
        warning CALL; x = { a = formatdate("YYYY", timestamp()) } } == @m variable "x" {}; x_y.a { tags = var.x }
        warning data.cloudinit_config.c { part { content = uuid() } }; x_y.a { data = data.cloudinit_config.c.rendered }
        warning provider "aws" { default_tags { tags = { a = timestamp() } } }
        warning x_y.a { tags = { a = uuid() }; lifecycle { ignore_changes = [tags["b"]] } }
        quiet SWITCH x_y.a { tags = merge(var.s, { a = uuid() }); lifecycle { ignore_changes = [tags["a"]] } }
        quiet T.a { triggers_replace = timestamp(); RUN uuid() } }; output "o" { value = uuid() }
        quiet locals { m = { a = uuid(), b = 1 } }; x_y.a { b = local.m.b; c = true ? 1 : uuid(); key_wo = uuid() }
        quiet x_y.a { n = uuid(); lifecycle { ignore_changes = [n] } }; x_y.b { n = x_y.a.n }
        quiet x_y.a { n = uuidv5("dns", "a"); d = plantimestamp() }
        quiet T.a { input = { a = uuid(), b = 1 }; lifecycle { ignore_changes = [input["b"]] } }
    """,
    "file-read-before-created": """
        error WRITTEN T.a { input = filebase64sha256("out/a"); depends_on = [local_file.f] }
        error WRITTEN CALL; x = local_file.f.filename } == @m variable "x" {}; locals { l = templatefile(var.x, {}) }
        error WRITTEN T.a { RUN file("${path.module}/out/a") } }
        error T.a {}; data.archive_file.z { output_path = "z"; depends_on = [T.a] }; locals { l = filemd5("z") }
        warning WRITTEN T.a { input = try(file("out/a"), "") }
        warning WRITTEN T.a { input = fileexists("out/a") ? file("out/a") : "" }
        quiet WRITTEN T.a { input = [file("a"), file("missing")]; RUN file(local_file.f.filename) } }
        quiet local_file.f { filename = "a-${U}" }; T.a { input = file(local_file.f.filename) }
        quiet local_file.f { filename = "main.tf" }; T.a { input = file("main.tf") }
        quiet data.archive_file.z { output_path = "z" }; T.a { input = filemd5(data.archive_file.z.output_path) }
    """,
    "deprecated-template-file": """
        warning data.template_file.t { count = 0 }
        warning terraform { required_providers { t = { source = "hashicorp/template" } } }
        quiet T.template_file { input = templatefile("template_file", {}) }
        quiet terraform { required_providers { template = { source = "other/template" } } }; data.template_file.t {}
    """,
    "destroy-provisioner-reference": """
        error T.a { for_each = {}; DESTROY each.value } }
        error T.a { provisioner "local-exec" { when = "destroy"; command = T.a.id } }
        error SWITCH T.a { connection { host = var.s }; DESTROY "true" } }
        error SWITCH removed { from = T.a; DESTROY var.s } }
        quiet T.a { count = 1; DESTROY "${self.id} ${count.index} ${path.module} ${terraform.workspace} $${X}" } }
        quiet SWITCH T.a { DESTROY join("", [for x in self.input : x]) }; RUN var.s; connection { host = var.s } } }
    """,
    "undeclared-reference": """
        error T.a { count = 0; input = try(local.gone, 1) }
        error check "c" { assert { condition = T.gone.id != "" } }
        error CALL }; T.b { input = module.m.gone } == @m T.a {}
        quiet CALL }; T.b { input = try(module.m.gone, 1) } == @m T.a {}
        quiet check "c" { data.x_y.d {}; assert { condition = data.x_y.d.ok } }; removed { from = T.gone }
        quiet T.a { input = var.gone } == @override.tf T.a { input = 1 }
        quiet module "r" { source = "a/b/c" }; variable "v" { type = list(string); default = [module.r.any] }
    """,
}

IN_A_FRAGMENT = """
    warning data.x_y.a {}; T.b { input = x_y.a.id }
    warning T.server {}; T.b { input = T.sever.id }
    warning CALL }; T.b { input = T.inner.id } == @m T.inner {}
    warning T.b { dynamic "rule" { for_each = []; iterator = r; content { x = rule.value } } }
    quiet T.server1 {}; T.zone_a {}; T.b { input = [T.server2.id, T.zone_b.id, var.x, local.y] }
    quiet T.server {}; T.b { input = [T.server.id, T.sever.id] }
"""


def severities(text, rule, complete):
    for word, meaning in WORDS.items():
        text = text.replace(word, meaning)
    return [finding.severity for finding in findings_of(sketch(text), rule, complete)] or ["quiet"]


@pytest.mark.parametrize(
    ("rule", "expected", "text"), [(r, *row) for r, table in CLAUSES.items() for row in rows(table)]
)
def test_clause(rule, expected, text):
    assert severities(text, rule, complete=True) == [expected]


@pytest.mark.parametrize(("expected", "text"), rows(IN_A_FRAGMENT))
def test_a_fragment_needs_a_visible_target(expected, text):
    assert severities(text, "undeclared-reference", complete=False) == [expected]
