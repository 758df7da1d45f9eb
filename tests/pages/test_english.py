import pytest

from tests.pages.checks import faults_at
from tests.pages.seeds import CrowdedSite
from tests.pages.stops import CROWDED


@pytest.mark.django_db
@pytest.mark.parametrize("stop", CROWDED, ids=str)
@pytest.mark.parametrize("tour", [(CrowdedSite, "en")], indirect=True, ids=["en"])
def test_a_crowded_page_is_accessible_and_fits_a_phone(tour, stop):
    assert not (faults := faults_at(tour, stop)), faults
