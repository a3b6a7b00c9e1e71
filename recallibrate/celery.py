"""The Celery app. Its one task runs the job with a given id."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recallibrate.settings")

app = Celery("recallibrate")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.01},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


@app.task(name="run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    from screening.jobs import running

    running.run(job_id)
