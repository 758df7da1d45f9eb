import pytest


@pytest.fixture
def api(reader, api_for):
    return api_for(reader)
