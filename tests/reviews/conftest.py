import pytest

from reviewer import services
from tests.support.reviews import CYCLE


@pytest.fixture
def review(reader):
    return services.submit_paste(reader, CYCLE)
