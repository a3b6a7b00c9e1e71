"""The commands of docker-compose.yml, on PostgreSQL and Redis."""

import time
from urllib.parse import urlsplit

import pytest

from benchmarks.visitor import PASSWORD, Visitor
from tests.browser.conftest import browser, errors_meant, open_page  # noqa: F401
from tests.browser.test_flow import test_a_team_screens_a_review_to_its_target_and_exports_it  # noqa: F401
from tests.cluster import Cluster
from tests.screening.team import QUESTION, STUDIES, ris
from tests.site import NO_EMBEDDINGS, eventually


@pytest.fixture
def site(servers, tmp_path):
    """Whatever a test does on it, its logs must stay discreet."""
    with Cluster(tmp_path / "data", **NO_EMBEDDINGS) as cluster:
        yield cluster
        logs = "".join(service.log.read_text() for service in cluster.services.values())
    passwords = [urlsplit(cluster[name].url).password for name in ("postgres", "redis")]
    private = [*passwords, PASSWORD, (cluster.data / "secret-key").read_text(), STUDIES[0][0].abstract[-40:]]
    assert [text for text in private if text in logs] == []
    assert all(line in logs for line in ("POST /setup/<token>/ 302", "(refit, project 1) ran for"))


def test_refits_resume_within_seconds_of_any_part_coming_back(site, tmp_path):
    def health():
        return lead.http.get("/healthz").json()["status"]

    def refitted():
        stamp = "SELECT stamp FROM screening_storedfit"
        before = site["postgres"].query(stamp)
        lead.decide("exclude")
        return eventually(lambda: time.sleep(0.2) or site["postgres"].query(stamp) != before, 40)

    (tmp_path / "search.ris").write_bytes(ris(STUDIES[:40]))
    lead = Visitor(site.link)
    lead.create_project(QUESTION)
    lead.upload(tmp_path / "search.ris")
    lead.sit_down()
    site["redis"].flush()
    assert refitted()

    for server, state in ("redis", "degraded"), ("postgres", "down"):
        site[server].kill()
        assert health() == state
        site.start()
        assert refitted()

    eventually(lambda: health() == "ok")
    assert not site["postgres"].query("SELECT * FROM screening_worker WHERE ending != ''")
    site["fit"].kill()
    assert health() == "degraded"
    site["postgres"].query("UPDATE screening_job SET wanted = false, claim = gen_random_uuid() WHERE kind = 'refit'")
    site.start()
    assert refitted()
    assert "Died" in lead.http.get("/jobs/").text
