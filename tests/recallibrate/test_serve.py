import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from recallibrate.cli import CommandError
from recallibrate.site import listen
from tests.site import Site

ROOT = Path(__file__).parents[2]


def fetch(url):
    with urlopen(url) as response:
        return response.read().decode()


def test_a_first_start_prints_the_setup_link_keeps_its_secrets_private_and_stops_cleanly(tmp_path):
    with Site("serve", "--data", tmp_path) as site:
        assert "Create the first account" in fetch(site.link)
        second = subprocess.run(site.command, env=site.environment, capture_output=True, text=True, timeout=60)
        assert "already running" in second.stderr
    assert site.process.returncode == 0
    assert {(tmp_path / name).stat().st_mode & 0o77 for name in ("secret-key", "recallibrate.sqlite3")} == {0}


def test_only_a_site_with_no_proxy_looks_for_a_free_port(settings, monkeypatch):
    with listen(0) as taken:
        monkeypatch.setattr("recallibrate.site.FIRST_PORT", taken.getsockname()[1])
        listen(None).close()
        settings.PUBLIC_URL = "https://reviews.example.org"
        with pytest.raises(CommandError, match="cannot listen"):
            listen(None)


def test_the_workers_do_not_outlive_a_killed_site(tmp_path):
    site = Site("serve", "--data", tmp_path).start()
    fetch(site.link)
    os.kill(site.process.pid, signal.SIGKILL)
    assert site.stop(0) == -signal.SIGKILL  # Times out while any worker holds the site's output open.


def test_a_wheel_serves_its_templates_and_static_files_outside_the_checkout(tmp_path):
    uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv") or pytest.skip("uv is missing")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    stylesheet = tmp_path / "installed/recallibrate/static/style.css"
    stylesheet.write_text(stylesheet.read_text() + "/* from the wheel */")
    with Site("serve", "--data", tmp_path / "data", cwd=tmp_path / "installed") as site:
        assert "Create the first account" in fetch(site.link)
        assert fetch(f"{site.url}/static/style.css").endswith("/* from the wheel */")
