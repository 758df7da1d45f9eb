import pytest

from tests.pages import checks
from tests.pages.seeds import CrowdedSite, EmptySite
from tests.pages.stops import CROWDED, EMPTY
from tests.pages.tour import PHONE, WIDE

pytestmark = pytest.mark.django_db


def faults_at(tour, stop):
    tour.look(WIDE)
    page = tour.open(stop)
    faults = checks.inaccessible(page)
    tour.look(PHONE)
    return "\n".join(faults + checks.overflowing(page) + tour.complaints)


@pytest.mark.parametrize("stop", EMPTY, ids=str)
@pytest.mark.parametrize("tour", [(EmptySite, "en")], indirect=True, ids=["en"])
def test_an_empty_page_is_accessible_and_fits_a_phone(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults


@pytest.mark.parametrize("stop", CROWDED, ids=str)
@pytest.mark.parametrize("tour", [(CrowdedSite, "en")], indirect=True, ids=["en"])
def test_a_crowded_page_is_accessible_and_fits_a_phone(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults
