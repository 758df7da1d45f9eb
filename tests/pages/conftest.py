import pytest

from tests.pages.tour import touring


@pytest.fixture(scope="module")
def tour(request, browser, django_db_setup, django_db_blocker):
    """Takes the kind of site and its language as an indirect parameter."""
    with django_db_blocker.unblock(), touring(browser, *request.param) as started:
        yield started
