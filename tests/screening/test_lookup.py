import pytest

from screening.models import Record
from screening.records import lookup


@pytest.mark.parametrize("kept", [0, lookup.CACHED_TEXTS])
def test_memory_and_the_database_find_the_same_as_records_come_and_go(lead, monkeypatch, kept):
    monkeypatch.setattr(lookup, "CACHED_TEXTS", kept)
    files = {
        "a.csv": "title,abstract\nÉtude of naïve dogs,Half (50%) were ill\nSTRASSE a_b,Of dogs and cats\n",
        "b.csv": "title,abstract\nUnderdogs in Straße,術前の音楽\n",
    }

    def found(query):
        return sorted(Record.objects.get(pk=pk).title[:5] for pk in lookup.look_up(lead.project, query).tolist())

    lead.upload(("a.csv", files["a.csv"].encode()))
    lead.project.refresh_from_db()
    assert found("DOG") == found("") == ["STRAS", "Étude"]
    assert found('"naive etude"') == found("50%") == found("%") == ["Étude"]
    assert found("_") == ["STRAS"]
    assert found("dogs horses") == found("音楽") == []

    lead.upload(("b.csv", files["b.csv"].encode()))
    lead.project.refresh_from_db()
    assert found("straße dogs") == ["STRAS", "Under"]
    assert found("音楽") == ["Under"]
