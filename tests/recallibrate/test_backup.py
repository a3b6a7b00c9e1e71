"""first-release.tar.xz is the data folder of a site at migration 0001, which was killed during an import.

All of it is invented: the demo's review, and a second project with two reviewers and a scripted LLM's run.
Never make it again, as it stands for the sites that exist.
"""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import httpx2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from benchmarks.visitor import PASSWORD, Visitor
from recallibrate import schema, upgrading
from recallibrate.backups import restoring, saving
from recallibrate.cli import CommandError
from screening.models import Upload
from tests.cluster import Cluster
from tests.screening.team import STUDIES, ris
from tests.site import NO_EMBEDDINGS, Site, eventually, own_environment

PAGES = ["", "recall/", "records/", "records/1/", "texts/", "extract/", "synthesis/", "report/", "trail/"]


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("first-release.tar.xz"), tmp_path / "old", filter="data")
    return tmp_path / "old"


def command(*arguments, env=None, fails=False, **more):
    line = [sys.executable, "-m", "recallibrate", *map(str, arguments)]
    ended = subprocess.run(line, env=env or own_environment(), capture_output=True, timeout=300, **more)
    assert bool(ended.returncode) == fails, ended.stderr.decode()
    return ended.stderr.decode() if fails else ended.stdout


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def contents(backup):
    """All but what a restore changes."""
    with ZipFile(io.BytesIO(backup)) as file:
        held = {name: sorted(file.read(name).splitlines()) for name in file.namelist() if "worker" not in name}
    tables = json.loads(held.pop("manifest.json")[0])["tables"]
    return held | {"ids": {name: table["last_id"] for name, table in tables.items()}}


def rows(backup, table):
    with ZipFile(io.BytesIO(backup)) as file:
        columns = json.loads(file.read("manifest.json"))["tables"][table]["columns"]
        return [dict(zip(columns, json.loads(line), strict=True)) for line in file.open(f"tables/{table}.jsonl")]


class Owner(Visitor):
    def __init__(self, url):
        self.http, self.project = httpx2.Client(base_url=url, timeout=120, trust_env=False), "/projects/1/"
        self.http.get("/sign-in/")
        assert self.post("/sign-in/", username="demo@example.org", password=PASSWORD).status_code == 302

    def carry_on(self):
        """Every page opens on the stored fit, the interrupted import ends, and a decision is saved."""
        assert all(self.page(page) for page in PAGES)
        assert "sedative" in self.page("synthesis/")
        eventually(lambda: "29 records in this project" in self.http.get("/projects/2/import/").text)
        self.sit_down()
        self.decide("exclude")
        assert len(self.export()) == 216


def test_a_first_release_site_is_copied_upgraded_backed_up_in_use_and_restored(old, tmp_path):
    saved, new, enough = tmp_path / "saved.zip", tmp_path / "new", threading.Event()

    def vote():
        while not enough.wait(0.1) and owner.hand:
            owner.decide("exclude")

    with Site("serve", "--data", old, **NO_EMBEDDINGS) as site:
        owner = Owner(site.url)
        owner.carry_on()
        voter = threading.Thread(target=vote)
        voter.start()
        command("backup", saved, "--data", old)
        enough.set()
        voter.join()
    (copy,) = old.glob("before-upgrade-*")
    assert query(copy, "SELECT name FROM django_migrations WHERE app = 'screening'") == [("0001_initial",)]
    assert query(copy, "SELECT count(*) FROM screening_decision") == [(80,)]
    assert {path.stat().st_mode & 0o77 for path in (copy, saved)} == {0}

    command("restore", saved, "--data", new)
    assert contents(command("backup", "-", "--data", new)) == contents(saved.read_bytes())
    assert (new / "secret-key").read_text() == (old / "secret-key").read_text()
    assert len([path for path in (new / "uploads").rglob("*") if path.is_file()]) == 10
    assert query(new / "recallibrate.sqlite3", "SELECT count(*) FROM screening_decision")[0][0] > 80
    assert "already holds a site" in command("restore", saved, "--data", new, fails=True)
    assert "name a new file" in command("backup", saved, "--data", old, fails=True)


