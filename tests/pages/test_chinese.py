import pytest

from tests.pages import checks
from tests.pages.seeds import CrowdedSite, EmptySite
from tests.pages.stops import CROWDED, EMPTY
from tests.pages.tour import PHONE

pytestmark = pytest.mark.django_db


def faults_at(tour, stop):
    tour.look(PHONE)
    page = tour.open(stop)
    return "\n".join(checks.left_in_english(page, tour.site.tags) + checks.overflowing(page) + tour.complaints)


@pytest.mark.parametrize("stop", EMPTY, ids=str)
@pytest.mark.parametrize("tour", [(EmptySite, "zh")], indirect=True, ids=["zh"])
def test_an_empty_page_is_all_chinese_and_fits_a_phone(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults


@pytest.mark.parametrize("stop", CROWDED, ids=str)
@pytest.mark.parametrize("tour", [(CrowdedSite, "zh")], indirect=True, ids=["zh"])
def test_a_crowded_page_is_all_chinese_and_fits_a_phone(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults
