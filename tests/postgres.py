"""The tests that use the database, on a scratch PostgreSQL: `python -m tests.postgres [pytest options]`."""

import os
import subprocess
import sys

from tests.cluster import Postgres

if __name__ == "__main__":
    with Postgres(fsync="off", jit="off") as server:
        pytest = [sys.executable, "-m", "pytest", "--database-only", *sys.argv[1:]]
        sys.exit(subprocess.call(pytest, env=os.environ | {"DATABASE_URL": server.url}))
