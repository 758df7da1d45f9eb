"""What the Azure rules report, and the look-alikes that they leave."""

import pytest

from tests.support.clauses import check_clause, clauses

WORDS = {
    "PIP": 'azurerm_public_ip.p { name = "p"; resource_group_name = "g"; allocation_method =',
    "DYNAMIC": 'PIP "Dynamic" };',
    "MANY": 'azurerm_public_ip.p { name = "p-${each.key}"; allocation_method = "Dynamic"; for_each =',
    "OUT": 'output "o" { value =',
    "LOOKUP": "OUT data.azurerm_public_ip.d.ip_address }; data.azurerm_public_ip.d { resource_group_name =",
    "OWN": 'LOOKUP "g"; name = azurerm_public_ip.p.name',
    "NIC": "azurerm_network_interface.n { ip_configuration { public_ip_address_id = azurerm_public_ip.p.id } };",
    "VM": "NIC azurerm_linux_virtual_machine.v { network_interface_ids = [azurerm_network_interface.n.id] };",
    "NEEDS": 'terraform { required_providers { azurerm = { source = "hashicorp/azurerm"; version =',
    "LOCK": '== @.terraform.lock.hcl provider "registry.terraform.io/hashicorp/azurerm" { version =',
    "SERVER": "azurerm_postgresql_flexible_server.s {",
    "REDUNDANT": 'SERVER zone = "1"; high_availability { mode = "ZoneRedundant"',
}

