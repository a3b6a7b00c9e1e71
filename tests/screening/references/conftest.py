"""Every reference in these tests is invented."""

import pytest

from screening.references.reading import read


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Saves text or bytes under a name that says nothing about the format."""
    path = tmp_path_factory.mktemp("references") / "export.dat"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="module")
def reading(saved):
    return lambda content: read(saved(content))
