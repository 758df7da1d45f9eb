"""What Terraform 1.11.4 made of each count and for_each in a first plan."""

import pytest

from tests.support.reviewing import findings_of

BASE = """
    resource "terraform_data" "t" { input = "known" }
    resource "terraform_data" "pair" { input = ["k", "l"] }
    resource "terraform_data" "thing" { input = { name = "a", tags = ["t"] } }
    resource "terraform_data" "decoded" { input = yamldecode(yamlencode({})) }
    resource "terraform_data" "n" {
      count = 2
      input = "k${count.index}"
    }
    resource "terraform_data" "f" {
      for_each = toset(["a", "b"])
      input    = each.key
    }
    resource "random_id" "r" { byte_length = 2 }
    resource "random_integer" "i" {
      min = 1
      max = 3
    }
    resource "random_shuffle" "s" { input = ["a", "b"] }
    resource "local_file" "lf" {
      filename = "written.txt"
      content  = "x"
    }
    data "local_file" "deferred" { filename = local_file.lf.filename }
    data "local_file" "now" { filename = "main.tf" }
    locals {
      u  = random_id.r.hex
      v  = terraform_data.t.id
      ul = random_shuffle.s.result
      ub = random_integer.i.result > 1
    }
"""

PLANNED = """
    count = local.v != null ? 1 : 0
    count = length(values(terraform_data.decoded.output))
    count = "caf\u00e9" == "cafe\u0301" ? 1 : length(local.ul)
    count = "p-${local.u}" != null ? 1 : 0
    count = "p-${local.u}" != "" ? 1 : 0
    count = startswith("p-${local.u}", "p-") ? 1 : 0
    count = length("p-${local.u}") > 0 ? 1 : 0
    count = format("p-%s", local.u) != null ? 1 : 0
    count = format("p-%s", local.u) != "" ? 1 : 0
    count = jsonencode({a=local.u}) != "" ? 1 : 0
    count = coalesce(local.u, "x") != null ? 1 : 0
    count = try(length([local.u]), 0)
    count = try(terraform_data.t.input, "") == "known" ? 1 : 0
    count = {id=local.u} != null ? 1 : 0
    count = [local.u] != [] ? 1 : 0
    count = {id=local.u} != {} ? 1 : 0
    count = one(terraform_data.t[*].id) != null ? 1 : 0
    count = length(terraform_data.n)
    count = length(terraform_data.n[*].id)
    count = length(values(terraform_data.f)[*].id)
    count = length([for x in terraform_data.n : x.id])
    count = length([for x in terraform_data.n : x.id if x.input != ""])
    count = length(concat([local.u], ["a"]))
    count = length(sort([local.u, "a"]))
    count = length(reverse([local.u, "a"]))
    count = length(tolist([local.u, "a"]))
    count = length(flatten([[local.u], ["a"]]))
    count = length(flatten([terraform_data.t.output, "a"]))
    count = length(setproduct([local.u], ["a","b"]))
    count = length(chunklist([local.u,"a"], 1))
    count = length(toset([local.u, "a"])) > 0 ? 1 : 0
    count = length(keys({a=local.u}))
    count = length(merge({a=local.u},{b=1}))
    count = lookup({a=local.u,b=1}, "b", 0)
    count = lookup(tomap({a=local.u,b="1"}), "b", 0)
    count = element([local.u,"1"], 1)
    count = contains([local.u,"a"], "a") ? 1 : 0
    count = contains(keys({a=local.u}), "a") ? 1 : 0
    count = random_integer.i.max
    count = random_id.r.prefix == null ? 1 : 0
    count = terraform_data.t.input == "known" ? 1 : 0
    count = true ? 1 : length(local.ul)
    count = local.ub ? 1 : 1
    count = length(local.ub ? ["a"] : ["b"])
    count = length(local.ub ? tolist(["a"]) : tolist(["b"]))
    count = anytrue([true, local.ub]) ? 1 : 0
    count = uuidv5("dns","a") != "" ? 1 : 0
    count = data.local_file.now.content != "" ? 1 : 0
    count = sensitive(1)
    for_each = tomap({a=local.u})
    for_each = toset(terraform_data.n[*].input)
    for_each = terraform_data.f
    for_each = {for k,v in terraform_data.f : k=>v.id}
    for_each = {for i,v in terraform_data.n[*].id : i=>v}
    for_each = {for k,v in {a={id=local.u}} : k=>v if v != null}
    for_each = {for k,v in {a=local.u} : v=>k if false}
    for_each = {for v in toset([{n="a",id=local.u},{n="b",id=local.v}]) : v.n=>v.id}
    for_each = {for v in flatten([for k in ["a"] : [{n=k,id=local.u}]]) : v.n=>v}
    for_each = {for v in setproduct(["a"],[local.u]) : v[0]=>v[1]}
    for_each = merge({a=local.u},{b=local.v})
    for_each = lookup({x={a=local.u}}, "x", {})
    for_each = zipmap(["a"],[local.u])
    for_each = false ? toset([local.u]) : toset([])
    count = length(reverse(terraform_data.pair.output))
    count = length([for x in (local.ub ? toset(["a"]) : toset(["b"])) : x])
    count = length(sort(terraform_data.pair.output))
    count = length(chunklist(local.ub ? ["a", "b"] : ["c", "d"], 2))
    count = length(setproduct(terraform_data.pair.output, [local.u, "c"])) > 0 ? 1 : 0
    for_each = floor(2 / 3) == 0 ? toset([]) : toset([local.u])
    count = length(zipmap(["a", "b"], terraform_data.pair.output))
    count = length(concat(terraform_data.pair.output, ["a"]))
    for_each = can(regex("^a", "")) ? toset([local.u]) : toset([])
    count = try(terraform_data.thing.output.missing, "a") == "zz" ? 1 : 0
    count = try((local.ub ? { name = "a" } : { name = "b" }).missing, "") == "zz" ? 1 : 0
    for_each = terraform_data.pair.output == [] ? toset([local.u]) : toset([])
    for_each = try(index([], "a"), 0) == 0 ? toset([]) : toset([local.u])
"""

