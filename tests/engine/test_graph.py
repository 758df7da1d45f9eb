"""What waits for what, as Terraform's own graph has it."""

import pytest

from tests.support.reviewing import root_of
from tests.support.sketches import sketch

CHECK = 'condition = T.a.id != ""; error_message = "No."'
CALL = 'module "m" { source = "./m"; x = T.a.id; y = 1 }'
MODULE = """== @m variable "x" {}; variable "y" {}; T.inner {}
    output "x" { value = var.x }; output "y" { value = var.y }"""

WAITS = {
    "argument": "T.b { input = T.a.id }",
    "untaken branch": "T.b { input = true ? 1 : T.a.id }",
    "ignored argument": "T.b { input = T.a.id; lifecycle { ignore_changes = [input] } }",
    "through a block that is off": "T.c { count = 0; input = T.a.id }; T.b { input = T.c }",
    "another field of a local": "locals { m = { x = 1, y = T.a.id } }; T.b { input = local.m.x }",
    "count": "T.b { count = length([T.a]) }",
    "for_each": "T.b { for_each = { k = T.a.id } }",
    "quoted depends_on": 'T.b { depends_on = ["T.a"] }',
    "depends_on a local": "locals { l = T.a.id }; T.b { depends_on = [local.l] }",
    "provisioner": 'T.b { provisioner "local-exec" { command = T.a.id } }',
    "lone connection": "T.b { connection { host = T.a.id } }",
    "precondition": f"T.b {{ lifecycle {{ precondition {{ {CHECK} }} }} }}",
    "postcondition": f"T.b {{ lifecycle {{ postcondition {{ {CHECK} }} }} }}",
    "replace_triggered_by": "T.b { lifecycle { replace_triggered_by = [T.a] } }",
    "computed key": "T.b { input = { (T.a.id) = 1 } }",
    "resource prefix": "T.b { input = resource.T.a.id }",
    "json": '== @b.tf.json {"resource": {"T": {"b": {"input": "${T.a.id}"}}}}',
    "import id": "T.b {}; import { to = T.b; id = T.a.id }",
    "collection of a for": "T.b { input = [for T in [T.a] : T] }",
    "label of a renamed iterator": 'T.b { dynamic "T" { for_each = [1]; iterator = i; content { x = T.a.id } } }',
    "validation": f'variable "v" {{ validation {{ {CHECK} }} }}; T.b {{ input = var.v }}',
    "no override file": "T.b { input = T.a.id } == @a-override.tf T.c {}",
    "fed output": f"{CALL}; T.b {{ input = module.m.x }} {MODULE}",
    "whole module": f"{CALL}; T.b {{ input = module.m }} {MODULE}",
    "output by key": f'{CALL}; T.b {{ input = module.m["y"] }} {MODULE}',
    "splat over a module": f"{CALL}; T.b {{ input = module.m[*].y }} {MODULE}",
    "computed index": f"{CALL}; T.b {{ input = module.m[0 + 0].y }} {MODULE}",
    "depends_on a module": f"{CALL}; T.b {{ depends_on = [module.m[0]] }} {MODULE}",
    "waiting call": f'module "m" {{ source = "./m"; depends_on = [T.a] }}; T.b {{ input = module.m.y }} {MODULE}',
    "provider": 'provider "p" { host = T.a.id }; T.b { provider = p }',
    "passed provider": """provider "p" { alias = "z"; host = T.a.id }; T.b { input = module.m.o }
        module "m" { source = "./m"; providers = { p = p.z } }
        == @m p_thing.c {}; output "o" { value = p_thing.c.id }""",
    "remote module": 'module "m" { source = "a/b/c"; x = T.a.id }; T.b { input = module.m.y }',
}

DOES_NOT_WAIT = {
    "neighbouring local": "locals { x = 1; y = T.a.id }; T.b { input = local.x }",
    "text": 'T.b { input = "T.a.id $${T.a.id}" }',
    "moved": "T.b {}; moved { from = T.a; to = T.b }",
    "ignore_changes": "T.b { lifecycle { ignore_changes = [T.a] } }",
    "for iterator": "T.b { input = [for T in [{ a = 1 }] : T.a] }",
    "template iterator": 'T.b { input = "%{for T in []}${T.a}%{endfor}" }',
    "dynamic iterator": 'T.b { dynamic "x" { for_each = [1]; iterator = T; content { x = T.a } } }',
    "name with a dash": 'resource "T" "a-1" {}; T.b { input = T.a-1 }',
    "overridden argument": "T.b { input = T.a.id } == @override.tf T.b { input = 1 }",
    "overridden local": "locals { l = T.a.id }; T.b { input = local.l } == @a_override.tf locals { l = 1 }",
    "shadowed file": "== @b.tf T.b { input = T.a.id } == @b.tofu T.b {}",
    "other output": f"{CALL}; T.b {{ input = module.m.y }} {MODULE}",
    "literal index": f'{CALL}; T.b {{ input = [module.m[0].y, module.m["k"].y] }} {MODULE}',
    "depends_on one output": f"{CALL}; T.b {{ depends_on = [module.m.y] }} {MODULE}",
    "other alias": 'provider "p" { host = T.a.id }; provider "p" { alias = "z" }; T.b { provider = p.z }',
}


def blocks(text):
    root = root_of(sketch(f"T.a {{}}; {text}"))
    nodes = {node.address: node for node in root.graph.nodes}
    return root, nodes["terraform_data.a"], nodes["terraform_data.b"]


@pytest.mark.parametrize("name", [*WAITS, *DOES_NOT_WAIT])
def test_edges(name):
    root, a, b = blocks((WAITS | DOES_NOT_WAIT)[name])
    assert root.waits_for(b, a) == (name in WAITS)
    assert not root.waits_for(a, b)


def test_create_before_destroy_spreads_to_dependencies_only():
    root, a, b = blocks("""locals { l = T.a.id }; T.c { input = local.l; lifecycle { create_before_destroy = true } }
        T.b { input = T.c.id }""")
    assert root.creates_before_destroying(a)
    assert not root.creates_before_destroying(b)
