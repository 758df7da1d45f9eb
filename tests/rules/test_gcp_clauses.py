"""What the Google Cloud rules report, and the look-alikes that they leave."""

import pytest

from tests.support.clauses import check_clause, clauses

WORDS = {
    "NOTE": '"cloud.google.com/neg" =',
    "ASK": 'NOTE jsonencode({ exposed_ports = { "80" = { name = "web" } } })',
    "LINE": """cloud.google.com/neg: '{"exposed_ports":{"80":{"name":"web"}}}'""",
    "ANNOTATED": "kubernetes_service_v1.s { metadata { annotations = {",
    "SERVICE": "ANNOTATED ASK } } };",
    "AFTER": "depends_on = [kubernetes_service_v1.s]",
    "LOOKUP": "data.google_compute_network_endpoint_group.n { name =",
    "BACKEND": "google_compute_backend_service.b { backend { group =",
    "ID": '"projects/p/zones/z/networkEndpointGroups/web"',
    "CLUSTER": "google_container_cluster.c {};",
    "TEMPLATE": "google_compute_instance_template.t {",
    "MANAGER": "google_compute_instance_group_manager.g { version { instance_template =",
    "HELD": "MANAGER google_compute_instance_template.t.id } }; TEMPLATE",
    "PROXY": "google_compute_target_https_proxy.p { ssl_certificates =",
    "CERT": "PROXY [google_compute_ssl_certificate.c.id] }; google_compute_ssl_certificate.c {",
    "MANAGED": "PROXY [google_compute_managed_ssl_certificate.c.id] }; google_compute_managed_ssl_certificate.c {",
    "FIRST": "lifecycle { create_before_destroy = true }",
    "IMAGE": "disk { source_image = data.google_compute_image.i.self_link }",
}

