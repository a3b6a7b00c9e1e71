import errno

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


class FillsTheDisk(ContentFile):
    def chunks(self, chunk_size=None):
        yield b"The first part"
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_file_that_fills_the_disk_leaves_nothing_behind():
    kept = default_storage.save("full/search", ContentFile(b"Whole"))
    with pytest.raises(OSError, match="No space"):
        default_storage.save(kept, FillsTheDisk(b""))
    assert default_storage.listdir("full") == ([], ["search"])
