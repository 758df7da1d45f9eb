import pytest

from reviewer.models import Sharing, StoredFinding
from reviewer.team_rules import trials
from reviewer.team_rules.models import Trial, TrialResult
from tests.support.team_rules import FIXED


@pytest.fixture
def trial_page(editor, client_for):
    return lambda: client_for(editor).get(Trial.objects.get().get_absolute_url()).text


def test_it_runs_on_the_reviews_that_the_editor_may_list_and_changes_none(press, editor, reader, reviewed):
    seen = [reviewed(editor), reviewed(reader, sharing=Sharing.TEAM)]
    unseen = [reviewed(editor, FIXED), reviewed(reader), reviewed(reader, sharing=Sharing.LINK)]
    page = press("try")
    assert "It fires on 2 of 3 reviews" in page
    assert "main.tf:6" in page
    assert [review for review in seen + unseen if str(review.pk) in page] == seen
    assert not StoredFinding.objects.exists()


def test_a_review_that_is_unshared_or_deleted_leaves_the_trial(press, reader, reviewed, trial_page):
    review = reviewed(reader, sharing=Sharing.TEAM)
    assert str(review.pk) in press("try")
    review.sharing = Sharing.PRIVATE
    review.save()
    assert str(review.pk) not in trial_page()
    review.delete()
    assert not TrialResult.objects.exists()


def test_a_trial_is_its_editors_alone(press, admin, client_for):
    assert "no stored review" in press("try")
    assert client_for(admin).get(Trial.objects.get().get_absolute_url()).status_code == 404


def test_a_long_trial_waits_for_a_worker_and_takes_only_the_latest(press, editor, reviewed, trial_page, monkeypatch):
    monkeypatch.setattr(trials, "BYTES_AT_ONCE", 10)
    monkeypatch.setattr(trials, "MOST_REVIEWS", 2)
    for _ in range(3):
        reviewed(editor)
    page = press("try")
    assert "Reviews still to try: 2" in page
    assert "No worker is running" in page
    trials.run_next()
    assert "It fires on 2 of 2 reviews" in trial_page()


def test_it_says_what_it_had_no_time_for(press, editor, reviewed, monkeypatch):
    monkeypatch.setattr(trials, "SECONDS_AT_ONCE", 0)
    reviewed(editor)
    assert "Reviews not tried: 1" in press("try")