def test_a_site_moves_to_postgresql_and_back(servers, old, tmp_path):
    first = command("backup", "-", "--data", old)
    with closing(Cluster(tmp_path / "cluster", workers=["fit", "files"], **NO_EMBEDDINGS)) as cluster:
        for name in "postgres", "redis", "web":
            cluster[name].start()
        cluster["web"].stop()  # It has made newer tables than the backup's, and a key of its own.
        command("restore", "-", input=first, env=cluster.environment)
        back = [sys.executable, "-m", "django", "migrate", "--settings", "recallibrate.settings", "sessions", "zero"]
        subprocess.run(back, env=cluster.environment, check=True, capture_output=True)  # As if of an earlier release.
        cluster.start()
        (copy,) = cluster.data.glob("before-upgrade-*.zip")
        assert len(rows(copy.read_bytes(), "screening_decision")) == 80
        Owner(cluster.url).carry_on()
        second = command("backup", "-", env=cluster.environment)
    command("restore", "-", "--data", tmp_path / "back", input=second)
    assert contents(command("backup", "-", "--data", tmp_path / "back")) == contents(second)
    assert contents(second)["secret-key"] == contents(first)["secret-key"]
    for table in "extraction_entry", "extraction_proposal", "screening_answer", "screening_embedding":
        pairs = list(zip(rows(first, table), rows(second, table), strict=True))
        assert pairs
        assert all(before.items() <= after.items() for before, after in pairs)


def test_a_file_that_is_removed_meanwhile_is_left_out_with_its_row(transactional_db, lead, monkeypatch):
    lead.upload(("a.ris", ris(STUDIES[:2])))
    lead.post("add-uploads", files=[SimpleUploadedFile("b.ris", ris(STUDIES[2:4]))])
    kept, removed = Upload.objects.order_by("pk")
    pin = saving._pin

    def remove():
        Upload.objects.filter(pk=removed.pk).delete()
        removed.file.storage.delete(removed.file.name)
        connection.close()

    def pin_late(*arguments):
        other = threading.Thread(target=remove)
        other.start()
        other.join()
        return pin(*arguments)

    monkeypatch.setattr(saving, "_pin", pin_late)
    manifest = saving.save(io.BytesIO())
    assert (manifest.files, manifest.tables["screening_upload"].rows) == ([kept.file.name], 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"files": ["../outside"]}, "not a whole backup"),
        ({"format": "recallibrate-project"}, "not a whole backup"),
        ({"migrations": [["screening", "9999_future"]]}, "newer release"),
        (None, "cut short"),
    ],
)
def test_a_file_that_cannot_be_restored_is_refused_before_anything_changes(db, change, cause):
    good, bad = io.BytesIO(), io.BytesIO()
    manifest = saving.save(good).model_dump(mode="json")
    with ZipFile(good) as source, ZipFile(bad, "w") as target:
        for name in set(source.namelist()) - {"manifest.json"}:
            target.writestr(name, source.read(name))
        target.writestr("uploads/../outside", "")
        target.writestr("manifest.json", json.dumps(manifest | (change or {})))
    with pytest.raises(CommandError, match=cause):
        restoring.restore(bad if change else io.BytesIO(good.getvalue()[:-100]))


def test_a_backup_warns_of_lost_files_but_not_of_refused_ones(lead, caplog, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        lead.upload(("a.ris", ris(STUDIES[:2])), ("again.ris", ris(STUDIES[:2])))
    kept = Upload.objects.exclude(state=Upload.State.REFUSED).get()
    assert saving.save(io.BytesIO()).files == [kept.file.name]
    assert "that the database names" not in caplog.text
    kept.file.delete(save=False)
    saving.save(io.BytesIO())
    assert "1 files that the database names" in caplog.text


def test_a_backup_of_the_wrong_data_folder_is_refused(lead, settings, tmp_path):
    lead.upload(("a.ris", ris(STUDIES[:2])))
    settings.MEDIA_ROOT = tmp_path / "uploads"
    with pytest.raises(CommandError, match="name its folder"):
        saving.save(io.BytesIO())


def test_a_failed_upgrade_that_changed_nothing_leaves_no_copy(transactional_db, settings, tmp_path, monkeypatch):
    def fail(*arguments, **options):
        assert list(tmp_path.glob("before-upgrade-*"))
        raise ZeroDivisionError

    settings.DATA = tmp_path
    monkeypatch.setattr(schema, "behind", lambda: True)
    monkeypatch.setattr(upgrading, "call_command", fail)
    with pytest.raises(ZeroDivisionError):
        upgrading.migrate()
    assert not list(tmp_path.glob("before-upgrade-*"))


def test_a_restored_site_sends_nothing_to_an_llm_unasked(old, tmp_path):
    with closing(sqlite3.connect(old / "recallibrate.sqlite3")) as database, database:
        database.execute("UPDATE screening_job SET wanted = true")
    command("restore", "-", "--data", tmp_path / "new", input=command("backup", "-", "--data", old))
    jobs = query(tmp_path / "new/recallibrate.sqlite3", "SELECT kind, wanted, error LIKE '%backup%' FROM screening_job")
    assert {job for job in jobs if job[0] in ("llm", "refit")} == {("llm", False, True), ("refit", True, False)}
