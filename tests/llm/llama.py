"""A real llama-server with a tiny model. It shows that the client speaks the protocol, and nothing about quality."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

CONVERTER = Path(__file__).parents[2] / ".ci" / "tiny_model.py"
CONTEXT_TOKENS = 4096
START_SECONDS = 120


def model_file():
    # .ci/llama prepares the same default.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "recallibrate-ci"
    model = Path(os.environ.get("RECALLIBRATE_TEST_GGUF") or cache / "smollm2-135m-instruct-q8_0.gguf")
    if model.exists():
        return model
    uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    if not uv:
        pytest.skip(f"{model} is missing, and making it needs uv")
    made = subprocess.run([uv, "run", "--no-project", CONVERTER, model], capture_output=True, text=True)
    if made.returncode:
        pytest.skip(f"{model} could not be made: {made.stderr.strip()[-300:]}")
    return model


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_ready(process, port, log):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        connection = HTTPConnection("127.0.0.1", port, timeout=5)
        with suppress(OSError):
            connection.request("GET", "/health")
            with connection.getresponse() as response:
                if response.status == 200:
                    return connection.close()
        connection.close()
        time.sleep(0.1)
    return pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")


@pytest.fixture(scope="session")
def llama_server(tmp_path_factory):
    """The base URL. Requests are served one at a time, each with the whole context."""
    program = shutil.which("llama-server") or pytest.skip("llama-server is not on the PATH (.ci/llama installs it)")
    model, port = model_file(), free_port()
    options = f"--host 127.0.0.1 --port {port} --ctx-size {CONTEXT_TOKENS} --parallel 1 --threads 1".split()
    log = tmp_path_factory.mktemp("llama") / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen([program, "--model", model, *options], stdout=output, stderr=output)
    try:
        wait_until_ready(process, port, log)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()
