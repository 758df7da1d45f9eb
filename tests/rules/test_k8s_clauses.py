"""What the Kubernetes rules report, and the look-alikes that they leave."""

import pytest

from tests.support.clauses import check_clause, clauses

WORDS = {
    "OBJECT": "kubernetes_manifest.o { manifest = { apiVersion =",
    "WIDGET": 'OBJECT "a.example/v1", kind = "Widget" }',
    "DEFINITION": '{ apiVersion = "apiextensions.k8s.io/v1", kind = "CustomResourceDefinition", '
    'spec = { group = "a.example", names = { kind = "Widget" } } }',
    "CRD": "kubernetes_manifest.d { manifest = DEFINITION };",
    "CHART": "helm_release.h { chart =",
    "AFTER": "depends_on = [helm_release.h]",
    "ISSUER": 'OBJECT "cert-manager.io/v1", kind = "ClusterIssuer" }; AFTER }; CHART "cert-manager"',
    "SCALER": 'CHART "keda" }; OBJECT "keda.sh/v1alpha1", kind = "ScaledObject" }',
    "INGRESS": 'kubernetes_ingress_v1.i { metadata { name = "web" }',
    "FIRST": "status[0].load_balancer[0].ingress[0]",
    "OUT": 'output "o" { value =',
    "LIST": "kubernetes_ingress_v1.i.status[0].load_balancer[0].ingress",
    "READ": "OUT LIST[0].ip };",
    "LOOKUP": 'OUT data.kubernetes_ingress_v1.d.FIRST.ip }; data.kubernetes_ingress_v1.d { metadata { name = "web" }',
    "SERVICE": "OUT data.kubernetes_service.d.FIRST.ip }; data.kubernetes_service.d {",
}

