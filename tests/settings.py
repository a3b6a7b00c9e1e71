"""The real settings, on a folder that is thrown away."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="recallibrate-tests-")
os.environ["RECALLIBRATE_DATA"] = _scratch.name

from recallibrate.settings import *  # noqa: E402, F403

# A file, as in use: threads cannot share an in-memory database's locks.
if "sqlite" in DATABASES["default"]["ENGINE"]:  # noqa: F405
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
