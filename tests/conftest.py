import os

import pytest

from tests import cluster
from tests.llm.llama import llama_server  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="run only the tests that use the database")


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        uses = {*item.fixturenames, *(marker.name for marker in item.iter_markers())}
        return uses & {"db", "transactional_db", "django_db"} and not uses & {"llama_server", "browser"}

    if config.getoption("--database-only"):
        items[:] = filter(wanted, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def servers():
    """For a test that starts PostgreSQL and Redis."""
    if missing := cluster.missing():
        pytest.skip(f"not installed: {', '.join(missing)}")