CLAUSES = {
    "azure-dynamic-ip-read": """
        error -azure-public-ip-sku DYNAMIC output "o" { HERE value = azurerm_public_ip.p.ip_address }
        error DYNAMIC OUT azurerm_public_ip.p["ip_address"] }
        error DYNAMIC OUT lookup(azurerm_public_ip.p, "ip_address", "") }
        error PIP "Dynamic"; count = 2 }; OUT azurerm_public_ip.p[*].ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s }; OUT azurerm_public_ip.p.*.ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s ? 1 : 0 }; OUT one(azurerm_public_ip.p).ip_address }
        error OPAQUE MANY var.s }; OUT { for k, p in azurerm_public_ip.p : k => p.ip_address } }
        error OPAQUE MANY var.s }; T.t { for_each = azurerm_public_ip.p; HERE input = each.value.ip_address }
        error MANY toset(["a", "b"]) }; OUT values(azurerm_public_ip.p)[*].ip_address }
        error DYNAMIC T.t { dynamic "d" { for_each = [azurerm_public_ip.p]; content { a = d.value.ip_address } } }
        error DYNAMIC locals { p = azurerm_public_ip.p }; T.t { input = <<E; ${HERE local.p.ip_address}; E }
        error DYNAMIC locals { HERE a = azurerm_public_ip.p.ip_address }; OUT local.a }
        error CALL }; T.t { HERE input = module.m.o.ip_address } == @m DYNAMIC OUT azurerm_public_ip.p }
        error DYNAMIC CALL; p = azurerm_public_ip.p } == @m variable "p" {}; T.t { HERE input = var.p.ip_address }
        error DYNAMIC CALL; p = azurerm_public_ip.p } == @m variable "p" { type = object({ ip_address = string }) }
            OUT var.p.ip_address }
        error DYNAMIC REMOTE; HERE ip = azurerm_public_ip.p.ip_address }
        error DYNAMIC provider "x" { HERE host = azurerm_public_ip.p.ip_address }
        error DYNAMIC OUT azurerm_public_ip.p.ip_address }
            azurerm_dns_a_record.r { HERE records = [azurerm_public_ip.p.ip_address] }
        error DYNAMIC OUT azurerm_public_ip.p.ip_address }; T.t { provisioner "remote-exec" {
            connection { HERE host = azurerm_public_ip.p.ip_address } } }
        error DYNAMIC VM SLEEP [azurerm_linux_virtual_machine.v] }
            T.t { input = azurerm_public_ip.p.ip_address; depends_on = [time_sleep.z] }
        error -redundant-depends-on DYNAMIC
            T.t { input = azurerm_public_ip.p.ip_address; depends_on = [azurerm_public_ip.p] }
        error CALL } == @m variable "a" { default = "Dynamic" }; PIP var.a }; OUT azurerm_public_ip.p.ip_address }
        error DYNAMIC OUT try(coalesce(azurerm_public_ip.p.ip_address, "none"), null) }
        error DYNAMIC OUT templatefile("a.tpl", { ip = azurerm_public_ip.p.ip_address }) }
        error DYNAMIC T.t { provisioner "local-exec" { command = "echo ${azurerm_public_ip.p.ip_address}" } }
        error OPAQUE PIP "Dynamic"; count = 2 }; OUT azurerm_public_ip.p[var.s].ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s }
            T.t { count = var.s; input = element(azurerm_public_ip.p.*.ip_address, count.index) }
        error CALL; count = 2 }; module "n" { source = "./m" } == @m DYNAMIC OUT azurerm_public_ip.p.ip_address }
        error OPAQUE CALL; for_each = var.s }; OUT [for m in module.m : m.o.ip_address] }
            == @m DYNAMIC OUT azurerm_public_ip.p }
        error DYNAMIC OUT azurerm_public_ip.p.ip_address }; locals { HERE a = azurerm_public_ip.p.ip_address }
            azurerm_local_network_gateway.g { gateway_address = local.a }
        error -azure-public-ip-sku PIP "Dynamic"; count = 2 }; data.azurerm_public_ip.d { count = 2
            name = azurerm_public_ip.p[count.index].name }; OUT data.azurerm_public_ip.d[*].ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s }; data.azurerm_public_ip.d { count = var.s
            name = element(azurerm_public_ip.p[*].name, count.index) }; OUT data.azurerm_public_ip.d[*].ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s }; data.azurerm_public_ip.d { count = var.s
            name = azurerm_public_ip.p[count.index].name }; OUT data.azurerm_public_ip.d[0].ip_address }
        error OPAQUE PIP "Dynamic"; count = var.s ? 1 : 0 }; LOOKUP "g"; name = azurerm_public_ip.p[0].name }
        error -azure-public-ip-sku DYNAMIC VM OWN }
        error -data-source-too-early DYNAMIC LOOKUP "g"; name = "p" }
        error DYNAMIC VM OWN; depends_on = [azurerm_network_interface.n] }
        error DYNAMIC OWN; depends_on = [azurerm_linux_virtual_machine.w] }; azurerm_linux_virtual_machine.w {}
        error OPAQUE MANY var.s }; data.azurerm_public_ip.d { for_each = azurerm_public_ip.p; name = each.value.name }
            OUT [for d in data.azurerm_public_ip.d : d.ip_address] }
        quiet +azure-public-ip-sku DYNAMIC VM OWN; depends_on = [azurerm_linux_virtual_machine.v] }
        quiet DYNAMIC VM LOOKUP azurerm_linux_virtual_machine.v.resource_group_name; name = azurerm_public_ip.p.name }
        quiet DYNAMIC OWN; depends_on = [azurerm_lb.l] }
            azurerm_lb.l { frontend_ip_configuration { public_ip_address_id = azurerm_public_ip.p.id } }
        quiet DYNAMIC OWN; depends_on = [module.r] }; REMOTE; ip = azurerm_public_ip.p.id }
        quiet DYNAMIC OWN; depends_on = [module.m] }; CALL; id = azurerm_public_ip.p.id } == @m variable "id" {}
            azurerm_virtual_network_gateway.g { ip_configuration { public_ip_address_id = var.id } }
        quiet OPAQUE PIP var.s ? "Static" : "Dynamic" }; OUT azurerm_public_ip.p.ip_address }
        quiet DYNAMIC VM SLEEP [azurerm_linux_virtual_machine.v] }; OWN; depends_on = [time_sleep.z] }
        quiet DYNAMIC VM CALL; depends_on = [azurerm_linux_virtual_machine.v] } == @m LOOKUP "g"; name = "p" }
        quiet DYNAMIC azurerm_public_ip.q { allocation_method = "Static"; name = "${azurerm_public_ip.p.name}-q" }
            OUT azurerm_public_ip.q.ip_address }
        quiet DYNAMIC LOOKUP "g"; name = "${azurerm_public_ip.p.name}-other" }
        quiet DYNAMIC LOOKUP "g"; name = "other" }
        quiet DYNAMIC LOOKUP "other"; name = "p" }
        quiet PIP "Static" }; OUT azurerm_public_ip.p.ip_address }
        quiet OPAQUE PIP var.s }; OUT azurerm_public_ip.p.ip_address }
        quiet DYNAMIC OUT [azurerm_public_ip.p.id, azurerm_public_ip.p.name, azurerm_public_ip.p.fqdn] }
        quiet DYNAMIC OUT azurerm_public_ip.p }
        quiet DYNAMIC VM OUT azurerm_linux_virtual_machine.v.public_ip_address }
        quiet DYNAMIC T.t { count = 0; input = azurerm_public_ip.p.ip_address }
        quiet CALL; a = "Static" } == @m variable "a" { default = "Dynamic" }; PIP var.a }
            OUT azurerm_public_ip.p.ip_address }
        quiet azurerm_public_ip.p { for_each = { a = "Static", b = "Dynamic" }; allocation_method = each.value }
            OUT azurerm_public_ip.p["a"].ip_address }
    """,
    "azure-public-ip-sku": """
        error DYNAMIC
        error PIP "Dynamic"; sku = "Standard" }
        error PIP "Static"; HERE sku = local.sku }; locals { sku = "Basic" }
        error OPAQUE PIP var.s; sku = "Basic" }
        error variable "a" { default = "Dynamic" }; PIP var.a }
        error PIP each.value; for_each = { a = "Static", b = "Dynamic", c = "Dynamic" } }
        error CALL; p = {} } == @m variable "p" { type = object({ sku = optional(string, "Basic") }) }
            PIP "Static"; sku = var.p.sku }
        error NEEDS "~> 3.0" } } }; PIP "Static" }
        error NEEDS "< 4.0.0" } } }; CALL } == @m variable "k" { default = null }; PIP "Static"; sku = var.k }
        error provider "azurerm" { version = "=2.46.0" }; PIP "Static" }
        error PIP "Static" } LOCK "3.117.0" }
        quiet PIP "Static" }
        quiet NEEDS ">= 3.0" } } }; PIP "Static" }
        quiet NEEDS ">= 3.0" } } }; PIP "Static" } LOCK "4.1.0" }
        quiet NEEDS "~> 3.0" } } }; PIP "Static"; sku = "Standard" }
        quiet NEEDS "~> 3.0" } } }; OPAQUE PIP var.s; sku = var.s }
        quiet PIP "Dynamic"; count = 0 }
        quiet DYNAMIC import { to = azurerm_public_ip.p; id = "a" }
        quiet azurerm_lb.l { sku = "Basic" }; data.azurerm_public_ip.d { name = "d" }
            azurerm_network_interface.n { ip_configuration { private_ip_address_allocation = "Dynamic" } }
    """,
    "azure-postgres-zone-drift": """
        warning SERVER name = "s" }
        warning SERVER zone = null; IGNORE [tags, high_availability] } }
        warning CALL } == @m variable "z" { default = null }; SERVER zone = var.z }
        warning variable "z" { default = null }; SERVER zone = var.z }
        warning SERVER for_each = { a = { zone = "1" }, b = {} }; zone = try(each.value.zone, null) }
        warning REDUNDANT } }
        warning REDUNDANT; standby_availability_zone = null }; IGNORE [zone] } }
        warning REDUNDANT }; IGNORE [high_availability[0].mode] } }
        warning SERVER high_availability { mode = "ZoneRedundant" } }
        warning SERVER zone = 1; dynamic "high_availability" { for_each = ["ZoneRedundant"]; iterator = h
            content { mode = h.value } } }
        warning OPAQUE SERVER zone = 1; dynamic "high_availability" { for_each = var.s ? [1] : []
            content { mode = "ZoneRedundant" } } }
        quiet SERVER zone = "1" }
        quiet OPAQUE SERVER zone = var.s; high_availability { mode = var.s } }
        quiet OPAQUE SERVER zone = var.s ? "1" : null }
        quiet SERVER IGNORE [zone] } }
        quiet SERVER IGNORE ["zone"] } }
        quiet SERVER high_availability { mode = "ZoneRedundant" }; IGNORE all } }
        quiet SERVER count = 0 }
        quiet SERVER zone = 1; high_availability { mode = "SameZone" } }
        quiet REDUNDANT; standby_availability_zone = "2" } }
        quiet REDUNDANT }; IGNORE [high_availability] } }
        quiet REDUNDANT }; IGNORE [high_availability[0]] } }
        quiet REDUNDANT }; IGNORE [high_availability[0].standby_availability_zone] } }
        quiet REDUNDANT }; IGNORE [high_availability.0.standby_availability_zone] } }
        quiet SERVER zone = 1; dynamic "high_availability" { for_each = []; content { mode = "ZoneRedundant" } } }
        quiet OPAQUE SERVER zone = 1; dynamic "high_availability" { for_each = var.s
            content { mode = "ZoneRedundant"; standby_availability_zone = "2" } } }
        quiet azurerm_mysql_flexible_server.s { high_availability { mode = "ZoneRedundant" } }
    """,
}


@pytest.mark.parametrize(("rule", "expected", "text"), clauses(CLAUSES))
def test_clause(rule, expected, text):
    check_clause(rule, expected, text, WORDS)
