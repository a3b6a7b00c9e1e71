"""The production site without Docker: the commands of docker-compose.yml, on a scratch PostgreSQL and Redis."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import yaml

from tests.site import eventually, own_environment

SERVICES = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())["services"]
WORKERS = ("fit", "files", "llm")


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *folders]))


def missing():
    """What this machine lacks to run a cluster."""
    servers = [name for name in ("postgres", "redis-server") if not program(name)]
    return servers + [name for name in ("gunicorn", "psycopg", "redis") if not find_spec(name)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """One container's worth: a process group, with its output in a file."""

    stop_signal = signal.SIGTERM
    apart = {"start_new_session": True}

    def __init__(self, command, log, **options):
        self.command, self.log, self.options, self.process = [*map(str, command)], Path(log), options, None

    def start(self):
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, **self.apart, **self.options)
        eventually(lambda: self.ready() or not self.running, 120)
        assert self.running, self.log.read_text()
        return self

    def ready(self):
        return True

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def kill(self):
        if self.running:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def stop(self):
        if self.running:
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(40)
            finally:
                self.kill()

    def close(self):
        self.stop()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *error):
        self.close()


class Postgres(Process):
    """`settings` go to the server, such as fsync="off". Its files are in a new folder under `parent`."""

    stop_signal = signal.SIGINT  # A fast shutdown, as in its image.

    def __init__(self, parent=None, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="recallibrate-postgres-", dir=parent))
        self.port, password = free_port(), secrets.token_hex()
        self.url = f"postgres://recallibrate:{password}@127.0.0.1:{self.port}/recallibrate"
        (self.folder / "password").write_text(password)
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            options["user"] = "postgres"
            shutil.chown(self.folder, "postgres")
        # The image sorts text by a language's rules, as SQLite does not.
        locale = "--encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US"
        create = f"-D data -U recallibrate --pwfile=password --auth=scram-sha-256 --no-sync {locale}"
        subprocess.run([program("initdb"), *create.split()], check=True, stdout=subprocess.DEVNULL, **options)
        single = [program("postgres"), "--single", "-F", "-D", "data", "postgres"]
        subprocess.run(single, input=b"CREATE DATABASE recallibrate", check=True, capture_output=True, **options)
        settings |= {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        command = [program("postgres"), "-D", "data", *SERVICES["postgres"]["command"][1:]]
        super().__init__([*command, *(f"--{n}={v}" for n, v in settings.items())], self.folder / "log", **options)

    def ready(self):
        ask = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "recallibrate"]
        return subprocess.run(ask).returncode == 0

    def kill(self):
        """A crash. Its children are in process groups of their own, and SIGQUIT has it end them unsaved."""
        if self.running:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()

    def query(self, sql, *values):
        import psycopg

        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(sql, values or None)
            return cursor.fetchall() if cursor.description else None

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


class Redis(Process):
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="recallibrate-redis-"))
        self.port, password = free_port(), secrets.token_hex()
        self.url = f"redis://:{password}@127.0.0.1:{self.port}/0"
        command = [re.sub(r"\$\{REDIS_PASSWORD.*\}", password, word) for word in SERVICES["redis"]["command"]]
        super().__init__([*command, "--bind", "127.0.0.1", "--port", self.port], self.folder / "log", cwd=self.folder)

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def flush(self):
        import redis

        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


class Web(Process):
    def start(self):
        self.read = self.log.stat().st_size if self.log.exists() else 0
        return super().start()

    def ready(self):
        if found := re.search(rb"Recallibrate is at (\S+)\n", self.log.read_bytes()[self.read :]):
            self.link = found[1].decode()
        return found


class Cluster:
    """Like `tests.site.Site`. `cluster["fit"]` is that service, to `kill`, `stop` or `start`; nothing restarts it.

    `workers` may name a service twice, and the second is then "fit-2". The logs are in `data`. Linux shares the CPU
    evenly between sessions, so the workers give way to the web server, as in Docker, only with `one_session`.
    """

    def __init__(self, data, *, workers=WORKERS, postgres=None, one_session=False, **environment):
        self.data, self.port = Path(data), free_port()
        self.data.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.services = {"postgres": postgres or Postgres(), "redis": Redis()}
        self.environment = own_environment() | {
            "RECALLIBRATE_DATA": str(data),
            "RECALLIBRATE_URL": self.url,
            "DATABASE_URL": self["postgres"].url,
            "REDIS_URL": self["redis"].url,
            **environment,
        }
        self._add(Web, "web", "--host", "127.0.0.1", "--port", self.port)
        for service in *workers, "sweep":
            self._add(Process, service)
        for service in self.services.values() if one_session else ():
            service.apart = {"process_group": 0}

    def _add(self, kind, service, *more):
        twins = sum(name.split("-")[0] == service for name in self.services)
        name = f"{service}-{twins + 1}" if twins else service
        command = [sys.executable, "-m", *SERVICES[service]["command"], *more]
        self.services[name] = kind(command, self.data / f"{name}.log", env=self.environment)

    def __getitem__(self, name):
        return self.services[name]

    @property
    def link(self):
        return self["web"].link

    def start(self):
        """Starts whatever is not running."""
        for service in self.services.values():
            if not service.running:
                service.start()
        return self

    def stop(self, how=signal.SIGTERM):
        """The data stays, for another start."""
        for service in reversed(self.services.values()):
            service.kill() if how == signal.SIGKILL else service.stop()

    def close(self):
        for service in reversed(self.services.values()):
            service.kill()
            service.close()

    __enter__, __exit__ = Process.__enter__, Process.__exit__
