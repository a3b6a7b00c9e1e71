import pytest

from screening.accounts import throttle


@pytest.fixture(autouse=True)
def no_tries_used():
    yield
    throttle.limiter.storage.reset()
