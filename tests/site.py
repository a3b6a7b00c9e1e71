"""The real site in a process of its own, as `recallibrate serve` starts it."""

import os
import re
import signal
import subprocess
import sys
import time

NO_EMBEDDINGS = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": os.devnull}
OWN_SETTINGS = re.compile(r"DJANGO_SETTINGS_MODULE|RECALLIBRATE_|OPENAI_|DATABASE_URL|REDIS_URL")


def own_environment(**settings):
    """With none of the settings of the tests or of whoever runs them."""
    return {name: value for name, value in os.environ.items() if not OWN_SETTINGS.match(name)} | settings


class Site:
    def __init__(self, *arguments, command=(sys.executable, "-m", "recallibrate"), cwd=None, **environment):
        self.command = [*command, *map(str, arguments), "--no-browser"]
        self.environment = own_environment(**environment)
        self.cwd, self.port = cwd, 0

    def start(self):
        """A restart keeps the port."""
        self.process = subprocess.Popen(
            [*self.command, "--port", str(self.port)],
            env=self.environment,
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.link = self.process.stdout.readline().split()[-1]
        self.url, self.port = re.match(r"(http://[\d.]+:(\d+))", self.link).groups()
        return self

    def stop(self, how=signal.SIGINT):
        """Like Ctrl-C in a terminal, the signal goes to the whole process group."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
        self.process.communicate(timeout=30)  # Returns once the workers have closed their output too.
        return self.process.returncode

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result