CLAUSES = {
    "k8s-manifest-plan-time": """
        error CRD HERE WIDGET }
        error CRD WIDGET; count = 2; depends_on = [kubernetes_manifest.d] }
        error kubectl_manifest.d { yaml_body = yamlencode(DEFINITION) }; WIDGET }
        error CRD CALL } == @m WIDGET }
        error CRD OPAQUE kubernetes_manifest.o { manifest = yamldecode(<<E; apiVersion: a.example/v1; kind: Widget
            name: ${var.s}; E; ) }
        error kubernetes_manifest.o { manifest = each.value
            for_each = { d = DEFINITION, o = { apiVersion = "a.example/v1", kind = "Widget" } } }
        error CRD variable "s" { default = true }; WIDGET; count = var.s ? 1 : 0 }
        error SCALER; AFTER }
        error SCALER; depends_on = [time_sleep.z] }; SLEEP [helm_release.h] }
        error ISSUER; set { name = "installCRDs"; value = "true" } }
        error ISSUER; set = [{ name = "crds.enabled", value = true }] }
        error ISSUER; dynamic "set" { for_each = { installCRDs = true }
            content { name = set.key; value = set.value } } }
        error ISSUER; values = [yamlencode({ crds = { enabled = true } })] }
        error ISSUER; values = [<<E; installCRDs: true; E; ] }
        error ISSUER; values = [file("missing.yaml")] }
        error OPAQUE ISSUER; values = var.s }
        error CHART "oci://public.ecr.aws/karpenter/karpenter" }
            OBJECT "karpenter.k8s.aws/v1", kind = "EC2NodeClass" }; AFTER }
        error CHART "base"; repository = "https://istio-release.storage.googleapis.com/charts" }
            OBJECT "networking.istio.io/v1", kind = "Gateway" }; AFTER }
        error CHART "argo-cd" }; OBJECT "argoproj.io/v1alpha1", kind = "Application" }; AFTER }
        error CHART "external-secrets" }; OBJECT "external-secrets.io/v1", kind = "SecretStore" }; AFTER }
        error CHART "kube-prometheus-stack" }; OBJECT "monitoring.coreos.com/v1", kind = "PodMonitor" }; AFTER }
        error CHART "traefik" }; OBJECT "traefik.io/v1alpha1", kind = "Middleware" }; AFTER }
        error CHART "metallb" }; OBJECT "metallb.io/v1beta1", kind = "IPAddressPool" }; AFTER }
        error CHART "longhorn" }; OBJECT "longhorn.io/v1beta2", kind = "RecurringJob" }; AFTER }
        error helm_release.first { chart = "keda" }; SCALER; AFTER }
        error provider "kubernetes" { config_path = "a" }; provider "helm" { kubernetes { config_path = "a" } }
            SCALER; AFTER }
        error provider "kubernetes" { alias = "a" }; provider "helm" { alias = "a" }
            CHART "keda"; provider = helm.a }; OBJECT "keda.sh/v1", kind = "A" }; provider = kubernetes.a; AFTER }
        error CRD OPAQUE kubernetes_manifest.o {
            manifest = merge({ apiVersion = "a.example/v1", kind = "Widget" }, { spec = var.s }) }
        error OPAQUE CHART "keda"; count = var.s ? 1 : 0 }; OBJECT "keda.sh/v1", kind = "A" }; AFTER }
        error CALL }; OBJECT "keda.sh/v1", kind = "A" }; depends_on = [module.m] } == @m CHART "keda" }
        error OPAQUE ISSUER; set { name = "installCRDs"; value = var.s } }
        error CHART "https://charts.example/keda-2.14.0.tgz" }; OBJECT "keda.sh/v1", kind = "A" }; AFTER }
        warning SCALER }
        quiet +provider-config-unknown provider "kubernetes" { host = U }; CRD WIDGET }
        quiet CRD kubernetes_manifest.o { manifest = yamldecode(file("o.yaml")) }
        quiet ISSUER; values = ["installCRDs: true"]; set { name = "installCRDs"; value = false } }
        quiet OPAQUE ISSUER; values = [yamlencode({ replicaCount = var.s })] }
        quiet ISSUER; values = [] }
        quiet ISSUER; values = [""] }
        quiet ISSUER }
        quiet ISSUER; set { name = "installCRDs"; value = false } }
        quiet ISSUER; values = [yamlencode({ replicaCount = 2 })] }
        quiet ISSUER; values = [<<E; crds:;   keep: true; E; ] }
        quiet OPAQUE ISSUER; set { name = "replicaCount"; value = var.s } }
        quiet CHART "keda" }; OBJECT "apps/v1", kind = "Deployment" }; AFTER }
        quiet CHART "keda" }; OBJECT "networking.gke.io/v1", kind = "ManagedCertificate" }; AFTER }
        quiet CHART "base" }; OBJECT "networking.istio.io/v1", kind = "Gateway" }; AFTER }
        quiet CHART "keda"; count = 0 }; OBJECT "keda.sh/v1", kind = "A" }; AFTER }
        quiet CRD OBJECT "a.example/v1", kind = "Other" } }
        quiet CRD kubectl_manifest.o { yaml_body = yamlencode({ apiVersion = "a.example/v1", kind = "Widget" }) }
        quiet CRD variable "s" { default = false }; WIDGET; count = var.s ? 1 : 0 }
        quiet CRD OPAQUE WIDGET; count = var.s ? 1 : 0 }
        quiet CRD OPAQUE CALL; for_each = var.s } == @m WIDGET }
        quiet CRD OPAQUE kubernetes_manifest.o { manifest = var.s }
        quiet CRD provider "kubernetes" { alias = "a" }; WIDGET; provider = kubernetes.a }
    """,
    "k8s-lb-status-no-wait": """
        warning READ INGRESS }
        warning READ INGRESS; wait_for_load_balancer = false }
        warning kubernetes_ingress.i {}; OUT kubernetes_ingress.i.status.0.load_balancer.0.ingress.0.hostname }
        warning INGRESS }; OUT kubernetes_ingress_v1.i.status[0]["load_balancer"][0]["ingress"][0]["ip"] }
        warning INGRESS }; locals { s = kubernetes_ingress_v1.i.status[0]; l = local.s.load_balancer[0].ingress }
            T.t { HERE input = local.l[0].ip }
        warning INGRESS }; locals { HERE first = LIST[0] }; OUT local.first.ip }
        warning INGRESS }; T.t { input = <<E; ${LIST[0].ip}; E }
        warning CALL }; T.t { HERE input = module.m.o[0].ip } == @m INGRESS }; OUT LIST }
        warning INGRESS }; REMOTE; ip = LIST[0].ip }
        warning INGRESS; count = 2 }; OUT kubernetes_ingress_v1.i[1].FIRST.ip }
        warning OPAQUE INGRESS; for_each = var.s }; OUT [for i in kubernetes_ingress_v1.i : i.FIRST.ip] }
        warning OPAQUE INGRESS; count = var.s }; OUT kubernetes_ingress_v1.i[*].FIRST.ip }
        warning OPAQUE INGRESS; count = var.s }
            OUT length(kubernetes_ingress_v1.i) > 0 ? kubernetes_ingress_v1.i[0].FIRST.ip : "" }
        warning OPAQUE INGRESS }; OUT length(var.s) > 0 ? LIST[0].ip : "" }
        warning kubernetes_service_v1.s { wait_for_load_balancer = false }; OUT kubernetes_service_v1.s.FIRST.ip }
        warning -fixed-sleep INGRESS }; SLEEP [kubernetes_ingress_v1.i] }
            T.t { input = LIST[0].ip; depends_on = [time_sleep.z] }
        warning -fixed-sleep INGRESS }; SLEEP [kubernetes_ingress_v1.i] }; locals { ip = LIST[0].ip }
            T.t { input = local.ip; depends_on = [time_sleep.z] }
        warning CHART "app" }; LOOKUP; AFTER }
        warning CHART "app" }; CALL; AFTER } == @m LOOKUP }
        warning INGRESS }; LOOKUP; depends_on = [kubernetes_ingress_v1.i] }
        warning helm_release.base {}; SLEEP [helm_release.base] }; CHART "app"; depends_on = [time_sleep.z] }
            LOOKUP; AFTER }
        warning CHART "app"; wait = false }; SERVICE AFTER }
        warning CHART "app"; wait = false }; SERVICE metadata { name = local.n } }; locals { n = helm_release.h.name }
        warning CHART "app"; wait = false }; CALL; AFTER } == @m SERVICE name = "a" }
        warning INGRESS }; OUT lookup(LIST[0], "hostname", "") }
        warning INGRESS }; locals { HERE first = LIST[0] }; OUT try(local.first.ip, "") }
        warning INGRESS }; data.aws_lb.l { HERE name = split("-", LIST[0].hostname)[0] }
        warning OPAQUE INGRESS; for_each = var.s }; T.t { for_each = kubernetes_ingress_v1.i; input = each.value.FIRST }
        warning OPAQUE INGRESS; count = 2 }; OUT kubernetes_ingress_v1.i[var.s].FIRST.ip }
        warning OPAQUE INGRESS; count = var.s ? 1 : 0 }; OUT one(kubernetes_ingress_v1.i).FIRST.ip }
        warning variable "w" { default = false }; READ INGRESS; wait_for_load_balancer = var.w }
        warning INGRESS }; OUT data.kubernetes_ingress_v1.d.FIRST.ip }
            data.kubernetes_ingress_v1.d { metadata { name = kubernetes_ingress_v1.i.metadata[0].name } }
        info INGRESS }; CALL; ip = try(LIST[0].ip, "") } == @m variable "ip" {}; T.t { input = var.ip }
        warning INGRESS }; T.t { input = [try(LIST[0].ip, ""), LIST[0].hostname]; triggers_replace = LIST[0].ip }
        info INGRESS }; OUT length(LIST) == 0 ? "" : "http://${LIST[0].ip}" }
        info INGRESS }; T.t { input = "%{if length(LIST) > 0}${LIST[0].ip}%{endif}" }
        info INGRESS }; CALL; l = LIST } == @m variable "l" {}; OUT length(var.l) > 0 ? var.l[0].ip : "" }
        info INGRESS }; OUT try(LIST[0].ip, "") }
        info INGRESS }; OUT length(LIST) > 0 ? LIST[0].ip : null }
        info INGRESS }; locals { l = LIST; ready = length(local.l) > 0 }; OUT local.ready ? local.l[0].ip : null }
        info INGRESS }; OUT can(LIST[0]) ? LIST[0].ip : null }
        info INGRESS }; OUT [for l in [LIST] : l[0].ip if length(l) > 0] }
        info CHART "app" }; data.kubernetes_ingress.d { AFTER }; OUT try(data.kubernetes_ingress.d.FIRST.ip, null) }
        quiet READ INGRESS; wait_for_load_balancer = true }
        quiet OPAQUE READ INGRESS; wait_for_load_balancer = var.s }
        quiet INGRESS; for_each = { a = true, b = false }; wait_for_load_balancer = each.value }
            OUT kubernetes_ingress_v1.i["a"].FIRST.ip }
        quiet kubernetes_service.s {}; OUT kubernetes_service.s.FIRST.ip }
        quiet INGRESS }; OUT [kubernetes_ingress_v1.i.status, LIST, LIST[*].ip, [for i in LIST : i.ip]] }
        quiet INGRESS }; T.t { count = 0; input = LIST[0].ip }
        quiet CHART "app" }; SERVICE AFTER }
        quiet CHART "app"; wait = false }; helm_release.b { AFTER }; SERVICE depends_on = [helm_release.b] }
        quiet CHART "app"; wait = false }; SLEEP [helm_release.h] }; SERVICE depends_on = [time_sleep.z] }
        quiet CHART "app" }; SLEEP [helm_release.h] }; LOOKUP; depends_on = [time_sleep.z] }
        quiet CHART "app" }; SLEEP [helm_release.h] }; helm_release.other {}
            LOOKUP; depends_on = [time_sleep.z, helm_release.other] }
        quiet kubernetes_ingress_v1.i { metadata { name = "web"; namespace = "a" } }
            OUT data.kubernetes_ingress_v1.d.FIRST.ip }; data.kubernetes_ingress_v1.d {
            metadata { name = "web"; namespace = "b" }; depends_on = [kubernetes_ingress_v1.i] }
        quiet INGRESS }; SLEEP [kubernetes_ingress_v1.i] }; LOOKUP; depends_on = [time_sleep.z] }
        quiet OPAQUE CHART "app"; wait = var.s }; SERVICE AFTER }
        quiet CHART "app" }; LOOKUP }
        quiet CHART "app" }; INGRESS; wait_for_load_balancer = true; AFTER }
            LOOKUP; depends_on = [kubernetes_ingress_v1.i] }
        quiet kubernetes_ingress_v1.i { metadata { name = "other" } }; LOOKUP; depends_on = [kubernetes_ingress_v1.i] }
    """,
}


@pytest.mark.parametrize(("rule", "expected", "text"), clauses(CLAUSES))
def test_clause(rule, expected, text):
    check_clause(rule, expected, text, WORDS)
