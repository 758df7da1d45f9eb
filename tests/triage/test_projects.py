import pytest

from reviewer import services
from reviewer.models import Project, Review, Sharing
from tests.support.reviews import CLEAN, CYCLE
from tests.support.triage import RACE, UNKNOWN, reviewed, route


def test_findings_are_new_fixed_or_unchanged_wherever_their_lines_moved(api):
    first = reviewed(api, RACE + CYCLE, project="shop")
    second = reviewed(api, UNKNOWN + RACE, project="shop")
    assert first["comparison"] is None
    assert [(f["rule"], f["change"]) for f in second["findings"]] == [
        ("unknown-for-each", "new"),
        ("missing-dependency", "unchanged"),
    ]
    assert [finding["rule"] for finding in second["comparison"]["fixed"]] == ["aws-user-data-cycle"]

    third = reviewed(api, UNKNOWN + RACE, project="shop")
    assert third["comparison"]["new"] == 0
    assert api.get(route(third, f"?against={first['id']}")).json()["comparison"]["new"] == 1
    assert api.get(route(first, f"?against={third['id']}")).status_code == 404


@pytest.mark.parametrize(
    ("later", "fixed"),
    [
        ({"a/main.tf": CLEAN}, 0),
        ({"a/main.tf": CLEAN, "b/main.tf": RACE + "resource {{"}, 0),
        ({"a/main.tf": CLEAN, "b/other.tf": CLEAN}, 1),
    ],
)
def test_a_finding_is_fixed_only_if_its_folder_was_reviewed_again(api, later, fixed):
    reviewed(api, {"a/main.tf": CLEAN, "b/main.tf": RACE}, project="shop", complete=True)
    comparison = reviewed(api, later, project="shop", complete=True)["comparison"]
    assert (len(comparison["fixed"]), comparison["not_reviewed"]) == (fixed, 1 - fixed)


def test_a_folder_names_its_project_and_loose_files_have_none(reader):
    files = [("infra/a.tf", b""), ("infra/b.tf", b"")]
    assert services.submit_files(reader, files, complete=True).project_name == "infra"
    assert services.submit_files(reader, files).project is None
    assert services.submit_files(reader, [*files, ("other/c.tf", b"")], complete=True).project is None


def test_nobody_is_compared_with_a_review_that_they_cannot_list(api, other_reader, api_for):
    other = api_for(other_reader)
    hidden = reviewed(api, CYCLE, project="shop")
    assert reviewed(other, RACE, project="shop")["comparison"] is None
    shared = reviewed(api, RACE, project="shop")
    Review.objects.filter(owner__username="reader").update(sharing=Sharing.LINK)
    assert other.get(route(shared)).json()["comparison"] is None
    assert other.get(route(shared, f"?against={hidden['id']}")).status_code == 404


def test_an_edited_paste_follows_the_first_and_both_can_move_to_a_project(api, page_of):
    first = reviewed(api, RACE)
    assert "1 fixed" in page_of(f"/?from={first['id']}", {"text": CLEAN}).text
    assert api.patch(route(first), {"project": " my  shop "}, format="json").json()["project"] == "my shop"
    assert api.get("/api/v1/reviews/?project=my shop").json()["count"] == 2
    assert api.get("/api/v1/reviews/?project=other").json()["count"] == 0
    Review.objects.all().delete()
    assert not Project.objects.exists()