REFUSED = """
    count = local.u != null ? 1 : 0
    count = "${local.u}-s" != "" ? 1 : 0
    count = "${local.u}" != null ? 1 : 0
    count = coalesce(local.u, "x") != "" ? 1 : 0
    count = try(local.u, "") != "" ? 1 : 0
    count = length(try(terraform_data.n[*].id, []))
    count = try(terraform_data.n[0], null) == null ? 0 : 1
    count = can([local.u][0]) ? 1 : 0
    count = length(local.u[*])
    count = length(concat(local.ul, ["a"])) > 0 ? 1 : 0
    count = length(compact([local.u, "a"]))
    count = length(flatten([local.ul, ["a"]]))
    count = length(toset([local.u, "a"]))
    count = length(split(",", local.u))
    count = length(split(",", join(",", [local.u])))
    count = length(local.ul)
    count = terraform_data.t.output == "known" ? 1 : 0
    count = 0 * random_integer.i.result
    count = timestamp() != "" ? 1 : 0
    count = uuid() != "" ? 1 : 0
    count = bcrypt("a") != "" ? 1 : 0
    count = data.local_file.deferred.content != "" ? 1 : 0
    for_each = {(local.u)="a"}
    for_each = toset([local.u])
    for_each = toset(["a","p-${local.u}"])
    for_each = {for k,v in terraform_data.f : v.id=>k}
    for_each = {for i,v in toset(terraform_data.n[*].id) : i=>v}
    for_each = {for k,v in {a=local.u} : k=>v if v != null}
    for_each = {for k,v in local.ul : k=>v if false}
    for_each = try({a=local.u}, {})
    for_each = zipmap([local.u],["a"])
    for_each = local.ub ? {a=1} : {a=2}
    for_each = local.ub ? toset(["a"]) : toset(["a"])
    for_each = jsondecode(jsonencode({a=local.u}))
    for_each = toset([uuid()])
    for_each = can(tonumber("")) ? toset(["a"]) : toset(local.ul)
    count = try(index([local.u], "a"), 0)
    count = format("%s-%s", "b", local.u) == "zz" ? 1 : 0
    count = join("-", ["b", local.u]) != "" ? 1 : 0
    count = jsonencode(local.ul) == "zz" ? 1 : 0
    count = format("%q", local.u) == "zz" ? 1 : 0
    count = tostring(length(local.ul)) == "zz" ? 1 : 0
    count = length(keys(local.ub ? { a = local.u } : { web = "x", c = "y" }))
"""


def rows(table):
    return [row.strip() for row in table.strip().splitlines()]


def reported(setting, settings="", file="main.tf"):
    findings = findings_of({file: f'{BASE}{settings}\nresource "terraform_data" "probe" {{ {setting} }}'})
    return [(finding.rule, finding.severity) for finding in findings]


@pytest.mark.parametrize("setting", rows(PLANNED))
def test_what_plans_is_left_alone(setting):
    assert reported(setting) == []


@pytest.mark.parametrize("setting", rows(REFUSED))
def test_what_the_plan_refuses_is_foreseen(setting):
    assert reported(setting) == [("unknown-count" if setting.startswith("count") else "unknown-for-each", "error")]


@pytest.mark.parametrize("setting", ["count = true || local.ub ? 1 : 0", "count = false && local.ub ? 1 : 0"])
def test_only_older_terraform_needs_both_sides_of_a_decided_operator(setting):
    assert reported(setting) == [("unknown-count", "warning")]
    assert reported(setting, file="main.tofu") == []
    assert reported(setting, 'terraform { required_version = ">= 1.12" }') == []