CLAUSES = {
    "gcp-neg-not-ready": r"""
        error SERVICE LOOKUP HERE "web" }
        error SERVICE LOOKUP HERE "web" }; BACKEND data.google_compute_network_endpoint_group.n.id } }
        error SERVICE LOOKUP "web"; for_each = toset(["a", "b"]); zone = each.key }
        error OPAQUE LOOKUP "${var.s}-neg" }
            ANNOTATED NOTE "{\"exposed_ports\":{\"80\":{\"name\":\"${var.s}-neg\"}}}" } } }
        error OPAQUE LOOKUP var.s }; ANNOTATED NOTE <<-E; {"exposed_ports":{"80":{"name":"${var.s}"}}}; E } } }
        error OPAQUE LOOKUP "web" }; ANNOTATED NOTE "{\"exposed_ports\":{\"${var.s}\":{\"name\":\"web\"}}}" } } }
        error OPAQUE LOOKUP "web" }; ANNOTATED NOTE jsonencode({ exposed_ports = { (var.s) = { name = "web" } } }) } } }
        error OPAQUE LOOKUP "web" }; kubernetes_service.s { metadata { annotations = merge(var.s, { ASK }) } }
        error LOOKUP "web" }
            kubernetes_manifest.s { manifest = { kind = "Service", metadata = { annotations = { ASK } } } }
        error LOOKUP "web" }
            kubectl_manifest.s { yaml_body = <<E; kind: Service; metadata:;   annotations:;     LINE; E }
        error CALL }; LOOKUP module.m.neg } == @m SERVICE output "neg" { value = "web" }
        warning SERVICE BACKEND HERE ID } }
        warning SERVICE BACKEND ID }; AFTER }
        warning SERVICE LOOKUP "web"; AFTER }; BACKEND data.google_compute_network_endpoint_group.n.id } }
        warning SERVICE CALL; AFTER } == @m LOOKUP "web" }
        warning OPAQUE SERVICE google_compute_region_backend_service.b { dynamic "backend" { for_each = var.s
            content { group = "projects/p/zones/${backend.value}/networkEndpointGroups/web" } } }
        warning OPAQUE SERVICE BACKEND format("projects/%s/zones/%s/networkEndpointGroups/%s", var.s, var.s, "web") } }
        warning OPAQUE SERVICE locals { ids = [for z in var.s : "projects/p/zones/${z}/networkEndpointGroups/web"] }
            google_compute_backend_service.b { dynamic "backend" { for_each = toset(local.ids)
            content { group = backend.value } } }
        warning SERVICE google_compute_backend_service.b { dynamic "backend" { for_each = ["a", "b"]
            content { group = "projects/p/zones/${backend.value}/networkEndpointGroups/web" } } }
        warning -fixed-sleep SERVICE CLUSTER SLEEP [google_container_cluster.c] }
            BACKEND ID }; depends_on = [time_sleep.z] }
        warning SERVICE time_sleep.z { destroy_duration = "1m"; AFTER }; BACKEND ID }; depends_on = [time_sleep.z] }
        error SERVICE data.google_compute_network_endpoint_group.n { HERE self_link = ID }
            BACKEND data.google_compute_network_endpoint_group.n.self_link } }
        error OPAQUE LOOKUP each.key; for_each = var.s }; kubernetes_service.s { for_each = var.s
            metadata { annotations = { NOTE jsonencode({ exposed_ports = { 80 = { name = each.key } } }) } } }
        error LOOKUP "b" }
            ANNOTATED NOTE jsonencode({ exposed_ports = { for n in ["a", "b"] : n => { name = n } } }) } } }
        error OPAQUE LOOKUP "web" }; kubernetes_service.s { metadata { annotations = var.s ? { ASK } : {} } }
        error OPAQUE LOOKUP "web" }; kubernetes_service.s { metadata { annotations = merge({ ASK }, var.s) } }
        warning SERVICE google_compute_backend_service.b { backend { HERE group = ID }
            backend { group = "projects/p/zones/y/networkEndpointGroups/web" } }
        warning SERVICE BACKEND join("/", ["projects/p/zones/z", "networkEndpointGroups", "web"]) } }
        warning OPAQUE SERVICE BACKEND join("/", ["projects/p/zones", var.s, "networkEndpointGroups", "web"]) } }
        warning SERVICE CALL; groups = [{ group = ID }] } == @m variable "groups" {}
            google_compute_backend_service.b { dynamic "backend" { for_each = toset(var.groups)
            content { HERE group = lookup(backend.value, "group", null) } } }
        warning SERVICE LOOKUP "web"; project = kubernetes_service_v1.s.metadata[0].name }
        warning CLUSTER OPAQUE google_compute_backend_service.b { dynamic "backend" { for_each = ["a", "b"]
            content { group = "projects/${var.s}/zones/${backend.value}/networkEndpointGroups/web" } } }
        warning CLUSTER LOOKUP "web" }
        warning CLUSTER BACKEND ID }; depends_on = [google_container_cluster.c] }
        quiet SERVICE SLEEP [kubernetes_service_v1.s] }; LOOKUP "web"; depends_on = [time_sleep.z] }
            BACKEND data.google_compute_network_endpoint_group.n.id } }
        quiet SERVICE T.w { AFTER; provisioner "local-exec" { command = "a" } }; BACKEND ID }; depends_on = [T.w] }
        quiet CLUSTER google_compute_network_endpoint_group.g { name = "web" }; BACKEND ID } }; LOOKUP "web" }
        quiet CLUSTER google_compute_network_endpoint_group.g { name = "web" }
            BACKEND google_compute_network_endpoint_group.g.id } }
        quiet LOOKUP "web" }; BACKEND ID } }
        quiet kubernetes_manifest.s { manifest = { kind = "Ingress", metadata = { annotations = { ASK } } } }
            LOOKUP "web" }
        quiet CLUSTER OPAQUE google_compute_network_endpoint_group.g { name = var.s }
            BACKEND "projects/p/zones/z/networkEndpointGroups/${google_compute_network_endpoint_group.g.name}" } }
        quiet SERVICE kubernetes_service.t { metadata { annotations = { ASK } } }; SLEEP [kubernetes_service.t] }
            BACKEND ID }; depends_on = [time_sleep.z] }
        quiet SERVICE LOOKUP "other" }
        quiet SERVICE LOOKUP "web"; count = 0 }
        quiet ANNOTATED NOTE jsonencode({ ingress = true }) } } }; LOOKUP "web" }
        quiet CLUSTER SERVICE BACKEND "projects/p/regions/r/networkEndpointGroups/web" } }
        quiet CLUSTER SERVICE BACKEND "projects/p/global/networkEndpointGroups/web" } }
        quiet CLUSTER SERVICE BACKEND ID }; IGNORE [backend] } }
        quiet CLUSTER OPAQUE LOOKUP "web"; count = var.s ? 1 : 0 }
        quiet CLUSTER helm_release.h {}; LOOKUP "web"; depends_on = [helm_release.h] }
        quiet CLUSTER REMOTE }; LOOKUP "web"; depends_on = [module.r] }
        quiet CLUSTER SLEEP [] }; LOOKUP "web"; depends_on = [time_sleep.z] }
        quiet CLUSTER T.w { provisioner "local-exec" { command = "a" } }; LOOKUP "web"; depends_on = [T.w] }
        quiet CLUSTER data "external" "w" {}; LOOKUP data.external.w.result.name }
        quiet data.google_container_cluster.c {}; LOOKUP "web" }
    """,
    "gcp-replace-while-in-use": """
        info MANAGER google_compute_instance_template.t.self_link_unique } }; HERE TEMPLATE name = "t" }
        info HELD name_prefix = "t"; lifecycle { create_before_destroy = false } }
        info google_compute_region_instance_template.t {}; google_compute_region_instance_group_manager.g {
            dynamic "version" { for_each = [google_compute_region_instance_template.t]
            content { instance_template = version.value.id } } }
        info OPAQUE TEMPLATE for_each = var.s }
            MANAGER each.value.id }; for_each = google_compute_instance_template.t }
        info CALL }; MANAGER module.m.id } }
            == @m HERE TEMPLATE name = "t" }; output "id" { value = google_compute_instance_template.t.id }
        info CERT certificate = file("a.pem") }
        info OPAQUE TEMPLATE count = 1 }; MANAGER var.s ? google_compute_instance_template.t[0].id : "a" } }
        info MANAGER google_compute_instance_template.t.name } }; TEMPLATE name = "t" }
        info data.google_compute_image.i { family = "f" }; HELD IMAGE; IGNORE [disk] } }
        warning data.google_compute_image.i { family = "f" }; CALL; i = data.google_compute_image.i.id }
            == @m variable "i" {}; HELD disk { source_image = var.i } }
        warning tls_locally_signed_cert.s {}; CERT certificate = tls_locally_signed_cert.s.cert_pem }
        info MANAGED name = "c" }
        info PROXY [google_compute_managed_ssl_certificate.c.name] }
            google_compute_managed_ssl_certificate.c { name = "c" }
        info OPAQUE google_compute_ssl_certificate.c { count = var.s }; google_compute_target_ssl_proxy.p {
            ssl_certificates = compact(concat(var.s, google_compute_ssl_certificate.c[*].self_link)) }
        info google_compute_region_ssl_certificate.c {}; google_compute_region_target_https_proxy.p {
            ssl_certificates = [google_compute_region_ssl_certificate.c.id] }
        info data.google_compute_image.i { name = "i" }; HELD IMAGE }
        info data.google_compute_image.i { family = "f" }; HELD IMAGE; IGNORE [disk[0].source_image] } }
        info HELD disk { source_image = "debian-cloud/debian-12" } }
        warning data.google_compute_image.i { family = "f" }; HELD IMAGE }
        warning data.google_compute_image.i { family = "f" }; locals { i = data.google_compute_image.i.id }
            HELD dynamic "disk" { for_each = [local.i]; content { source_image = disk.value } } }
        warning tls_self_signed_cert.s {}; CERT certificate = tls_self_signed_cert.s.cert_pem }
        warning acme_certificate.a {}
            CERT certificate = "${acme_certificate.a.certificate_pem}${acme_certificate.a.issuer_pem}" }
        warning data.google_compute_image.i { family = "f" }; HELD IMAGE }
            google_compute_region_instance_group_manager.h {
            version { instance_template = google_compute_instance_template.t.id } }
        warning -create-before-destroy-name-clash HELD name = "t"; FIRST }
        warning -create-before-destroy-name-clash MANAGED name = "${local.n}-c"; FIRST }; locals { n = "a" }
        warning CALL; n = "t" } == @m variable "n" {}; HELD name = var.n; FIRST }
        warning MANAGER google_compute_instance_template.t["a"].id } }
            TEMPLATE for_each = { a = "small" }; name = each.key; machine_type = each.value; FIRST }
        warning TEMPLATE name = "t" }; MANAGER google_compute_instance_template.t.id }; FIRST }
        quiet TEMPLATE name = "t" }
            google_compute_instance_from_template.i { source_instance_template = google_compute_instance_template.t.id }
        quiet TEMPLATE name = "t" }; MANAGER google_compute_instance_template.t.id }; count = 0 }
        quiet data.google_compute_instance_template.t {}; MANAGER data.google_compute_instance_template.t.id } }
        quiet HELD name_prefix = "t"; FIRST }
        quiet HELD name = "t-${formatdate("YYYYMMDDhhmmss", timestamp())}"; FIRST }
        quiet CALL; v = "1" } == @m variable "v" {}; HELD name = "t-${var.v}"; disk { source_image = var.v }; FIRST }
        quiet CALL; count = 0 } == @m HELD name = "t" }
        quiet HELD FIRST }
        quiet TEMPLATE name_prefix = "t" }; MANAGER google_compute_instance_template.t.id }; FIRST }
        quiet OPAQUE HELD name = var.s; FIRST }
        quiet random_id.r { keepers = { a = 1 } }; MANAGED name = "c-${random_id.r.hex}"; FIRST }
        quiet locals { d = ["a.example"] }
            MANAGED name = "c-${substr(md5(join(",", local.d)), 0, 6)}"; managed { domains = local.d }; FIRST }
        quiet locals { d = "a.example" }; MANAGED name = replace(local.d, ".", "-"); managed { domains = [local.d] }
            FIRST }
        quiet PROXY [for c in google_compute_managed_ssl_certificate.c : c.id] }
            google_compute_managed_ssl_certificate.c { for_each = { a = "a.example" }
            name = replace(each.value, ".", "-"); managed { domains = [each.value] }; FIRST }
        quiet HELD name = "t"; IGNORE all } }
    """,
}


@pytest.mark.parametrize(("rule", "expected", "text"), clauses(CLAUSES))
def test_clause(rule, expected, text):
    check_clause(rule, expected, text, WORDS)
