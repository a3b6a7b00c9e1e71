"""The real worker on the tests' database, with jobs that do what their subject says."""

import os
import sys
import time

QUICK, ENDLESS, DEADLY, SLOW = range(4)


def handle(claim):
    act = claim.subject % 10
    time.sleep({QUICK: 0, ENDLESS: 600, DEADLY: 0.3, SLOW: 0.8}[act])
    if act == DEADLY:
        os._exit(1)


if __name__ == "__main__":
    import django
    from django.conf import settings

    database, *queues = sys.argv[1:]
    settings.DATABASES["default"]["NAME"] = database
    django.setup()
    from recallibrate import worker
    from screening.jobs.kinds import KINDS, Kind

    KINDS.update({name: Kind(kind.queue, "__main__.handle") for name, kind in KINDS.items()})
    worker.work(queues)
