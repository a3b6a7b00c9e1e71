"""Moving a project through the pages, and changing its archive on the way."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.screening.team import Person, work


def download(person):
    response = person.get("download-archive")
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def send(person, content):
    return person.client.post(reverse("arrivals"), {"file": SimpleUploadedFile("moved.zip", content)}, follow=True)


def bring(person, content):
    """The same person, in the imported project."""
    send(person, content)
    work()
    arrival = person.user.arrivals.latest("pk")
    assert (arrival.state, arrival.cause) == ("imported", ""), arrival.cause
    return Person(arrival.user, arrival.project)


def entries(content):
    with ZipFile(io.BytesIO(content)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def packed(files, method=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w", method) as zipped:
        for name, data in files.items():
            zipped.writestr(name, data)
    return file.getvalue()


def edited(content, name, /, **values):
    """With these values in the manifest, or in a table's last row."""
    files = entries(content)
    entry = "manifest.json" if name == "manifest" else f"screening.{name}.jsonl"
    *rest, last = [files[entry]] if name == "manifest" else files[entry].splitlines()
    return packed(files | {entry: b"\n".join([*rest, json.dumps(json.loads(last) | values).encode()])})
