"""The production web server: gunicorn, with threads in each of its processes."""

from typing import Any

from django.db import connection
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from recallibrate import bodies, site, upgrading
from recallibrate.wsgi import application
from screening.accounts import links


class SiteLog(Logger):  # type: ignore[misc]
    def setup(self, configuration: object) -> None:
        """Its lines go through the site's own log, which keeps paths out and needs to know who sent each."""
        for level in "warning", "error", "exception", "critical":
            setattr(self, level, getattr(self.error_log, level))
        self.error_log.propagate = True


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: object) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return bodies.whole(application)


def serve(*, host: str, port: int, processes: int) -> None:
    with site.listen(port, host) as listener:
        upgrading.migrate()
        site.import_views()
        site.announce(listener, links.setup_path() or "/")
        connection.close()  # Or the forked processes would share it.
        Server(
            bind=f"fd://{listener.detach()}",
            workers=processes,
            # With threads, the timeout is on a process's heartbeat, so an upload or an export may take any time.
            worker_class="gthread",
            threads=site.THREADS,
            timeout=120,
            keepalive=130,  # Longer than proxies keep theirs, so that no request meets a closing connection.
            limit_request_line=8190,
            logger_class=SiteLog,
            control_socket_disable=True,
        ).run()
