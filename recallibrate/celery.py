"""The Celery app. Its one task runs the job with a given id."""

import threading
from typing import Any

from celery import Celery
from celery.worker import consumer
from django.conf import settings
from kombu.transport import memory

_posted = threading.Semaphore(0)


class Mailbox(memory.Transport):  # type: ignore[misc]
    """Kombu's transport within one process, which here sleeps until a message comes instead of polling."""

    class Channel(memory.Channel):  # type: ignore[misc]
        def _put(self, queue: str, message: object, **options: object) -> None:
            super()._put(queue, message, **options)
            _posted.release()

    def drain_events(self, connection: object, timeout: float | None = None) -> None:
        if not _posted.acquire(timeout=timeout):
            raise TimeoutError
        super().drain_events(connection, timeout)


class Consumer(consumer.Consumer):  # type: ignore[misc]
    def ensure_connected(self, connection: Any) -> Any:
        """Celery's own waits between tries grow to half a minute."""
        return connection.ensure_connection(interval_start=1, interval_step=0, interval_max=1)


# Its fix-ups for Django would load every view in a worker, and reconnect to the database for every job.
app = Celery("recallibrate", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_consumer=f"{__name__}:Consumer",
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"max_retries": 0, "socket_timeout": 5, "socket_connect_timeout": 5},
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
    )
else:
    app.conf.update(
        broker_url="memory://localhost/", broker_transport=f"{__name__}:Mailbox", worker_prefetch_multiplier=0
    )


@app.task(name="run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    from screening.jobs import running

    running.run_in_worker(job_id)
