import pytest

from tests.pages.checks import faults_at
from tests.pages.seeds import EmptySite
from tests.pages.stops import EMPTY


@pytest.mark.django_db
@pytest.mark.parametrize("stop", EMPTY, ids=str)
@pytest.mark.parametrize("tour", [(EmptySite, "en"), (EmptySite, "zh")], indirect=True, ids=["en", "zh"])
def test_an_empty_page_has_no_fault(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults
