from functools import partial

import pytest

from tests.support.blocks import block
from tests.support.ownership_cases import IF_A, IF_B, UNLESS_A, call, dynamic, ignoring, nested, reported

conflicts = partial(reported, "gcp-iam-authoritative-conflict")
BINDING = ["google_project_iam_binding.b"]
PROJECT, VIEWER = "project = var.name", '"roles/viewer"'


def binding(*lines, label="b", members='["user:a"]', role=VIEWER, family="project", target=PROJECT):
    return block(f"google_{family}_iam_binding.{label}", target, f"role = {role}", f"members = {members}", *lines)


def member(*lines, who='"user:b"', role=VIEWER, family="project", target=PROJECT):
    return block(f"google_{family}_iam_member.m", target, f"role = {role}", f"member = {who}", *lines)


def condition(title="t", description="d", expression="e"):
    return nested("condition", f'title = "{title}"', f'description = "{description}"', f'expression = "{expression}"')


POLICY = block("google_project_iam_policy.p", PROJECT, "policy_data = var.a")


@pytest.mark.parametrize(
    ("other", "also"),
    [
        (member(role="var.b"), []),
        (block("google_project_iam_audit_config.c", PROJECT, 'service = "allServices"'), []),
        (binding(), BINDING),
        (block("google_project_iam_policy.o", PROJECT), ["google_project_iam_policy.o"]),
    ],
)
def test_a_policy_conflicts_with_anything_on_its_target(other, also):
    assert conflicts(POLICY, other) == [*also, "google_project_iam_policy.p"]


def test_one_authoritative_resource_alone_is_quiet():
    assert conflicts(POLICY, block("data.google_iam_policy.d")) == conflicts(binding()) == []


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (member(), BINDING),
        (member(who="var.a"), BINDING),
        (member(IF_A), BINDING),
        (member(who='"user:a"'), []),
        (member(role='"roles/editor"'), []),
        (member(target="project = var.a"), []),
        (member(condition()), []),
        (member(family="folder", target="folder = var.name"), []),
        (binding(label="c"), []),
        (binding(label="c", members='["user:b"]'), [*BINDING, "google_project_iam_binding.c"]),
    ],
)
def test_a_binding_conflicts_with_other_members_of_its_role(other, expected):
    assert conflicts(binding(), other) == expected


@pytest.mark.parametrize(
    ("other", "count"),
    [(condition(), 1), (condition(title="x"), 0), (condition(description="x"), 0), (condition(expression="x"), 0)],
)
def test_conditions_must_be_equal(other, count):
    assert len(conflicts(binding(condition()), member(other))) == count


def test_a_condition_that_may_be_there_is_not_equal_to_none():
    assert conflicts(binding(dynamic("condition", "var.items", 'title = "t"')), member()) == []


@pytest.mark.parametrize(
    "members", ["var.items", 'concat(["user:a"], var.items)', '[for u in var.items : "user:${u}"]']
)
def test_an_opaque_list_may_hold_the_member(members):
    assert conflicts(binding(members=members), member()) == []


@pytest.mark.parametrize(("other", "count"), [(IF_A, 1), (UNLESS_A, 0), (IF_B, 0)])
def test_the_two_must_exist_together(other, count):
    assert len(conflicts(binding(IF_A), member(other))) == count


def test_ignored_members_are_not_held():
    assert conflicts(binding(ignoring("[members]")), member()) == []


@pytest.mark.parametrize(
    ("role", "count"),
    [("var.a", 0), ('"projects/${var.name}/roles/x"', 1), ("google_project_iam_custom_role.r.name", 1)],
)
def test_an_opaque_role_is_not_compared(role, count):
    assert len(conflicts(block("google_project_iam_custom_role.r"), binding(role=role), member(role=role))) == count


def test_a_module_that_offers_both_styles_is_quiet():
    both = (
        binding("for_each = var.a", role="each.key", members="each.value"),
        member("for_each = var.b", role="each.key"),
    )
    assert conflicts(*both) == []


def test_one_block_conflicts_with_itself_when_only_members_vary():
    accounts = block("google_service_account.s", "count = 2")
    members = '["serviceAccount:${google_service_account.s[count.index].email}"]'
    assert conflicts(accounts, binding("count = 2", members=members)) == BINDING
    assert conflicts(accounts, binding("count = 2", members=members, role='"roles/r${count.index}"')) == []


def test_repeated_calls_conflict_when_members_vary():
    child = 'variable "who" {}\n' + binding(members="[var.who]", target='project = "p"')
    assert len(conflicts(call("one", "who = var.a"), call("two", "who = var.b"), child=child)) == 1
    assert conflicts(call("one", "who = var.a"), call("two", "who = var.a"), child=child) == []


@pytest.mark.parametrize(
    ("target", "count"),
    [
        ("topic = google_pubsub_topic.t.id", 1),
        ('topic = "events"', 1),
        ('topic = "events"\nproject = "main"', 1),
        ('topic = "events"\nproject = "other"', 0),
        ('topic = "jobs"', 0),
    ],
)
def test_a_target_is_the_same_by_id_or_by_name_and_project(target, count):
    setup = block("provider.google", 'project = "main"') + block("google_pubsub_topic.t", 'name = "events"')
    first = binding(family="pubsub_topic", target="topic = google_pubsub_topic.t.name")
    assert len(conflicts(setup, first, member(family="pubsub_topic", target=target))) == count


@pytest.mark.parametrize(("dataset", "count"), [("one", 1), ("two", 0)])
def test_every_argument_of_a_target_counts(dataset, count):
    first = binding(family="bigquery_table", target='table_id = "t"\ndataset_id = "one"')
    second = member(family="bigquery_table", target=f'table_id = "t"\ndataset_id = "{dataset}"')
    assert len(conflicts(first, second)) == count
