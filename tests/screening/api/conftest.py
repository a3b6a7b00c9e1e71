import pytest

from screening.accounts.throttle import limiter


@pytest.fixture(autouse=True)
def no_calls_yet():
    limiter.storage.reset()
